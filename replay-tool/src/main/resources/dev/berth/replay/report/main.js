// Search, selection, zoom and the address.

let drawDue = false;

function redraw() {
  byId('reset').hidden = view.from === view.axis.start && view.to === view.axis.end;
  if (drawDue) return;
  drawDue = true;
  requestAnimationFrame(() => {
    drawDue = false;
    draw();
  });
}

function zoom(from, to) {
  const { start, end, least } = view.axis;
  const width = Math.max(least, to - from);
  view.from = Math.max(start, Math.min(from, end - width));
  view.to = Math.min(end, view.from + width);
  redraw();
}

function useAxis(axis) {
  view.axis = axis;
  byId('by-time').setAttribute('aria-pressed', axis === axes.time);
  byId('by-order').setAttribute('aria-pressed', axis === axes.order);
  zoom(axis.start, Infinity);
}

function chartUseOf(lane) {
  view.chartLane = lane;
  view.charts = useOf(lane ? [lane] : data.lanes);
  byId('whole-pool').hidden = !lane;
  byId('whole-pool').textContent = lane ? `Use of ${plain(lane.node)} ✕` : '';
  redraw();
}

/** Every word must be found. Lanes without a match are left out. */
function search() {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = text => words.every(word => text.includes(word));
  const found = data.decisions.filter(decision => matches(decision.words));
  view.searching = words.length > 0;
  for (const stay of data.stays) stay.found = matches(stay.words);
  for (const decision of found) for (const it of [decision, decision.stop, decision.start]) if (it?.stay) it.stay.found = true;
  // Nodes that ran nothing go last, or they may be all that a large pool shows at first.
  const usedFirst = [...data.lanes].sort((a, b) => !a.stays.length - !b.stays.length);
  layOut([waitingLane, ...usedFirst].filter(lane =>
    lane.stays.some(stay => stay.found) || (lane.node !== undefined && matches(lane.node.toLowerCase()))));
  byId('found').textContent = (view.searching ? `${found.length.toLocaleString('en')} of ` : '')
    + `${counted(data.decisions.length, 'decision')}, latest first`;
  byId('decisions').replaceChildren();
  listDecisions(found.reverse());
  redraw();
}

function bringIntoView(decision) {
  if (decision.stay && decision.stay.lane.top === undefined) {
    byId('search').value = '';
    search();
  }
  const scroller = byId('scroller'), value = view.axis.of(decision.seq), half = (view.to - view.from) / 2;
  const y = decision.stay ? rowY(decision.stay) : scroller.scrollTop;
  if (y < scroller.scrollTop || y > scroller.scrollTop + scroller.clientHeight) scroller.scrollTop = y - scroller.clientHeight / 2;
  if (value < view.from || value > view.to) zoom(value - half, value + half);
}

function select(decision, reveal) {
  view.selected = decision;
  if (decision && reveal) bringIntoView(decision);
  showExplanation(decision);
  history.replaceState(null, '', `#${decision?.seq ?? ''}`);
  redraw();
}

function showTip(event, lines) {
  const tip = byId('tip');
  tip.hidden = !lines;
  if (!lines) return;
  tip.textContent = lines.filter(Boolean).map(plain).join('\n');
  tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
}

const hitAt = event => hit(event.offsetX, event.offsetY + byId('scroller').scrollTop);

function hoverLanes(event) {
  const { lane, stay, decision } = hitAt(event), onName = event.offsetX < GUTTER && lane?.node !== undefined;
  byId('lanes').style.cursor = decision || onName ? 'pointer' : '';
  showTip(event, onName ? [lane.node] : stay && [
    decision ? `${headline(decision)} (${decision.reason})` : `${nameOf(stay)}, since before this page begins`,
    Object.entries(stay.demand).map(([dimension, amount]) => `${amountText(amount)} ${dimension}`).join(', '),
  ]);
}

function hoverCharts(event) {
  const chart = event.offsetX >= GUTTER && view.charts[Math.floor(event.offsetY / CHART)];
  showTip(event, chart && [`${chart.dimension}: ${useText(pointAt(chart, valueAt(event.offsetX)))}`]);
}

function clickLanes(event) {
  const { lane, decision } = hitAt(event);
  if (event.offsetX >= GUTTER) select(decision, false);
  else chartUseOf(lane === waitingLane || lane === view.chartLane ? null : lane);
}

/** A drag zooms to what it covers, and the wheel with Ctrl, or a pinch, zooms about the pointer. */
function listen(canvas, hover, click) {
  let pressedX = null;
  canvas.onpointerdown = event => {
    if (event.button !== 0) return;
    pressedX = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    if (pressedX === null || (!view.brush && Math.abs(event.offsetX - pressedX) < 5)) return hover?.(event);
    view.brush = [pressedX, event.offsetX].map(x => Math.max(GUTTER, x)).sort((a, b) => a - b);
    showTip(event, null);
    redraw();
  };
  canvas.onpointerup = event => {
    if (view.brush) zoom(...view.brush.map(valueAt));
    else if (pressedX !== null) click?.(event);
  };
  canvas.onlostpointercapture = () => {
    pressedX = view.brush = null;
    redraw();
  };
  canvas.onpointerleave = event => showTip(event, null);
  canvas.addEventListener('wheel', event => {
    if (event.ctrlKey) {
      const pivot = valueAt(event.offsetX), factor = Math.exp(event.deltaY / 300);
      zoom(pivot - (pivot - view.from) * factor, pivot + (view.to - pivot) * factor);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      zoom(valueAt(GUTTER + event.deltaX), valueAt(view.width + event.deltaX));
    } else {
      return;
    }
    event.preventDefault();
  }, { passive: false });
}

function begin() {
  document.title = `Berth report: ${plain(data.pool)}`;
  byId('pool').textContent = plain(data.pool);
  const from = timeText(data.fromMs), to = timeText(data.toMs);
  byId('summary').textContent = [
    from === to ? `${from} UTC` : `${from} to ${to.replace(from.slice(0, 11), '')} UTC`,
    counted(data.lanes.length, 'node'),
    counted(new Set(data.stays.map(stay => stay.workload)).size, 'workload'),
    counted(moves.length, 'move'),
    counted(forcedStops.filter(stop => stop.for).length, 'eviction'),
  ].join(' · ');
  byId('notes').append(...data.notes.map(note => element('li', '', `Note: ${note}.`)));

  // Time shows nothing of a history that was decided all at once.
  const times = new Set(data.decisions.map(it => it.input.ms)).size, inputs = new Set(data.decisions.map(it => it.input)).size;
  useAxis(data.toMs > data.fromMs && times * 3 > Math.min(inputs, 300) ? axes.time : axes.order);
  chartUseOf(null);
  draw();
  search();
  onhashchange = () => select(bySeq.get(Number(location.hash.slice(1))), true);
  onhashchange();

  listen(byId('lanes'), hoverLanes, clickLanes);
  listen(byId('use'), hoverCharts);
  listen(byId('axis'));
  byId('search').oninput = search;
  byId('by-time').onclick = () => useAxis(axes.time);
  byId('by-order').onclick = () => useAxis(axes.order);
  byId('reset').onclick = () => useAxis(view.axis);
  byId('whole-pool').onclick = () => chartUseOf(null);
  byId('scroller').onscroll = matchMedia('(prefers-color-scheme: dark)').onchange = redraw;
  new ResizeObserver(() => {
    layOut(view.lanes);
    redraw();
  }).observe(byId('scroller'));
}

begin();
