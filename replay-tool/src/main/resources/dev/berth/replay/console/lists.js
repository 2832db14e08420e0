// Draws nodes, workloads, groups and events.

import { placeOf } from "./address.js";
import { element, faint, link, meter, nodeLink, output, table, tag, workloadLink } from "./dom.js";
import {
  amountText,
  counted,
  demandText,
  instanceText,
  isEviction,
  numberText,
  STATES,
  timeText,
  total,
  useText,
  WAITS_FOR,
} from "./text.js";

const NAMES_SHOWN = 4;

const DEVICES_SHOWN = 16;

/** @type {Record<string, string>} */
const TONES = {
  start: "good",
  move: "accent",
  restart: "accent",
  promote: "good",
  demote: "warn",
  attribute: "faint",
  assign: "faint",
  stop: "faint",
  end: "faint",
  input: "faint",
  evicted: "bad",
  refused: "bad",
  fault: "bad",
};

/** @param {Counts} states */
export const stateTags = (states) =>
  Object.entries(states)
    .filter(([, count]) => count > 0)
    .map(([state, count]) => {
      const [words, tone] = STATES[state] ?? [state, "warn"];
      return [tag(tone, `${numberText(count)} ${words}`), " "];
    });

/** @param {string[]} all */
export function nodeLinks(all) {
  const names = [...new Set(all)];
  return [
    names.slice(0, NAMES_SHOWN).map((node, index) => [index > 0 && ", ", nodeLink(node)]),
    names.length > NAMES_SHOWN && ` and ${numberText(names.length - NAMES_SHOWN)} more`,
  ];
}

/**
 * @param {NodeUse} node
 * @param {Pool} pool
 */
export function nodeTile(node, pool) {
  const reserved = pool.reservations.some((it) => it.open && it.nodes?.includes(node.node));
  const broken = node.devices.filter((it) => it.broken).length;
  const marks = [node.liveness, node.mode, reserved ? "reserved" : "", node.suspect ? "suspect" : ""].filter(
    (word) => !["", "live", "active"].includes(word),
  );
  return element(
    "div",
    `tile ${node.liveness === "lost" ? "lost" : marks.length ? "odd" : ""}`,
    element(
      "p",
      "",
      element("b", "", nodeLink(node.node)),
      marks.map((word) => tag(word === "lost" ? "bad" : "warn", word)),
      broken > 0 && tag("warn", counted(broken, "broken device")),
      faint(node.instances ? counted(node.instances, "instance") : "empty"),
    ),
    element(
      "div",
      "use",
      Object.entries(node.limit)
        .filter(([dimension, limit]) => limit || node.used[dimension])
        .map(([dimension, limit]) => {
          const used = node.used[dimension] ?? 0;
          return [faint(dimension), meter(used, limit), faint(useText(used, limit))];
        }),
    ),
    node.devices.length > 0 && deviceStrip(node.devices),
  );
}

/** @param {Device} device */
const fullness = ({ used, limit }) =>
  Math.max(0, ...Object.entries(limit).map(([name, most]) => (most ? (used[name] ?? 0) / most : 0)));

/** @param {Device[]} devices */
const deviceStrip = (devices) =>
  element(
    "div",
    "devices",
    devices
      .slice(0, DEVICES_SHOWN)
      .map((it) => element("div", it.broken ? "broken bad" : "faint", it.id, meter(fullness(it), 1))),
    devices.length > DEVICES_SHOWN && faint(`+${numberText(devices.length - DEVICES_SHOWN)}`),
  );

/** @param {Device} device */
const tenantsOf = ({ tenants, instances }) => [
  tenants.map((it) =>
    element(
      "div",
      "",
      link({ workload: it.workload }, `${it.workload}/${it.instance}`),
      " ",
      faint(demandText(Object.fromEntries(Object.entries(it.takes).filter(([, amount]) => amount)))),
      it.tenure !== "staying" && [" ", tag("faint", it.tenure)],
    ),
  ),
  instances > tenants.length && faint(`${numberText(instances - tenants.length)} more`),
];

/** @param {Device[]} devices */
export const deviceTable = (devices) =>
  table(
    ["Device", "Used", "Who has it"],
    devices.map((it) => [
      [element("b", "", it.id), it.broken && [" ", tag("bad", "broken")]],
      Object.entries(it.limit).map(([name, limit]) =>
        element("div", "", `${useText(it.used[name] ?? 0, limit)} ${name}`),
      ),
      tenantsOf(it),
    ]),
  );

/** @type {(it: Workload) => [string, Child][]} */
export const deviceTerms = ({ workload, devices }) =>
  [
    ...devices
      .slice(0, DEVICES_SHOWN)
      .map((it) => [`${workload}/${it.instance}: ${it.ids.join(", ")} of `, nodeLink(it.node)]),
    ...(devices.length > DEVICES_SHOWN ? [`and ${counted(devices.length - DEVICES_SHOWN, "more instance")}`] : []),
  ].map((text, i) => [i ? "" : "Devices", text]);

/** @type {(page: Listing<NodeUse>, pool: Pool) => HTMLElement} */
export const nodeTiles = (page, pool) =>
  element(
    "div",
    "tiles",
    page.items.map((node) => nodeTile(node, pool)),
  );

/** @param {Workload} it */
const lacksPrimary = (it) => it.promoted?.length === 0 && it.status === "active" && total(it.states) > 0;

