// The forms work without this. It sends each change as it is made, and updates the page in place.
"use strict";
let queue = Promise.resolve(), waiting = 0, polling;
const form = document.getElementById("form");

// Changes only what differs, so that the focus, open folds and a click in progress survive.
function morph(old, next) {
  if (old.nodeName !== next.nodeName || old.id !== next.id || old.name !== next.name) return old.replaceWith(next);
  // A click that is under way must not land on another answer, or remove another file.
  if (old.nodeName === "BUTTON" && old.value.includes(":") && old.value !== next.value) return old.replaceWith(next);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return;
  }
  const { value, checked } = next;
  for (const { name } of [...old.attributes]) if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const olds = [...old.childNodes], nexts = [...next.childNodes];
  nexts.forEach((child, place) => olds[place] ? morph(olds[place], child) : old.append(child));
  olds.slice(nexts.length).forEach(child => child.remove());
  if (old.matches("[type=checkbox]")) old.checked = checked;
  else if (old.matches("select") || (old.matches("[type=text], textarea") && old !== document.activeElement)) old.value = value;
}

function tell(text) {
  const line = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text });
  document.getElementById("problems").replaceChildren(line);
  line.closest("[hidden]")?.removeAttribute("hidden");
}

async function show(response) {
  if (new URL(response.url).pathname !== location.pathname) return location.assign(response.url);
  const next = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("form");
  if (next.dataset.download) Object.assign(document.createElement("a"), { href: next.dataset.download, download: "" }).click();
  if (waiting > 1) return;  // it does not hold the later changes yet
  const trouble = () => form.querySelector(".question, .file .problem"), before = trouble()?.textContent, focused = document.activeElement;
  morph(form, next);
  if (trouble() && trouble().textContent !== before) trouble().scrollIntoView({ block: "center" });
  if (!focused.isConnected) form.querySelector(".question, #columns:not([hidden]) h2, .main")?.focus({ preventScroll: true });
}

function send(body) {
  clearTimeout(polling);
  waiting++;
  queue = queue
    .then(() => fetch(location.pathname, body ? { method: "POST", body, keepalive: body.get("do") === "save" } : {}))
    .then(response => response.ok ? response.status === 204 || show(response) : tell(`${response.status} ${response.statusText}`))
    .catch(() => { delete form.dataset.busy; tell(document.body.dataset.offline); })
    .finally(() => { if (!--waiting) poll(); });
}

function poll() {
  if ("busy" in form.dataset) polling = setTimeout(send, 100);
}

// Only the field that changed, so that another tab on the same comparison keeps its own changes.
function sendField(field, action) {
  const body = new FormData();
  for (const value of new FormData(form).getAll(field.name)) body.append(field.name, value);
  body.append("do", action);
  send(body);
}

function upload(files) {
  const input = form.elements.files, body = new FormData();
  if (files.reduce((sum, file) => sum + file.size, 0) > Number(input.dataset.limit)) return tell(input.dataset.tooLarge);
  for (const file of files) body.append("files", file);
  input.value = "";
  document.getElementById("action").hidden = false;
  document.getElementById("status").replaceChildren(document.createElement("progress"), " " + input.dataset.sending);
  send(body);
}

form.addEventListener("input", ({ target }) => target.matches("[type=text], textarea") && sendField(target, "save"));
form.addEventListener("change", ({ target }) => target.type === "file" ? upload([...target.files]) : sendField(target, "update"));
form.addEventListener("submit", event => {
  event.preventDefault();
  // A report is made of all that this tab shows.
  const body = event.submitter.value === "make" ? new FormData(form) : new FormData();
  body.delete("option:champion");  // already sent, and the server may have renamed it since
  body.set("do", event.submitter.value);
  send(body);
});
document.addEventListener("submit", event => {
  if (event.target.dataset.confirm && !confirm(event.target.dataset.confirm)) event.preventDefault();
});
for (const name of form.elements.files ? ["dragover", "dragleave", "drop"] : []) {
  document.addEventListener(name, event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") upload([...event.dataTransfer.files]);
  });
}
addEventListener("pageshow", event => event.persisted ? send() : poll());
