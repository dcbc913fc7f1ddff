// The controls that choose and order the list. Their values have the names of the engine's options.

import { $, press } from "./dom.js";
import { Glossaries } from "./glossaries.js";
import { t } from "./language.js";
import { recall, remember } from "./storage.js";
import { Threshold } from "./thresholds.js";

const NO_FILTERS = { min_score: null, min_count: null, min_pmi: null, min_entropy: null, new: false, kind: [] };

export class Filters {
  #state;
  #ranges = {};
  #changed;
  #thresholds;
  #glossaries;

  /** `changed` gets each change by the user. `page` is for the glossaries. */
  constructor(state, changed, page) {
    this.#changed = changed;
    this.#state = state;
    const order = { sort: "score", reverse: false, like: null };
    const view = { search: "", show: "listed", trends: false, first: "", last: "" };
    this.values = { ...this.#defaults, ...order, ...view, ...recall("filters") };
    this.#thresholds = ["score", "count", "pmi", "entropy"].map((name) => [
      name,
      new Threshold(name, (value) => this.set({ [`min_${name}`]: value })),
    ]);
    this.#glossaries = new Glossaries(state.largest_upload, (path, isOn) => this.switchGlossary(path, isOn), page);

    $("search").value = this.values.search;
    // While an input method is composing, the box holds pinyin and not yet the word.
    $("search").oninput = ({ isComposing }) => {
      const search = $("search").value.trim();
      if (!isComposing && search !== this.values.search) this.set({ search });
    };
    $("search").addEventListener("compositionend", $("search").oninput);
    $("new").onchange = () => this.set({ new: $("new").checked });
    $("trends").onchange = () => this.set(this.#withTrends($("trends").checked));
    $("reset").onclick = () => this.set(this.#defaults);
    $("loosen").onclick = () => this.set({ ...NO_FILTERS, off: this.#state.glossaries.map(({ path }) => path) });
    for (const tab of $("tabs").children) tab.onclick = () => this.set({ show: tab.dataset.show });
    for (const column of $("columns").querySelectorAll("button")) {
      column.onclick = () => {
        const { sort } = column.dataset;
        if (sort === this.values.sort) this.set({ sort, reverse: !this.values.reverse });
        else this.#sort(sort);
      };
    }
    $("sort").onchange = () => this.#sort($("sort").value);
    for (const end of ["first", "last"]) $(`${end}-batch`).onchange = () => this.#chooseBatch(end);
    for (const kind of state.kinds) {
      const button = Object.assign(document.createElement("button"), { textContent: t(`kind.${kind}`), value: kind });
      button.onclick = () => {
        const isOn = (each) => this.values.kind.includes(each) !== (each === kind);
        this.set({ kind: state.kinds.filter(isOn) });
      };
      $("kinds").append(button);
    }
    this.update(state);
  }

  /** Whether the filters apply: the lists of decided words are always whole. */
  get apply() {
    return ["listed", "undecided"].includes(this.values.show);
  }

  /** The text that the figures are of, for the user; nothing if the index has only one batch. */
  get scope() {
    const { first, last } = this.values;
    if (this.#state.batches.length < 2) return "";
    return first && this.apply ? t(first === last ? "inBatch" : "inBatches", { first, last }) : t("inAllText");
  }

  /** What the server is asked for. */
  get view() {
    const { off, first, last, orderBefore, ...values } = this.values;
    const sound = this.#state.glossaries.filter(({ path, words }) => words !== null && !off.includes(path));
    return { ...values, known: sound.map(({ path }) => path), batches: first ? [first, last] : null };
  }

  set(changes) {
    Object.assign(this.values, changes);
    remember("filters", this.values);
    this.#draw();
    this.#changed(changes);
  }

  /** Order by likeness to a word, and to the decisions after the `version`. With null, go back to the order before. */
  like(word, version) {
    const { sort, like, orderBefore } = this.values;
    if (!word) return this.#sort(orderBefore);
    $("search").value = "";
    const show = this.apply ? this.values.show : "listed";
    this.#sort("likeness", { like: [word, version], orderBefore: like ? orderBefore : sort, search: "", show });
  }

  switchGlossary(path, isOn) {
    const others = this.values.off.filter((each) => each !== path);
    if (!isOn || others.length < this.values.off.length) this.set({ off: isOn ? others : [...others, path] });
  }

  /** Take in the server's state. Returns whether that has changed the view. */
  update(state) {
    const before = JSON.stringify(this.view);
    this.#state = state;
    const { batches } = state;
    if (![this.values.first, this.values.last].every((name) => batches.includes(name))) {
      Object.assign(this.values, { first: "", last: "" }, this.#withTrends(false));
    }
    if (JSON.stringify([...$("last-batch").options].map(({ value }) => value)) !== JSON.stringify(batches)) {
      const options = () => batches.map((name) => new Option(name, name));
      $("first-batch").replaceChildren(new Option(t("allText"), ""), ...options());
      $("last-batch").replaceChildren(...options());
    }
    this.#draw();
    return JSON.stringify(this.view) !== before;
  }

  /** Take from a new list the sliders' ends, and the count that applies while its box is empty. */
  span({ ranges, min_count }) {
    if (this.apply && this.values.min_count === null) $("count-number").placeholder = min_count;
    this.#ranges = ranges;
    this.#draw();
  }

  get #defaults() {
    return { ...NO_FILTERS, off: [], ...this.#state.start, min_score: this.#defaultCut(this.values?.sort) };
  }

  #sort(sort, more) {
    const trends = sort === "trend" && this.#withTrends(true);
    this.set({ ...trends, ...this.#withOrder(sort), ...more });
  }

  /** The changes that set an order. Likeness has a lower cut on score, unless the user has moved the cut. */
  #withOrder(sort) {
    const isDefault = this.values.min_score === this.#defaultCut(this.values.sort);
    return { sort, reverse: false, like: null, ...(isDefault && { min_score: this.#defaultCut(sort) }) };
  }

  #defaultCut(sort) {
    return sort === "likeness" ? this.#state.likeness_min_score : this.#state.start.min_score;
  }

  /** The changes that switch the list of trends on or off. */
  #withTrends(trends) {
    if (!trends) return { trends, ...(this.values.sort === "trend" && { sort: "score" }) };
    // A trend is that of some batches; by default, as in `taoci trends`, of the latest.
    const latest = this.#state.batches.at(-1);
    return { trends, ...this.#withOrder("trend"), ...(!this.values.first && { first: latest, last: latest }) };
  }

  #chooseBatch(end) {
    const { batches } = this.#state;
    const name = $(`${end}-batch`).value;
    const ends = { first: this.values.first, last: this.values.last, [end]: name };
    const wasSingle = end === "first" && this.values.first === this.values.last;
    if (!name || wasSingle || batches.indexOf(ends.first) > batches.indexOf(ends.last)) ends.first = ends.last = name;
    this.set({ ...ends, ...(!name && this.#withTrends(false)) });
  }

  #draw() {
    const { values } = this;
    for (const [name, threshold] of this.#thresholds) threshold.draw(values[`min_${name}`], this.#ranges[name]);
    this.#glossaries.draw(this.#state.glossaries, this.view.known);
    for (const button of $("kinds").children) button.ariaPressed = values.kind.includes(button.value);
    $("new").checked = values.new;
    $("trends").checked = values.trends;
    $("batches").hidden = $("by-trend").hidden = $("by-trend").disabled = this.#state.batches.length < 2;
    $("first-batch").value = values.first;
    Object.assign($("last-batch"), { value: values.last, disabled: !values.first });
    const sort = ["trend", "likeness"].includes(values.sort) && !this.apply ? "score" : values.sort;
    $("sort").value = sort;
    $("thresholds").disabled = !this.apply;
    press($("tabs"), "show", values.show);
    press($("columns"), "sort", sort);
    $("columns").classList.toggle("reversed", values.reverse);
  }
}
