// Draws the charts, the axis and the lanes. Only what is in view is drawn, so the size of the pool does not matter.

const byId = id => document.getElementById(id);
const GUTTER = 150, CHART = 46, LANE_PADDING = 5, TALLEST_LANE = 200;

const view = {
  axis: axes.time, from: 0, to: 1,
  lanes: [], charts: [], chartLane: null,
  selected: null, searching: false, brush: null,
  width: 0, colours: {},
};

const xOfValue = value => GUTTER + (value - view.from) / (view.to - view.from) * (view.width - GUTTER);
const valueAt = x => view.from + (x - GUTTER) / (view.width - GUTTER) * (view.to - view.from);
const xOf = seq => xOfValue(view.axis.of(seq));
const clipped = x => Math.max(GUTTER - 8, Math.min(view.width + 8, x));
const rowY = stay => stay.lane.top + LANE_PADDING + (stay.row + 0.5) * stay.lane.pitch;

function spanOf(stay) {
  const left = clipped(xOf(stay.from));
  return [left, Math.max(left + 2, stay.to ? clipped(xOf(stay.to)) : view.width + 8)];
}

/** Rows shrink to fit the window, but in a small pool never so far as to lose their labels. */
function layOut(lanes) {
  const rowsOf = lane => lane.rowEnds?.length ?? 1;
  const rows = lanes.reduce((sum, lane) => sum + rowsOf(lane), 0);
  const fitting = (byId('scroller').clientHeight - lanes.length * 2 * LANE_PADDING) / rows;
  const pitch = rows > 400 ? 4 : Math.max(15, Math.min(28, Math.floor(fitting)));
  let top = 0;
  for (const lane of [waitingLane, ...data.lanes]) lane.top = undefined;
  for (const lane of lanes) {
    const tallest = rows > 400 ? (lane === waitingLane ? 60 : TALLEST_LANE) : Infinity;
    lane.pitch = Math.min(pitch, tallest / rowsOf(lane));
    lane.top = top;
    top += lane.height = Math.max(22, Math.round(lane.pitch * rowsOf(lane)) + 2 * LANE_PADDING);
  }
  view.lanes = lanes;
  byId('extent').style.height = `${top}px`;
}

function surface(id, height) {
  const canvas = byId(id), pen = canvas.getContext('2d');
  canvas.width = view.width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.width = `${view.width}px`;
  canvas.style.height = `${height}px`;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = 'middle';
  return pen;
}

function fill(pen, colour, alpha, x, y, width, height) {
  pen.fillStyle = view.colours[colour];
  pen.globalAlpha = alpha;
  pen.fillRect(x, y, width, height);
  pen.globalAlpha = 1;
}

/** Text that is too long loses its middle, as names tend to differ at the end. */
function write(pen, text, x, y, room, colour, font = '11px') {
  pen.font = `${font} Inter, system-ui, sans-serif`;
  pen.fillStyle = view.colours[colour];
  let shown = plain(text);
  const letters = [...shown];
  for (let keep = Math.min(letters.length >> 1, 40); pen.measureText(shown).width > room; keep--) {
    if (keep < 3) return;
    shown = `${letters.slice(0, keep).join('')}…${letters.slice(-keep).join('')}`;
  }
  pen.fillText(shown, x, y);
}

function clipToPlot(pen) {
  pen.save();
  pen.beginPath();
  pen.rect(GUTTER, 0, view.width, 1e9);
  pen.clip();
}

function drawCursor(pen, top, height) {
  if (view.selected && xOf(view.selected.seq) >= GUTTER) fill(pen, 'ink', 0.35, xOf(view.selected.seq) - 0.5, top, 1, height);
  if (view.brush) fill(pen, 'accent', 0.15, view.brush[0], top, view.brush[1] - view.brush[0], height);
}

const pointAt = (chart, value) => chart.points[countUpTo(chart.points, value, it => view.axis.of(it.seq)) - 1];

function useText(point) {
  if (!point) return 'none yet';
  return `${amountText(point.used, point.limit)} of ${amountText(point.limit)}`;
}

