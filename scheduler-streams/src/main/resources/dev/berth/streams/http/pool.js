// Keeps the page up to date. It only ever reads.
import * as draw from './draw.js';

const PAUSE_MS = 1000;
/** So that a page on a very large pool takes a small share of its scheduler. */
const PAUSE_FACTOR = 5;

const $ = selector => document.querySelector(selector);

/** Each list's `trail` has the `after` of every page up to the one that is shown. */
const lists = [
  {id: 'nodes', route: 'nodes', query: {limit: 48}, empty: 'No nodes.'},
  {id: 'workloads', route: 'workloads', query: {limit: 25}, empty: 'No workloads.'},
  {id: 'groups', route: 'groups', query: {limit: 25}},
  {id: 'waiting', route: 'workloads', query: {limit: 10, waiting: true}, empty: 'Nothing waits.'},
  {id: 'decisions', route: 'decisions', empty: 'None since this scheduler took the pool on.'},
].map(list => ({...list, trail: ['']}));

const drawn = new Map();
let pool = new URLSearchParams(location.search).get('pool');
let round = 0;
let timer;

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function get(path, query = {}) {
  const token = sessionStorage.getItem('token');
  const reply = await fetch(`v1/${path}?${new URLSearchParams(query)}`, {
    headers: token ? {Authorization: `Bearer ${token}`} : {},
    signal: AbortSignal.timeout(15000),
  });
  const body = await reply.json();
  if (!reply.ok) {
    throw new Refusal(reply.status, body.error);
  }
  return body;
}

/** Leaves alone what has not changed, and with it the reader's selection and focus. */
function fill(selector, data, make) {
  const text = JSON.stringify(data);
  if (drawn.get(selector) !== text) {
    drawn.set(selector, text);
    $(selector).replaceChildren(...[make()].flat());
  }
}

function pager(list, next) {
  const button = (label, enabled, move) => Object.assign(draw.element('button', '', label), {
    disabled: !enabled,
    onclick() {
      move();
      refresh();
    },
  });
  const first = list.trail.length === 1;
  return first && !next ? [] : [
    button('Previous', !first, () => list.trail.length > 1 && list.trail.pop()),
    button('Next', next, () => list.trail.at(-1) !== next && list.trail.push(next)),
  ];
}

function showList(list, answer) {
  const items = answer[list.route];
  $(`#${list.id}`).hidden = !items.length && !list.empty && list.trail.length === 1;
  fill(`#${list.id} .list`, [items, answer.dimension], () =>
    items.length ? draw[list.id](items, answer) : draw.element('p', 'faint', list.empty ?? ''));
  if (list.query) {
    fill(`#${list.id} nav`, [list.trail, answer.next], () => pager(list, answer.next));
  }
}

function showPools(names) {
  const all = [...new Set([...names, pool])].filter(name => name !== null);
  fill('#pools', [all, pool], () => all.map(name => new Option(name, name, false, name === pool)));
  $('#pools').hidden = !all.length;
}

function showState(text, notices, stale) {
  $('#state').textContent = text;
  fill('#notices', notices.map(it => it.textContent), () => notices);
  document.body.classList.toggle('stale', stale);
}

/** Returns what shows the answers, which only the latest round may run. */
async function load() {
  // The list needs every scheduler, and a pool needs only its own.
  const listed = await get('pools', {limit: 1000}).catch(failure => pool === null ? Promise.reject(failure) : null);
  if (listed) {
    const names = listed.pools.map(it => it.pool);
    pool ??= names.includes('default') ? 'default' : names[0] ?? null;
    showPools(names);
  }
  if (pool === null) {
    return () => showState('live', [], false);
  }
  const path = `pools/${encodeURIComponent(pool)}`;
  const [summary, ...answers] = await Promise.all([get(path), ...lists.map(list =>
    get(`${path}/${list.route}`, list.query && {...list.query, prefix: $('#search').value, after: list.trail.at(-1)}))]);
  return () => {
    document.title = `${summary.pool} · Berth`;
    showState(`live · entry #${summary.seq} at ${draw.clock(summary.time)}`, draw.notices(summary), false);
    fill('#figures', summary, () => draw.figures(summary));
    lists.forEach((list, index) => showList(list, answers[index]));
    $('main').hidden = false;
  };
}

function showFailure(failure) {
  const locked = failure.status === 401;
  const message = failure instanceof Refusal ? failure.message : 'The scheduler does not answer. The page keeps trying.';
  const quiet = locked && !sessionStorage.getItem('token');
  showState('not live', quiet ? [] : [draw.element('li', 'bad', locked ? 'That is not the token.' : message)], true);
  $('main').hidden ||= locked || failure.status === 404;
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++round;
  const began = performance.now();
  let failure = null;
  const show = await load().catch(cause => () => showFailure(failure = cause));
  if (mine !== round) {
    return;
  }
  show();
  $('#sign-in').hidden = failure?.status !== 401;
  $('#welcome').hidden = pool !== null || failure !== null;
  if ($('#sign-in').hidden && !document.hidden) {
    timer = setTimeout(refresh, failure ? PAUSE_MS : Math.max(PAUSE_MS, PAUSE_FACTOR * (performance.now() - began)));
  }
}

function fromFirstPage() {
  lists.forEach(list => list.trail = ['']);
  refresh();
}

$('#pools').onchange = event => {
  pool = event.target.value;
  history.replaceState(null, '', `?${new URLSearchParams({pool})}`);
  fromFirstPage();
};
$('#search').oninput = fromFirstPage;
$('#sign-in').onsubmit = event => {
  event.preventDefault();
  sessionStorage.setItem('token', $('#token').value.trim());
  $('#token').value = '';
  refresh();
};
document.onvisibilitychange = () => document.hidden || refresh();
refresh();