/** @param {Workload} it */
export const workloadTags = (it) => [
  stateTags(it.states),
  lacksPrimary(it) && [tag("bad", "no primary"), " "],
  [it.status !== "active" && it.status, it.frozen && "frozen"].map((word) => word && [tag("faint", word), " "]),
];

/** @param {Workload} it */
export const workloadNodes = (it) => [
  nodeLinks([...it.running, ...it.notRunning.map(({ node }) => node)]),
  it.promoted?.length
    ? [faint(it.promoted.length > 1 ? " · primaries on " : " · primary on "), nodeLinks(it.promoted)]
    : null,
];

/** @type {(it: {attributes: Record<string, string>}) => [string, Child][]} */
export const attributeTerms = ({ attributes }) =>
  Object.entries(attributes).map(([name, value], i) => [i ? "" : "Attributes", `${name} = ${value}`]);

/** @param {Workload} it */
export const lastFailure = ({ workload, lastFailure: last }) =>
  last &&
  element(
    "div",
    "failure",
    `${workload}/${last.instance} ${last.stuck || !last.failures ? "got stuck" : "failed"} on ${last.node} at ${timeText(last.time)}`,
    last.failures > 1 && ` (${counted(last.failures, "failure")})`,
    last.cause && `: ${last.cause}`,
    output(last.output, 5),
  );

/** @param {Listing<Workload>} page */
export const workloadTable = (page) =>
  table(
    ["Name", "Kind", "Priority", "Each needs", "Instances", "On"],
    page.items.map((it) => [
      element("b", "", workloadLink(it.workload)),
      it.kind,
      numberText(it.ownPriority ?? it.priority ?? 0),
      demandText(it.demand),
      [workloadTags(it), lastFailure(it)],
      workloadNodes(it),
    ]),
  );

/** @type {(it: Workload, pool: Pool) => Child} */
function waitsFor({ waitReason, frozen, bans, failedJobs }, { paused, holds }) {
  if (!waitReason)
    return frozen
      ? "because it is frozen"
      : paused
        ? "because the pool is paused"
        : "for a reason that is being looked up";
  if (waitReason === "no-node" && bans.length)
    return ["because failures have banned it from ", nodeLinks(bans.map((ban) => ban.node))];
  if (waitReason === "held" && holds.length === 1)
    return ["for room that is held for ", workloadLink(holds[0].workload)];
  return failedJobs.length
    ? failedJobs.map((it) => [
        "for ",
        workloadLink(it.job),
        `, which ${it.cancelled ? "was cancelled" : it.timedOut ? "timed out" : "failed"} `,
      ])
    : (WAITS_FOR[waitReason] ?? waitReason);
}

/** @type {(page: Listing<Workload>, pool: Pool) => Child} */
export const waitingList = (page, pool) =>
  element(
    "ul",
    "rows",
    page.items.map((it) =>
      element(
        "li",
        "",
        element("b", "", workloadLink(it.workload)),
        it.waiting > 1 ? ` has ${counted(it.waiting, "instance")} waiting ` : " waits ",
        waitsFor(it, pool),
        faint(demandText(it.demand) && ` (${demandText(it.demand)})`),
        it.forecast?.start && element("div", "faint", `expected at ${timeText(it.forecast.start)}`),
      ),
    ),
  );

/** @param {GroupDimension} it */
const quotaUse = (it) => [
  it.promised ? useText(it.subtreeUse, it.subtreeQuota) : amountText(it.subtreeUse),
  ` ${it.dimension}`,
  faint(!it.promised && ", no quota", it.limit !== null && `, limit ${amountText(it.limit)}`),
  it.promised ? meter(it.subtreeUse, it.subtreeQuota) : element("br", ""),
];

/** @type {(group: Group, figure: "borrowed" | "waiting") => string} */
const groupAmounts = (group, figure) =>
  group.dimensions
    .filter((it) => it[figure] > 0)
    .map((it) => `${amountText(it[figure])} ${it.dimension}`)
    .join(", ");

/** @param {Listing<Group>} page */
export const groupTable = (page) =>
  table(
    ["Name", "Use of quota", "Borrowed", "Waiting"],
    page.items.map((it) => [
      element("b", "", it.name === "<none>" ? "The whole pool" : it.name),
      it.dimensions.map(quotaUse),
      groupAmounts(it, "borrowed"),
      groupAmounts(it, "waiting"),
    ]),
  );

/** @param {Cause} cause */
export const causeText = (cause) => [
  cause.by && element("b", "", `${cause.by}: `),
  cause.summary,
  cause.note && [", ", element("q", "", cause.note)],
];

/** @type {(event: HistoryEvent, text?: string) => HTMLElement} */
export function eventRow(event, text = event.summary) {
  const kind = isEviction(event) ? "evicted" : event.action;
  const what = event.attribute
    ? link(event.node ? { node: event.node } : { workload: event.workload }, text)
    : event.workload === undefined
      ? kind === "input"
        ? causeText(event.cause)
        : text
      : link(
          ["end", "assign"].includes(event.action) ? { workload: event.workload } : placeOf(event),
          element("b", "", instanceText(event)),
          ` ${text}`,
        );
  return element(
    "li",
    "event",
    tag(TONES[kind] ?? "warn", kind),
    element(
      "div",
      "",
      what,
      element(
        "div",
        "faint",
        `${timeText(event.time)} · #${event.seq}`,
        kind !== "input" && [" · ", causeText(event.cause)],
      ),
    ),
  );
}

/** @param {Listing<HistoryEvent>} page */
export const eventList = (page) =>
  element(
    "ol",
    "rows",
    page.items.map((event) => eventRow(event)),
  );
