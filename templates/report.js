// Adds the controls to a page that is complete without them. It shows figures that the engine computed.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const controls = document.getElementById("controls");
  const picks = all("[data-pick]", controls);
  const modelOf = (element) => element.closest("[data-model]")?.dataset.model;
  document.body.prepend(controls);
  controls.hidden = false;

  // Show, hide and highlight models.
  function applyPicks() {
    const lit = picks.find((pick) => pick.lastElementChild.ariaPressed === "true")?.dataset.pick;
    for (const element of all("main [data-model]")) {
      const model = element.dataset.model;
      const isNested = element.parentElement.closest("[data-model]");
      element.classList.toggle("off", !picks[model].firstElementChild.checked);
      element.classList.toggle("dim", lit !== undefined && model !== lit && !isNested);
      element.classList.toggle("lit", model === lit);
    }
  }
  for (const pick of picks) {
    const [box, button] = pick.children;
    box.addEventListener("change", applyPicks);
    button.addEventListener("click", () => {
      const wasPressed = button.ariaPressed === "true";
      for (const other of picks) other.lastElementChild.ariaPressed = "false";
      button.ariaPressed = String(!wasPressed);
      applyPicks();
    });
  }

  // Sort tables. Empty cells and the baseline stay at the bottom.
  for (const table of all("table.list, table.headline")) {
    const heads = all("thead th", table);
    heads.forEach((head, column) => {
      const button = document.createElement("button");
      button.type = "button";
      button.append(...head.childNodes);
      head.append(button);
      button.addEventListener("click", () => {
        const sign = head.ariaSort === "ascending" ? -1 : 1;
        for (const other of heads) other.removeAttribute("aria-sort");
        head.ariaSort = sign > 0 ? "ascending" : "descending";
        const isText = head.classList.contains("text");
        const isLast = (row) => (row.classList.contains("muted") ? 2 : +(!isText && !row.cells[column].dataset.v));
        const order = (a, b) => isText ? a.textContent.localeCompare(b.textContent, undefined, { numeric: true }) : a.dataset.v - b.dataset.v;
        const rows = all("tbody tr", table);
        rows.sort((a, b) => isLast(a) - isLast(b) || sign * order(a.cells[column], b.cells[column]) || 0);
        table.tBodies[0].append(...rows);
      });
    });
  }

  // Between a chart's coordinates and its values.
  function plotOf(svg) {
    const [left, bottom, right, top, x0, y0, x1, y1] = svg.dataset.plot.split(" ").map(Number);
    const text = (value, span) => {
      const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(span)), 0), 20);
      return value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay: "negative" });
    };
    return {
      place: (x, y) => [left + ((x - x0) / (x1 - x0)) * (right - left), bottom + ((y - y0) / (y1 - y0)) * (top - bottom)],
      holds: (x, y) => x >= left - 1 && x <= right + 1 && y >= top - 1 && y <= bottom + 1,
      read: (x, y) => [
        svg.dataset.x && `${svg.dataset.x}: ${text(x0 + ((x - left) / (right - left)) * (x1 - x0), x1 - x0)}`,
        svg.dataset.y && `${svg.dataset.y}: ${text(y0 + ((y - bottom) / (top - bottom)) * (y1 - y0), y1 - y0)}`,
      ],
    };
  }

  // Read values on hover, or with the arrow keys.
  const tip = document.getElementById("tip");
  function pointsOf(svg) {
    const plot = plotOf(svg);
    return all("[data-curve], [data-tip]", svg).filter((group) => !group.closest(".off")).flatMap((group) => {
      const name = group.dataset.curve?.trim() || picks[modelOf(group)].textContent;
      const marker = group.querySelector("use");
      if (group.dataset.tip) {
        return marker ? [{ x: marker.x.baseVal.value, y: marker.y.baseVal.value, lines: () => [name, group.dataset.tip] }] : [];
      }
      const path = group.querySelector(":scope > path")?.getAttribute("d") ?? "";
      return [...path.matchAll(/[ML](\S+) ([-\d.]+)/g)].map(([, x, y]) => (
        { x: +x, y: +y, lines: () => [name, ...plot.read(+x, +y)] }
      ));
    });
  }
  function showTip(svg, point) {
    tip.hidden = !point;
    if (!point) return;
    const at = new DOMPoint(point.x, point.y).matrixTransform(svg.getScreenCTM());
    tip.textContent = point.lines().filter(Boolean).join("\n");
    tip.style.left = `${Math.max(0, Math.min(at.x + 10, document.documentElement.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${at.y + 10}px`;
  }
  for (const svg of all("svg[data-plot]")) {
    let points = [], step = -1;
    svg.tabIndex = 0;
    for (const start of ["pointerenter", "focus"]) svg.addEventListener(start, () => { points = pointsOf(svg); });
    for (const end of ["pointerleave", "blur"]) svg.addEventListener(end, () => showTip(svg));
    svg.addEventListener("pointermove", (event) => {
      const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      const distance = (point) => Math.hypot(point.x - at.x, point.y - at.y);
      const nearest = points.reduce((best, point) => (best && distance(best) < distance(point) ? best : point), null);
      showTip(svg, nearest && distance(nearest) < 25 ? nearest : null);
    });
    svg.addEventListener("keydown", (event) => {
      const move = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!move || !points.length) return;
      step = (step + move * (event.shiftKey ? 20 : 1) + 20 * points.length) % points.length;
      showTip(svg, points[step]);
    });
  }

  // The threshold slider.
  const slider = document.getElementById("threshold");
  const steps = JSON.parse(document.getElementById("steps").textContent);
  const COUNTS = ["tp", "fp", "fn", "tn"];
  const FIELDS = [...COUNTS, "accuracy", "precision", "recall", "specificity", "f1", "net_benefit"];
  function at(model) {
    const row = Object.fromEntries(steps[model][Math.round(slider.value * 100)].map((value, n) => [FIELDS[n], value]));
    const flagged = (row.tp + row.fp) / (row.tp + row.fp + row.fn + row.tn);
    return { ...row, threshold: +slider.value, fpr: 1 - row.specificity, flagged, lift: row.recall / flagged };
  }
  function follow() {
    slider.nextElementSibling.value = (+slider.value).toFixed(2);
    for (const cell of all("[data-show]")) {
      const value = at(modelOf(cell))[cell.dataset.show];
      if (COUNTS.includes(cell.dataset.show)) cell.textContent = value.toLocaleString("en", value < 1 ? { maximumSignificantDigits: 3 } : {});
      else cell.textContent = value === null ? "–" : value && value < 5e-5 ? value.toExponential(1) : value.toFixed(4);
    }
    for (const marker of all(".marker")) {
      const svg = marker.ownerSVGElement, plot = plotOf(svg), row = at(modelOf(marker));
      const [x, y] = plot.place(...svg.dataset.follows.split(" ").map((key) => row[key] ?? NaN));
      marker.style.visibility = plot.holds(x, y) ? "" : "hidden";
      if (plot.holds(x, y)) marker.setAttribute("transform", `translate(${x} ${y})`);
    }
  }
  if (slider) {
    for (const curve of all("svg[data-follows] g[data-model]").filter((group) => steps[group.dataset.model])) {
      const marker = document.createElementNS(curve.namespaceURI, "circle");
      const look = { class: "marker", r: 2.6, stroke: "#fff", "stroke-width": 0.7, fill: getComputedStyle(curve.firstElementChild).stroke };
      for (const [name, value] of Object.entries(look)) marker.setAttribute(name, value);
      curve.append(marker);
    }
    document.getElementById("explorer").hidden = false;
    slider.addEventListener("input", follow);
    follow();
  }

  // In a notebook's frame, a link to "#section" would load the notebook itself.
  for (const link of all('a[href^="#"]').filter(() => location.protocol === "about:")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
    });
  }
})();
