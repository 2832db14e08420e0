// Turns the API's answers into elements. Names, causes and output only ever become text nodes.

const WAITS = {
  'dependency': 'for a workload that it needs',
  'no-node': 'no node passes its rules',
  'counter': 'a counter is at its maximum',
  'quota': 'its group is at its quota',
  'no-room': 'no node has room',
  'held': 'the room is held for another',
  'gang': 'its whole gang does not fit',
  'fault': 'nothing is in its way, which is a fault in Berth',
};
/** In the order in which they are shown, with their words and tones. */
const STATES = {
  'running': ['running', 'good'],
  'waiting': ['waiting', 'warn'],
  'withheld': ['waiting for hosts', 'warn'],
  'starting': ['starting', 'warn'],
  'unstable': ['unstable', 'bad'],
  'backing-off': ['backing off', 'bad'],
  'stopping': ['stopping', 'warn'],
  'stuck': ['stuck', 'bad'],
  'unknown': ['unknown', 'bad'],
  'failed': ['failed', 'bad'],
  'finished': ['finished', 'faint'],
};
const TONES = {start: 'good', stop: 'bad', wait: 'warn'};
const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'];
const NODES_NAMED = 4;
const FENCES_NAMED = 5;
const OUTPUT_LINES = 5;

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(child => child !== null));
  return made;
}

export const number = value => value.toLocaleString('en', {maximumFractionDigits: value < 10 ? 3 : 1});
export const clock = time => new Date(time).toLocaleTimeString('en-GB');
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
const sum = counts => Object.values(counts).reduce((a, b) => a + b, 0);
const tag = (tone, text) => element('span', `tag ${tone}`, text);
const faint = text => element('span', 'faint', text);
const name = text => element('b', '', text);

/** Amounts in the unit that suits the last of them. No dimension has a unit, so a large multiple of 1024 is taken for bytes. */
function amounts(...values) {
  const whole = values.at(-1);
  const power = whole >= 2 ** 20 && whole % 1024 === 0 ? Math.min(Math.floor(Math.log2(whole) / 10), 5) : 0;
  return values.map(value => number(value / 1024 ** power)).join(' / ') + BINARY[power];
}

function bar(used, limit) {
  const fill = element('i', '');
  fill.style.width = `${used === 0 ? 0 : Math.min(100, 100 * used / limit)}%`;
  return element('div', `bar ${used > limit ? 'bad' : used > 0 && used >= 0.9 * limit ? 'warn' : ''}`, fill);
}

function table(headings, rows) {
  return element('table', '',
    element('tr', '', ...headings.map(heading => element('th', '', heading))),
    ...rows.map(cells => element('tr', '', ...cells.map(cell => element('td', '', ...[cell].flat())))));
}

function breakdown(counts, otherwise) {
  return Object.entries(counts).filter(([, n]) => n > 0).map(([word, n]) => `${number(n)} ${word}`).join(', ') || otherwise;
}

function stateTags(states) {
  return Object.entries(states).filter(([, n]) => n > 0).flatMap(([state, n]) => {
    const [words, tone] = STATES[state] ?? [state, 'warn'];
    return [tag(tone, `${number(n)} ${words}`), ' '];
  });
}

export function figures(pool) {
  const figure = (label, value, tone, ...details) =>
    element('div', 'figure', faint(label), element('b', tone, value), ...details);
  const waiting = sum(pool.waitingByReason);
  const {none: stopped, ...reasons} = pool.waitingByReason;
  const {running, ...others} = pool.states;
  return [
    figure('Nodes', number(sum(pool.nodesByLiveness)), '', faint(breakdown(pool.nodesByLiveness, 'none yet'))),
    figure('Running', number(running), '', faint(`of ${number(pool.placed)} placed `), ...stateTags(others)),
    figure('Waiting', number(waiting), waiting ? 'warn' : '',
      faint(breakdown({...reasons, 'paused or frozen': stopped}, 'instances'))),
    ...Object.entries(pool.limit).map(([dimension, limit]) => {
      const used = pool.used[dimension];
      return figure(dimension, limit ? `${Math.round(100 * used / limit)}%` : '–', '', bar(used, limit), faint(amounts(used, limit)));
    }),
  ];
}

export function notices(pool) {
  const {lost} = pool.nodesByLiveness;
  const named = pool.awaitingFence.slice(0, FENCES_NAMED);
  const unnamed = sum(pool.awaitingFenceByCause) - sum(named.map(it => it.instances));
  return [
    ...named.map(it => [true, 'bad loud', `Waiting for fenced: ${it.message}`]),
    [unnamed, 'bad loud', `Waiting for fenced: ${count(unnamed, 'more instance')}, which berth status --all lists.`],
    [pool.paused, 'warn', 'The pool is paused.'],
    [pool.braked, 'bad', 'The brake on mass loss is on: too many nodes fell silent at once.'],
    [pool.givenUp, 'bad', 'A pass did not settle, which is a fault in Berth. berth status says what is in quarantine.'],
    [lost, 'bad', `${count(lost, 'node')} lost.`],
    [pool.suspectNodes, 'warn', `${count(pool.suspectNodes, 'suspect node')}, used only when no other fits.`],
    [pool.backlog > 1, 'warn', `${count(pool.backlog - 1, 'input')} behind a long pass.`],
    [pool.hold, 'warn', `Room on ${nodeNames(pool.hold?.nodes ?? [])} is held for ${pool.hold?.workload}.`],
  ].filter(([applies]) => applies).map(([, tone, text]) => element('li', tone, text));
}

