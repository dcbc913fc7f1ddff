// The word on show: its figures, explanation, example sentences, timeline and neighbours.

import { get, latestOnly } from "./api.js";
import { $, decimal, element, figure, fileName, ORDER_FIGURES, whole } from "./dom.js";
import { t } from "./language.js";
import { explain } from "./problems.js";

const ENOUGH_EXAMPLES = 3;
const LINGER_MILLISECONDS = 250;
// These reasons quote the text's current score or count, which a row with older scores need not share.
const BY_FIGURES = ["above_cut", "below_cut", "unscored", "too_rare", "too_spread", "dismissed"];

export class Details {
  #row = null;
  #list;
  #table;
  #hasFailed = false;
  #onAnswer;

  constructor(list, onAnswer) {
    this.#list = list;
    this.#onAnswer = onAnswer;
    $("search-longer").onclick = () => {
      $("search-longer").hidden = true;
      $("examples-text").textContent = t("searching");
      this.#longScan(this.#row.word, "asked");
    };
  }

  /** Show a row's word and figures at once, and the rest when it comes. Nothing of the word before stays. */
  show(row) {
    const before = this.#row;
    if (row === before) return;
    this.#row = row;
    if (!row) return;
    $("word").textContent = row.word;
    $("word").classList.toggle("long", row.word.length > 10);
    this.#drawFigures({});
    this.showReview(row);
    if (row.word !== before?.word || this.#table !== this.#list.table) {
      this.#table = this.#list.table;
      $("details").scrollTop = 0;
      $("details-problem").replaceChildren();
      $("examples-part").className = $("evidence").className = "waiting";
    }
    this.#fetch(row, true);
  }

  /** The user's decision, and the word's kind: the `corrected` one, or else the model's. */
  showReview({ decision, corrected, kind }) {
    const own = this.#row.kind ?? (corrected ? null : kind);
    $("kind").options[0].text = corrected ? t("modelsKind", { kind: figure("kind", own) }) : figure("kind", own);
    $("kind").value = corrected ?? "";
    $("kind").classList.toggle("corrected", !!corrected);
    $("decision").textContent = decision ? t(decision) : "";
    $("decision").className = decision ?? "";
    $("clear").hidden = !decision;
  }

  /** The decisions have changed, and with them perhaps this word's and its explanation. */
  refresh() {
    if (this.#row) this.#fetch(this.#row, $("examples-part").className === "waiting");
  }

  retry() {
    if (this.#hasFailed && this.#row) this.#fetch(this.#row, true);
  }

  #fetch = latestOnly(async (row, withExamples) => {
    try {
      const answer = await get("details", { string: row.word, list: this.#list.name });
      if (row !== this.#row) return;
      this.#hasFailed = false;
      $("details-problem").replaceChildren();
      this.#draw(answer);
      this.#onAnswer(answer);
      // A rare string's examples take a scan, so they come apart from the rest.
      if (withExamples) this.#quickScan(row.word);
    } catch (error) {
      if (row === this.#row) this.#fail(error, ["examples", "reasons", "left", "right"]);
    }
  });

  #fail(error, emptied) {
    // The next list is on its way, and its row will be shown anew.
    if (error.kind === "listGone") return;
    this.#hasFailed = error.kind !== "notAWord";
    for (const id of emptied) $(id).replaceChildren();
    $("details-problem").replaceChildren(...explain(error));
  }

  #quickScan = latestOnly((string) => this.#fetchExamples(string, "quick"));
  #longScan = latestOnly((string, scan) => this.#fetchExamples(string, scan));

  async #fetchExamples(string, scan) {
    const table = this.#table;
    const isOnShow = () => string === this.#row?.word && table === this.#table;
    if (!isOnShow()) return;
    const answer = await get("examples", { string, scan, list: this.#list.name }).catch((error) => {
      if (isOnShow()) this.#fail(error, ["examples", "examples-text"]);
    });
    if (!answer || !isOnShow()) return;
    const { sentences, complete } = answer;
    // With few examples, go on looking if the user stays on this word.
    const goesOn = !complete && scan === "quick" && sentences.length < ENOUGH_EXAMPLES;
    if (goesOn) setTimeout(() => this.#longScan(string, "lingering"), LINGER_MILLISECONDS);
    $("examples-part").className = "";
    $("examples").replaceChildren(...sentences.map(example));
    if (complete) $("examples-text").textContent = sentences.length ? "" : t("noExamples");
    else $("examples-text").textContent = t(goesOn ? "searching" : "stoppedEarly");
    $("search-longer").hidden = complete || goesOn || scan === "asked";
  }

  /** The row's own figures come first, so that the list and the details never differ. */
  #drawFigures(answer) {
    const figures = { ...answer, ...this.#row };
    const names = ["score", "count", "pmi", "entropy", ...ORDER_FIGURES.filter((name) => figures[name] != null)];
    const pairs = [...names.map((name) => [name, figure(name, figures[name])]), ["split", answer.split?.join(" | ")]];
    $("figures").replaceChildren(
      ...pairs.map(([name, text]) => element("div", name, element("dt", "", t(name)), element("dd", "", text ?? "–"))),
    );
  }

  #draw(answer) {
    this.#drawFigures(answer);
    this.showReview(answer);
    const differs = (name) => name in this.#row && figure(name, this.#row[name]) !== figure(name, answer[name]);
    const isOwn = !differs("score") && !differs("count");
    // The first reason says whether the word is listed, which a decision settles.
    const all = answer.decision ? answer.reasons.slice(1) : answer.reasons;
    const reasons = all.filter(({ kind }) => isOwn || !BY_FIGURES.includes(kind)).map(reason);
    if (differs("count")) reasons.unshift(element("li", "", t("wholeIndex", { n: whole(answer.count) })));
    $("reasons").replaceChildren(...reasons);
    for (const side of ["left", "right"]) {
      $(`${side}-heading`).textContent = t(side, { entropy: decimal(answer[`${side}_entropy`]) });
      $(side).replaceChildren(...bars(answer[side]));
    }
    $("evidence").className = "";
  }
}

/** Each language has a template for each kind of reason; where English has none, the server's words serve. */
function reason({ kind, values, text }) {
  const shown = Object.entries(values).map(([name, value]) => [
    name,
    value.toLocaleString("en", { maximumFractionDigits: name === "score" ? 4 : 2 }),
  ]);
  return element("li", "", t(`reason.${kind}`, Object.fromEntries(shown)) ?? text);
}

function example({ before, word, after, source }) {
  const cite = Object.assign(element("cite", "", fileName(source)), { title: source });
  return element("li", "", element("span", "", before, element("mark", "", word), after), cite);
}

function bars({ commonest, edges, others, other_kinds }) {
  const rows = commonest.map(([character, count]) => [character, count, false]);
  if (edges) rows.push([t("edge"), edges, true]);
  const most = Math.max(...rows.map(([, count]) => count));
  const cells = rows.flatMap(([label, count, isSpecial]) => {
    const bar = element("span", isSpecial ? "bar special" : "bar");
    bar.style.width = `${(100 * count) / most}%`;
    const name = element("span", isSpecial ? "muted" : "", label);
    if (!isSpecial) name.lang = "zh";
    return [name, bar, element("span", "muted", whole(count))];
  });
  // The rest get no bar, which would dwarf the others.
  const rest = [t("otherKinds", { n: whole(other_kinds) }), "", whole(others)];
  return others ? [...cells, ...rest.map((text) => element("span", "muted", text))] : cells;
}
