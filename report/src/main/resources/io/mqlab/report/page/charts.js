// Draws each io.mqlab.report.page.Chart of the page into the element that has its id.

const AXIS_HEIGHT = 24;
const MARGIN = { top: 8, right: 24, bottom: 7 };
const DRAG = { x: true, y: false, setScale: false, dist: 4 };
const TIME_STEPS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30]
  .concat([1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60))
  .concat([1, 2, 3, 6, 12, 24, 48, 168, 720].map((hours) => hours * 3600))
  .map((seconds) => seconds * 1000);

const fromZero = (plot, min, max) => [Math.min(0, min ?? 0), max > 0 ? max * 1.06 : 1];
const SCALES = {
  RATE: { scale: { range: fromZero }, tick: words.short, value: words.rate },
  NUMBER: { scale: { range: fromZero }, tick: words.short, value: (v) => words.short(v, 4) },
  LATENCY: {
    scale: {
      distr: 3,
      range(plot, min, max) {
        if (!(max > 0)) return [1, 10];
        const lowest = Math.floor(Math.log10(Math.max(min, 0.001)));
        return [10 ** lowest, 10 ** Math.max(lowest + 1, Math.ceil(Math.log10(max)))];
      },
    },
    splits(plot, axis, min, max) {
      const [from, to] = [min, max].map((end) => Math.round(Math.log10(end)));
      const step = to - from > 7 ? 2 : 1;
      const powers = [];
      for (let power = from; power <= to; power += step) powers.push(10 ** power);
      return powers;
    },
    tick: (ms) => (ms >= 1000 ? words.short(ms / 1000) + " s" : words.short(ms) + " ms"),
    value: words.latency,
  },
};

const plots = [];
const keys = [];
let timeView = null;

function axis(options) {
  return {
    font: chartFont(),
    stroke: () => colour("quiet"),
    grid: { stroke: () => colour("grid"), width: 1 },
    ticks: { show: false },
    filter: (plot, splits) => splits,
    gap: 8,
    ...options,
  };
}

function valueAxis(lines) {
  const { tick, splits } = SCALES[lines.scale];
  const values = (plot, ticks) => ticks.map((at) => tick(at));
  return axis({ size: GUTTER, space: 24, values, ...(splits && { splits }) });
}

function plotSeries({ colour: name, stroke }) {
  const { width, dash, alpha = "", fillAlpha, dot } = STROKES[stroke];
  const ink = () => colour(name) + alpha;
  return {
    width,
    dash: dash?.map((length) => length * devicePixelRatio),
    stroke: ink,
    fill: fillAlpha && (() => colour(name) + fillAlpha),
    points: { show: Boolean(dot), size: dot, width: 0, fill: ink },
  };
}

function valueRows(lines, index) {
  return lines.series
    .filter((series) => series.values[index] != null)
    .map((series) => tooltipRow(series.label, SCALES[lines.scale].value(series.values[index])));
}

function caption(panel) {
  const heading = element("span", "heading", element("b", "", panel.title), " ", panel.subtitle);
  const legend = (panel.keys ?? panel.series)
    .filter((key) => !STROKES[key.stroke]?.dot && !STROKES[key.stroke]?.unlisted)
    .map((key) => {
      const canvas = element("canvas");
      keys.push([canvas, key]);
      return element("span", "key", canvas, key.label);
    });
  return element("figcaption", "", heading, element("span", "legend", ...legend));
}

function addPlot(host, panel, options, data) {
  const figure = element("figure", "chart", ...(panel.title ? [caption(panel)] : []));
  host.append(figure);
  const plot = new uPlot({ width: host.clientWidth, legend: { show: false }, ...options }, data, figure);
  plot.root.setAttribute("role", "application");
  plot.root.setAttribute(
    "aria-label",
    `Chart: ${panel.title || "events"}. The arrow keys read it, plus and minus zoom, and 0 shows all.`,
  );
  plots.push([host, plot]);
  return plot;
}

// The labels that have room: none touches the one after it, or hangs over an edge.
function roomyLabels(plot, ticks) {
  const ruler = element("canvas").getContext("2d");
  ruler.font = chartFont();
  let free = plot.width - GUTTER;
  return [...ticks].reverse().map(({ at, label }) => {
    const [x, half] = [plot.valToPos(at, "x"), ruler.measureText(label).width / 2];
    if (x + half > free || x - half < -GUTTER) return "";
    free = x - half - 8;
    return label;
  }).reverse();
}

function drawCurve(host, { lines, points, ticks }) {
  const at = points.map((point) => point.at);
  const [first, last] = [at[0], at.at(-1)];
  const view = new View(first < last ? [first, last] : [first - 1, last + 1], (last - first) / 100);
  const shown = () => ticks.filter((tick) => tick.at >= view.range()[0] && tick.at <= view.range()[1]);
  const backToFront = [...lines.series].reverse();
  const options = {
    height: lines.height + MARGIN.top + AXIS_HEIGHT,
    padding: [MARGIN.top, MARGIN.right, 0, 0],
    cursor: { y: false, points: { show: false }, drag: DRAG },
    scales: { x: { time: false, range: () => view.range() }, y: SCALES[lines.scale].scale },
    series: [{}, ...backToFront.map(plotSeries)],
    axes: [
      axis({
        size: AXIS_HEIGHT,
        splits: () => shown().map((tick) => tick.at),
        values: (plot) => roomyLabels(plot, shown()),
      }),
      valueAxis(lines),
    ],
  };
  const plot = addPlot(host, lines, options, [at, ...backToFront.map((series) => series.values)]);
  control(plot, view, at.filter((x, index) => valueRows(lines, index).length), () => {
    const index = plot.posToIdx(plot.cursor.left);
    return [element("b", "", points[index].label), ...valueRows(lines, index)];
  });
}

