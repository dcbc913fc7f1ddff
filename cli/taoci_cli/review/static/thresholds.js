// The four thresholds, each a box and a slider. A box never shows one value while another applies unsaid.

import { $, element } from "./dom.js";
import { t } from "./language.js";

const COUNT_POSITIONS = 200;
const VALID = {
  score: (value) => value >= 0 && value <= 1,
  count: (value) => Number.isSafeInteger(value) && value >= 1,
  pmi: Number.isFinite,
  entropy: (value) => value >= 0 && Number.isFinite(value),
};

/** A number as a Chinese keyboard may type it; null for none, and NaN for anything else. */
function parse(name, text) {
  text = text.normalize("NFKC").trim();
  const isGrouped = name === "count" && /^\d{1,3}(,\d{3})+$/.test(text);
  text = isGrouped ? text.replaceAll(",", "") : text.replace(/[。,]/, ".");
  if (!text) return null;
  return /^-?(\d+\.?\d*|\.\d+)$/.test(text) && VALID[name](Number(text)) ? Number(text) : NaN;
}

export class Threshold {
  #name;
  #value = null;
  #range = [1, 2];
  #box = element("input");
  #slider = element("input");
  #note = element("small");

  constructor(name, set) {
    const [box, slider] = [this.#box, this.#slider];
    this.#name = name;
    const label = element("label", "", `${t(name)} ≥`);
    Object.assign(label, { htmlFor: `${name}-number`, title: t(`${name}Help`) });
    Object.assign(box, { type: "text", id: `${name}-number`, inputMode: "decimal", placeholder: t("any") });
    Object.assign(slider, { type: "range", id: `${name}-slider`, ariaLabel: t(name) });
    Object.assign(this.#note, { id: `${name}-note`, role: "alert" });
    box.autocomplete = "off";
    $("sliders").append(element("div", "slider", label, box, slider, this.#note));

    let before = null;
    const apply = (value) => value === this.#value || set(value);
    box.onfocus = () => (before = this.#value);
    box.oninput = (event) => {
      if (event.isComposing) return;
      const value = parse(name, box.value);
      // A scoring pass waits for Enter, or the 0 of a 0.6 that is being typed would start one.
      const waits = this.#takesAPass(value) && (value || null) !== (before || null);
      const isInvalid = Number.isNaN(value);
      apply(isInvalid || waits ? before : value);
      box.ariaInvalid = isInvalid;
      const applied = t("applied", { value: before ?? box.placeholder });
      this.#note.textContent = isInvalid || waits ? `${t(name + (isInvalid ? "Valid" : "Waits"))} ${applied}` : "";
    };
    box.addEventListener("compositionend", box.oninput);
    box.onblur = () => {
      const value = parse(name, box.value);
      if (!Number.isNaN(value)) apply(value);
      box.ariaInvalid = false;
      box.value = this.#value ?? "";
      this.#note.textContent = "";
    };
    const slid = () => (slider.value === slider.min ? null : this.#scale.value(slider.value));
    // Likewise, a slider starts a pass only where it is let go.
    slider.oninput = () => this.#takesAPass(slid()) || set(slid());
    slider.onchange = () => apply(slid());
  }

  /** Whether a value asks for candidates that the usual scores lack: those of any score, or rarer ones. */
  #takesAPass(value) {
    if (this.#name === "score") return value === null || value === 0;
    return this.#name === "count" && value !== null && value < this.#range[0];
  }

  draw(value, range = this.#range) {
    [this.#value, this.#range] = [value, range];
    const { min, max, step, value: valueAt, position } = this.#scale;
    const slider = Object.assign(this.#slider, { min, max, step });
    if (value === null) slider.value = min;
    else if (valueAt(slider.value) !== value) slider.value = position(value);
    if (document.activeElement !== this.#box) this.#box.value = value ?? "";
  }

  /** The slider's ends and step, and how its position maps to a value. Counts run on a log scale. */
  get #scale() {
    const [min, max] = this.#range;
    if (this.#name !== "count") {
      return { min, max, step: this.#name === "score" ? 0.01 : 0.1, value: Number, position: Number };
    }
    const growth = Math.log(max / min) / COUNT_POSITIONS;
    return {
      min: 0, max: COUNT_POSITIONS, step: 1,
      value: (position) => Math.round(min * Math.exp(position * growth)),
      position: (value) => Math.log(value / min) / growth,
    };
  }
}
