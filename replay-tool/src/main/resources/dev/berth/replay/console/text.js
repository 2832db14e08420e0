// Numbers, times and names in words, as the commands print them.

const MEBI = 2 ** 20;

/**
 * Spells out the characters that could hide or reorder text.
 * @param {string} text
 */
export const plain = (text) =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** @param {number} value */
export const numberText = (value) => value.toLocaleString("en", { maximumFractionDigits: 3 });

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Counts} counts */
export const total = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);

/** @param {string | number} time */
export const timeText = (time) => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;

/**
 * No dimension has a unit, so only a whole number of Mi is taken for bytes.
 * @param {number} amount
 */
export function amountText(amount) {
  if (Math.abs(amount) < MEBI || amount % MEBI !== 0) return numberText(amount);
  const power = Math.min(4, Math.floor(Math.log2(Math.abs(amount) / MEBI) / 10));
  return Number((amount / MEBI / 1024 ** power).toPrecision(4)) + ["Mi", "Gi", "Ti", "Pi", "Ei"][power];
}

/** @type {(used: number, limit: number) => string} */
export const useText = (used, limit) => `${amountText(used)} of ${amountText(limit)}`;

/**
 * It rounds down, so that only what is full says 100%.
 * @type {(used: number, limit: number) => string}
 */
export const percentText = (used, limit) => (limit > 0 ? `${Math.floor((used / limit) * 100 + 1e-9)}%` : "–");

/** @param {Amounts} demand */
export const demandText = (demand) =>
  Object.entries(demand)
    .map(([dimension, amount]) => `${amountText(amount)} ${dimension}`)
    .join(", ");

/** @param {{workload?: string, instance?: number}} it */
export const instanceText = (it) => (it.instance ? `${it.workload}/${it.instance}` : (it.workload ?? ""));

/** @param {Partial<HistoryEvent>} it */
export const isEviction = (it) =>
  (it.action === "stop" || it.stopped !== undefined) && ["preempted", "reclaimed"].includes(it.reason ?? "");

/**
 * Whether the text has each word of the search, in any case.
 * @type {(text: string, search: Query[string]) => boolean}
 */
export const hasWords = (text, search) =>
  String(search ?? "")
    .toLowerCase()
    .split(" ")
    .every((word) => text.toLowerCase().includes(word));

/** @param {string} word */
export const shellWord = (word) => (/^[\w.:@/=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @type {Record<string, string>} */
export const WAITS_FOR = {
  "not-before": "for its notBefore",
  dependency: "for a workload that it needs",
  "no-node": "because no node is open to it",
  counter: "for a counter that is used up",
  quota: "for its group's quota",
  reserved: "because of a reservation",
  "no-room": "for room",
  held: "for room that is held for another",
  gang: "until its whole gang fits",
  fault: "with nothing in its way, which is a fault in Berth",
};

/**
 * An instance's states, with their words and tones.
 * @type {Record<string, [string, string]>}
 */
export const STATES = {
  running: ["running", "good"],
  waiting: ["waiting", "warn"],
  withheld: ["waiting for hosts", "warn"],
  starting: ["starting", "warn"],
  unstable: ["unstable", "bad"],
  "backing-off": ["backing off", "bad"],
  stopping: ["stopping", "warn"],
  stuck: ["stuck", "bad"],
  unknown: ["unknown", "bad"],
  failed: ["failed", "bad"],
  finished: ["finished", "faint"],
  cancelled: ["cancelled", "faint"],
};