function drawCharts() {
  const pen = surface('use', view.charts.length * CHART);
  view.charts.forEach((chart, i) => {
    const bottom = (i + 1) * CHART - 4, xs = chart.points.map(point => clipped(xOf(point.seq)));
    const trace = field => {
      const path = new Path2D();
      let y = bottom;
      path.moveTo(GUTTER - 8, y);
      chart.points.forEach((point, at) => {
        if (xs[at] === xs[at + 1]) return;
        path.lineTo(xs[at], y);
        path.lineTo(xs[at], y = bottom - point[field] / chart.top * (CHART - 10));
      });
      path.lineTo(view.width + 8, y);
      path.lineTo(view.width + 8, bottom);
      return path;
    };
    const used = trace('used');
    clipToPlot(pen);
    pen.fillStyle = view.colours.shade;
    pen.fill(trace('limit'));
    pen.strokeStyle = view.colours.line;
    pen.stroke(trace('limit'));
    pen.fillStyle = pen.strokeStyle = view.colours.accent;
    pen.globalAlpha = 0.16;
    pen.fill(used);
    pen.globalAlpha = 1;
    pen.lineWidth = 1.5;
    pen.stroke(used);
    pen.restore();
    const point = pointAt(chart, view.selected ? view.axis.of(view.selected.seq) : view.to);
    const share = point?.limit ? `  ${Math.round(100 * point.used / point.limit)}%` : '';
    write(pen, chart.dimension + share, 16, bottom - 26, GUTTER - 22, 'ink', '600 12px');
    write(pen, useText(point), 16, bottom - 11, GUTTER - 22, 'faint');
  });
  drawCursor(pen, 0, view.charts.length * CHART);
}

function ticks() {
  const least = (view.to - view.from) * 96 / (view.width - GUTTER);
  const decimal = from => [1, 2, 5, 10].map(n => n * 10 ** Math.floor(Math.log10(from))).find(n => n >= from);
  const DAY = 86400e3;
  const step = view.axis === axes.order || least < 1000 ? decimal(Math.max(1, least))
    : [1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200].map(s => s * 1000).find(ms => ms >= least)
      ?? decimal(Math.max(1, least / DAY)) * DAY;
  const all = [];
  for (let value = Math.ceil(view.from / step) * step; value <= view.to; value += step) {
    if (view.axis === axes.order) {
      if (data.decisions[value - 1]) all.push([xOfValue(value), `#${data.decisions[value - 1].seq}`]);
    } else {
      const [from, to] = value % DAY === 0 ? [0, 10] : step < 1000 ? [11, 23] : [11, step < 60e3 ? 19 : 16];
      all.push([xOfValue(value), new Date(value).toISOString().slice(from, to)]);
    }
  }
  return all;
}

function drawAxis() {
  const pen = surface('axis', 24);
  write(pen, view.axis === axes.time ? 'UTC' : 'sequence number', 16, 13, GUTTER, 'faint');
  for (const [x, label] of ticks()) {
    fill(pen, 'line', 1, Math.round(x), 6, 1, 18);
    if (x + 70 < view.width) write(pen, label, x + 5, 13, 90, 'faint');
  }
}

function drawPhases(pen, lane) {
  lane.phases.forEach((phase, i) => {
    const left = clipped(xOf(phase.from));
    const right = lane.phases[i + 1] ? clipped(xOf(lane.phases[i + 1].from)) : view.width;
    if (i === 0) fill(pen, 'shade', 1, GUTTER, lane.top, left - GUTTER, lane.height);
    if (phase.state === 'active') return;
    const colour = { lost: 'bad', removed: 'faint', frozen: 'accent' }[phase.state] ?? 'warn';
    fill(pen, colour, 0.1, left, lane.top, right - left, lane.height);
    const x = Math.max(left, GUTTER) + 10;
    write(pen, phase.state, x, lane.top + lane.height - 11, right - x, colour, '600 11px');
  });
}

function drawStay(pen, stay) {
  const [left, right] = spanOf(stay), pitch = stay.lane.pitch, chosen = stay === view.selected?.stay;
  if (right < GUTTER || left > view.width) return;
  const height = pitch > 8 ? pitch - 2 : pitch > 2 ? pitch - 1 : 1, y = rowY(stay);
  pen.globalAlpha = view.searching && !stay.found ? 0.25 : 1;
  pen.beginPath();
  pen.roundRect(left, y - height / 2, right - left, height, pitch > 8 ? 3 : 0);
  const light = pitch > 8 ? view.colours['bar-light'] : '66%';
  pen.fillStyle = stay.lane === waitingLane ? `hsl(40 80% ${light})` : `hsl(${stay.hue} 52% ${light})`;
  pen.fill();
  if (chosen) {
    pen.strokeStyle = view.colours.ink;
    pen.lineWidth = 1.5;
    pen.stroke();
  }
  const x = Math.max(left, GUTTER) + 10;
  if (pitch >= 14) write(pen, nameOf(stay), x, y + 0.5, Math.min(right, view.width) - x - 3, 'ink', chosen ? '600 11px' : '11px');
  pen.globalAlpha = 1;
}

