// Where the user was in each list, so that a search or a visit to another tab does not lose the place.
// A mark is {near, listed}: a word followed by its neighbours, and whether the list held that word.

import { recall, remember } from "./storage.js";

const START = { near: [], listed: true };
// After a change to one of these, the old place means nothing, and the list opens at its first undecided word.
const RESTARTING = ["sort", "first", "trends"];

export class Places {
  /** For each list, the marks of the word last `shown` and of the one that the user last `chosen`. */
  #lists = recall("places") ?? {};
  /** The list on show. Listed and Undecided count as one; a search and "more like this" each count as another. */
  current = "words";

  /** The mark to open a view at, after the user's `changes` to the controls. */
  open({ show, search, like, sort }, changes) {
    const tab = ["accepted", "rejected"].includes(show) ? show : like ? "alike" : "words";
    const { shown: left } = this.#marks;
    const isBack = this.current.startsWith("alike") && tab === "words" && this.#lists.words?.sort === sort;
    this.current = search ? `${tab} search` : tab;
    if (!search) this.#endSearches();
    this.#set({ sort });
    if (!isBack && RESTARTING.some((name) => name in (changes ?? {}))) return START;
    if (changes?.search) {
      this.#marks.chosen = null;
      const { chosen, shown } = this.#lists[tab] ?? {};
      return { near: [search, ...(chosen ?? shown ?? START).near.slice(0, 1)], listed: true };
    }
    // A filter may hide the chosen word for a while, and it comes back on show when the filter goes.
    const { chosen, shown } = this.#marks;
    return (changes ? chosen : null) ?? shown ?? { near: left?.near.slice(0, 1) ?? [], listed: true };
  }

  show(mark) {
    this.#set({ shown: mark });
  }

  /** Count the word on show as chosen, or with `false`, none. */
  choose(isChosen = true) {
    this.#set({ chosen: isChosen ? this.#marks.shown : null });
  }

  noteDecision() {
    this.#set({ hasDecided: true });
  }

  get #marks() {
    return (this.#lists[this.current] ??= {});
  }

  #set(changes) {
    Object.assign(this.#marks, changes);
    remember("places", this.#lists);
  }

  /** A search that only picked a word of the list leads to that word. Any other goes back to where it began. */
  #endSearches() {
    for (const [name, { chosen, hasDecided }] of Object.entries(this.#lists)) {
      if (!name.endsWith(" search")) continue;
      if (name === `${this.current} search` && chosen?.listed && !hasDecided) this.#set({ chosen });
      delete this.#lists[name];
    }
  }
}
