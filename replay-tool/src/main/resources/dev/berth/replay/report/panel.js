// The explanation of one decision, and the list of them. Strings only ever become text nodes.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean).map(child => child instanceof Node ? child : plain(child)));
  return made;
}

function link(text, decision) {
  const button = element('button', 'link', text);
  button.onclick = () => select(decision, true);
  return button;
}

const WAITS_FOR = {
  'dependency': 'for a workload that it needs', 'no-node': 'because no node is open to it',
  'counter': 'for a counter that is used up', 'quota': "for its group's quota", 'no-room': 'for room',
  'held': 'for room that is held for another', 'gang': 'until its whole gang fits',
  'fault': 'with nothing in its way, which is a fault in Berth',
};

const ENDED = {
  'finished': 'finished', 'failed': 'failed', 'timed-out': 'timed out', 'lost': 'was given up', 'gang': 'was stopped with its gang',
};

function headline(decision) {
  const name = nameOf(decision), { node, reason } = decision;
  const newcomer = (decision.stop ?? decision).for;
  const purpose = newcomer === undefined ? '' : ` to make room for ${newcomer}`;
  if (decision.action === 'wait') return `${name} began to wait ${WAITS_FOR[reason]}`;
  if (decision.action === 'stop') {
    if (decision.to !== undefined && decision.to !== node) return `${name} left ${node} for ${decision.to}${purpose}`;
    return `${name} ${ENDED[reason] ?? 'was stopped'} on ${node}${purpose}`;
  }
  if (decision.again) return `${name}'s start on ${node} was issued again, ${decision.again}`;
  const run = decision.earlierRun ? ' with its earlier run' : '';
  if (isMove(decision)) return `${name} moved ${decision.live ? 'live ' : ''}from ${decision.from} to ${node}${run}${purpose}`;
  return `${name} ${reason === 'adopted' ? 'was adopted' : decision.stop ? 'restarted' : 'started'} on ${node}${run}`;
}

function tag(decision) {
  const kind = isMove(decision) ? 'move' : decision.action;
  return element('span', `tag ${isForced(decision) ? 'evicted' : kind}`, kind);
}

function inputText(input) {
  return [
    input.by && element('b', '', `${input.by}: `), input.summary, input.note && [', ', element('q', '', input.note)],
    element('div', 'faint', `#${input.seq} at ${timeText(input.ms)}`),
  ].flat();
}

const terms = rows => element('dl', '', rows.flatMap(([term, text]) => [element('dt', '', term), element('dd', '', text)]));

/** The inputs behind a decision, oldest first, and what the engine found. */
function story(decision, stop, start) {
  const first = stop ?? decision;
  const cause = inputAt(first.decidedSeq || first.seq), asked = inputAt(first.askedSeq);
  return [
    asked && asked.seq < cause?.seq && ['Asked', inputText(asked)],
    ['Cause', cause ? inputText(cause) : 'an input from before this page begins'],
    decision.input !== cause && ['Then', inputText(decision.input)],
    ...[...new Set([stop, start, decision].flatMap(it => it?.findings ?? []))].map(([topic, detail]) => [
      topic, topic === 'Output' ? detail.trimEnd().split(/\r?\n/).map(line => element('div', 'output', line)) : detail,
    ]),
  ].filter(Boolean);
}

/** All bars share one scale, so that a node's parts can be seen to add up to its total. */
function scoreBars(best) {
  const values = best.flatMap(([, total, parts]) => [total, ...parts.map(([, score]) => score)]).map(Number).filter(isFinite);
  const low = Math.min(0, ...values), range = Math.max(0, ...values) - low || 1;
  const percent = value => 100 * Math.max(0, Math.min(1, (value - low) / range));
  const row = (className, label, raw, value) => {
    const bar = element('div', value < 0 ? 'bar negative' : 'bar');
    bar.style.left = `${percent(Math.min(0, value))}%`;
    bar.style.width = `${Math.abs(percent(value) - percent(0))}%`;
    return [
      element('span', className, label), element('span', `${className} figure faint`, raw),
      element('div', `${className} track`, bar), element('span', `${className} figure`, value.toFixed(4)),
    ];
  };
  return element('div', 'scores', best.flatMap(([node, total, parts]) => [
    ...row('node', node, '', Number(total)),
    ...parts.flatMap(([name, score, raw]) => row('', name, raw === null ? '' : amountText(Number(raw)), Number(score))),
  ]));
}

