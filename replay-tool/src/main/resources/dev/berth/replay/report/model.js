// The timeline, with its parts linked up.

const data = JSON.parse(document.getElementById('data').textContent);

/** How many of the sorted items have a key of at most the value. */
function countUpTo(items, value, key) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1; else high = middle;
  }
  return low;
}

/** Spells out the characters that could hide or reorder text. */
const plain = text => String(text).replace(
  /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
const timeText = ms => new Date(ms).toISOString().slice(0, 19).replace('T', ' ');

/** A whole number of Mi is probably bytes. */
function amountText(amount, like = amount) {
  let unit = 0;
  if (like >= 2 ** 20 && like % 2 ** 20 === 0) while (amount >= 1024 && unit < 6) { amount /= 1024; unit++; }
  const digits = unit || amount < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 };
  return amount.toLocaleString('en', digits) + ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'][unit];
}

const inputAt = seq => data.inputs[countUpTo(data.inputs, seq, input => input.seq) - 1];
const bySeq = new Map(data.decisions.map(decision => [decision.seq, decision]));
const numbered = new Set([...data.stays, ...data.decisions].filter(it => it.instance > 0).map(it => it.workload));
const nameOf = it => it.node !== undefined && numbered.has(it.workload) ? `${it.workload}/${it.instance}` : it.workload;
const isForced = decision => decision.action === 'stop' && ['preempted', 'reclaimed', 'lost', 'failed', 'timed-out', 'gang'].includes(decision.reason);
const isMove = decision => decision.action === 'start' && decision.from !== undefined && decision.from !== decision.node;
const moves = data.decisions.filter(isMove), forcedStops = data.decisions.filter(isForced);

const waitingLane = { phases: [], stays: [] };
const laneOf = new Map(data.lanes.map(lane => [lane.node, Object.assign(lane, { stays: [] })]));
const dimensions = [...new Set([
  ...data.lanes.flatMap(lane => lane.phases.flatMap(phase => Object.keys(phase.limit))),
  ...data.stays.flatMap(stay => Object.keys(stay.demand)),
])].sort();

function linkDecisions() {
  for (const input of data.inputs) input.ms = Date.parse(input.time);
  const lastStop = new Map();
  for (const decision of data.decisions) {
    const key = `${decision.instance} ${decision.workload}`;
    decision.input = inputAt(decision.seq);
    if (decision.action === 'stop') {
      lastStop.set(key, decision);
    } else if (decision.action === 'start') {
      const stop = lastStop.get(key);
      if (stop && stop.reason === decision.reason && (stop.reason !== 'requested' || stop.input === decision.input)) {
        decision.stop = stop;
        stop.start = decision;
      }
      lastStop.delete(key);
    }
    const inputs = [decision.input, inputAt(decision.decidedSeq), inputAt(decision.stop?.decidedSeq ?? 0)];
    decision.words = [
      `#${decision.seq}`, decision.action, isMove(decision) ? 'move' : '', isForced(decision) && decision.for ? 'evicted' : '',
      nameOf(decision), decision.node, decision.from, decision.to, decision.for, decision.reason,
      ...inputs.flatMap(input => [input?.by, input?.note, input?.id]),
    ].join('\n').toLowerCase();
  }
}

/** Gives each stay the first row of its lane that is free, or the row that it had before it was resized. */
function linkStays() {
  const hues = new Map(), latest = new Map();
  for (const stay of data.stays) {
    const lane = stay.lane = laneOf.get(stay.node) ?? waitingLane;
    const key = `${stay.node === undefined ? 'wait' : stay.instance} ${stay.workload}`;
    const before = stay.from && !bySeq.has(stay.from) ? latest.get(key) : undefined;
    latest.set(key, stay);
    stay.began = before ? before.began : bySeq.get(stay.from);
    stay.ended = bySeq.get(stay.to)?.action === 'stop' ? bySeq.get(stay.to) : undefined;
    if (stay.began && !before) stay.began.stay = stay;
    if (stay.ended) stay.ended.stay = stay;
    // The golden angle keeps neighbours' colours apart.
    if (!hues.has(stay.workload)) hues.set(stay.workload, Math.round(215 + hues.size * 137.508) % 360);
    stay.hue = hues.get(stay.workload);
    stay.words = `${nameOf(stay)}\n${stay.node ?? ''}`.toLowerCase();
    const ends = lane.rowEnds ??= [];
    const free = before ? before.row : ends.findIndex(end => end < stay.from);
    stay.row = free < 0 ? ends.length : free;
    ends[stay.row] = stay.to || Infinity;
    lane.stays.push(stay);
  }
}

/** For each dimension, the use and the limit of these lanes after each input that changed either. */
function useOf(lanes) {
  const changes = new Map(dimensions.map(dimension => [dimension, []]));
  const add = (seq, amounts, field, sign) => {
    for (const [dimension, amount] of Object.entries(amounts)) changes.get(dimension).push({ seq, field, by: sign * amount });
  };
  for (const lane of lanes) {
    lane.phases.forEach((phase, i) => {
      add(phase.from, phase.limit, 'limit', 1);
      if (i > 0) add(phase.from, lane.phases[i - 1].limit, 'limit', -1);
    });
    for (const stay of lane.stays) {
      add(stay.from, stay.demand, 'used', 1);
      if (stay.to) add(stay.to, stay.demand, 'used', -1);
    }
  }
  return [...changes].filter(([, all]) => all.length).map(([dimension, all]) => {
    const points = [], now = { used: 0, limit: 0 };
    for (const { seq, field, by } of all.sort((a, b) => a.seq - b.seq)) {
      now[field] = Math.max(0, Math.round((now[field] + by) * 1000) / 1000);
      if (points.at(-1)?.seq === seq) points.pop();
      points.push({ seq, ...now });
    }
    return { dimension, points, top: points.reduce((top, it) => Math.max(top, it.used, it.limit), 0) || 1 };
  });
}

linkDecisions();
linkStays();

/** The two ways to lay history out from left to right. */
const axes = {
  time: {
    start: data.fromMs,
    end: data.toMs + Math.max(1000, (data.toMs - data.fromMs) * 0.06),
    least: 100,
    of: seq => inputAt(seq)?.ms ?? data.fromMs,
  },
  order: {
    start: 0,
    end: data.decisions.length * 1.04 + 2,
    least: 4,
    of(seq) {
      const before = countUpTo(data.decisions, seq, decision => decision.seq);
      return before === 0 || bySeq.has(seq) ? before : before + 0.5;
    },
  },
};
