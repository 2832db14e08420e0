// Asks the scheduler that served the page. It only ever reads.

import { parametersOf } from "./address.js";

/** A little more than a scheduler gives a question about history. */
const PATIENCE_MS = 35_000;

/** The summary is asked for again sooner, so that the page is live again soon after a scheduler has hung. */
const SUMMARY_PATIENCE_MS = 5_000;

/** A forecast costs a copy of the pool, so it is asked for seldom, and more seldom where it takes long. */
const FORECAST_PAUSE_MS = 15_000;
const FORECAST_PAUSE_FACTOR = 30;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {<T>(path: string, query: Query, patienceMs?: number) => Promise<T>} */
async function get(path, query, patienceMs = PATIENCE_MS) {
  const token = sessionStorage.getItem("token");
  const [reply, body] = await fetch(`v1/pools${path}?${parametersOf(query)}`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(patienceMs),
  })
    .then(async (it) => [it, await it.json()])
    .catch(() => Promise.reject(new Error("The scheduler does not answer. The page keeps trying.")));
  if (!reply.ok) throw new Refusal(reply.status, body.error);
  return body;
}

/** @returns {Source} */
export function liveSource() {
  let name = new URLSearchParams(location.search).get("pool");
  const path = () => `/${encodeURIComponent(name ?? "")}`;

  /** @type {<T>(route: string, field: string, query: Query) => Promise<Listing<T>>} */
  async function list(route, field, query) {
    /** @type {Listing<never> & Record<string, never[]>} */
    const answer = await get(`${path()}/${route}`, query);
    return { items: answer[field], next: answer.next, notes: answer.notes };
  }

  async function pools() {
    /** @type {{pools: {pool: string}[]}} */
    const answer = await get("", { limit: 1000 }, SUMMARY_PATIENCE_MS);
    return answer.pools.map((it) => it.pool);
  }

  /** @type {Record<string, Forecast>} */
  let forecasts = {};
  let forecastDue = 0;

  async function refreshForecasts() {
    const began = performance.now();
    forecastDue = Infinity;
    /** @type {{workloads: Record<string, Forecast>} | void} */
    const answer = await get(`${path()}/forecast`, {}).catch(() => {});
    // Old times would mislead, and a workload's own page shows any failure.
    forecasts = answer?.workloads ?? {};
    forecastDue = performance.now() + Math.max(FORECAST_PAUSE_MS, FORECAST_PAUSE_FACTOR * (performance.now() - began));
  }

  return {
    live: true,
    notes: [],
    pools,
    async pool() {
      name ??= await pools().then((names) => (names.includes("default") ? "default" : (names[0] ?? null)));
      return name === null ? null : get(path(), {}, SUMMARY_PATIENCE_MS);
    },
    nodes: (query) => list("nodes", "nodes", query),
    workloads: (query) => list("workloads", "workloads", query),
    groups: (query) => list("groups", "groups", query),
    history: (query) => list("history", "events", { ...query, order: "newest" }),
    timeline: (query) => get(`${path()}/timeline`, query),
    why: (workload, query) => get(`${path()}/workloads/${encodeURIComponent(workload)}/why`, query),
    forecasts() {
      if (performance.now() >= forecastDue) refreshForecasts();
      return forecasts;
    },
    whatIf: (query) => get(`${path()}/what-if`, query),
  };
}