function choice(decision) {
  const { best, candidates, rejected } = decision;
  const title = candidates > best.length ? `best ${best.length} of ${counted(candidates, 'candidate')}` : counted(best.length, 'candidate');
  return [
    best.length && [element('h3', '', decision.brief ? 'Scores as recorded' : `Scores: ${title}`), scoreBars(best)],
    rejected.length && [element('h3', '', 'Ruled out'), terms(rejected.map(([rule, nodes, example, detail]) => [
      rule, [`${example}: ${detail}`, nodes > 1 && element('span', 'faint', ` (and ${counted(nodes - 1, 'other node')})`)],
    ]))],
  ].flat();
}

function whyCommand(decision) {
  const quoted = word => /^[\w.:@/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const options = [
    numbered.has(decision.workload) && decision.instance !== undefined && `--instance ${decision.instance}`,
    `--at ${decision.seq}`, data.pool !== 'default' && `--pool ${quoted(data.pool)}`,
  ].filter(Boolean).join(' ');
  const name = quoted(decision.workload);
  return decision.workload.startsWith('-') ? `berth why ${options} -- ${name}` : `berth why ${name} ${options}`;
}

function explain(decision) {
  const stop = decision.action === 'stop' ? decision : decision.stop;
  const start = decision.action === 'start' ? decision : decision.start;
  const own = data.decisions.filter(it => it.workload === decision.workload);
  const around = [['Before', own[own.indexOf(decision) - 1]], ['Next', own[own.indexOf(decision) + 1]],
    ['Room for', stop?.for && data.decisions.find(it => it.seq > stop.seq && it.action === 'start' && it.workload === stop.for)]];
  return [
    element('p', 'faint', tag(decision), ` · ${decision.reason} · #${decision.seq} · ${timeText(decision.input.ms)}`),
    element('h2', '', headline(decision)),
    terms(story(decision, stop, start)),
    ...choice(start ?? decision),
    around.some(([, it]) => it) && element('h3', '', 'Around it'),
    terms(around.filter(([, it]) => it).map(([term, it]) => [term, link(headline(it), it)])),
    element('p', 'command', decision.brief && element('div', 'faint', 'For the full explanation:'), element('code', '', whyCommand(decision))),
  ].filter(Boolean);
}

function showExplanation(decision) {
  const hint = data.decisions.length
    ? 'Click a bar to see why it started, or its end to see why it stopped. Click a node to plot its own use.'
    : 'Nothing was decided in this time.';
  byId('explanation').replaceChildren(...decision ? explain(decision) : [element('p', 'faint', hint)]);
  byId('explanation').scrollTop = 0;
  for (const row of byId('decisions').querySelectorAll('[data-seq]')) {
    row.setAttribute('aria-current', Number(row.dataset.seq) === decision?.seq);
  }
}

/** Adds the decisions a page at a time. */
function listDecisions(decisions) {
  const PAGE = 200;
  for (const decision of decisions.slice(0, PAGE)) {
    const where = decision.node === undefined ? '' : isMove(decision) ? ` ${decision.from} → ${decision.node}` : ` on ${decision.node}`;
    const row = element('button', '', element('span', 'faint', `#${decision.seq}`), tag(decision),
      element('span', '', nameOf(decision), element('span', 'faint', where)), element('span', 'faint', decision.reason));
    row.dataset.seq = decision.seq;
    row.setAttribute('aria-current', decision === view.selected);
    row.onclick = () => select(decision, true);
    byId('decisions').append(element('li', '', row));
  }
  if (decisions.length > PAGE) {
    const more = element('button', 'more', `Show more (${counted(decisions.length - PAGE, 'decision')} left)`);
    more.onclick = () => {
      more.parentNode.remove();
      listDecisions(decisions.slice(PAGE));
    };
    byId('decisions').append(element('li', '', more));
  }
}
