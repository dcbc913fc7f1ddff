// PMI against entropy. A point is [word, pmi, entropy]; clicking one shows its word.

import { get, latestOnly } from "./api.js";
import { $ } from "./dom.js";
import { t } from "./language.js";

const MARGIN = { left: 34, right: 8, top: 8, bottom: 34 };

export class Plot {
  #data = { ranges: null, thresholds: {}, others: [], passing: [], accepted: [], rejected: [], selected: null };
  #frame = 0;

  constructor(onPick) {
    const canvas = $("plot");
    canvas.onmousemove = (event) => {
      canvas.title = this.#wordNear(event) ?? "";
      canvas.style.cursor = canvas.title ? "pointer" : "";
    };
    canvas.onclick = (event) => {
      const word = this.#wordNear(event);
      if (word) onPick(word);
    };
    new ResizeObserver(() => this.update()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.update();
  }

  update(changes) {
    Object.assign(this.#data, changes);
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#data.ranges && this.#draw());
  }

  /** Fetch the points that no filter moves. If that fails, so do other requests, which tell the user. */
  fetch = latestOnly(async (list) => this.update(await get("plot", { list }).catch(() => ({}))));

  select(point) {
    if (String(point) !== String(this.#data.selected)) this.update({ selected: point });
  }

  mark(point, decision) {
    for (const kind of ["accepted", "rejected"]) {
      this.#data[kind] = this.#data[kind].filter(([word]) => word !== point[0]);
    }
    if (decision && point[1] != null) this.#data[decision].push(point);
    this.update();
  }

  /** Functions from PMI and from entropy to pixels. Values beyond the axes land on the border. */
  #axes() {
    const { clientWidth, clientHeight } = $("plot");
    const axis = ([low, high], from, to) => (value) =>
      from + (to - from) * Math.max(0, Math.min(1, (value - low) / (high - low)));
    return [
      axis(this.#data.ranges.pmi, MARGIN.left, clientWidth - MARGIN.right),
      axis(this.#data.ranges.entropy, clientHeight - MARGIN.bottom, MARGIN.top),
    ];
  }

  #wordNear({ offsetX, offsetY }) {
    const [x, y] = this.#axes();
    const { accepted, rejected, passing, others } = this.#data;
    let [nearest, least] = [null, 8];
    for (const [word, pmi, entropy] of [accepted, rejected, passing, others].flat()) {
      const distance = Math.hypot(x(pmi) - offsetX, y(entropy) - offsetY);
      if (distance < least) [nearest, least] = [word, distance];
    }
    return nearest;
  }

  #draw() {
    const canvas = $("plot");
    const { thresholds, selected } = this.#data;
    const style = getComputedStyle(canvas);
    const pen = canvas.getContext("2d");
    const use = (colour, alpha = 1) => {
      pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--${colour}`);
      pen.globalAlpha = alpha;
    };
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${style.fontFamily}`;
    const [x, y] = this.#axes();
    const [left, right, top, bottom] = [x(-Infinity), x(Infinity), y(Infinity), y(-Infinity)];
    const corner = [x(thresholds.pmi ?? -Infinity), y(thresholds.entropy ?? -Infinity)];

    use("panel");
    pen.fillRect(corner[0], top, right - corner[0], corner[1] - top);
    this.#drawGrid(pen, use);
    const each = (points, shape) => points.forEach(([, pmi, entropy]) => shape(pen, x(pmi), y(entropy)));
    use("faint", 0.7);
    each(this.#data.others, dot);
    use("accent", this.#data.passing.length > 300 ? 0.35 : 0.7);
    each(this.#data.passing, dot);
    pen.lineWidth = 1.4;
    use("accepted");
    each(this.#data.accepted, diamond);
    use("rejected");
    each(this.#data.rejected, cross);

    use("ink");
    if (selected?.[1] != null) each([selected], ring);
    pen.lineWidth = 1;
    pen.setLineDash([4, 3]);
    if (thresholds.pmi != null) line(pen, corner[0], top, corner[0], bottom);
    if (thresholds.entropy != null) line(pen, left, corner[1], right, corner[1]);
  }

  #drawGrid(pen, use) {
    const [x, y] = this.#axes();
    const [left, right, top, bottom] = [x(-Infinity), x(Infinity), y(Infinity), y(-Infinity)];
    const [across, up] = [ticks(this.#data.ranges.pmi), ticks(this.#data.ranges.entropy)];
    use("line");
    pen.strokeRect(left, top, right - left, bottom - top);
    for (const tick of across) line(pen, x(tick), top, x(tick), bottom);
    for (const tick of up) line(pen, left, y(tick), right, y(tick));
    use("muted");
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    for (const tick of across) pen.fillText(tick, x(tick), bottom + 10);
    for (const tick of up) pen.fillText(tick, left - 10, y(tick));
    pen.fillText(t("pmi"), (left + right) / 2, bottom + 25);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(t("entropy"), -(top + bottom) / 2, 7);
    pen.restore();
  }
}

function ticks([low, high]) {
  const step = [1, 2, 5, 10].find((size) => (high - low) / size <= 6) ?? 20;
  const found = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) found.push(tick);
  return found;
}

function line(pen, x1, y1, x2, y2) {
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  pen.stroke();
}

function dot(pen, x, y) {
  pen.beginPath();
  pen.arc(x, y, 1.8, 0, 2 * Math.PI);
  pen.fill();
}

function ring(pen, x, y) {
  pen.beginPath();
  pen.arc(x, y, 6.5, 0, 2 * Math.PI);
  pen.stroke();
}

function diamond(pen, x, y) {
  pen.beginPath();
  for (const [dx, dy] of [[-4, 0], [0, -4], [4, 0], [0, 4]]) pen.lineTo(x + dx, y + dy);
  pen.fill();
}

function cross(pen, x, y) {
  line(pen, x - 3, y - 3, x + 3, y + 3);
  line(pen, x - 3, y + 3, x + 3, y - 3);
}
