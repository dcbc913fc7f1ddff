// Deciding, correcting kinds and undoing. Nothing is queued: while one decision is being saved, further keys are refused.

import { post, query } from "./api.js";
import { $, figure, fileName } from "./dom.js";
import { t } from "./language.js";
import { recall, remember } from "./storage.js";
import { clearProblem, showProblem, watched } from "./problems.js";

const SLOW_MILLISECONDS = 1000;
const STEPS_KEPT = 5000;

const someWords = (n) => t(n === 1 ? "totalOne" : "total", { n });

export class Decisions {
  /** While a decision is on its way to the disk, a promise of its end. */
  saving = null;
  #steps = recall("steps") ?? [];
  /** Whether a key or a click was refused during the save that is under way. */
  #hasRefused = false;
  #cursor;
  #list;
  #page;

  /** `page` is told when something has `changed`, and what was `saved`; it can `relist`, and show a `restored` glossary. */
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
  decide(decision, time) {
    const { from, place, listed, turn } = this.#cursor;
    return this.#change({ decision }, { decision }, time, (what, spared) => {
      const hasStayed = turn === this.#cursor.turn && !this.#list.ready;
      // Not awaited: it may wait for a new list, which waits for this save.
      if (decision && listed && hasStayed) this.#cursor.goPast(Math.max(place, from?.place ?? 0), time);
      const done = t(`did.${decision ?? "cleared"}`, { what });
      return spared ? t(`spared.${decision}`, { done, n: spared }) : done;
    });
  }

  /** Correct the kind, or with null go back to the model's. The word stays on show, to be decided next. */
  correct(kind, time) {
    const describe = (what) => t(kind ? "did.correct" : "did.uncorrect", { what, kind: figure("kind", kind) });
    return this.#change({ kind }, { corrected: kind }, time, describe);
  }

  /** Send a `request` that makes this `change` to the rows on show. `finish` then returns the message. */
  async #change(request, change, time, finish) {
    if (!this.canDecide(time)) return this.#explainRefusal();
    const { row, from, place, places } = this.#cursor;
    const name = (n) => (from ? someWords(n) : row.word);
    const chosen = from ? { list: this.#list.name, ends: [from.word, row.word] } : { word: row.word };
    await this.#save(name(from && Math.abs(place - from.place) + 1), async () => {
      const { step, words, spared, state } = await post("decision", { ...chosen, ...request });
      places.noteDecision();
      this.#page.saved(state, from ? null : row, change);
      this.record(step, finish(name(words), spared), places.current);
    });
  }

  /** Say what was done, and make it the next thing to undo. Undoing goes to its word only in the `list` named. */
  record(step, text, list) {
    if (step) this.#keep([...this.#steps, { step, list }]);
    $("last").textContent = text;
    this.#page.changed();
  }

  async undo() {
    if (!this.canUndo) return this.saving && this.#explainRefusal();
    await this.#save(t("undo"), async () => {
      const { step, list } = this.#steps.at(-1);
      const drop = () => this.#keep(this.#steps.filter((each) => each.step !== step));
      const { word, undone, kept, state, glossary } = await post(query("undo", { step })).catch((error) => {
        if (error.kind === "stepGone") drop();
        throw error;
      });
      drop();
      if (glossary) {
        $("last").textContent = t("did.restore", { name: fileName(glossary) });
        return void this.#page.restored(glossary);
      }
      const name = (n) => (undone + kept === 1 ? word : someWords(n));
      const did = list ? "did.undo" : "did.undoImport";
      const parts = [undone && t(did, { what: name(undone) }), kept && t("did.keep", { what: name(kept) })];
      $("last").textContent = parts.filter(Boolean).join(" ");
      this.#page.saved(state, null);
      if (list !== this.#cursor.places.current) this.#page.relist();
      else this.#cursor.goTo(word).then(() => undone && !this.#cursor.listed && this.#page.relist());
    });
  }

  /** A key that came too early did nothing, and a user who goes on unaware would lose that decision. */
  #explainRefusal() {
    if (this.saving) this.#hasRefused = true;
    else if (this.#cursor.row && $("details").offsetParent) $("last").textContent = t("tooSoon");
  }

  #keep(steps) {
    this.#steps = steps.slice(-STEPS_KEPT);
    remember("steps", this.#steps);
  }

  #save(what, request) {
    $("last").textContent = t("saving", { what });
    clearProblem();
    this.saving = watched(request(), SLOW_MILLISECONDS)
      .catch((error) => {
        $("last").textContent = t("notSaved", { what });
        showProblem(error);
      })
      .finally(() => {
        if (this.#hasRefused) $("last").prepend(t("whileSaving"), " ");
        [this.saving, this.#hasRefused] = [null, false];
        this.#page.changed();
      });
    this.#page.changed();
    return this.saving;
  }
}
