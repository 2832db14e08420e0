// Draws the answer to "why": the verdict, the causes, the evidence, the scores and the remedies.

import {
  button,
  element,
  faint,
  nodeLink,
  nodesOf,
  noteLines,
  output,
  table,
  tag,
  terms,
  workloadLink,
} from "./dom.js";
import { causeText, eventRow, nodeLinks } from "./lists.js";
import { amountText, counted, numberText, shellWord, timeText } from "./text.js";

const CANDIDATES_SHOWN = 3;

/** Of a long chain of causes, this many are shown at each end. */
const CHAIN_END = 5;

/** @type {(title: string, ...body: Child[]) => Child} */
const part = (title, ...body) => element("div", "part", element("h3", "", title), body);

/** @type {(cause: Cause, ...lead: Child[]) => HTMLElement} */
const chainLink = (cause, ...lead) =>
  element(
    "li",
    ["decision", "ack"].includes(cause.kind) ? "" : "input",
    lead,
    causeText(cause),
    element("div", "faint", `${timeText(cause.time)} · #${cause.seq}`),
  );

/** @param {Explanation} why */
function chain({ asked, madeWayFor, causes }) {
  const links = [...causes].reverse().map((cause) => chainLink(cause));
  const skipped = links.length - 2 * CHAIN_END;
  if (skipped > 1) links.splice(CHAIN_END, skipped, element("li", "faint", `${skipped} more steps`));
  return part(
    "What led to it",
    element(
      "ol",
      "chain",
      asked && chainLink(asked, faint("Earlier: ")),
      madeWayFor?.asked &&
        madeWayFor.asked.seq !== causes.at(-1)?.seq &&
        chainLink(madeWayFor.asked, faint(`Asked for ${madeWayFor.workload}: `)),
      links,
    ),
  );
}

/** @param {Forecast} it */
function expectedStart({ outcome, start, node, until, cause }) {
  if (start) return [`${timeText(start)}, on `, nodeLink(node ?? "")];
  if (outcome === "blocked") return `None can be foreseen: ${cause}`;
  return `None by ${timeText(until)}, where the forecast gave up${cause ? `: ${cause}` : " to stay quick"}`;
}

/** @param {Explanation} why */
function evidence({ findings, pending = [], waiting, forecast, madeWayFor, decision }) {
  const all = [
    ...new Map(
      [...findings, ...pending, ...(waiting?.findings ?? [])].map((it) => [it.topic + it.detail, it]),
    ).values(),
  ];
  const nodes = [decision?.from, decision?.node, decision?.to].filter((node) => node !== undefined);
  const rows = terms([
    madeWayFor && ["Made way for", workloadLink(madeWayFor.workload)],
    nodes.length > 0 && ["Where", nodeLinks(nodes)],
    waiting && ["Waiting since", timeText(waiting.since)],
    forecast && ["Expected start", expectedStart(forecast)],
    forecast && forecast.outcome !== "blocked" && ["Assuming", forecast.assumed.join("; ")],
    ...all.map(
      (it, i) =>
        /** @type {[string, Child]} */ ([
          it.topic === all[i - 1]?.topic ? "" : it.topic,
          [it.detail, output(it.output, 10)],
        ]),
    ),
  ]);
  return rows.hasChildNodes() && part("Evidence", rows);
}

/**
 * All bars share one scale, so that a node's parts can be seen to add up to its total.
 * @param {Explanation} why
 */
function scores({ candidates, candidateCount = candidates.length, lead, brief }) {
  const shown = candidates.filter((it, rank) => rank < CANDIDATES_SHOWN || it.node === lead?.runnerUp);
  const values = shown
    .flatMap((it) => [it.total, it.preference, ...Object.values(it.weighers).map(({ score }) => score)])
    .map(Number)
    .filter(Number.isFinite);
  const low = Math.min(0, ...values);
  const range = Math.max(0, ...values) - low || 1;
  /** @param {number} value */
  const percent = (value) => 100 * Math.max(0, Math.min(1, (value - low) / range));

  /** @type {(className: string, label: Child, raw: string, value: number) => Child} */
  function row(className, label, raw, value) {
    const bar = element("div", value < 0 ? "bar negative" : "bar");
    bar.style.left = `${percent(Math.min(0, value))}%`;
    bar.style.width = `${Math.abs(percent(value) - percent(0))}%`;
    return [
      element("span", className, label),
      element("span", `${className} number faint`, raw),
      element("div", `${className} track`, bar),
      element("span", `${className} number`, value.toFixed(4)),
    ];
  }
  const title = brief
    ? "Scores as recorded"
    : `Scores: ${candidateCount > shown.length ? `${shown.length} of ` : ""}${counted(candidateCount, "candidate")}`;
  return (
    shown.length > 1 &&
    values.some(Boolean) &&
    part(
      title,
      element(
        "div",
        "scores",
        shown.map((it, rank) => [
          row("sum", [nodeLink(it.node), rank === 0 && [" ", tag("good", "chosen")]], "", Number(it.total)),
          Object.entries(it.weighers)
            .filter(([name]) => shown.some((other) => other.weighers[name].score !== 0))
            .map(([name, { raw, score }]) => row("", name, amountText(Number(raw)), Number(score))),
          it.preference !== 0 && row("", "preference", "", Number(it.preference)),
        ]),
      ),
    )
  );
}

