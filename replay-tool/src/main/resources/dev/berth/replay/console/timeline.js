// The timeline on a page: which lanes it has, and what the pointer does.

import { addressOf, amendPlace, currentPlace, placeOf } from "./address.js";
import { button, byId, element, nodesOf } from "./dom.js";
import { demandText, hasWords, timeText, useText } from "./text.js";
import { keepBars, layOut, useOf } from "./timeline-model.js";
import { CHART_HEIGHT, Plot } from "./timeline-plot.js";

/** @type {(event: PointerEvent, lines: (string | false | undefined)[]) => void} */
function showTip(event, lines) {
  const tip = byId("tip");
  tip.replaceChildren(...nodesOf(lines.map((line) => line && element("div", "", line))));
  tip.hidden = !tip.hasChildNodes();
  tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
}

/**
 * A drag zooms to what it covers, and the wheel with Ctrl, or a pinch, zooms about the pointer.
 * @type {(canvas: HTMLCanvasElement, plot: Plot, redraw: () => void, hover?: (event: PointerEvent) => void, click?: (event: PointerEvent) => void) => void}
 */
function listen(canvas, plot, redraw, hover, click) {
  /** @type {number | null} */
  let pressedX = null;
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pressedX = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (pressedX === null || (!plot.brush && Math.abs(event.offsetX - pressedX) < 5)) return hover?.(event);
    plot.brush = [pressedX, event.offsetX].map((x) => Math.max(plot.gutter, x)).sort((a, b) => a - b);
    showTip(event, []);
    redraw();
  };
  canvas.onpointerup = (event) => {
    if (plot.brush) plot.zoom(plot.valueAt(plot.brush[0]), plot.valueAt(plot.brush[1]));
    else if (pressedX !== null) click?.(event);
  };
  canvas.onlostpointercapture = () => {
    pressedX = plot.brush = null;
    redraw();
  };
  canvas.onpointerleave = (event) => showTip(event, []);
  canvas.onwheel = (event) => {
    if (event.ctrlKey) {
      const [pivot, factor] = [plot.valueAt(event.offsetX), Math.exp(event.deltaY / 300)];
      plot.zoom(pivot - (pivot - plot.from) * factor, pivot + (plot.to - pivot) * factor);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      plot.zoom(plot.valueAt(plot.gutter + event.deltaX), plot.valueAt(plot.width + event.deltaX));
    } else {
      return;
    }
    event.preventDefault();
    redraw();
  };
}

/** @type {(labels: string[], chosen: number, choose: (index: number) => void) => HTMLElement} */
function switchOf(labels, chosen, choose) {
  const buttons = labels.map((label, index) =>
    button(label, () => {
      for (const it of buttons) it.ariaPressed = String(it === buttons[index]);
      choose(index);
    }),
  );
  for (const it of buttons) it.ariaPressed = String(it === buttons[chosen]);
  return element("span", "switch", buttons);
}

/**
 * Keeps the lanes that the place is about.
 * @type {(plot: Plot, place: Place) => void}
 */
function chooseLanes(plot, { lanes: by, workload, node, search, decision }) {
  const { lanes, moves } = layOut(plot.data, by === "group" && !node);
  const other = plot.data.decisions.find((it) => it.seq === Number(decision))?.for;
  plot.inFocus = (bar) =>
    workload
      ? [workload, other].includes(bar.workload)
      : node
        ? true
        : hasWords(`${bar.name} ${bar.node ?? ""} ${bar.group ?? ""}`, search);
  plot.lanes = lanes.filter((lane) =>
    node
      ? lane.kind === "node" && lane.name === node
      : lane.bars.some(plot.inFocus) ||
        (workload ? lane.holds.some((it) => it.workload === workload) : hasWords(lane.name, search)),
  );
  if (workload || search) {
    for (const lane of plot.lanes.filter((it) => it.kind === "waiting")) keepBars(lane, plot.inFocus);
  }
  const shown = new Set(plot.lanes);
  plot.moves = moves.filter(([left, came]) => shown.has(left.lane) && shown.has(came.lane));
  plot.charts = workload ? [] : useOf(plot.data, node);
  plot.selected = Number(decision ?? 0);
}