export function nodes(list) {
  return element('div', 'tiles', ...list.map(node => {
    const lost = node.liveness === 'lost';
    const marks = [node.liveness, node.mode, node.suspect && 'suspect'].filter(word => word && word !== 'live' && word !== 'active');
    const tile = element('div', `node ${lost ? 'lost' : marks.length ? 'odd' : ''}`,
      element('p', '', name(node.node), ...marks.map(word => tag(word === 'lost' ? 'bad' : 'warn', word)),
        marks.length && !node.instances ? null : faint(count(node.instances, 'instance'))),
      element('div', 'use', ...Object.entries(node.limit).flatMap(([dimension, limit]) => {
        const used = node.used[dimension] ?? 0;
        return [faint(dimension), bar(used, limit), faint(amounts(used, limit))];
      })));
    tile.title = `${node.node}\nAbilities: ${node.abilities.join(', ') || 'none'}`
      + (node.suspect ? `\nFailed here: ${node.suspect.failed.join(', ')}` : '');
    return tile;
  }));
}

function nodeNames(all) {
  const names = [...new Set(all)];
  return names.slice(0, NODES_NAMED).join(', ') + (names.length > NODES_NAMED ? ` and ${number(names.length - NODES_NAMED)} more` : '');
}

const demand = workload => Object.entries(workload.demand).map(([key, amount]) => `${key} ${amounts(amount)}`).join(', ');

function lastFailure({workload, lastFailure: last}) {
  const lines = (last.output ?? '').split(/[\r\n]+/).filter(line => line.trim()).slice(-OUTPUT_LINES);
  const what = last.stuck || !last.failures ? 'got stuck' : 'failed';
  const cell = element('td', '',
    `${workload}/${last.instance} ${what} on ${last.node} at ${new Date(last.time).toLocaleString('en-GB')}`,
    last.failures > 1 ? ` (${count(last.failures, 'failure')})` : null,
    last.cause && `: ${last.cause}`,
    lines.length ? element('pre', '', lines.join('\n')) : null);
  cell.colSpan = 5;
  return element('tr', 'failure', element('td', ''), cell);
}

export function workloads(list) {
  const made = table(['Name', 'Kind', 'Priority', 'Each needs', 'Instances', 'On'], list.map(it => [
    name(it.workload), it.kind, number(it.ownPriority), faint(demand(it)),
    [
      ...stateTags(it.states),
      ...[it.status !== 'active' && it.status, it.frozen && 'frozen'].filter(Boolean).flatMap(word => [tag('faint', word), ' ']),
    ],
    nodeNames([...it.running, ...it.notRunning.map(instance => instance.node)]),
  ]));
  [...made.rows].slice(1).forEach((row, index) => list[index].lastFailure && row.after(lastFailure(list[index])));
  return made;
}

function whyItWaits({waitReason, frozen, bans, failedJobs}) {
  if (!waitReason) {
    return frozen ? 'it is frozen' : 'the pool is paused';
  }
  if (waitReason === 'no-node' && bans.length) {
    return `banned from ${nodeNames(bans.map(ban => ban.node))} after failures`;
  }
  return failedJobs.map(it => `${it.job} ${it.timedOut ? 'timed out' : 'failed'}`).join(', ') || (WAITS[waitReason] ?? waitReason);
}

export function waiting(list) {
  return table(['Workload', 'Instances', 'Why'], list.map(it => [
    name(it.workload), number(it.waiting),
    whyItWaits(it),
  ]));
}

export function groups(list, answer) {
  return table(['Name', `Use / quota (${answer.dimension})`, '', 'Borrowed', 'Waiting'], list.map(it => [
    name(it.name), amounts(it.subtreeUse, it.subtreeQuota), bar(it.subtreeUse, it.subtreeQuota),
    amounts(it.borrowed), amounts(it.waiting),
  ]));
}

export function decisions(list) {
  return table(['Time', '', 'What'], list.map(it => {
    const more = ['from', 'to', 'for'].filter(key => key in it).map(key => `, ${key} ${it[key]}`).join('');
    const time = element('time', '', clock(it.time));
    time.title = `Entry #${it.seq}, ${it.time}`;
    return [time, tag(TONES[it.action], it.action), [
      name(it.action === 'wait' ? it.workload : `${it.workload}/${it.instance}`),
      it.action === 'wait' ? ' ' : ` on ${it.node} `, faint(it.reason + more),
    ]];
  }));
}
