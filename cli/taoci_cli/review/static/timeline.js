// A word's rate in each batch, as a small chart.

import { get, latestOnly } from "./api.js";
import { $, decimal, element, whole } from "./dom.js";
import { t } from "./language.js";
import { explain } from "./problems.js";

// It takes a scan of all the text, so it waits until the user stays on a word, or in a large index, until they ask.
const LINGER_MILLISECONDS = 250;
const LARGE_CHARACTERS = 200_000_000;

export class Timeline {
  #shown = null;
  #timer;

  /** `chosen` is the first and last batch under review, or null. */
  show(word, { batches, characters }, chosen) {
    const shown = JSON.stringify([word, batches.length, characters, chosen]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    clearTimeout(this.#timer);
    $("timeline").hidden = !word || batches.length < 2;
    for (const id of ["timeline-bars", "timeline-ends", "timeline-note"]) $(id).replaceChildren();
    const fetch = () => this.#fetch(shown, word, chosen);
    $("draw-timeline").hidden = characters < LARGE_CHARACTERS;
    $("draw-timeline").onclick = fetch;
    if (!$("timeline").hidden && characters < LARGE_CHARACTERS) this.#timer = setTimeout(fetch, LINGER_MILLISECONDS);
  }

  #fetch = latestOnly(async (shown, string, chosen) => {
    if (shown !== this.#shown) return;
    $("draw-timeline").hidden = true;
    $("timeline-note").textContent = t("searching");
    const { rows, in_time_order, error } = await get("timeline", { string }).catch((error) => ({ error }));
    if (shown !== this.#shown) return;
    if (rows) return draw(rows, in_time_order, chosen);
    $("timeline-note").replaceChildren(...explain(error));
    $("draw-timeline").hidden = false;
  });
}

/** Batches with labels for names, such as a shop's categories, are not `inTimeOrder`: none of them is the first. */
function draw(rows, inTimeOrder, chosen) {
  const peak = rows.reduce((best, row) => (row.per_million > best.per_million ? row : best));
  const [first, last] = chosen?.map((name) => rows.findIndex(({ batch }) => batch === name)) ?? [0, rows.length];
  const bars = rows.map(({ batch, count, per_million }, at) => {
    const bar = element("span", first <= at && at <= last ? "" : "outside");
    bar.style.height = count ? `max(2px, ${(100 * per_million) / peak.per_million}%)` : 0;
    const title = t("timelineBar", { batch, count: whole(count), rate: decimal(per_million, 1) });
    return Object.assign(element("div", "", bar), { title });
  });
  $("timeline-bars").replaceChildren(...bars);
  $("timeline-bars").classList.toggle("dense", rows.length > 80);
  $("timeline-ends").replaceChildren(...[rows[0], rows.at(-1)].map(({ batch }) => element("bdi", "", batch)));
  const values = { first: rows.find(({ count }) => count)?.batch, peak: peak.batch, rate: decimal(peak.per_million, 1) };
  $("timeline-note").textContent = peak.count ? t(inTimeOrder ? "timelineNote" : "labelsNote", values) : "";
}
