// The word on show, which is the only one that a key can decide. Its place in a list is looked up, never trusted.

import { get } from "./api.js";
import { Places } from "./places.js";

// A word that comes this long after the user asked for it, or unasked, takes them by surprise...
const LATE_MILLISECONDS = 300;
// ...so for this long, keys were still meant for the word before it.
const SURPRISE_MILLISECONDS = 400;

export class Cursor {
  /** The word on show with its figures, or null. */
  row = null;
  /** Its place; that of a neighbour if it is not `listed`; the list's length once the last word is decided. */
  place = 0;
  listed = false;
  /** The other end of a range, as {word, place}, or null. */
  from = null;
  /** Grows with each move that the user asks for. */
  turn = 0;
  places = new Places();

  #list;
  #changed;
  #arrived = 0;
  #seenFrom = 0;
  #isFirst = true;

  constructor(list, changed) {
    this.#list = list;
    this.#changed = changed;
  }

  /** Whether at `time` the user could know which word is on show, and had asked for no other. */
  isSettledAt(time) {
    return !this.isMoving && time >= this.#seenFrom;
  }

  get isMoving() {
    return this.#arrived !== this.turn;
  }

  get isPastEnd() {
    return !this.row && this.#list.total > 0 && this.place >= this.#list.total;
  }

  /** Move by some rows. With `extend`, select all that lie between. */
  move(rows, extend) {
    // A word that is not listed stands just before its neighbour.
    const start = () => (this.row && !this.listed && rows > 0 ? this.place - 1 : this.place);
    return this.#go(() => this.#at(start() + rows), { extend });
  }

  /** Go to a row of the list, counted from 0. */
  jump(place) {
    return this.#go(() => this.#at(place), {});
  }

  /** Show any string, whether the list holds it or not. */
  goTo(word, extend) {
    return this.#go(() => this.#find(word), { extend });
  }

  /** After a decision that was asked for at the time `asked`, go on to what follows `place`. */
  goPast(place, asked) {
    const isLast = place + 1 >= this.#list.total;
    return this.#go(() => (isLast ? { row: null, place: place + 1, listed: false } : this.#at(place + 1)), { asked });
  }

  /** The list has been ordered again, which changes the likeness of the word on show. */
  async renewLikeness() {
    const row = this.listed && (await this.#list.row(this.place));
    if (!row || row.word !== this.row?.word) return;
    this.row = { ...this.row, likeness: row.likeness };
    this.#changed();
  }

  dropRange() {
    this.from = null;
    this.#changed();
  }

  /** Start in a new list, at `place` or else on the unlisted `word`. */
  async enter(place, word, asked) {
    this.place = place;
    this.#show(word ? await this.#find(word) : await this.#at(place), { asked });
  }

  /** There is no list for now. The places stay, for the next one. */
  leave() {
    Object.assign(this, { row: null, from: null, listed: false, place: 0 });
    this.#changed();
  }

  async #go(find, { extend, asked = performance.now() }) {
    const turn = ++this.turn;
    this.#changed();
    try {
      await this.#list.ready;
      const spot = this.#list.name && (await find());
      if (turn !== this.turn || !spot) return;
      this.#show(spot, { extend, asked });
      this.places.choose();
    } finally {
      if (turn === this.turn) this.#arrived = turn;
      this.#changed();
    }
  }

  async #at(place) {
    place = Math.max(0, Math.min(place, this.#list.total - 1));
    const name = this.#list.name;
    const row = (await this.#list.row(place)) ?? null;
    return name === this.#list.name ? { row, place, listed: !!row } : null;
  }

  async #find(word) {
    const [name, place] = [this.#list.name, this.#list.placeOf(word)];
    if (place >= 0) return this.#at(place);
    const spot = await get("place", { list: name, word });
    if (spot.listed) await this.#list.row(spot.place);
    return name === this.#list.name ? { ...spot, place: spot.place ?? this.place } : null;
  }

  #show({ row, place, listed }, { extend, asked }) {
    const now = performance.now();
    if (row?.word !== this.row?.word) {
      const isSurprise = now - asked > LATE_MILLISECONDS && !this.#isFirst;
      this.#seenFrom = now + (isSurprise ? SURPRISE_MILLISECONDS : 0);
      setTimeout(this.#changed, this.#seenFrom - now + 5);
    }
    const from = extend && listed && this.listed ? (this.from ?? { word: this.row.word, place: this.place }) : null;
    Object.assign(this, { row, place, listed, from: from?.place === place ? null : from });
    this.#isFirst = false;
    if (row) this.places.show({ near: [row.word, ...this.#list.neighbours(place)], listed });
    this.#list.reveal(place);
    this.#changed();
  }
}
