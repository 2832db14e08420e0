// A timeline's stays, laid out in lanes.

import { instanceText } from "./text.js";

/**
 * How many of the sorted items have a key of at most the value.
 * @type {<T>(items: T[], value: number, key: (item: T) => number) => number}
 */
export function countUpTo(items, value, key) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(name: string, kind: Lane["kind"], phases?: Phase[]) => Lane} */
const newLane = (name, kind, phases = []) => ({
  name,
  kind,
  phases,
  holds: [],
  windows: [],
  bars: [],
  rows: 1,
  top: 0,
  height: 0,
  pitch: 0,
});

/**
 * Gives each bar a row that is free.
 * @param {Lane} lane
 */
function pack(lane) {
  const ending = lane.bars.filter((bar) => bar.to).sort((a, b) => b.to - a.to);
  /** @type {number[]} */
  const free = [];
  let rows = 0;
  for (const bar of lane.bars) {
    while (ending.length && ending[ending.length - 1].to <= bar.from) free.push(/** @type {Bar} */ (ending.pop()).row);
    bar.row = free.pop() ?? rows++;
  }
  lane.rows = Math.max(1, rows);
}

/** @type {(lane: Lane, wanted: (bar: Bar) => boolean) => void} */
export function keepBars(lane, wanted) {
  lane.bars = lane.bars.filter(wanted);
  pack(lane);
}

/**
 * @param {Timeline} data
 * @param {boolean} byGroup
 */
export function layOut(data, byGroup) {
  const bySeq = new Map(data.decisions.map((it) => [it.seq, it]));
  const waiting = newLane("waiting", "waiting");
  const lanes = new Map(byGroup ? [] : data.lanes.map((it) => [it.node, newLane(it.node, "node", it.phases)]));
  for (const hold of data.holds) for (const node of hold.nodes) lanes.get(node)?.holds.push(hold);
  for (const window of data.reservations) for (const node of window.nodes) lanes.get(node)?.windows.push(window);

  /** @type {Map<string, number>} */
  const hues = new Map();
  /** @type {Map<string, Bar>} */
  const latest = new Map();
  /** @type {[Bar, Bar][]} */
  const moves = [];
  for (const stay of data.stays) {
    const group = stay.group ?? "no group";
    if (byGroup && !lanes.has(group)) lanes.set(group, newLane(group, "group"));
    const lane = lanes.get(byGroup ? group : (stay.node ?? "")) ?? waiting;
    // The golden angle keeps neighbours' colours apart.
    const hue = hues.get(stay.workload) ?? Math.round(215 + hues.size * 137.508) % 360;
    hues.set(stay.workload, hue);
    const key = `${stay.node === undefined ? "wait" : stay.instance} ${stay.workload}`;
    const before = latest.get(key);
    const ended = bySeq.get(stay.to);
    // A stay that was cut in two, as its demand changed, has no start of its own.
    const began = bySeq.get(stay.from) ?? before?.began;
    const bar = {
      ...stay,
      name: instanceText(stay) + (stay.promoted ? " (primary)" : ""),
      hue,
      row: 0,
      lane,
      began,
      ended: ended?.action === "stop" ? ended : undefined,
    };
    if (before && began?.seq === stay.from && began.from !== undefined && began.from !== stay.node)
      moves.push([before, bar]);
    latest.set(key, bar);
    lane.bars.push(bar);
  }
  // Nodes that ran nothing go last, or they may be all that a large pool shows at first.
  const all = [
    ...(waiting.bars.length ? [waiting] : []),
    ...[...lanes.values()].sort((a, b) => Number(!a.bars.length) - Number(!b.bars.length)),
  ];
  all.forEach(pack);
  return { lanes: all, moves };
}

/**
 * For each dimension, the use and the limit after each entry that changed either.
 * @type {(data: Timeline, node: string | undefined) => Chart[]}
 */
export function useOf(data, node) {
  /** @type {Map<string, {seq: number, field: "used" | "limit", by: number}[]>} */
  const changes = new Map();
  /** @type {(seq: number, amounts: Amounts, field: "used" | "limit", sign: number) => void} */
  const add = (seq, amounts, field, sign) => {
    for (const [dimension, amount] of Object.entries(amounts)) {
      if (!changes.has(dimension)) changes.set(dimension, []);
      changes.get(dimension)?.push({ seq, field, by: sign * amount });
    }
  };
  for (const { phases } of data.lanes.filter((lane) => node === undefined || lane.node === node)) {
    phases.forEach((phase, i) => {
      add(phase.from, phase.limit, "limit", 1);
      if (i > 0) add(phase.from, phases[i - 1].limit, "limit", -1);
    });
  }
  for (const stay of data.stays.filter((it) => node === undefined || it.node === node)) {
    add(stay.from, stay.demand, "used", 1);
    if (stay.to) add(stay.to, stay.demand, "used", -1);
  }
  return [...changes]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([dimension, all]) => {
      /** @type {Chart["points"]} */
      const points = [];
      const now = { used: 0, limit: 0 };
      for (const { seq, field, by } of all.sort((a, b) => a.seq - b.seq)) {
        now[field] = Math.max(0, Math.round((now[field] + by) * 1000) / 1000);
        if (points.at(-1)?.seq === seq) points.pop();
        points.push({ seq, ...now });
      }
      return { dimension, points, top: points.reduce((top, it) => Math.max(top, it.used, it.limit), 0) };
    })
    .filter((chart) => chart.top > 0);
}

/**
 * The two ways to lay history out from left to right.
 * @type {(data: Timeline) => {time: Axis, order: Axis}}
 */
export const axesOf = ({ fromMs, toMs, passes, decisions }) => ({
  time: {
    start: fromMs,
    end: toMs + Math.max(1000, (toMs - fromMs) * 0.06),
    least: 100,
    of: (seq) => passes[countUpTo(passes, seq, (pass) => pass.seq) - 1]?.ms ?? fromMs,
  },
  order: {
    start: 0,
    end: decisions.length * 1.04 + 2,
    least: 4,
    of(seq) {
      const before = countUpTo(decisions, seq, (it) => it.seq);
      return before === 0 || decisions[before - 1].seq === seq ? before : before + 0.5;
    },
  },
});