function drawMove(pen, start) {
  const [x1, y1, x2, y2] = [xOf(start.stop.seq), rowY(start.stop.stay), xOf(start.seq), rowY(start.stay)];
  const bow = Math.min(40, 12 + Math.abs(y2 - y1) / 8);
  pen.strokeStyle = pen.fillStyle = view.colours.accent;
  pen.lineWidth = view.selected === start || view.selected === start.stop ? 2.5 : 1.25;
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.bezierCurveTo(x1, (y1 + y2) / 2, x2 - bow - 6, y2, x2 - 5, y2);
  pen.stroke();
  pen.beginPath();
  pen.arc(x1, y1, 2.5, 0, 2 * Math.PI);
  pen.moveTo(x2 + 2, y2);
  pen.lineTo(x2 - 6, y2 + 4);
  pen.lineTo(x2 - 6, y2 - 4);
  pen.fill();
}

function drawCross(pen, stop) {
  const x = xOf(stop.seq), y = rowY(stop.stay);
  const cross = new Path2D(`M${x - 4} ${y - 4}l8 8m0 -8l-8 8`);
  pen.lineCap = 'round';
  for (const [colour, width] of [['paper', 5], ['bad', 2.25]]) {
    pen.strokeStyle = view.colours[colour];
    pen.lineWidth = width;
    pen.stroke(cross);
  }
}

function drawLanes() {
  const { scrollTop: top, clientHeight } = byId('scroller');
  const height = Math.min(clientHeight, byId('extent').offsetHeight);
  const pen = surface('lanes', height);
  const inView = lane => lane?.top < top + height && lane.top + lane.height > top;
  for (const [x] of ticks()) fill(pen, 'line', 0.45, Math.round(x), 0, 1, height);
  pen.translate(0, -top);
  for (const lane of view.lanes.filter(inView)) {
    if (lane === view.chartLane) fill(pen, 'accent', 0.1, 0, lane.top, GUTTER, lane.height);
    const y = Math.min(Math.max(lane.top, top) + Math.min(15, lane.height / 2), lane.top + lane.height - 11);
    if (lane === waitingLane) write(pen, 'waiting', 16, y, GUTTER, 'warn', 'italic 12px');
    else write(pen, lane.node, 16, y, GUTTER - 22, 'ink', '600 12px');
    clipToPlot(pen);
    drawPhases(pen, lane);
    for (const stay of lane.stays) drawStay(pen, stay);
    pen.restore();
    fill(pen, 'line', 1, 0, lane.top + lane.height - 1, view.width, 1);
  }
  drawCursor(pen, top, height);
  clipToPlot(pen);
  const fade = decision => pen.globalAlpha = view.searching && !decision.stay.found ? 0.2 : 1;
  for (const move of moves) {
    const ends = [move.stop?.stay?.lane, move.stay.lane];
    fade(move);
    if (ends.some(inView) && ends.every(lane => lane?.top !== undefined)) drawMove(pen, move);
  }
  for (const stop of forcedStops.filter(it => inView(it.stay?.lane))) {
    fade(stop);
    drawCross(pen, stop);
  }
  pen.restore();
}

function draw() {
  const style = getComputedStyle(document.body);
  for (const name of ['paper', 'shade', 'line', 'ink', 'faint', 'accent', 'warn', 'bad', 'bar-light']) {
    view.colours[name] = style.getPropertyValue(`--${name}`);
  }
  view.width = Math.max(GUTTER + 50, byId('scroller').clientWidth);
  drawCharts();
  drawAxis();
  drawLanes();
}

/** What is at a point of the lanes: a stay's last pixels stand for its stop, and the rest for its start. */
function hit(x, y) {
  const lane = view.lanes[countUpTo(view.lanes, y, it => it.top) - 1];
  if (!lane || x < GUTTER) return { lane };
  const inRow = lane.stays.filter(stay => Math.abs(rowY(stay) - y) <= Math.max(1, lane.pitch / 2));
  const ending = inRow.find(stay => {
    const [left, right] = spanOf(stay);
    return stay.ended && x >= Math.max(right - 10, (left + right) / 2) && x <= right + 4;
  });
  const stay = ending ?? inRow.findLast(it => x >= spanOf(it)[0] - 3 && x <= spanOf(it)[1]);
  return { lane, stay, decision: ending ? stay.ended : stay?.began ?? stay?.ended };
}
