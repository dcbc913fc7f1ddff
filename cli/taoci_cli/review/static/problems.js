// Failures, in the page's language. Each shows beside what failed, or else in the banner until its cause is gone.

import { $, element } from "./dom.js";
import { t } from "./language.js";

/** Nodes that tell of an error. The engine's own words are English, so they are folded away. */
export function explain({ kind, values, detail, message }) {
  const text = t(`problem.${kind}`, values) ?? t("problem.failed");
  return [element("span", "", text), ...technical(kind ? detail : message)];
}

export function technical(text) {
  if (!text) return [];
  const words = Object.assign(element("span", "", text), { lang: "en" });
  return [element("details", "technical", element("summary", "", t("technical")), words)];
}

const CONNECTION = ["offline", "noToken"];
// What the banner shows: for each cause, its errors. One cause's message never replaces another's.
const shown = new Map();

function drawBanner() {
  const errors = [...shown.values()].flat();
  $("problem-text").replaceChildren(...errors.map((error) => element("div", "", ...explain(error))));
  $("problem").hidden = !errors.length;
}

/** Show an error, or several. They stay until `clearProblem` is called with the same `cause`. */
export function showProblem(errors, cause = "action") {
  errors = [errors].flat();
  shown.set(CONNECTION.includes(errors[0].kind) ? "connection" : cause, errors);
  drawBanner();
}

export function clearProblem(cause = "action") {
  if (shown.delete(cause)) drawBanner();
}

let overdue = 0;

/** Pass a request on, and say that the server is slow for as long as it takes more than `milliseconds`. */
export function watched(request, milliseconds) {
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    overdue++;
    showProblem({ kind: "slow" }, "slow");
  }, milliseconds);
  return request.finally(() => {
    clearTimeout(timer);
    if (isOverdue && !--overdue) clearProblem("slow");
  });
}

$("dismiss").onclick = () => {
  shown.clear();
  drawBanner();
};
