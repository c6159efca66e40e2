// Draws each figure.chart from the JSON at its data-source. The JSON's form is Chart.java's.
import { reportResult, sendRequest } from "./refresh.js";

const FONT = `11px ${getComputedStyle(document.body).fontFamily}`;
const { zone } = document.body.dataset;
const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const createFormat = (options) => new Intl.DateTimeFormat("en-GB", { timeZone: zone, ...options });
const clock = createFormat({ hour: "2-digit", minute: "2-digit" });
const seconds = createFormat({ timeStyle: "medium" });
const date = createFormat({ day: "numeric", month: "short" });
const dateTime = createFormat({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "shortOffset" });

function formatDuration(millis) {
  const [size, unit] = [[864e5, "d"], [36e5, "h"], [6e4, "min"], [1e3, "s"]].find(([threshold]) => millis >= threshold) ?? [1, "ms"];
  return `${numbers.format(millis / size)} ${unit}`;
}

function resolveColor(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

// Outcomes differ in pattern as well as colour.
const STYLES = {
  good: ["good-fill"],
  bad: ["bad", (graphics) => graphics.stroke(new Path2D("M0 6L6 0"))],
  odd: ["odd", (graphics) => graphics.fillRect(2, 2, 2, 2)],
  idle: ["idle-fill", (graphics) => graphics.fillRect(0, 2, 6, 1)],
  info: ["accent"],
  warn: ["warn"],
};

function createTile(tone, size) {
  const [name, drawPattern] = STYLES[tone];
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const graphics = canvas.getContext("2d");
  graphics.fillStyle = resolveColor(name);
  graphics.fillRect(0, 0, size, size);
  graphics.fillStyle = graphics.strokeStyle = resolveColor("card");
  for (let x = 0; drawPattern && x < size; x += 6) {
    for (let y = 0; y < size; y += 6) {
      graphics.setTransform(1, 0, 0, 1, x, y);
      drawPattern(graphics);
    }
  }
  return canvas;
}

// Each bar stands on the sum of the series below it.
function buildSeriesOptions({ tone }, index, shape, sums) {
  const stroke = resolveColor(STYLES[tone][0]);
  if (shape === "BARS") {
    const pattern = document.createElement("canvas").getContext("2d").createPattern(createTile(tone, 6), "repeat");
    const edge = (values) => ({ unit: 1, values: () => values });
    const disp = { y0: edge(sums[index]), y1: edge(sums[index + 1]) };
    return { fill: () => pattern, width: 0, points: { show: false }, paths: uPlot.paths.bars({ size: [0.74, 28], disp }) };
  }
  const translucent = stroke.replace("rgb(", "rgba(").replace(")", ", 0.1)");
  return { stroke, width: 1.75, dash: index ? [4, 3] : [], fill: index ? undefined : translucent, points: { show: true, size: 3, fill: stroke } };
}

// Without an index it gives totals for bars, and the latest value for lines.
function renderCaption(figure, chart, index) {
  const format = chart.millis ? formatDuration : numbers.format;
  const parts = chart.series.map(({ label, tone, values }) => {
    const known = values.filter((value) => value !== null);
    const summary = chart.shape === "LINES" ? known.at(-1) : chart.millis ? null : known.reduce((a, b) => a + b, 0);
    const value = index == null ? summary : values[index];
    const part = document.createElement("span");
    const amount = Object.assign(document.createElement("b"), { textContent: value == null ? "" : format(value) });
    part.append(createTile(tone, 12), `${label} `, amount);
    return part;
  });
  const remark = document.createElement("span");
  remark.textContent = index == null ? chart.remark : dateTime.format(chart.times[index]);
  figure.querySelector("figcaption").replaceChildren(...parts, remark);
}

// The columns that get a label: round times if the columns are even, and otherwise every so many.
function selectLabelIndexes(times, width) {
  const every = Math.ceil((Math.max(times.length, 20) * 80) / width);
  const size = times[1] - times[0];
  const indexes = times.map((_, index) => index);
  if (size % 6e4 !== 0) return indexes.filter((index) => index % every === 0);
  const step = [5, 10, 15, 30, 60, 120, 240, 360, 720, 1440, 2880].map((minutes) => minutes * 6e4).find((round) => round >= every * size);
  return indexes.filter((index) => times[index] % step === 0);
}

function draw(figure, chart) {
  const area = figure.querySelector(".plot");
  const blank = chart.series.every(({ values }) => values.every((value) => (chart.millis ? value === null : !value)));
  figure.querySelector(".blank").hidden = !blank;
  const sums = [chart.times.map(() => 0)];
  chart.series.forEach(({ values }) => sums.push(sums.at(-1).map((below, i) => below + (values[i] ?? 0))));
  const rows = chart.shape === "BARS" ? sums.slice(1) : chart.series.map(({ values }) => values);
  const series = chart.series.map((one, index) => buildSeriesOptions(one, index, chart.shape, sums));
  const axis = { stroke: resolveColor("soft"), font: FONT, ticks: { show: false }, grid: { stroke: resolveColor("line"), width: 1 } };
  const timeRange = chart.times.at(-1) - chart.times[0];
  const label = (index) => (index in chart.times ? (timeRange > 2 * 864e5 ? date : timeRange < 6e5 ? seconds : clock).format(chart.times[index]) : "");
  const steps = chart.millis ? [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5, 72e5, 216e5, 864e5, 864e6, 864e7, 864e8] : undefined;
  figure.plot?.destroy();
  figure.plot = new uPlot({
    width: area.clientWidth,
    height: area.clientHeight,
    padding: [10, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: {
      x: { time: false, range: [-0.6, Math.max(chart.times.length, 20) - 0.4] },
      y: { range: (_, __, max) => [0, Math.max(max * 1.08, 2)] },
    },
    axes: [
      { ...axis, grid: { show: false }, size: 28, gap: 8, splits: () => selectLabelIndexes(chart.times, area.clientWidth), values: (_, indexes) => indexes.map(label) },
      { ...axis, grid: { ...axis.grid, show: !blank }, size: 56, space: 28, incrs: steps, values: (_, values) => values.map((value) => (blank ? "" : chart.millis ? formatDuration(value) : compact.format(value))) },
    ],
    series: [{}, ...series.map((one) => ({ ...one, show: !blank }))],
    hooks: { setCursor: [(plot) => renderCaption(figure, chart, plot.cursor.idx)] },
  }, [chart.times.map((_, index) => index), ...rows], area);
  renderCaption(figure, chart, null);
  figure.chart = chart;
}

async function pollChartData(source, figures) {
  let wait = Number(figures[0].dataset.every);
  if (!document.hidden || !figures[0].chart) {
    const { text, error } = await sendRequest(source);
    reportResult(source, error);
    const charts = text && JSON.parse(text);
    for (const figure of charts ? figures : []) {
      const chart = charts[figure.dataset.chart];
      if (!figure.chart || !figure.matches(":hover, :focus-within")) draw(figure, chart);
      if (chart.partial) wait = 200;
    }
  }
  setTimeout(pollChartData, wait, source, figures);
}

const figures = [...document.querySelectorAll("figure.chart")];
Map.groupBy(figures, (figure) => figure.dataset.source).forEach((group, source) => pollChartData(source, group));
const redraw = () => figures.filter((figure) => figure.chart).forEach((figure) => draw(figure, figure.chart));
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

// The arrow keys read out one column after another.
figures.forEach((figure) => figure.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || !figure.chart?.times.length) return;
  const last = figure.chart.times.length - 1;
  const index = Math.min(last, Math.max(0, (figure.plot.cursor.idx ?? last + 1) + step));
  figure.plot.setCursor({ left: figure.plot.valToPos(index, "x"), top: 10 });
}));
