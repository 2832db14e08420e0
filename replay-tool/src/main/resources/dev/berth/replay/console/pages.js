// Which panels each place has.

import { addressOf, currentPlace } from "./address.js";
import { button, element, faint, fill, link, terms } from "./dom.js";
import { explanation, storyList } from "./explanation.js";
import {
  attributeTerms,
  deviceTable,
  deviceTerms,
  eventList,
  groupTable,
  lastFailure,
  nodeTile,
  nodeTiles,
  waitingList,
  workloadNodes,
  workloadTable,
  workloadTags,
} from "./lists.js";
import { listPanel, loader, section } from "./panel.js";
import { figures } from "./standing.js";
import { demandText, plain, STATES, timeText } from "./text.js";
import { timeline } from "./timeline.js";

/** Entries after a decision that its timeline shows too. */
const AFTERMATH = 2_000;

const NODE_STATES = ["live", "silent", "lost", "cordon", "evacuate", "drain", "frozen"];

/** The stores' reasons to wait trail the journal, so they are read again whether or not it has grown. */
const always = () => performance.now();

/** @param {Pool} pool */
const onEntry = (pool) => pool.seq;

const searched = () => currentPlace().search;

/** @type {(source: Source, id: string, title: string, empty: string, query: () => Query) => Panel} */
const workloadsPanel = (source, id, title, empty, query) =>
  listPanel({
    id,
    title,
    empty,
    query,
    stamp: always,
    load: source.workloads,
    draw: workloadTable,
    filter: { key: "state", choices: Object.entries(STATES).map(([state, [words]]) => [state, words]) },
  });

/** @type {(source: Source, title: string, query: () => Query) => Panel} */
const eventsPanel = (source, title, query) =>
  listPanel({
    id: "events",
    title,
    empty: "Nothing has happened.",
    query,
    stamp: onEntry,
    load: source.history,
    draw: eventList,
  });

/**
 * It is not loaded again by itself, which would undo the reader's zoom.
 * @type {(source: Source, place: Place) => Panel}
 */
function timelinePanel(source, place) {
  const body = element("div", "");
  let loads = 0;
  const update = loader(body, {
    asks: () => [loads, searched()],
    stamp: () => 0,
    load: (pool) =>
      source.timeline({
        until: place.until ?? (place.decision && Math.min(pool.seq, Number(place.decision) + AFTERMATH)),
      }),
    draw: (data) => [
      timeline(data, { ...currentPlace(), ...(place.decision && { workload: place.workload }) }),
      element(
        "p",
        "faint",
        `From ${timeText(data.fromMs)} to ${timeText(data.toMs)}. `,
        source.live &&
          !data.whole &&
          data.passes.length > 0 &&
          link({ ...place, until: String(data.passes[0].seq - 1) }, "Earlier"),
      ),
    ],
  });
  return { element: section("timeline", "Timeline", body, source.live && button("Refresh", () => loads++)), update };
}

/** @type {(title: string, kind: string, ...more: Child[]) => HTMLElement} */
function heading(title, kind, ...more) {
  document.title = `${plain(title)} · Berth`;
  return element("div", "heading", faint(kind), Object.assign(element("h1", "", title), { tabIndex: -1 }), more);
}

/** @type {(...children: Child[]) => HTMLElement} */
const column = (...children) => element("div", "column", children);

/** @typedef {{panels: Panel[], content: Child}} Screen */

/** @type {(source: Source) => Screen} */
function overview(source) {
  const totals = element("div", "figures");
  const nodes = listPanel({
    id: "nodes",
    title: "Nodes",
    empty: "No nodes.",
    query: () => ({ limit: 12, search: searched() }),
    stamp: always,
    load: source.nodes,
    draw: nodeTiles,
    filter: { key: "nodeState", choices: NODE_STATES.map((state) => [state, state]) },
  });
  const workloads = workloadsPanel(source, "workloads", "Workloads", "No workloads.", () => ({
    limit: 20,
    search: searched(),
  }));
  const groups = listPanel({
    id: "groups",
    title: "Groups",
    empty: "",
    query: () => ({ limit: 25, search: searched() }),
    stamp: always,
    load: source.groups,
    draw: groupTable,
  });
  const waiting = listPanel({
    id: "waiting",
    title: "Waiting",
    empty: "Nothing waits.",
    query: () => ({ limit: 6, state: "waiting", search: searched() }),
    stamp: always,
    async load(query) {
      const page = await source.workloads(query);
      const known = new Map(page.items.length ? Object.entries(source.forecasts()) : []);
      return { ...page, items: page.items.map((it) => ({ ...it, forecast: known.get(it.workload) })) };
    },
    draw: waitingList,
  });
  const events = eventsPanel(source, "What happened", () => ({ limit: 15, search: searched() }));
  return {
    panels: [
      { element: totals, update: (pool) => fill(totals, pool, () => figures(pool)) },
      nodes,
      workloads,
      groups,
      waiting,
      events,
    ],
    content: [
      totals,
      element(
        "div",
        "columns",
        column(nodes.element, workloads.element, groups.element),
        column(waiting.element, events.element),
      ),
    ],
  };
}