/** @type {(data: Timeline, place: Place) => HTMLElement} */
export function timeline(data, place) {
  const plot = new Plot(data);
  const [charts, axis, lanes] = ["Use of each dimension", "The axis", "A lane for each node or group"].map(
    (ariaLabel) => Object.assign(element("canvas", ""), { role: "img", ariaLabel }),
  );
  const extent = element("div", "", lanes);
  const scroller = Object.assign(element("div", "scroller", extent), { tabIndex: 0 });
  const zoomOut = button("Zoom out", () => useAxis(plot.axis));
  const nothing = element("p", "faint", "Nothing of it is in this time.");
  let drawDue = false;

  function draw() {
    drawDue = false;
    extent.style.height = `${plot.fit(scroller.clientWidth)}px`;
    zoomOut.hidden = plot.from === plot.axis.start && plot.to === plot.axis.end;
    nothing.hidden = plot.lanes.length > 0;
    plot.drawCharts(charts);
    plot.drawAxis(axis);
    plot.drawLanes(lanes, scroller.scrollTop, scroller.clientHeight);
  }

  function redraw() {
    if (!drawDue) requestAnimationFrame(draw);
    drawDue = true;
  }

  /** @param {Axis} next */
  function useAxis(next) {
    plot.axis = next;
    plot.zoom(next.start, Infinity);
    redraw();
  }

  /** @param {PointerEvent} event */
  function targetOf(event) {
    const { lane, bar, hold, window, decision } = plot.hit(event.offsetX, event.offsetY + scroller.scrollTop);
    const onName = event.offsetX < plot.gutter;
    const workload = (bar ?? hold)?.workload;
    const to = onName
      ? lane?.kind === "node" && { node: lane.name }
      : decision
        ? placeOf(decision)
        : workload && { workload };
    const what = decision
      ? `${decision.action} (${decision.reason}), #${decision.seq}`
      : "since before this timeline begins";
    return {
      to,
      tip: onName
        ? [lane?.name]
        : bar
          ? [`${bar.name}: ${what}`, demandText(bar.demand)]
          : [
              hold && `held for ${hold.workload}`,
              hold && (hold.startMs === null ? "until the jobs there have ended" : `from ${timeText(hold.startMs)}`),
              window && `reserved by ${window.name}${window.group ? ` for ${window.group}` : ""}`,
              window && `${timeText(window.fromMs)} to ${timeText(window.untilMs)}`,
            ],
    };
  }

  listen(
    lanes,
    plot,
    redraw,
    (event) => {
      const { to, tip } = targetOf(event);
      lanes.style.cursor = to ? "pointer" : "";
      showTip(event, tip);
    },
    (event) => {
      const { to } = targetOf(event);
      if (to) location.hash = addressOf(to);
    },
  );
  listen(charts, plot, redraw, (event) => {
    const chart = plot.charts[Math.floor(event.offsetY / CHART_HEIGHT)];
    const point = chart && event.offsetX >= plot.gutter && plot.pointAt(chart, plot.valueAt(event.offsetX));
    showTip(event, [point && `${chart.dimension}: ${useText(point.used, point.limit)}`]);
  });
  listen(axis, plot, redraw);
  scroller.onscroll = matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
  new ResizeObserver(redraw).observe(scroller);
  chooseLanes(plot, place);

  const axes = [plot.axes.time, plot.axes.order];
  return element(
    "div",
    "timeline",
    element(
      "nav",
      "",
      switchOf(["By time", "By order"], axes.indexOf(plot.axis), (index) => useAxis(axes[index])),
      !place.node &&
        switchOf(["By node", "By group"], Number(place.lanes === "group"), (index) => {
          amendPlace({ lanes: index ? "group" : "" });
          chooseLanes(plot, { ...place, lanes: currentPlace().lanes });
          redraw();
        }),
      zoomOut,
      element(
        "span",
        "legend faint",
        element("span", "", element("i", "accent", "→"), " move"),
        element("span", "", element("i", "bad", "✕"), " evicted, lost or failed"),
        element("span", "", element("i", "hold", "▢"), " held"),
        data.reservations.length > 0 && element("span", "", element("i", "", "▒"), " reserved"),
        data.stays.some((it) => it.promoted) && element("span", "", element("i", "good", "▁"), " primary"),
        element("span", "", "drag to zoom"),
      ),
    ),
    charts,
    axis,
    scroller,
    nothing,
  );
}
