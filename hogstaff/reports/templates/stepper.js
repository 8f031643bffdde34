// Lets a student step through each trace beside their code. Without this, a trace is a plain list.
"use strict";

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Return copies of the file's lines that ran, and of those near them, by number.
function linesAround(numbers) {
  const near = new Set(numbers.filter(Boolean).flatMap(n => [-3, -2, -1, 0, 1, 2, 3].map(by => n + by)));
  const copies = new Map();
  for (const number of [...near].sort((a, b) => a - b)) {
    const line = document.getElementById("L" + number);
    if (line) copies.set(number, make("div", {className: "line"}, ...line.cloneNode(true).childNodes));
  }
  return copies;
}

function mark(pane, row) {
  pane.querySelector(".now")?.classList.remove("now");
  if (!row) return;
  row.classList.add("now");
  pane.scrollTop = row.offsetTop - (pane.clientHeight - row.offsetHeight) / 2;
}

for (const run of document.querySelectorAll(".run")) {
  const list = run.querySelector("ol"), steps = [...list.children];
  const lines = linesAround(steps.map(step => Number(step.dataset.line)));
  const code = make("div", {className: "listing", tabIndex: 0});
  for (const [number, line] of lines) {
    if (code.children.length && !lines.has(number - 1)) code.append(make("div", {className: "gap"}, "⋮"));
    code.append(line);
  }
  const slider = make("input", {type: "range", min: 1, max: steps.length, ariaLabel: "Step"});
  const state = make("output");
  const show = number => {
    slider.value = number;
    const step = steps[slider.value - 1];
    mark(list, step);
    mark(code, lines.get(Number(step.dataset.line)));
    state.value = `Step ${slider.value} of ${steps.length}. ${step.dataset.held}`;
  };
  const button = (text, by) => make("button", {type: "button", onclick: () => show(slider.valueAsNumber + by)}, text);
  slider.oninput = () => show(slider.value);
  steps.forEach((step, place) => { step.onclick = event => { event.preventDefault(); show(place + 1); }; });
  run.append(make("div", {className: "panes"}, code, list), make("nav", {}, button("Back", -1), slider, button("Next", 1)), state);
  show(steps.length);
}
