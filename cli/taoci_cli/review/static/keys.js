// Keys and buttons. One press decides one word: no key repeats a decision, and no button keeps the focus.

import { $ } from "./dom.js";
import { t } from "./language.js";

// Two clicks closer than this are a double click. Further apart, they are a quick user's decisions on two words.
const DOUBLE_CLICK_MILLISECONDS = 250;
// Safari sends the key that ends a composition after `compositionend`, and marks it only by this code.
const INPUT_METHOD = 229;

/** `shortcuts` are further keys, with what each does. */
export function listen(cursor, list, decisions, kinds, shortcuts) {
  const steps = {
    j: () => 1,
    k: () => -1,
    arrowdown: () => 1,
    arrowup: () => -1,
    pagedown: () => list.rowsInSight,
    pageup: () => -list.rowsInSight,
    home: () => -Infinity,
    end: () => Infinity,
  };
  const actions = {
    a: (time) => decide("accepted", time),
    r: (time) => decide("rejected", time),
    c: (time) => decide(null, time),
    u: () => decisions.undo(),
    "/": () => enter($("search")),
    g: () => enter($("position")),
    ...shortcuts,
  };
  for (const [number, kind] of [null, ...kinds].entries()) {
    actions[number] = (time) => decisions.correct(kind, time);
    $("kind").append(new Option(kind ? `${t(`kind.${kind}`)} (${number})` : "", kind ?? ""));
  }
  $("kind").onchange = ({ timeStamp }) => {
    const kind = $("kind").value;
    $("kind").value = cursor.row.corrected ?? ""; // until it has been saved
    decisions.correct(kind || null, timeStamp);
  };
  let typedTurn = null; // The cursor's turn at which it went to a typed string.
  let held = null; // The key of the last action, until another key is pressed.

  function enter(box) {
    box.focus();
    box.select();
  }

  /** After a typed string the user types the next one, and its letters must go to the box and decide nothing. */
  function decide(decision, time) {
    const wasTyped = typedTurn === cursor.turn && $("search").value && decisions.canDecide(time);
    decisions.decide(decision, time);
    if (wasTyped) enter($("search"));
  }

  /** In a box, every key is the box's own but those that leave it. Returns whether this is one. */
  function leavesBox(box, key) {
    const isSearch = box === $("search");
    if (key !== "escape" && key !== "enter" && !(isSearch && key === "arrowdown")) return false;
    if (key === "enter" && box.ariaInvalid === "true") return true;
    if (key === "escape" && box === $("position")) box.value = "";
    $("list").focus();
    if (isSearch && key === "enter" && box.value.trim()) {
      cursor.goTo(box.value.trim());
      typedTurn = cursor.turn;
    }
    return true;
  }

  document.onkeydown = (event) => {
    const { target } = event;
    const key = event.key?.toLowerCase();
    if (event.isComposing || event.keyCode === INPUT_METHOD) return;
    if (event.ctrlKey || event.metaKey || event.altKey || $("files").open) return;
    if (event.repeat && key === held) return event.preventDefault();
    held = null;
    if (target.matches("select")) {
      if (key === "escape") $("list").focus();
      return;
    }
    if (target.matches("[type=search], [type=text]")) {
      if (!leavesBox(target, key)) return;
    } else if (key === "escape") {
      document.body.classList.remove("filtering");
      $("list").focus();
      cursor.dropRange();
    } else if (Object.hasOwn(actions, key)) {
      held = key;
      if (!event.repeat) actions[key](event.timeStamp);
    } else if (Object.hasOwn(steps, key)) {
      // In a side panel, only J and K move in the list. The other keys scroll the panel, or move its slider.
      if (key.length > 1 && target.closest("#filters, #details")) return;
      cursor.move(steps[key](), event.shiftKey);
    } else if (!(event.repeat && target.matches("button") && ["enter", " "].includes(key))) return;
    event.preventDefault();
  };

  // On leaving the box, and not on Enter alone, which a phone's number pad lacks.
  $("position").onchange = () => {
    const number = Number($("position").value.normalize("NFKC").replaceAll(",", ""));
    if (number >= 1) cursor.jump(Math.floor(number) - 1);
  };
  $("position").onfocus = () => $("position").select();

  let lastClick = -Infinity;
  for (const [id, key] of Object.entries({ accept: "a", reject: "r", clear: "c", undo: "u" })) {
    $(id).onclick = ({ timeStamp, detail }) => {
      $("list").focus();
      if (detail > 1 && timeStamp - lastClick < DOUBLE_CLICK_MILLISECONDS) return;
      lastClick = timeStamp;
      actions[key](timeStamp);
    };
  }
  listenToPointer();
}

function listenToPointer() {
  // If the first half of a double click changes the layout, the second lands on a button that nobody aimed at.
  let aimedAt = null;
  const dropStrayClick = (event) => {
    const button = event.target.closest("button");
    if (event.detail < 2) aimedAt = button;
    else if (button && button !== aimedAt) event.stopPropagation();
  };
  document.addEventListener("click", dropStrayClick, { capture: true });

  // After a pointer has used a control in a side panel, the keys go back to the list.
  for (const panel of [$("filters"), $("details")]) {
    panel.onclick = ({ target, detail }) => {
      if (detail && target.closest("button, [type=checkbox]")) $("list").focus();
    };
    for (const menu of panel.querySelectorAll("select")) {
      menu.onpointerdown = () => menu.addEventListener("change", () => $("list").focus(), { once: true });
    }
  }
}
