// Wires the panels together, and keeps them in step with the server.

import { get, pause, post, query } from "./api.js";
import { Concordance } from "./concordance.js";
import { Cursor } from "./cursor.js";
import { Decisions } from "./decisions.js";
import { Details } from "./details.js";
import { $ } from "./dom.js";
import { setUpFiles } from "./files.js";
import { Filters } from "./filters.js";
import { Forms } from "./forms.js";
import { listen } from "./keys.js";
import { switchLanguage, t, translatePage } from "./language.js";
import { Learning } from "./learning.js";
import { WordList } from "./list.js";
import { Plot } from "./plot.js";
import { clearProblem, showProblem, watched } from "./problems.js";
import { showList, showNoList, showSelection, showState } from "./status.js";
import { Timeline } from "./timeline.js";

const POLL_MILLISECONDS = 2000;
const BUSY_POLL_MILLISECONDS = 250;
const SLOW_POLL_MILLISECONDS = 2000;

const getState = (list = "") => watched(get("state", { list }), SLOW_POLL_MILLISECONDS);

translatePage();
$("language").textContent = t("otherLanguage");
$("language").onclick = switchLanguage;

let state;
while (!(state = await getState().catch(showProblem))) await pause(POLL_MILLISECONDS);
clearProblem("connection");
clearProblem();

const list = new WordList((word, extend) => cursor.goTo(word, extend), failed);
const cursor = new Cursor(list, changed);
const plot = new Plot((word) => cursor.goTo(word));
const timeline = new Timeline();
const concordance = new Concordance(list);
const forms = new Forms(list, (word) => cursor.goTo(word));
const details = new Details(list, ({ word, pmi, entropy }) => "pmi" in cursor.row || plot.select([word, pmi, entropy]));
const decisions = new Decisions(cursor, list, { changed, saved, relist: () => relist({}), restored });
const filters = new Filters(state, relist, { refresh: ask, record: (step, text) => decisions.record(step, text) });
const learning = new Learning(cursor, list, decisions, filters);

/** Draw all that follows from the cursor. */
function changed() {
  const { row } = cursor;
  list.select(cursor);
  showSelection(cursor, filters.scope);
  details.show(row);
  concordance.show(row?.word);
  forms.show(row?.word, state);
  timeline.show(row?.word, state, filters.view.batches);
  if (!row || "pmi" in row) plot.select(row && [row.word, row.pmi, row.entropy]);
  $("accept").ariaDisabled = $("reject").ariaDisabled = !decisions.canDecide();
  document.body.ariaBusy = decisions.isBusy();
  $("undo").ariaDisabled = !decisions.canUndo;
  $("open-filters").ariaExpanded = document.body.classList.contains("filtering");
}

function failed(error) {
  if (error.kind !== "listGone") showProblem(error);
  else if (!list.ready) relist();
}
window.onunhandledrejection = ({ reason }) => failed(reason);

let wanted = null; // The list that is yet to be fetched.
let listFailure = null;
let table = null;

/** Fetch a new list, after the user's `changes` to the controls; with none, around the word on show. */
function relist(changes) {
  if (changes) clearProblem();
  wanted = { changes: changes ? { ...wanted?.changes, ...changes } : wanted?.changes, asked: performance.now() };
  list.ready ??= (async () => {
    await decisions.saving;
    // Changes that come meanwhile cost one more fetch, however many they are.
    while (wanted) await fetchList(wanted).catch(lackList);
    list.ready = null;
    changed();
  })();
  changed();
}

async function fetchList(request) {
  const { near, listed } = cursor.places.open(filters.values, request.changes);
  const answer = await post("list", { view: filters.view, near, replaces: list.name ?? "" }).finally(() => {
    list.name = null; // The server has let go of it.
  });
  listFailure = null;
  if (answer.loading) {
    lackList(null, answer.progress);
    return pause(BUSY_POLL_MILLISECONDS);
  }
  if (wanted === request) wanted = null;
  list.show(answer);
  showList(answer, filters);
  filters.span(answer);
  learning.describe(answer.examples);
  const { min_pmi: pmi, min_entropy: entropy } = filters.apply ? filters.values : {};
  plot.update({ ranges: answer.ranges, passing: answer.points, thresholds: { pmi, entropy } });
  if (table !== answer.table) plot.fetch(list.name);
  table = answer.table;
  await cursor.enter(answer.place, listed ? null : near[0], request.changes ? request.asked : -Infinity);
  if (!near.length) cursor.places.choose(false);
  else if (request.changes?.search && cursor.row?.word.toLowerCase() === near[0].toLowerCase()) cursor.places.choose();
}

/** The old rows go, since they are not what the controls now say. */
function lackList(error, progress) {
  if (error) [wanted, listFailure] = [null, error];
  list.show({});
  cursor.leave();
  learning.describe(null);
  plot.update({ passing: [] });
  showNoList({ error, progress });
}

/** The server has saved a `change` to one `row`: its decision or its corrected kind. With null, any words may differ. */
function saved(totals, row, change) {
  const isAlone = row && totals.version === state.version + 1;
  state = { ...state, ...totals };
  showState(state);
  list.catchUp(state.version, row?.word, change);
  if (row && row.word === cursor.row?.word) details.showReview(Object.assign(cursor.row, change));
  // By then the cursor has mostly moved on, and there is nothing to ask again.
  setTimeout(() => (!row || row.word === cursor.row?.word) && details.refresh());
  if (!change || "decision" in change) setTimeout(learning.reorder);
  if (!isAlone) plot.fetch(list.name);
  else if ("decision" in change) plot.mark([row.word, row.pmi, row.entropy], change.decision);
}

async function imported(step, text) {
  decisions.record(step, text);
  await ask();
  relist({});
}

function restored(glossary) {
  filters.switchGlossary(glossary, true);
  return ask();
}

/** Catch up with whatever happened outside this tab. */
async function ask() {
  const [name, version] = [list.name, state.version];
  const next = await getState(name ?? "");
  clearProblem("connection");
  clearProblem("state");
  if (version !== state.version) return; // A decision has overtaken this answer.
  state = next;
  showState(state);
  const isViewNew = filters.update(state);
  const isListGone = name && name === list.name && !next.has_list && !list.ready;
  if (isViewNew || isListGone || ["offline", "glossaryGone", "batchGone"].includes(listFailure?.kind)) relist();
  if (version !== state.version && !decisions.saving) saved({}, null);
  details.retry();
}

async function poll() {
  if (!document.hidden) await ask().catch((error) => showProblem(error, "state"));
}

$("rescore").onclick = () => post(query("rescore", { list: list.name ?? "" })).then(ask);
$("open-filters").onclick = () => {
  document.body.classList.toggle("filtering");
  changed();
};
window.onresize = $("position").onblur = changed;
document.onvisibilitychange = window.onfocus = poll;
setUpFiles(Object.fromEntries(state.formats), () => state, imported);
$("more-like").onclick = () => cursor.row && filters.like(cursor.row.word, state.version);
listen(cursor, list, decisions, state.kinds, { m: $("more-like").onclick, o: () => concordance.toggle() });
showState(state);
relist();
$("list").focus();

(async () => {
  for (;;) {
    await pause(state.rescoring ? BUSY_POLL_MILLISECONDS : POLL_MILLISECONDS);
    await poll();
  }
})();
