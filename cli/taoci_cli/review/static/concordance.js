// Every occurrence of the word on show, aligned on the word. It takes the place of the examples when asked for.

import { get } from "./api.js";
import { $, element, fileName } from "./dom.js";
import { t } from "./language.js";
import { explain } from "./problems.js";

// "Show more" asks for as many lines again as are on show.
const FEWEST_LINES = 100;
const MOST_LINES = 20_000;

export class Concordance {
  #list;
  #word = null;
  #table = null;
  /** Holds the id of the open search. Each opening makes a new object, so a late answer to an earlier one is dropped. */
  #opened = null;

  constructor(list) {
    this.#list = list;
    $("toggle-concordance").onclick = () => this.toggle();
    $("more-lines").onclick = () => this.#fetch();
    this.#open(false);
  }

  /** Another word starts with its examples again, since a concordance may search all the text. */
  show(word) {
    if (word === this.#word && this.#list.table === this.#table) return;
    [this.#word, this.#table] = [word, this.#list.table];
    this.#open(false);
  }

  toggle() {
    if (this.#word) this.#open(!this.#opened);
  }

  #open(isOpen) {
    this.#opened = isOpen ? { search: Math.random() } : null;
    $("lines").replaceChildren();
    $("lines-ahead").replaceChildren();
    $("concordance").hidden = !isOpen;
    $("examples").hidden = $("examples-note").hidden = isOpen;
    $("examples-heading").textContent = t(isOpen ? "concordance" : "examples");
    $("toggle-concordance").textContent = t(isOpen ? "showExamples" : "showConcordance");
    if (isOpen) this.#fetch();
  }

  /** Each answer has the lines that a short search found. Until it is done, sentences from further on follow them. */
  async #fetch() {
    const [opened, shown] = [this.#opened, $("lines").children];
    const end = Math.min(Math.max(2 * shown.length, FEWEST_LINES), MOST_LINES);
    $("more-lines").hidden = true;
    $("lines-note").textContent = t("searching");
    let answer;
    do {
      const request = get("concordance", { ...opened, string: this.#word, list: this.#list.name, start: shown.length, end });
      answer = await request.catch((error) => ({ error, lines: [], ahead: [] }));
      if (opened !== this.#opened) return;
      $("lines").append(...answer.lines.map(line));
      $("lines-ahead").replaceChildren(...answer.ahead.map(line));
    } while (answer.is_searching);
    const { has_more, error } = answer;
    $("more-lines").hidden = !error && (!has_more || end === MOST_LINES);
    if (error) {
      opened.search = Math.random();
      return $("lines-note").replaceChildren(...explain(error));
    }
    const note = !has_more ? "allLines" : end === MOST_LINES ? "mostLines" : "someLines";
    $("lines-note").textContent = t(note, { n: shown.length });
  }
}

function line({ before, word, after, source, line, batch }) {
  const place = element("cite", "", line ? `${fileName(source)}:${line}` : fileName(source));
  const left = element("span", "before", element("span", "", before));
  const node = element("li", "", left, element("mark", "", word), element("span", "after", after), place);
  node.title = `${before}${word}${after}\n${line ? `${source}:${line} · ${batch}` : source}`;
  // A touch screen shows no title.
  node.onclick = () => getSelection().isCollapsed && node.classList.toggle("whole");
  return node;
}
