// The parts of a page. Each loads by itself, so that a slow one holds up no other.

import { amendPlace, currentPlace } from "./address.js";
import { button, element, fill, noteLines } from "./dom.js";
import { Refusal } from "./live-source.js";

/** The pause after a load is so many times its length, so that a page takes a small share of its scheduler. */
const PAUSE_FACTOR = 10;

/**
 * @template T
 * @param {HTMLElement} body
 * @param {object} how
 * @param {(pool: Pool) => unknown} how.asks what the answer depends on. A change is loaded at once
 * @param {(pool: Pool) => unknown} how.stamp changes when the answer may have. That is loaded after a pause
 * @param {(pool: Pool) => Promise<T>} how.load
 * @param {(answer: T, pool: Pool) => Child} how.draw
 * @param {(answer: T) => void} [how.loaded]
 * @returns {Panel["update"]}
 */
export function loader(body, { asks, stamp, load, draw, loaded }) {
  let asked = "";
  /** @type {unknown} */
  let stamped;
  let round = 0;
  let notBefore = 0;
  body.append(element("p", "faint", "Loading…"));
  return async (pool) => {
    const asking = JSON.stringify([asks(pool)]);
    if (asking === asked && (stamp(pool) === stamped || performance.now() < notBefore)) return;
    [asked, stamped, notBefore] = [asking, stamp(pool), Infinity];
    const mine = ++round;
    const began = performance.now();
    try {
      const answer = await load(pool);
      if (mine !== round) return;
      fill(body, [answer, asking, pool.paused, pool.reservations], () => draw(answer, pool));
      loaded?.(answer);
    } catch (failure) {
      if (mine !== round) return;
      const { message } = /** @type {Error} */ (failure);
      fill(body, message, () =>
        element(
          "p",
          "bad",
          message.replace(/^./, (first) => first.toUpperCase()),
        ),
      );
      if (!(failure instanceof Refusal) || failure.status >= 500) stamped = Number.NaN;
    }
    notBefore = performance.now() + Math.min(30_000, PAUSE_FACTOR * (performance.now() - began));
  };
}

/** @type {(id: string, title: string, body: Child, ...controls: Child[]) => HTMLElement} */
export const section = (id, title, body, ...controls) =>
  Object.assign(element("section", "", element("header", "", element("h2", "", title), controls), body), { id });

/**
 * A list with pages.
 * @template T
 * @param {object} how
 * @param {string} how.id
 * @param {string} how.title
 * @param {string} how.empty what to say if there is nothing, and nothing was searched for. An empty text hides the list
 * @param {() => Query} how.query
 * @param {(pool: Pool) => unknown} how.stamp
 * @param {(query: Query) => Promise<Listing<T>>} how.load
 * @param {(page: Listing<T>, pool: Pool) => Child} how.draw
 * @param {{key: "state" | "nodeState", choices: string[][]}} [how.filter]
 * @returns {Panel}
 */
export function listPanel({ id, title, empty, query, stamp, load, draw, filter }) {
  const body = element("div", "list");
  /** The `after` of each page but the first, up to the one that is shown. @type {string[]} */
  let trail = history.state?.[id]?.trail ?? [];
  /** @type {string | null} */
  let next = null;
  /** @type {Pool} */
  let latest;
  /** @type {string} */
  let trailFor = history.state?.[id]?.trailFor ?? "";
  const filters = () => ({ ...query(), ...(filter && { state: currentPlace()[filter.key] }) });
  const narrowed = () => Boolean(currentPlace().search || (filter && currentPlace()[filter.key]));

  /** @param {string[]} to */
  function turn(to) {
    [trail, next] = [to, null];
    history.replaceState({ ...history.state, [id]: { trail, trailFor } }, "");
    reload(latest);
  }

  // A button that is disabled would lose the focus, so they only say that they are.
  const back = button("Previous", () => trail.length && turn(trail.slice(0, -1)));
  const forth = button("Next", () => next && turn([...trail, next]));
  const pager = Object.assign(element("nav", "", back, forth), { hidden: true });
  const made = section(id, title, body, filter && stateFilter(title, filter, () => update(latest)), pager);

  const reload = loader(body, {
    asks: () => [filters(), trail],
    stamp,
    load: () => load({ ...filters(), after: trail.at(-1) }),
    draw: (page, pool) => [
      page.items.length
        ? draw(page, pool)
        : element(
            "p",
            "faint",
            page.next
              ? "No match so far. Next looks further back."
              : trail.length
                ? "There are no more."
                : narrowed()
                  ? "None matches."
                  : page.notes?.length
                    ? ""
                    : empty,
          ),
      noteLines(page.notes),
    ],
    loaded(page) {
      next = page.next;
      back.ariaDisabled = String(!trail.length);
      forth.ariaDisabled = String(!next);
      pager.hidden = !trail.length && !next && !pager.contains(document.activeElement);
      made.hidden = !empty && !page.items.length && !trail.length;
    },
  });

  /** @param {Pool} pool */
  function update(pool) {
    latest = pool;
    if (trailFor !== JSON.stringify(filters())) [trail, trailFor] = [[], JSON.stringify(filters())];
    reload(pool);
  }
  made.hidden = !empty;
  return { element: made, update };
}

/** @type {(title: string, filter: {key: "state" | "nodeState", choices: string[][]}, changed: () => void) => HTMLElement} */
function stateFilter(title, { key, choices }, changed) {
  const select = element(
    "select",
    "",
    [["", "Any state"], ...choices].map(([value, words]) => new Option(words, value)),
  );
  select.ariaLabel = `${title} by state`;
  select.value = currentPlace()[key] ?? "";
  select.onchange = () => {
    amendPlace({ [key]: select.value });
    changed();
  };
  return select;
}
