// Under the order by likeness, the undecided words below the one on show are ordered again after each decision.

import { latestOnly, pause, post, query } from "./api.js";
import { $ } from "./dom.js";
import { t } from "./language.js";

const WAIT_MILLISECONDS = 30;

export class Learning {
  #cursor;
  #list;
  #decisions;
  #filters;
  /** A list that the server made or kept for this tab, which is not the one on show. The next request frees it. */
  #spare = "";

  constructor(cursor, list, decisions, filters) {
    this.#cursor = cursor;
    this.#list = list;
    this.#decisions = decisions;
    this.#filters = filters;
    $("end-like").onclick = () => filters.like(null);
  }

  /** Say what the order was learned from. `examples` is null under any other order. */
  describe(examples) {
    const [word] = this.#filters.values.like ?? [];
    $("learning").hidden = !examples;
    $("end-like").hidden = !word;
    if (!examples) return;
    const { like, unlike, is_learned } = examples;
    const text = word ? (is_learned ? "likeWord" : "likeUnusable") : is_learned ? "likeDecisions" : "likeNothing";
    $("learning-text").textContent = t(text, { word, like, unlike });
  }

  /**
   * No key waits for this. The server makes a second list, which has the same rows down to the word on show,
   * and the page changes over to it only if the user has not gone further down meanwhile.
   */
  reorder = latestOnly(async () => {
    const [cursor, list] = [this.#cursor, this.#list];
    const lowest = () => Math.max(cursor.place, cursor.from?.place ?? 0);
    const untilStill = async () => {
      while (this.#decisions.saving || list.ready || cursor.isMoving) await pause(WAIT_MILLISECONDS);
    };
    while (!$("learning").hidden) {
      await untilStill();
      const [name, after] = [list.name, lowest()];
      if (!name || $("learning").hidden) return;
      const answer = await post(query("reorder", { list: name, after, replaces: this.#spare }));
      this.#spare = answer.list;
      await untilStill();
      if (name !== list.name) return;
      if (lowest() > after) continue;
      this.#spare = name;
      list.changeOver(answer);
      this.describe(answer.examples);
      return cursor.renewLikeness();
    }
  });
}
