// Adds the controls to a page that is complete without them. It shows figures that the engine computed.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const controls = document.getElementById("controls");
  const picks = all("[data-pick]", controls);
  const modelOf = (element) => element.closest("[data-model]")?.dataset.model;
  document.body.prepend(controls);
  controls.hidden = false;

  // Show, hide and highlight models.
  const sharedHeadings = all("thead tr:not(:last-child)").flatMap((row) => {
    const columns = [...row.nextElementSibling.cells];
    return [...row.cells].map((heading) => ({ heading, columns: columns.splice(0, heading.colSpan) }));
  });
  function applyPicks() {
    const lit = picks.find((pick) => pick.lastElementChild.ariaPressed === "true")?.dataset.pick;
    for (const element of all("main [data-model]")) {
      const model = element.dataset.model;
      const isNested = element.parentElement.closest("[data-model]");
      element.classList.toggle("off", !picks[model].firstElementChild.checked);
      element.classList.toggle("dim", lit !== undefined && model !== lit && !isNested);
      element.classList.toggle("lit", model === lit);
    }
    spanHeadings((column) => !column.classList.contains("off"));
  }
  function spanHeadings(isShown) {
    for (const { heading, columns } of sharedHeadings) {
      heading.classList.toggle("off", !columns.some(isShown));
      heading.colSpan = columns.filter(isShown).length || 1;
    }
  }
  // Hidden models are printed all the same.
  addEventListener("beforeprint", () => spanHeadings(() => true));
  addEventListener("afterprint", applyPicks);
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
  for (const table of all("table.list, table.alteryx, table.headline")) {
    const heads = all("thead tr:last-child th", table);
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

  // Each chart carries its axes and its values.
  const chartOf = new Map(all("svg[data-chart]").map((svg) => [svg, JSON.parse(svg.dataset.chart)]));
  function place(axis, value) {
    const scaled = (each) => (axis.unit ? Math.asinh(each / axis.unit) : each);
    const share = (scaled(value) - scaled(axis.low)) / (scaled(axis.high) - scaled(axis.low));
    return share > -1e-6 && share < 1 + 1e-6 ? axis.start + share * (axis.end - axis.start) : NaN;
  }
  function reading(axis, value) {
    if (axis.names) return [axis.label, axis.names[value]].filter(Boolean).join(": ");
    const factor = axis.isPercent ? 100 : 1;
    const size = factor * (axis.unit ? Math.max(Math.abs(value), axis.unit) : axis.high - axis.low);
    const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(size)), 0), 20);
    const text = (factor * value).toLocaleString("en", { maximumFractionDigits: decimals, signDisplay: "negative" });
    return `${axis.label ? `${axis.label}: ` : ""}${text}${axis.isPercent ? "%" : ""}`;
  }

  // Read values on hover, or with the arrow keys.
  const tip = document.getElementById("tip");
  function pointsOf(svg) {
    const chart = chartOf.get(svg);
    const shown = chart.series.filter(({ model }) => model === null || picks[model].firstElementChild.checked);
    const points = shown.flatMap((series) => series.x.map((x, n) => ({
      x: x === null ? NaN : place(chart.x, x),
      y: series.y[n] === null ? NaN : place(chart.y, series.y[n]),
      lines: () => [
        [picks[series.model]?.textContent, series.name].filter(Boolean).join(": "),
        series.along?.[1][n] != null && `${series.along[0]}: ${series.along[1][n]}`,
        ...[...series.reads].map((side) => reading(chart[side], series[side][n])),
        series.tips?.[n],
      ],
    })));
    return points.filter((point) => !Number.isNaN(point.x + point.y));
  }
  function showTip(svg, point) {
    tip.hidden = !point;
    if (!point) return;
    const at = new DOMPoint(point.x, point.y).matrixTransform(svg.getScreenCTM());
    tip.textContent = point.lines().filter(Boolean).join("\n");
    tip.style.left = `${Math.max(0, Math.min(at.x + 10, document.documentElement.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${at.y + 10}px`;
  }
  for (const svg of chartOf.keys()) {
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

  // The threshold sliders.
  const COUNTS = ["tp", "fp", "fn", "tn"];
  const FIELDS = ["threshold", ...COUNTS, "accuracy", "precision", "recall", "specificity", "f1", "net_benefit"];
  const sliders = all(".slider input").map((input) => (
    { input, steps: JSON.parse(input.dataset.steps), figures: JSON.parse(input.dataset.figures) }
  ));
  const sliderOf = (model) => sliders.find((slider) => model in slider.figures);
  function at(model) {
    const { input, steps, figures } = sliderOf(model);
    const row = Object.fromEntries(figures[model][input.value].map((value, n) => [FIELDS[n], value]));
    const flagged = (row.tp + row.fp) / (row.tp + row.fp + row.fn + row.tn);
    return { ...row, step: steps[input.value], fpr: 1 - row.specificity, flagged, lift: row.recall / flagged };
  }
  function written(key, value) {
    if (key === "step" || value === null) return value ?? "–";
    if (COUNTS.includes(key)) return value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
    return value && value < 0.01 ? value.toPrecision(2) : value.toFixed(3);
  }
  function follow() {
    for (const { input, steps } of sliders) input.ariaValueText = input.nextElementSibling.value = steps[input.value];
    for (const cell of all("[data-show]")) cell.textContent = written(cell.dataset.show, at(modelOf(cell))[cell.dataset.show]);
    for (const marker of all(".marker")) {
      const svg = marker.ownerSVGElement, chart = chartOf.get(svg), row = at(modelOf(marker));
      const [x, y] = svg.dataset.follows.split(" ").map((key, n) => place(n ? chart.y : chart.x, row[key] ?? NaN));
      marker.style.visibility = Number.isNaN(x + y) ? "hidden" : "";
      if (!Number.isNaN(x + y)) marker.setAttribute("transform", `translate(${x} ${y})`);
    }
  }
  for (const svg of all("svg[data-follows]")) {
    for (const model of new Set(chartOf.get(svg).series.map((series) => series.model))) {
      const curve = svg.querySelector(`path[data-model="${model}"][stroke]`);
      if (!curve || !sliderOf(model)) continue;
      const marker = document.createElementNS(svg.namespaceURI, "circle");
      const look = { class: "marker", "data-model": model, r: 2.6, stroke: "#fff", "stroke-width": 0.7, fill: curve.getAttribute("stroke") };
      for (const [name, value] of Object.entries(look)) marker.setAttribute(name, value);
      svg.append(marker);
    }
  }
  for (const { input } of sliders) input.addEventListener("input", follow);
  if (sliders.length) document.getElementById("explorer").hidden = false;

  // After Back, a browser may restore the controls without saying so.
  addEventListener("pageshow", () => { applyPicks(); follow(); });
  follow();

  // In a notebook's frame, a link to "#section" would load the notebook itself.
  for (const link of all('a[href^="#"]').filter(() => location.protocol === "about:")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.getElementById(link.getAttribute("href").slice(1))?.scrollIntoView();
    });
  }
})();
