// Draws the charts, the axis and the lanes. Only what is in view is drawn, so the size of the pool does not matter.

import { instanceText, percentText, plain, timeText, useText } from "./text.js";
import { axesOf, countUpTo } from "./timeline-model.js";

export const CHART_HEIGHT = 46;
const LANE_PADDING = 5;
const COMING_WIDTH = 10;
/** Below its bars, a lane with a hold or a window has a line for the label. */
const LABEL_HEIGHT = 14;
const DAY_MS = 86_400_000;
const TICK_SECONDS = [1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
const FORCED = ["preempted", "reclaimed", "lost", "failed", "timed-out", "gang"];

/** @typedef {CanvasRenderingContext2D} Pen */

export class Plot {
  /** @type {Lane[]} */
  lanes = [];
  /** @type {[Bar, Bar][]} */
  moves = [];
  /** @type {Chart[]} */
  charts = [];
  /** Other bars are faded. @type {(bar: Bar) => boolean} */
  inFocus = () => true;
  /** What a drag covers so far. @type {number[] | null} */
  brush = null;
  selected = 0;
  width = 0;
  gutter = 0;
  style = getComputedStyle(document.body);

  /** @param {Timeline} data */
  constructor(data) {
    this.data = data;
    this.axes = axesOf(data);
    // Time shows nothing of a history that was decided all at once.
    const times = new Set(data.passes.map((pass) => pass.ms)).size;
    this.axis =
      data.toMs > data.fromMs && times * 3 > Math.min(data.passes.length, 300) ? this.axes.time : this.axes.order;
    this.from = this.axis.start;
    this.to = this.axis.end;
  }

  /** @type {(from: number, to: number) => void} */
  zoom = (from, to) => {
    const { start, end, least } = this.axis;
    const width = Math.max(least, to - from);
    this.from = Math.max(start, Math.min(from, end - width));
    this.to = Math.min(end, this.from + width);
  };

  /** @param {number} x */
  valueAt = (x) => this.from + ((x - this.gutter) / (this.width - this.gutter)) * (this.to - this.from);

  /** @param {number} value */
  xOfValue = (value) => this.gutter + ((value - this.from) / (this.to - this.from)) * (this.width - this.gutter);

  /** @param {number} seq */
  xOf = (seq) => Math.max(this.gutter - 8, Math.min(this.width + 8, this.xOfValue(this.axis.of(seq))));

  /** @param {Bar} bar */
  yOf = (bar) => bar.lane.top + LANE_PADDING + (bar.row + 0.5) * bar.lane.pitch;

  /** @param {{from: number, to: number}} it */
  spanOf = ({ from, to }) => [this.xOf(from), Math.max(this.xOf(from) + 2, to ? this.xOf(to) : this.width + 8)];

  /**
   * One that is to come has no entry, and where the axis does not reach its time it is a strip at the end.
   * @param {Reserved} window
   */
  windowSpanOf(window) {
    if (!window.coming) return this.spanOf(window);
    const end = this.xOfValue(this.axis.end);
    return this.axis === this.axes.time && window.fromMs < this.axis.end
      ? [window.fromMs, window.untilMs].map(this.xOfValue)
      : [end - COMING_WIDTH, end];
  }

  /** @type {(chart: Chart, value: number) => Chart["points"][number] | undefined} */
  pointAt = (chart, value) => chart.points[countUpTo(chart.points, value, (it) => this.axis.of(it.seq)) - 1];

  /** @param {string} name */
  colour = (name) => this.style.getPropertyValue(`--${name}`);

  /**
   * Gives the height of all lanes. In a large pool the rows shrink, and lose their labels.
   * @param {number} width
   */
  fit(width) {
    this.width = Math.max(200, width);
    this.gutter = this.width < 600 ? 96 : 180;
    const crowded = this.lanes.reduce((sum, lane) => sum + lane.rows, 0) > 400;
    let top = 0;
    for (const lane of this.lanes) {
      lane.pitch = crowded ? Math.min(4, (lane.kind === "waiting" ? 60 : 200) / lane.rows) : 20;
      lane.top = top;
      lane.height = Math.max(22, Math.round(lane.pitch * lane.rows) + 2 * LANE_PADDING);
      if (!crowded && lane.holds.length + lane.windows.length > 0) lane.height += LABEL_HEIGHT;
      top += lane.height;
    }
    return top;
  }

  /**
   * What is at a point of the lanes: a bar's last pixels stand for its stop, and the rest for its start.
   * @param {number} x
   * @param {number} y
   */
  hit(x, y) {
    const lane = this.lanes.at(countUpTo(this.lanes, y, (it) => it.top) - 1);
    if (!lane || x < this.gutter) return { lane };
    const inRow = lane.bars.filter((bar) => Math.abs(this.yOf(bar) - y) <= Math.max(1, lane.pitch / 2));
    const ending = inRow.find((bar) => {
      const [left, right] = this.spanOf(bar);
      return bar.ended && x >= Math.max(right - 10, (left + right) / 2) && x <= right + 4;
    });
    const bar = ending ?? inRow.findLast((it) => x >= this.spanOf(it)[0] - 3 && x <= this.spanOf(it)[1]);
    const hold = lane.holds.find((it) => x >= this.spanOf(it)[0] && x <= this.spanOf(it)[1]);
    const window = lane.windows.find((it) => x >= this.windowSpanOf(it)[0] && x <= this.windowSpanOf(it)[1]);
    return { lane, bar, hold, window, decision: ending ? ending.ended : bar?.began };
  }

  /** @param {HTMLCanvasElement} canvas */
  drawCharts(canvas) {
    const pen = this.#surface(canvas, this.charts.length * CHART_HEIGHT);
    this.charts.forEach((chart, i) => {
      const bottom = (i + 1) * CHART_HEIGHT - 4;
      const [limit, used] = [this.#trace(chart, "limit", bottom), this.#trace(chart, "used", bottom)];
      this.#clip(pen);
      pen.fillStyle = this.colour("shade");
      pen.strokeStyle = this.colour("line");
      pen.fill(limit);
      pen.stroke(limit);
      pen.fillStyle = pen.strokeStyle = this.colour("accent");
      pen.lineWidth = 1.5;
      pen.stroke(used);
      pen.globalAlpha = 0.16;
      pen.fill(used);
      pen.restore();
      const point = this.pointAt(chart, this.selected ? this.axis.of(this.selected) : this.to) ?? { used: 0, limit: 0 };
      this.#write(
        pen,
        `${chart.dimension}  ${percentText(point.used, point.limit)}`,
        0,
        bottom - 26,
        this.gutter - 6,
        "ink",
        "600 12px",
      );
      this.#write(pen, useText(point.used, point.limit), 0, bottom - 11, this.gutter - 6, "faint");
    });
    this.#drawCursor(pen, 0, this.charts.length * CHART_HEIGHT);
  }

  /** @param {HTMLCanvasElement} canvas */
  drawAxis(canvas) {
    const pen = this.#surface(canvas, 24);
    this.#write(
      pen,
      this.axis === this.axes.time ? `${timeText(this.from).slice(0, 10)} UTC` : "entry",
      0,
      13,
      this.gutter,
      "faint",
    );
    for (const [x, label] of this.#ticks()) {
      this.#fill(pen, "line", 1, Math.round(x), 6, 1, 18);
      if (x + 85 < this.width) this.#write(pen, label, x + 5, 13, 90, "faint");
    }
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} top
   * @param {number} height
   */
  drawLanes(canvas, top, height) {
    const pen = this.#surface(canvas, height);
    const inView = this.lanes.filter((lane) => lane.top < top + height && lane.top + lane.height > top);
    for (const [x] of this.#ticks()) this.#fill(pen, "line", 0.45, Math.round(x), 0, 1, height);
    pen.translate(0, -top);
    for (const lane of inView) {
      const y = Math.min(Math.max(lane.top, top) + Math.min(15, lane.height / 2), lane.top + lane.height - 11);
      const colour = { waiting: "warn", node: "accent", group: "ink" }[lane.kind];
      this.#write(pen, lane.name, 0, y, this.gutter - 6, colour, lane.kind === "waiting" ? "italic 12px" : "600 12px");
      this.#clip(pen);
      this.#drawPhases(pen, lane);
      for (const window of lane.windows) this.#drawWindow(pen, lane, window);
      for (const bar of lane.bars) this.#drawBar(pen, bar);
      for (const hold of lane.holds) this.#drawHold(pen, lane, hold);
      pen.restore();
      this.#fill(pen, "line", 1, 0, lane.top + lane.height - 1, this.width, 1);
    }
    this.#drawCursor(pen, top, height);
    this.#clip(pen);
    for (const [left, came] of this.moves) {
      if (inView.includes(left.lane) || inView.includes(came.lane)) this.#drawMove(pen, left, came);
    }
    for (const bar of inView.flatMap((lane) => lane.bars)) {
      if (FORCED.includes(bar.ended?.reason ?? "")) this.#drawCross(pen, bar);
    }
    pen.restore();
  }

  /** @type {(canvas: HTMLCanvasElement, height: number) => Pen} */
  #surface = (canvas, height) => {
    canvas.width = this.width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    canvas.style.width = `${this.width}px`;
    canvas.style.height = `${height}px`;
    const pen = /** @type {Pen} */ (canvas.getContext("2d"));
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    return pen;
  };

  /** @type {(pen: Pen, colour: string, alpha: number, x: number, y: number, width: number, height: number) => void} */
  #fill = (pen, colour, alpha, x, y, width, height) => {
    pen.fillStyle = this.colour(colour);
    pen.globalAlpha = alpha;
    pen.fillRect(x, y, width, height);
    pen.globalAlpha = 1;
  };

  /**
   * Text that is too long loses its middle, as names tend to differ at the end.
   * @type {(pen: Pen, text: string, x: number, y: number, room: number, colour: string, font?: string) => void}
   */
  #write = (pen, text, x, y, room, colour, font = "11px") => {
    if (room < 20) return;
    pen.font = `${font} ${this.style.fontFamily}`;
    pen.fillStyle = this.colour(colour);
    let shown = plain(text);
    const letters = [...shown];
    for (let keep = Math.min(letters.length >> 1, 40); pen.measureText(shown).width > room; keep--) {
      if (keep < 3) return;
      shown = `${letters.slice(0, keep).join("")}…${letters.slice(-keep).join("")}`;
    }
    pen.fillText(shown, x, y);
  };

  /** @param {Pen} pen */
  #clip(pen) {
    pen.save();
    pen.beginPath();
    pen.rect(this.gutter, 0, this.width, 1e9);
    pen.clip();
  }

  /** @type {(chart: Chart, field: "used" | "limit", bottom: number) => Path2D} */
  #trace = (chart, field, bottom) => {
    const path = new Path2D();
    const xs = chart.points.map((point) => this.xOf(point.seq));
    let y = bottom;
    path.moveTo(this.gutter - 8, y);
    chart.points.forEach((point, at) => {
      if (xs[at] === xs[at + 1]) return;
      path.lineTo(xs[at], y);
      y = bottom - (point[field] / chart.top) * (CHART_HEIGHT - 10);
      path.lineTo(xs[at], y);
    });
    path.lineTo(this.width + 8, y);
    path.lineTo(this.width + 8, bottom);
    return path;
  };

  #ticks() {
    const least = ((this.to - this.from) * 96) / (this.width - this.gutter);
    /** @param {number} from */
    const decimal = (from) =>
      [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(from))).find((n) => n >= from) ?? from;
    const byOrder = this.axis === this.axes.order;
    const step =
      byOrder || least < 1000
        ? decimal(Math.max(1, least))
        : (TICK_SECONDS.map((it) => it * 1000).find((ms) => ms >= least) ??
          decimal(Math.max(1, least / DAY_MS)) * DAY_MS);
    /** @type {[number, string][]} */
    const all = [];
    for (let value = Math.ceil(this.from / step) * step; value <= this.to; value += step) {
      const [from, to] = value % DAY_MS === 0 ? [0, 10] : [11, step < 1000 ? 23 : step < 60_000 ? 19 : 16];
      const decision = this.data.decisions[value - 1];
      if (!byOrder) all.push([this.xOfValue(value), new Date(value).toISOString().slice(from, to)]);
      else if (decision) all.push([this.xOfValue(value), `#${decision.seq}`]);
    }
    return all;
  }

  /** @type {(pen: Pen, top: number, height: number) => void} */
  #drawCursor = (pen, top, height) => {
    if (this.selected && this.xOf(this.selected) >= this.gutter)
      this.#fill(pen, "ink", 0.35, this.xOf(this.selected) - 0.5, top, 1, height);
    if (this.brush) this.#fill(pen, "accent", 0.15, this.brush[0], top, this.brush[1] - this.brush[0], height);
  };

  /** @type {(pen: Pen, lane: Lane) => void} */
  #drawPhases = (pen, { phases, top, height }) => {
    phases.forEach(({ from, state }, i) => {
      const [left, right] = this.spanOf({ from, to: phases[i + 1]?.from ?? 0 });
      if (i === 0) this.#fill(pen, "shade", 1, this.gutter, top, left - this.gutter, height);
      if (state === "active") return;
      const colour = { lost: "bad", removed: "faint", frozen: "accent" }[state] ?? "warn";
      this.#fill(pen, colour, 0.1, left, top, right - left, height);
      const x = Math.max(left, this.gutter) + 10;
      this.#write(pen, state, x, top + height - 11, right - x, colour, "600 11px");
    });
  };

  /** @type {(pen: Pen, lane: Lane, window: Reserved) => void} */
  #drawWindow = (pen, { top, height }, window) => {
    const [left, right] = this.windowSpanOf(window);
    this.#fill(pen, "faint", window.coming ? 0.2 : 0.25, left, top, right - left, height - 1);
    this.#fill(pen, "faint", 1, left, top, 1.5, height - 1);
    const x = Math.max(left, this.gutter) + 10;
    this.#write(
      pen,
      `reserved by ${window.name}`,
      x,
      top + height - 11,
      Math.min(right, this.width) - x,
      "ink",
      "600 11px",
    );
  };

  /** @type {(pen: Pen, lane: Lane, hold: Held) => void} */
  #drawHold = (pen, lane, hold) => {
    const [left, right] = this.spanOf(hold);
    pen.strokeStyle = this.colour("hold");
    pen.lineWidth = 1.5;
    pen.setLineDash([5, 3]);
    pen.strokeRect(left, lane.top + 2, right - left, lane.height - 5);
    pen.setLineDash([]);
    this.#fill(pen, "hold", 0.1, left, lane.top + 2, right - left, lane.height - 5);
    if (hold.startMs !== null && this.axis === this.axes.time && this.xOfValue(hold.startMs) <= right)
      this.#fill(pen, "hold", 1, this.xOfValue(hold.startMs) - 1, lane.top + 2, 2, lane.height - 5);
    pen.textAlign = "right";
    const x = Math.min(right, this.width - COMING_WIDTH) - 6;
    const room = x - Math.max(left, this.gutter);
    const from = hold.startMs !== null && room > 300 ? ` from ${timeText(hold.startMs)}` : "";
    this.#write(pen, `held for ${hold.workload}${from}`, x, lane.top + lane.height - 11, room, "hold", "600 11px");
    pen.textAlign = "left";
  };

  /** @type {(pen: Pen, bar: Bar) => void} */
  #drawBar = (pen, bar) => {
    const [left, right] = this.spanOf(bar);
    if (right < this.gutter || left > this.width) return;
    const { pitch } = bar.lane;
    const height = pitch > 8 ? pitch - 2 : Math.max(1, pitch - 1);
    const light = pitch > 8 ? this.colour("bar-light") : "66%";
    pen.globalAlpha = this.inFocus(bar) ? 1 : 0.35;
    pen.fillStyle = bar.node === undefined ? `hsl(40 80% ${light})` : `hsl(${bar.hue} 52% ${light})`;
    pen.beginPath();
    pen.roundRect(left, this.yOf(bar) - height / 2, right - left, height, pitch > 8 ? 3 : 0);
    pen.fill();
    if (this.selected && [bar.from, bar.ended?.seq].includes(this.selected)) {
      pen.strokeStyle = this.colour("ink");
      pen.lineWidth = 1.5;
      pen.stroke();
    }
    if (bar.promoted) {
      pen.fillStyle = this.colour("good");
      pen.fillRect(left, this.yOf(bar) + height / 2 - Math.min(3, height), right - left, Math.min(3, height));
    }
    const x = Math.max(left, this.gutter) + 10;
    const label = bar.node === undefined && bar.lane.kind === "group" ? `${bar.name} waits` : instanceText(bar);
    if (pitch > 8) this.#write(pen, label, x, this.yOf(bar) + 0.5, Math.min(right, this.width) - x - 3, "ink");
    pen.globalAlpha = 1;
  };

  /** @type {(pen: Pen, left: Bar, came: Bar) => void} */
  #drawMove = (pen, left, came) => {
    const [x1, y1, x2, y2] = [this.xOf(left.to), this.yOf(left), this.xOf(came.from), this.yOf(came)];
    pen.globalAlpha = this.inFocus(came) ? 1 : 0.2;
    pen.strokeStyle = pen.fillStyle = this.colour("accent");
    pen.lineWidth = 1.25;
    pen.beginPath();
    pen.moveTo(x1, y1);
    pen.bezierCurveTo(x1, (y1 + y2) / 2, x2 - Math.min(40, 12 + Math.abs(y2 - y1) / 8) - 6, y2, x2 - 5, y2);
    pen.stroke();
    pen.beginPath();
    pen.arc(x1, y1, 2.5, 0, 2 * Math.PI);
    pen.fill();
    pen.fill(new Path2D(`M${x2 + 2} ${y2}l-8 4v-8z`));
  };

  /** @type {(pen: Pen, bar: Bar) => void} */
  #drawCross = (pen, bar) => {
    const cross = new Path2D(`M${this.xOf(bar.to) - 4} ${this.yOf(bar) - 4}l8 8m0 -8l-8 8`);
    pen.globalAlpha = this.inFocus(bar) ? 1 : 0.2;
    pen.lineCap = "round";
    for (const [colour, width] of Object.entries({ paper: 5, bad: 2.25 })) {
      pen.strokeStyle = this.colour(colour);
      pen.lineWidth = width;
      pen.stroke(cross);
    }
  };
}
