// The header, the totals, and what stands in for a list or a word.

import { $, element, whole } from "./dom.js";
import { t } from "./language.js";
import { explain } from "./problems.js";

const percent = (fraction) => (fraction == null ? "" : `${Math.floor(100 * fraction)}%`);

export function showState(state) {
  document.title = `${state.name} · ${t("title")}`;
  $("index-name").textContent = state.name;
  $("index-size").textContent = t("size", { characters: whole(state.characters) });
  $("accepted-total").textContent = whole(state.accepted);
  $("rejected-total").textContent = whole(state.rejected);
  $("stale").hidden = !state.stale && !state.rescoring;
  $("rescore").hidden = state.rescoring;
  $("stale-text").textContent = state.rescoring ? t("rescoring", { percent: percent(state.progress) }) : t("stale");
  // Not again at each poll, which would fold its technical details away.
  const failure = JSON.stringify(state.failure);
  if ($("stale-failure").dataset.shown === failure) return;
  $("stale-failure").dataset.shown = failure;
  $("stale-failure").replaceChildren(...(state.failure ? explain(state.failure) : []));
}

export function showList({ total, filtered, all_decided, command, last_column }, filters) {
  const { show, search, reverse } = filters.values;
  const isCut = filters.apply && filtered > 0;
  $("total").textContent = t(total === 1 ? "totalOne" : "total", { n: whole(total) });
  $("listing").classList.toggle("has-last", !!last_column);
  $("last-column").textContent = t(last_column) ?? "";
  $("last-column").dataset.sort = last_column;
  $("empty").hidden = total > 0;
  $("loosen").hidden = !isCut;
  let why = isCut ? "nothingPasses" : "noCandidates";
  if (!filters.apply) why = show === "accepted" ? "noneAccepted" : "noneRejected";
  if (search) why = "noMatch";
  if (filters.apply && all_decided) why = show === "listed" ? "allRejected" : "allDecided";
  $("empty-text").textContent = isCut ? `${t(why)} ${t("filteredOut", { n: filtered })}` : t(why);
  $("where").hidden = !total;
  $("position").style.width = `calc(${whole(total).length}ch + 16px)`;
  $("same-list").hidden = !command;
  // An option stays on one line with its value.
  $("command").replaceChildren(...(command ?? "").split(/(?<= )(?=--)/).map((part) => element("span", "", part)));
  const own = [search && t("own.search"), show === "undecided" && t("own.undecided"), reverse && t("own.reverse")];
  if (filters.values.like) own.push(t("own.like", { word: filters.values.like[0] }));
  $("command-note").textContent = own.filter(Boolean).join(" ");
}

/** There is no list: it is `loading`, or there was an `error`. */
export function showNoList({ progress, error }) {
  $("total").textContent = "";
  $("empty").hidden = false;
  $("where").hidden = $("loosen").hidden = $("same-list").hidden = true;
  $("empty-text").replaceChildren(...(error ? explain(error) : [t("loading", { percent: percent(progress) })]));
}

/** Show one word's details, or a range, or why there is neither. `scope` says which text its figures are of. */
export function showSelection({ row, from, place, listed, isPastEnd }, scope) {
  $("whose").textContent = [scope, row && !listed && t("notInList")].filter(Boolean).join(" · ");
  if (document.activeElement !== $("position")) $("position").value = listed ? whole(place + 1) : "";
  $("word-details").hidden = !row || !!from;
  $("range").hidden = !from;
  $("no-details").hidden = !!row;
  $("no-details").textContent = t(isPastEnd ? "pastEnd" : "pickOne");
  if (!from) return;
  const [first, last] = from.place < place ? [from.word, row.word] : [row.word, from.word];
  $("range-size").textContent = t("rangeSize", { n: whole(Math.abs(place - from.place) + 1) });
  $("range-ends").textContent = t("rangeEnds", { first, last });
}