function describeTime(timeline, plot) {
  const ms = plot.posToVal(plot.cursor.left, "x");
  const slack = plot.posToVal(plot.cursor.left + 4, "x") - ms;
  const index = timeline.edges.findIndex((edge) => edge > ms) - 1;
  const covers = ([startMs, endMs]) => {
    const reach = endMs - startMs < 2 * slack ? slack : 0;
    return startMs - reach <= ms && ms < endMs + reach;
  };
  // Tables and sentences count in seconds, so a long run's clock time is told both ways.
  const times = new Set([words.time(ms, timeline.endMs, 1), words.time(ms, 0, 1)]);
  const rows = [element("b", "", [...times].join(" = "))];
  for (const panel of timeline.panels) {
    const found =
      panel.type === "Lines"
        ? valueRows(panel, index)
        : panel.lanes.flatMap((lane) => {
            const spans = lane.spans.filter(covers).slice(0, 3);
            const told = spans.map(([, , , label, detail]) => (detail ? `${label}: ${detail}` : label));
            return told.length ? [tooltipRow(lane.name, told.join(", "))] : [];
          });
    if (found.length && panel.title) rows.push(element("b", "", panel.title));
    rows.push(...found);
  }
  return rows;
}

function timeOptions(timeline, labelled) {
  const label = (ms, step) => words.time(ms, timeline.endMs, step >= 1000 ? 0 : step >= 100 ? 1 : 2);
  return {
    cursor: {
      y: false,
      points: { show: false },
      drag: DRAG,
      sync: { key: "time", filters: { pub: (type) => type === "mousemove" } },
    },
    scales: { x: { time: false, range: () => timeView.range() } },
    series: [{}],
    axes: [
      axis({
        size: labelled ? AXIS_HEIGHT : MARGIN.bottom,
        space: 64,
        incrs: TIME_STEPS,
        values: (plot, ticks, index, space, step) => ticks.map((ms) => (labelled ? label(ms, step) : "")),
      }),
    ],
    hooks: {},
  };
}

// Each value is a level step across its interval, so that a lone one between gaps still shows.
function linesPanel(timeline, lines, options) {
  options.height = MARGIN.top + lines.height + options.axes[0].size;
  options.padding = [MARGIN.top, MARGIN.right, 0, 0];
  options.scales.y = SCALES[lines.scale].scale;
  options.axes.push(valueAxis(lines));
  options.hooks.drawClear = [(plot) => paintBands(plot, timeline.bands)];
  const backToFront = [...lines.series].reverse();
  options.series.push(...backToFront.map(plotSeries));
  return [
    timeline.edges.flatMap((edge) => [edge, edge]).slice(1, -1),
    ...backToFront.map((series) => series.values.flatMap((value) => [value, value])),
  ];
}

function lanesPanel(timeline, { lanes }, options) {
  options.height = 4 + lanes.length * LANE_HEIGHT + options.axes[0].size;
  options.padding = [4, MARGIN.right, 0, GUTTER];
  options.hooks.draw = [(plot) => paintLanes(plot, lanes)];
  options.scales.y = { range: [0, 1] };
  options.axes.push({ show: false });
  options.series.push({});
  return [[0, timeline.endMs], [null, null]];
}

function drawTimeline(host, timeline) {
  timeView ??= new View([0, timeline.endMs], 100);
  const stops = timeline.edges.length > 1
    ? timeline.edges.slice(1).map((edge, index) => (timeline.edges[index] + edge) / 2)
    : Array.from({ length: 100 }, (unused, index) => ((index + 0.5) * timeline.endMs) / 100);
  host.append(zoomButtons(timeView));
  const firstLines = timeline.panels.find((panel) => panel.type === "Lines");
  for (const panel of timeline.panels) {
    const options = timeOptions(timeline, panel === firstLines || panel === timeline.panels.at(-1));
    const data = (panel.type === "Lines" ? linesPanel : lanesPanel)(timeline, panel, options);
    control(addPlot(host, panel, options, data), timeView, stops, (plot) => describeTime(timeline, plot));
  }
}

// Follows the page's width and colours.
function repaint() {
  colours.clear();
  for (const [canvas, key] of keys) paintKey(canvas, key);
  for (const [host, plot] of plots) plot.setSize({ width: host.clientWidth, height: plot.height });
}

function setPrinting(printing) {
  document.documentElement.classList.toggle("printing", printing);
  fold(!printing);
  repaint();
}

for (const [id, chart] of Object.entries(JSON.parse(document.getElementById("charts").textContent).byId)) {
  ({ Timeline: drawTimeline, Curve: drawCurve })[chart.type](document.getElementById(id), chart);
}
for (const details of document.querySelectorAll("details")) details.addEventListener("toggle", repaint);
new ResizeObserver(repaint).observe(document.querySelector("main"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
