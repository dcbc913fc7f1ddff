// Everything reaches the page as a text node, never as markup.

import { t } from "./language.js";

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export const fileName = (path) => path.split(/[\\/]/).pop();
export const whole = (value) => (value == null ? "–" : value.toLocaleString("en"));
export const decimal = (value, digits = 2) => (value == null ? "–" : value.toFixed(digits));

// The figures that a list has only when it is ordered by them, or is a list of trends.
export const ORDER_FIGURES = ["uses", "key", "likeness", "trend"];

/** One of a row's figures, as both the list and the details write it. */
export function figure(name, value) {
  if (name === "kind") return t(`kind.${value}`) ?? "–";
  return ["count", "uses"].includes(name) ? whole(value) : decimal(value, ["score", "likeness"].includes(name) ? 3 : 2);
}

/** Mark the one button under `parent` whose data attribute `name` is `value`. */
export function press(parent, name, value) {
  for (const button of parent.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.dataset[name] === value);
  }
}

/** Call `use` with the files chosen through a hidden file input. */
export function onFiles(button, input, use) {
  button.onclick = () => input.click();
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) use(files);
  };
}
