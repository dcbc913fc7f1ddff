// Deciding and undoing. Nothing is queued: while one decision is being saved, further keys do nothing.

import { post, query } from "./api.js";
import { $, whole } from "./dom.js";
import { t } from "./language.js";
import { recall, remember } from "./storage.js";
import { clearProblem, showProblem } from "./problems.js";

const SLOW_MILLISECONDS = 1000;
const STEPS_KEPT = 5000;

export class Decisions {
  /** While a decision is on its way to the disk, a promise of its end. */
  saving = null;
  #steps = recall("steps") ?? [];
  #cursor;
  #list;
  #page;

  /** `page` is told when something has `changed`, and what was `saved`; it can `relist`. */
  constructor(cursor, list, page) {
    this.#cursor = cursor;
    this.#list = list;
    this.#page = page;
  }

  isBusy(time = performance.now()) {
    return !!this.saving || !!this.#list.ready || !this.#cursor.isSettledAt(time);
  }

  canDecide(time) {
    // In a small window, the filters take the word's place.
    return !this.isBusy(time) && !!this.#cursor.row && $("details").offsetParent !== null;
  }

  get canUndo() {
    return !this.saving && this.#steps.length > 0;
  }

  /** Decide the word or the range that was on show at `time`, and go on to the next. */
  async decide(decision, time) {
    if (!this.canDecide(time)) return;
    const { row, from, place, listed, turn } = this.#cursor;
    const list = this.#list.name;
    const what = from ? t("someWords", { n: whole(Math.abs(place - from.place) + 1) }) : row.word;
    const words = from ? { list, ends: [from.word, row.word] } : { word: row.word };
    await this.#save(what, async () => {
      const { step, state } = await post("decision", { ...words, decision });
      this.#keep([...this.#steps, step]);
      $("last").textContent = t(`did.${decision ?? "cleared"}`, { what });
      this.#page.saved(state, from ? null : row, decision);
      const hasStayed = turn === this.#cursor.turn && !this.#list.ready;
      // Not awaited: it may wait for a new list, which waits for this save.
      if (decision && listed && hasStayed) this.#cursor.goPast(Math.max(place, from?.place ?? 0), time);
    });
  }

  async undo() {
    if (!this.canUndo) return;
    await this.#save(t("undo"), async () => {
      const drop = () => this.#keep(this.#steps.slice(0, -1));
      const answer = await post(query("undo", { step: this.#steps.at(-1) })).catch((error) => {
        if (error.kind === "stepGone") drop();
        throw error;
      });
      drop();
      const { word, undone, kept, state } = answer;
      const name = (n) => (undone + kept === 1 ? word : t("someWords", { n: whole(n) }));
      const parts = [undone && t("did.undo", { what: name(undone) }), kept && t("did.keep", { what: name(kept) })];
      $("last").textContent = parts.filter(Boolean).join(" ");
      this.#page.saved(state, null);
      this.#cursor.goTo(word).then(() => undone && !this.#cursor.listed && this.#page.relist());
    });
  }

  #keep(steps) {
    this.#steps = steps.slice(-STEPS_KEPT);
    remember("steps", this.#steps);
  }

  #save(what, request) {
    $("last").textContent = t("saving", { what });
    const timer = setTimeout(() => showProblem({ kind: "slow" }, "slow"), SLOW_MILLISECONDS);
    clearProblem();
    this.saving = request()
      .catch((error) => {
        $("last").textContent = t("notSaved", { what });
        showProblem(error);
      })
      .finally(() => {
        clearTimeout(timer);
        clearProblem("slow");
        this.saving = null;
        this.#page.changed();
      });
    this.#page.changed();
    return this.saving;
  }
}