/** @type {(source: Source, node: string, place: Place) => Screen} */
function nodePage(source, node, place) {
  const standing = element("div", "");
  const update = loader(standing, {
    asks: () => node,
    stamp: always,
    load: async () => (await source.nodes({ prefix: node, limit: 1 })).items.filter((it) => it.node === node),
    draw: ([it], pool) =>
      it
        ? [
            nodeTile(it, pool),
            terms([
              it.abilities.length > 0 && ["Abilities", it.abilities.join(", ")],
              ...attributeTerms(it),
              it.suspect && [
                "Suspect",
                `until ${timeText(it.suspect.until)}, since ${it.suspect.failed.join(", ")} failed here`,
              ],
            ]),
            it.devices.length > 0 && deviceTable(it.devices),
          ]
        : faint("It is not in the pool."),
  });
  const workloads = workloadsPanel(source, "workloads", "What runs here", "Nothing runs here.", () => ({
    limit: 20,
    node,
  }));
  const events = eventsPanel(source, "What happened here", () => ({ limit: 10, node }));
  const lanes = timelinePanel(source, place);
  return {
    panels: [{ element: standing, update }, workloads, events, lanes],
    content: [
      heading(node, "Node"),
      element(
        "div",
        "columns",
        column(section("standing", "Now", standing), workloads.element),
        column(events.element),
      ),
      lanes.element,
    ],
  };
}

/** @type {(place: Place) => HTMLElement} */
function whyNotForm(place) {
  const node = Object.assign(element("input", ""), {
    value: place.not ?? "",
    placeholder: "Why not this node?",
    ariaLabel: "Why not this node?",
  });
  const form = element("form", "", node);
  form.onsubmit = (event) => {
    event.preventDefault();
    location.hash = addressOf({ ...place, not: node.value.trim() });
  };
  return form;
}

/**
 * For a workload, and for one decision about it.
 * @type {(source: Source, workload: string, place: Place) => Screen}
 */
function whyPage(source, workload, place) {
  const [standing, body, story] = [element("div", ""), element("div", ""), element("div", "list")];
  const now = loader(standing, {
    asks: () => workload,
    stamp: always,
    load: async () =>
      (await source.workloads({ prefix: workload, limit: 1 })).items.filter((it) => it.workload === workload),
    draw: ([it]) =>
      it
        ? [
            faint("Now: "),
            workloadTags(it),
            it.running.length + it.notRunning.length > 0 && ["on ", workloadNodes(it), " "],
            faint(
              [it.kind, `priority ${it.ownPriority ?? it.priority}`, demandText(it.demand)]
                .filter(Boolean)
                .map((text) => ` · ${text}`),
            ),
            lastFailure(it),
            terms([...deviceTerms(it), ...attributeTerms(it)]),
          ]
        : faint("It is not in the pool now."),
  });
  const why = loader(body, {
    asks: () => workload,
    stamp: place.decision ? () => 0 : onEntry,
    async load() {
      const answer = await source.why(workload, { at: place.decision, instance: place.instance, not: place.not });
      fill(story, [answer.story], () => storyList(answer.story));
      // How long it has waited changes with each entry, and is not drawn here.
      return { ...answer, story: undefined, waiting: answer.waiting && { ...answer.waiting, duration: undefined } };
    },
    draw: (answer, pool) => explanation(answer, workload, place, pool, source),
  });
  const lanes = timelinePanel(source, place);
  const title = place.decision
    ? heading(workload, `Decision #${place.decision}`, standing, link({ workload }, "How it stands now"))
    : heading(workload, "Workload", standing);
  return {
    panels: [{ element: standing, update: now }, { element: body, update: why }, lanes],
    content: [
      title,
      section("why", "Why", body, source.live && whyNotForm(place)),
      element("div", "columns", column(lanes.element), column(section("story", "Its story", story))),
    ],
  };
}

/**
 * A decision's number is enough for an address.
 * @type {(source: Source, place: Place) => Promise<string>}
 */
async function workloadOf(source, { decision }) {
  const found = (await source.timeline({ since: decision, until: decision })).decisions.find(
    (it) => it.seq === Number(decision),
  );
  if (!found) throw new Error(`There is no decision #${decision} here.`);
  return found.workload;
}

/** @type {(source: Source, place: Place) => Promise<Screen>} */
export async function screenOf(source, place) {
  const workload = place.workload ?? (place.decision && (await workloadOf(source, place)));
  if (workload) return whyPage(source, workload, { ...place, workload });
  if (place.node) return nodePage(source, place.node, place);
  if (place.view !== "timeline") return overview(source);
  const lanes = timelinePanel(source, place);
  lanes.element.classList.add("tall");
  return { panels: [lanes], content: lanes.element };
}
