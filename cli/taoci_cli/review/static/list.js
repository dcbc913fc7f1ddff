// The ranked list. Only the rows in sight exist, and they are fetched a page at a time.

import { get } from "./api.js";
import { $, element, figure } from "./dom.js";
import { t } from "./language.js";

const ROW_HEIGHT = 32;
// Browsers cap an element's height, so a longer list is scrolled at a scale.
const MOST_PIXELS = 8_000_000;
const MARKS = { accepted: "✓", rejected: "✕" };
const NEIGHBOURS = 25;

export class WordList {
  /** The server's name for these rows, which never shift; null while there are none. */
  name = null;
  /** The name of the table that they come from. It changes with the batches, and with new scores. */
  table = null;
  total = 0;
  /** While a new list is being fetched, a promise of its arrival. */
  ready = null;
  #selected = { place: -1 };
  #version = 0; // of the decisions; an older page stays on show until it has been fetched again
  #pageSize = 1;
  #lastColumn = null; // one of ORDER_FIGURES, if the list has any
  #pages = new Map();
  #loading = new Map();
  #top = 0; // pixels of the unscaled list above the window
  #failed;

  constructor(onPick, failed) {
    this.#failed = failed;
    $("list").onscroll = () => {
      if (Math.abs($("list").scrollTop * this.#scale - this.#top) < this.#scale) return;
      this.#top = $("list").scrollTop * this.#scale;
      this.#draw();
    };
    const pick = (event) => {
      const word = event.target.closest(".row")?.dataset.word;
      if (word) onPick(word, event.shiftKey);
    };
    // A touch may be the start of a scroll, so it picks only as a click.
    let isTouch = false;
    $("rows").onpointerdown = (event) => (isTouch = event.pointerType === "touch") || pick(event);
    $("rows").onclick = (event) => void (isTouch && pick(event));
    new ResizeObserver(() => this.#draw()).observe($("list"));
  }

  get rowsInSight() {
    return Math.max(1, Math.floor($("list").clientHeight / ROW_HEIGHT));
  }

  /** Start on the server's answer for a new list, with `place` at the height where the selection was. */
  show({ list = null, table = null, total = 0, page, page_size = 1, place = 0, last_column = null }) {
    const height = Math.max(this.#selected.place, 0) * ROW_HEIGHT - this.#top;
    this.name = list;
    this.table = table;
    this.total = total;
    this.#lastColumn = last_column;
    this.#pageSize = page_size;
    this.#pages = new Map(page && [[page.number, page]]);
    this.#loading = new Map();
    this.#selected = { place: -1 };
    $("list-height").style.height = `${Math.min(total * ROW_HEIGHT, MOST_PIXELS)}px`;
    $("listing").style.setProperty("--rank-width", `${Math.max(3, String(total).length) * 7 + 4}px`);
    this.#scrollTo(place * ROW_HEIGHT - height);
  }

  /** Take a list of the same words in another order, without scrolling. */
  changeOver({ list, pages }) {
    this.name = list;
    this.#pages = new Map(pages.map((page) => [page.number, page]));
    this.#loading = new Map();
    this.#draw();
  }

  /** The decisions have reached `version`. If the `change` to one word's row is known, it shows at once. */
  catchUp(version, word, change) {
    const row = this.#fetched(this.placeOf(word));
    if (row) Object.assign(row, change);
    this.#version = version;
    this.#draw();
  }

  /** The place of a word among the rows that have been fetched, or -1. */
  placeOf(word) {
    for (const [number, { rows }] of this.#pages) {
      const at = rows.findIndex((row) => row.word === word);
      if (at >= 0) return number * this.#pageSize + at;
    }
    return -1;
  }

  /** The words around a place, nearest first. */
  neighbours(place) {
    const places = Array.from({ length: NEIGHBOURS }, (_, far) => [place + far + 1, place - far - 1]).flat();
    return places.map((at) => this.#fetched(at)?.word).filter(Boolean);
  }

  async row(place) {
    if (place < 0 || place >= this.total) return undefined;
    if (!this.#fetched(place)) await this.#load(Math.floor(place / this.#pageSize));
    return this.#fetched(place);
  }

  /** Highlight the cursor's word, or its range. */
  select({ place, listed, from }) {
    const other = from?.place ?? place;
    const selected = { place, listed, first: Math.min(place, other), last: Math.max(place, other) };
    if (JSON.stringify(selected) === JSON.stringify(this.#selected)) return;
    this.#selected = selected;
    this.#draw();
  }

  /** Bring a place into sight, with a few rows on both sides of it. */
  reveal(place) {
    const margin = Math.min(3, Math.floor(this.rowsInSight / 3));
    const least = (place + 1 + margin) * ROW_HEIGHT - $("list").clientHeight;
    this.#scrollTo(Math.min(Math.max(this.#top, least), (place - margin) * ROW_HEIGHT));
  }

  get #scale() {
    const [full, sight] = [this.total * ROW_HEIGHT, $("list").clientHeight];
    return full > MOST_PIXELS ? (full - sight) / (MOST_PIXELS - sight) : 1;
  }

  #scrollTo(top) {
    this.#top = Math.max(0, Math.min(top, this.total * ROW_HEIGHT - $("list").clientHeight));
    $("list").scrollTop = this.#top / this.#scale;
    this.#draw();
  }

  #fetched(place) {
    return this.#pages.get(Math.floor(place / this.#pageSize))?.rows[place % this.#pageSize];
  }

  #load(number) {
    const [pages, loading, list] = [this.#pages, this.#loading, this.name];
    if (!loading.has(number)) {
      const request = get("rows", { list, page: number }).then((page) => {
        // A page that a decision has overtaken would take its mark away again.
        if (page.version >= this.#version || !pages.has(number)) pages.set(number, page);
      });
      loading.set(number, request.finally(() => loading.delete(number)));
      loading.get(number).then(() => this.#draw(), (error) => list === this.name && this.#failed(error));
    }
    return loading.get(number);
  }

  #draw() {
    const first = Math.floor(this.#top / ROW_HEIGHT);
    const end = Math.min(this.total, first + this.rowsInSight + 2);
    const nodes = [];
    for (let place = first; place < end; place++) nodes.push(this.#node(place));
    $("rows").replaceChildren(...nodes);
    $("rows").style.transform = `translateY(${Math.round(first * ROW_HEIGHT - this.#top)}px)`;
    $("list-window").style.height = `${Math.min($("list").clientHeight, this.total * ROW_HEIGHT)}px`;
    $("list").setAttribute("aria-activedescendant", `row-${this.#selected.place}`);
    // One page at a time, so that dragging the scroll bar does not fetch all that it passes.
    if (this.#loading.size || !this.total) return;
    const wanted = [first, end - 1, Math.min(end + NEIGHBOURS, this.total - 1), Math.max(first - NEIGHBOURS, 0)];
    const isMissing = (number) => !(this.#pages.get(number)?.version >= this.#version);
    const missing = wanted.map((at) => Math.floor(at / this.#pageSize)).find(isMissing);
    if (missing !== undefined) this.#load(missing);
  }

  #node(place) {
    const row = this.#fetched(place);
    const { listed, first, last } = this.#selected;
    const node = element("div", `row ${row?.decision ?? ""}`, element("span", "rank", String(place + 1)));
    node.id = `row-${place}`;
    node.setAttribute("role", "option");
    node.setAttribute("aria-selected", !!listed && first <= place && place <= last);
    if (!row) return node;
    node.dataset.word = row.word;
    const mark = element("span", "mark", MARKS[row.decision] ?? "");
    if (row.decision) mark.title = t(row.decision);
    const size = row.word.length > 8 ? "longer" : row.word.length > 6 ? "long" : "";
    const word = element("span", `word ${size}`, row.word);
    Object.assign(word, { lang: "zh", title: row.word });
    const kind = element("span", row.corrected ? "kind corrected" : "kind", figure("kind", row.corrected ?? row.kind));
    const names = ["count", "pmi", "entropy", "score"];
    node.append(mark, word, kind, ...names.map((name) => element("span", name, figure(name, row[name]))));
    if (this.#lastColumn) node.append(element("span", "last", figure(this.#lastColumn, row[this.#lastColumn])));
    return node;
  }
}
