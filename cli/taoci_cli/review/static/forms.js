// The other ways in which the text writes the word on show, such as a short name. A click goes to one.

import { get, latestOnly } from "./api.js";
import { $, element } from "./dom.js";
import { t } from "./language.js";

// Finding the first word's forms takes a pass over the text, so in a large index it waits until the user asks.
const LARGE_CHARACTERS = 30_000_000;

export class Forms {
  #list;
  #onPick;
  #shown = null;
  #askedIn = null; // the table in which the user has asked for forms

  constructor(list, onPick) {
    this.#list = list;
    this.#onPick = onPick;
  }

  show(word, { characters }) {
    const shown = JSON.stringify([word, this.#list.table]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const waits = characters >= LARGE_CHARACTERS && this.#askedIn !== this.#list.table;
    const find = element("button", "link", t("findForms"));
    find.onclick = () => {
      this.#askedIn = this.#list.table;
      $("forms").replaceChildren(element("span", "muted", t("searching")));
      this.#fetch(shown, word);
    };
    $("forms").replaceChildren(find);
    $("forms-part").hidden = !waits;
    if (word && !waits) this.#fetch(shown, word);
  }

  #fetch = latestOnly(async (shown, string) => {
    if (shown !== this.#shown) return;
    // If this fails, so do the details, which tell the user.
    const { forms } = await get("forms", { string, list: this.#list.name }).catch(() => ({ forms: [] }));
    if (shown !== this.#shown) return;
    const link = (form) => Object.assign(element("button", "link", form), { onclick: () => this.#onPick(form) });
    $("forms").replaceChildren(...forms.map(link));
    $("forms-part").hidden = !forms.length;
  });
}