/** @param {Explanation} why */
function ruledOut({ rejected, rejectedByRule, waiting }) {
  return (
    rejectedByRule.length > 0 &&
    part(
      waiting ? "Nodes that are ruled out for what waits" : "Nodes that were ruled out",
      terms(
        rejectedByRule.map(({ rule, nodes }) => {
          const nearest = waiting?.nearestMisses.filter((it) => it.rule === rule) ?? [];
          const examples = (nearest.length ? nearest : rejected.filter((it) => it.rule === rule)).slice(
            0,
            CANDIDATES_SHOWN,
          );
          return [
            `By ${rule}`,
            [
              examples.map((it) => element("div", "", nodeLink(it.node), `: ${it.detail}`)),
              nodes > examples.length && faint(`and ${counted(nodes - examples.length, "other node")}`),
            ],
          ];
        }),
      ),
    )
  );
}

/** @param {Comparison} it */
function comparison({ recorded, whatIf, differences, notes }) {
  const rows = /** @type {const} */ ([
    "starts",
    "stops",
    "moves",
    "evictions",
    "promotions",
    "demotions",
    "waiting",
  ]).filter((key) => recorded[key] || whatIf[key]);
  return [
    table(
      ["Since then", "As recorded", "With the change"],
      rows.map((key) => [key === "waiting" ? "waiting now" : key, numberText(recorded[key]), numberText(whatIf[key])]),
    ),
    element("p", "", `${counted(differences.length, "workload")} would now be placed differently.`),
    noteLines(notes),
  ];
}

/** @type {(remedy: Remedy, source: Source) => HTMLElement} */
function remedyRow({ set, without, from, outcome }, { whatIf }) {
  const result = element("div", "list");
  /** @param {Child} child */
  const show = (child) => result.replaceChildren(...nodesOf(child));
  const replay =
    whatIf &&
    from !== undefined &&
    button("Replay from then", () => {
      show(faint("Deciding again…"));
      whatIf({ set, without, from }).then(
        (it) => show(comparison(it)),
        (failure) => show(element("p", "bad", failure.message)),
      );
    });
  return element(
    "li",
    "remedy",
    element("div", "", set ? ["With ", element("code", "", set)] : `Without the input #${without}`, `, ${outcome}.`),
    replay,
    result,
  );
}

/** @type {(why: Explanation, source: Source) => Child} */
function remedies({ whatIf, waiting }, source) {
  const toStart = whatIf?.filter((it) => it.from === undefined) ?? [];
  const past = whatIf?.filter((it) => it.from !== undefined) ?? [];
  /** @param {Remedy[]} some */
  const rows = (some) =>
    element(
      "ul",
      "rows",
      some.map((it) => remedyRow(it, source)),
    );
  return [
    waiting &&
      part(
        "What would start it",
        toStart.length
          ? rows(toStart)
          : element("p", "", "None of the settings tried would. The evidence says what it lacks."),
      ),
    past.length > 0 && part("What would have changed it", rows(past)),
  ];
}

/** @type {(workload: string, place: Place, pool: string) => string} */
function whyCommand(workload, { instance, decision }, pool) {
  const options = [
    instance && ["--instance", instance],
    decision && ["--at", decision],
    pool !== "default" && ["--pool", pool],
  ].flatMap((it) => it || []);
  return ["berth", "why", ...(workload.startsWith("-") ? [...options, "--", workload] : [workload, ...options])]
    .map(shellWord)
    .join(" ");
}

/** @type {(why: Explanation, workload: string, place: Place, pool: Pool, source: Source) => Child} */
export const explanation = (why, workload, place, pool, source) => [
  element("p", "verdict", why.verdict),
  noteLines(why.notes),
  element(
    "div",
    "parts",
    element("div", "", chain(why), evidence(why), !why.madeWayFor && scores(why)),
    element("div", "", remedies(why, source), why.madeWayFor && scores(why), ruledOut(why)),
  ),
  element(
    "p",
    "command faint",
    why.whatIf ? "The same in a terminal: " : "For the whole explanation, with what would have changed it: ",
    element("code", "", whyCommand(workload, place, pool.pool)),
  ),
];

/** @param {Story | undefined} story */
export const storyList = (story) => [
  story?.whole === false && element("p", "faint", "Earlier events are left out."),
  story?.chapters.length
    ? element(
        "ol",
        "rows",
        story.chapters.map((it) => eventRow(it.event, it.text)),
      )
    : story?.whole !== false && element("p", "faint", "Nothing has been decided about it."),
];
