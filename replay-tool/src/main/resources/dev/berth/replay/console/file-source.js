// Answers as a scheduler would, from the data in a report.

import { hasWords, isEviction } from "./text.js";

/** @type {<T>(all: T[], query: Query) => Promise<Listing<T>>} */
async function pageOf(all, { after, limit }) {
  const end = Number(after ?? 0) + Number(limit);
  return { items: all.slice(end - Number(limit), end), next: end < all.length ? String(end) : null };
}

/** @type {<T>(all: T[], name: (item: T) => string, query: Query) => T[]} */
const named = (all, name, { prefix, search }) =>
  all.filter((it) => name(it).startsWith(String(prefix ?? "")) && hasWords(name(it), search));

/** @param {[string, number][]} pairs */
function summed(pairs) {
  /** @type {Counts} */
  const sums = {};
  for (const [key, count] of pairs) sums[key] = (sums[key] ?? 0) + count;
  return sums;
}

/** @param {HistoryEvent} it */
const wordsOf = (it) =>
  [
    `${it.workload ?? ""}/${it.instance ?? ""}`,
    it.summary,
    it.action,
    it.reason,
    isEviction(it) ? "evictions" : "",
    it.to ? "moved moves" : "",
    `#${it.seq}`,
    it.cause.by,
    it.cause.note,
  ].join(" ");

/** @type {(report: PoolReport) => Pool} */
const summaryOf = ({ status }) => ({
  ...status,
  braked: false,
  backlog: 0,
  givenUp: status.givenUpSeq !== null,
  nodesByLiveness: summed(status.nodes.map((it) => [it.liveness, 1])),
  waitingByReason: summed(status.workloads.map((it) => [it.waitReason ?? "none", it.waiting])),
  suspectNodes: status.nodes.filter((it) => it.suspect).length,
  awaitingFenceByCause: summed(status.awaitingFence.map((it) => ["any", it.instances])),
});

/** @type {(report: PoolReport, workload: string, query: Query) => Explanation} */
function explanationOf(report, workload, { at }) {
  const own = report.timeline.decisions.filter((it) => it.workload === workload);
  const primary = report.timeline.stays.findLast((it) => it.workload === workload && it.promoted && !it.to);
  const promotion =
    primary &&
    own.findLast((it) => it.action === "promote" && it.instance === primary.instance && it.reason !== "adopted");
  const decision = at === undefined ? (promotion ?? own.at(-1)) : own.find((it) => it.seq === Number(at));
  const waiting = at === undefined && Object.hasOwn(report.waiting, workload) && report.waiting[workload];
  const whole = waiting || (decision && report.explanations[decision.seq]);
  if (!whole && !decision)
    throw new Error(`This report has no ${at ? `decision #${at}` : "decision"} about ${workload}. Ask berth why.`);
  const events = report.events.filter((it) => it.workload === workload && !it.attribute);
  const chapters = events.slice(-50).map((event) => ({ event, text: report.waits[event.seq] ?? event.summary }));
  return {
    ...(whole || report.grounds[decision?.seq ?? 0]),
    ...(!whole && { decision }),
    story: { chapters, whole: report.timeline.whole && chapters.length === events.length },
  };
}

/**
 * @param {string} packed gzip in Base64
 * @returns {Promise<Source>}
 */
export async function fileSource(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  /** @type {PoolReport} */
  const report = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const { nodes, workloads, pool } = report.status;
  const latestFirst = [...report.events].reverse();
  return {
    live: false,
    notes: report.notes,
    pools: async () => [pool],
    pool: async () => summaryOf(report),
    nodes: (query) =>
      pageOf(
        named(nodes, (it) => it.node, query).filter(
          (it) => !query.state || query.state === it.mode || query.state === it.liveness,
        ),
        query,
      ),
    workloads: (query) =>
      pageOf(
        named(workloads, (it) => it.workload, query)
          .filter((it) => !query.state || (query.state === "waiting" ? it.waiting : it.states[query.state]) > 0)
          .filter(
            (it) =>
              !query.node ||
              it.running.includes(String(query.node)) ||
              it.notRunning.some(({ node }) => node === query.node),
          ),
        query,
      ),
    groups: (query) =>
      pageOf(
        named(report.groups.groups, (it) => it.name, query),
        query,
      ),
    history: (query) =>
      pageOf(
        latestFirst
          .filter((it) => !query.workload || it.workload === query.workload)
          .filter((it) => !query.node || [it.node, it.from, it.to].includes(String(query.node)))
          .filter((it) => hasWords(wordsOf(it), query.search)),
        query,
      ),
    forecasts: () => report.forecasts,
    timeline: async () => report.timeline,
    why: async (workload, query) => explanationOf(report, workload, query),
  };
}
