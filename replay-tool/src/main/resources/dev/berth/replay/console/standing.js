// Draws a pool's totals, and what in it needs an operator.

import { element, faint, link, meter, workloadLink } from "./dom.js";
import { nodeLinks, stateTags } from "./lists.js";
import { counted, numberText, percentText, timeText, total, useText, WAITS_FOR } from "./text.js";

const MOST_NAMED = 5;

/** @type {(label: string, value: string, tone: string, ...details: Child[]) => HTMLElement} */
const figure = (label, value, tone, ...details) =>
  element("div", "figure", faint(label), element("b", tone, value), details);

/** @type {(counts: Counts, words: (key: string) => string) => string} */
const breakdown = (counts, words) =>
  Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([key, count]) => `${numberText(count)} ${words(key)}`)
    .join(", ");

/** @param {Pool} pool */
export function figures(pool) {
  const waiting = total(pool.waitingByReason);
  const { running = 0, waiting: _, ...others } = pool.states;
  const { none = 0, ...reasons } = pool.waitingByReason;
  return [
    figure(
      "Nodes",
      numberText(total(pool.nodesByLiveness)),
      "",
      faint(breakdown(pool.nodesByLiveness, String) || "none yet"),
    ),
    figure("Running", numberText(running), "", faint("instances "), stateTags(others)),
    figure(
      "Waiting",
      numberText(waiting),
      waiting ? "warn" : "",
      faint(
        pool.paused && none
          ? "while the pool is paused"
          : breakdown(reasons, (reason) => WAITS_FOR[reason] ?? reason) || "instances",
      ),
    ),
    Object.entries(pool.limit).map(([dimension, limit]) => {
      const used = pool.used[dimension] ?? 0;
      return figure(dimension, percentText(used, limit), "", meter(used, limit), faint(useText(used, limit)));
    }),
  ];
}

/** @type {(tone: string, ...text: Child[]) => HTMLElement} */
export const notice = (tone, ...text) => element("li", tone, text);

/** @param {Pool["holds"][number]} hold */
const holdNotice = ({ nodes, workload, from }) =>
  notice(
    "warn",
    "Room on ",
    nodeLinks(nodes),
    " is held for ",
    workloadLink(workload),
    from && ` from ${timeText(from)}`,
    ".",
  );

/** @param {Reservation} it */
const reservationNotice = (it) =>
  notice(
    it.open ? "warn" : "faint",
    `${it.name} reserves `,
    it.nodes?.length ? nodeLinks(it.nodes) : `the nodes where ${it.where}`,
    it.for && ` for ${it.for}`,
    `${it.open ? "" : ` from ${timeText(it.from)}`} until ${timeText(it.until)}.`,
  );

/** @param {Pool} pool */
export function notices(pool) {
  const { lost = 0 } = pool.nodesByLiveness;
  const listed = pool.awaitingFence.slice(0, MOST_NAMED);
  const soonest = [...pool.reservations].sort((a, b) => Date.parse(a.from) - Date.parse(b.from));
  const unlisted = listed.reduce((left, it) => left - it.instances, total(pool.awaitingFenceByCause));
  return [
    listed.map((it) => notice("bad loud", `Waiting for fenced: ${it.message}`)),
    unlisted > 0 &&
      notice("bad loud", `Waiting for fenced: ${counted(unlisted, "more instance")}, which berth status --all lists.`),
    Boolean(pool.missingPrimaries) && notice("bad", `Primaries that are missing: ${pool.missingPrimaries}.`),
    pool.paused && notice("warn", "The pool is paused."),
    pool.braked && notice("bad", "The brake on mass loss is on: too many nodes fell silent at once."),
    pool.givenUp &&
      notice("bad", "A pass did not settle, which is a fault in Berth. berth status says what is in quarantine."),
    lost > 0 && notice("bad", link({ nodeState: "lost" }, `${counted(lost, "node")} lost.`)),
    pool.suspectNodes > 0 &&
      notice("warn", `${counted(pool.suspectNodes, "suspect node")}, used only when no other fits.`),
    pool.backlog > 1 && notice("warn", `${counted(pool.backlog - 1, "input")} behind a long pass.`),
    pool.holds.slice(0, MOST_NAMED).map(holdNotice),
    pool.holds.length > MOST_NAMED &&
      notice("warn", `${counted(pool.holds.length - MOST_NAMED, "more hold")}, which berth status --all lists.`),
    soonest.slice(0, MOST_NAMED).map(reservationNotice),
    soonest.length > MOST_NAMED &&
      notice(
        "faint",
        `${counted(soonest.length - MOST_NAMED, "more reservation")}, which berth get reservations lists.`,
      ),
  ];
}
