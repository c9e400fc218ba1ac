// Binds the chart definitions of sportsd.plots to rows. A chart is drawn once its container has a width.

const PITCH_ASPECT_RATIO = 78 / 111;
const LINE_HEIGHT = 14;
const MIN_PANEL_WIDTH = 280;
const EXPORT_WIDTH = 640;
const PNG_SCALE = 3;
const EMBED_OPTIONS = { actions: false, renderer: "svg", defaultStyle: false };
let activeCharts = [];

const textMeasurer = new OffscreenCanvas(1, 1).getContext("2d");
textMeasurer.font = `12px ${data.charts.regret.config.font}`;

const measureChartText = (text) => textMeasurer.measureText(text).width;
const splitAfterSeparators = (text) => text.split(/(?<=[ _\u2003/-])(?!_)/);

// Vega truncates text that is too wide, so it is broken into lines first: at separators, or else anywhere.
function wrapText(text, maxWidth, measureText = measureChartText) {
  const isTooWide = (line) => measureText(line.trimEnd()) > maxWidth;
  const lines = [""];
  for (const word of splitAfterSeparators(text)) {
    for (const part of isTooWide(word) ? word : [word]) {
      if (lines.at(-1) && isTooWide(lines.at(-1) + part)) lines.push("");
      lines[lines.length - 1] += part;
    }
  }
  return lines.map((line) => line.trimEnd());
}

// Vega groups rows in plain objects, and fails on a label that is a property of Object.prototype.
function formatChartLabel(name) {
  const label = escapeControlCharacters(name);
  return label in {} ? `${label} ` : label;
}

// In a chart with one band per row, wraps each label and note, and makes the bands tall enough.
function layOutBands(spec, labelWidth, noteWidth) {
  const { rows } = spec.datasets;
  let lineCount = 1;
  for (const row of rows) {
    for (const [field, maxWidth] of [["label", labelWidth], ["note", noteWidth]]) {
      const lines = wrapText(escapeControlCharacters(row[field] ?? ""), maxWidth);
      lineCount = Math.max(lineCount, lines.length);
      row[field] = lines.join("\n");
    }
    if (row.label in {}) row.label += " ";
  }
  spec.height = (spec.height.step + LINE_HEIGHT * (lineCount - 1)) * getDistinct(rows, "label").length;
  const labelOffset = { expr: `-${LINE_HEIGHT / 2} * (length(split(datum.value, '\\n')) - 1)` };
  spec.config.axisY = { labelOffset, labelLimit: 0, labelLineHeight: LINE_HEIGHT };
}

// The page uses CSS variables, so that a chart follows the colour scheme. An export keeps the literal light colours.
// `layOut`, if given, adapts the specification to the width.
function createSpec({ definition, datasets, domains = {}, layOut }, width, { isExport }) {
  let text = JSON.stringify(data.charts[definition]);
  if (!isExport) for (const [name, colour] of Object.entries(data.colours)) text = text.replaceAll(colour, `var(--${name})`);
  const spec = { ...JSON.parse(text), padding: isExport ? 16 : 3 };
  spec.datasets = { ...spec.datasets, ...structuredClone(datasets) };
  spec.config.lineBreak = "\n";
  for (const [field, values] of Object.entries(domains)) setScaleDomain(spec, field, values);
  if (spec.facet) {
    layOutPanels(spec, width);
    return spec;
  }
  layOutLegends(spec, width);
  layOut?.(spec, width);
  // Vega warns about a layer without rows.
  spec.layer &&= spec.layer.filter((layer) => spec.datasets[layer.data?.name]?.length !== 0);
  if (spec.height?.step) layOutBands(spec, width * 0.38, width - 75);
  return { height: width * PITCH_ASPECT_RATIO, ...spec, width, autosize: { type: "fit-x", contains: "padding" } };
}

// Wraps the names of series, and gives each legend of names as many columns as fit.
function layOutLegends(spec, width) {
  const isPitch = !spec.height;
  const availableWidth = isPitch ? width : width * 0.65;
  const channels = (spec.layer ?? [spec]).flatMap(({ encoding }) => [encoding?.color, encoding?.shape, encoding?.stroke]);
  const legendLines = new Map();
  for (const channel of channels.filter((candidate) => candidate?.scale?.domain && candidate.legend !== null)) {
    const names = channel.scale.domain;
    const entryWidth = Math.max(...names.map((name) => measureChartText(name))) + 36;
    for (const name of names) legendLines.set(name, wrapText(name, availableWidth - 20));
    channel.legend = {
      ...channel.legend,
      columns: Math.max(1, Math.floor(availableWidth / entryWidth)),
      labelLimit: 0,
      labelExpr: "legendLines[indexof(legendNames, datum.value)]",
    };
  }
  spec.params = [{ name: "legendNames", value: [...legendLines.keys()] }, { name: "legendLines", value: [...legendLines.values()] }];
}

// Sets the domain of each scale on `field`. A value that the definition lists keeps its colour and shape.
function setScaleDomain(spec, field, values) {
  for (const channel of (spec.spec ?? spec).layer.flatMap((layer) => Object.values(layer.encoding ?? {}))) {
    if (channel.field !== field || !channel.scale?.domain) continue;
    const { domain, range } = channel.scale;
    if (values.every((value) => domain.includes(value))) channel.scale.range = values.map((value) => range[domain.indexOf(value)]);
    channel.scale.domain = values;
  }
}

// A faceted chart cannot fit itself to a width, so its panels are sized here.
function layOutPanels(spec, width) {
  spec.columns = Math.max(1, Math.floor(width / MIN_PANEL_WIDTH));
  spec.spec.width = (width - 105) / spec.columns - 20;
  spec.facet.header.labelLimit = 0;
  if (width < 2 * MIN_PANEL_WIDTH) spec.facet.header.labelExpr = "replace(datum.value, ', ', ',\\n')";
}

async function exportChart(chart, render) {
  const spec = createSpec(chart, EXPORT_WIDTH, { isExport: true });
  const wrapLines = (text, maxWidth) => wrapText(escapeControlCharacters(text), maxWidth);
  spec.title = {
    text: wrapLines(chart.title, EXPORT_WIDTH * 0.62),
    subtitle: [chart.caption, data.notice].filter(Boolean).flatMap((text) => wrapLines(text, EXPORT_WIDTH - 40)),
  };
  const { view, finalize } = await vegaEmbed(h("div"), spec, EMBED_OPTIONS);
  try {
    return await render(view);
  } finally {
    finalize();
  }
}

// `chart` has `definition`, which is a key of data.charts, `datasets`, and the `caption` and `tags` of describeExport.
function renderChartExports(title, chart) {
  const createExporter = (render) => () => exportChart({ title, ...chart }, render);
  const renderSvg = async (view) => new Blob([await view.toSVG()], { type: "image/svg+xml" });
  const renderPng = async (view) => {
    const canvas = await view.toCanvas(PNG_SCALE);
    return new Promise((resolve) => canvas.toBlob(resolve));
  };
  return renderExportButtons(title, chart.tags, "chart", [["SVG", "svg", createExporter(renderSvg)], ["PNG", "png", createExporter(renderPng)]]);
}

function renderChart(title, chart) {
  const container = h("div.chart", { role: "figure", "aria-label": title, "data-chart": chart.definition });
  activeCharts.push({ container, ...chart });
  return [container, renderChartExports(title, chart)];
}

async function drawChart(chart) {
  const width = chart.container.clientWidth;
  if (!width || width === chart.width) return;
  chart.width = width;
  chart.embedding?.finalize();
  chart.embedding = await vegaEmbed(chart.container, createSpec(chart, width, { isExport: false }), EMBED_OPTIONS);
  chart.embedding.view.addEventListener("click", (_, item) => item?.datum?.label && chart.onClick?.(item.datum));
}

const drawCharts = () => Promise.all(activeCharts.map(drawChart));

function disposeCharts() {
  for (const chart of activeCharts) chart.embedding?.finalize();
  document.getElementById("vg-tooltip-element")?.classList.remove("visible");
  activeCharts = [];
}

const createIntervalRow = (label, row, key, kind = "model") =>
  ({ label, kind, value: row[key], low: row[`${key}_low`], high: row[`${key}_high`] });

// The players' line on the events of `rows`, which hold their gaps to the players. There is none where those events differ.
function createPlayerReference(rows, metric) {
  const values = rows.map((row) => row[metric] - (row[`${metric}_diff`] ?? 0));
  const isShared = Math.max(...values) - Math.min(...values) < 1e-6;
  return isShared ? [{ label: "Players", kind: "human", value: values[0] }] : [];
}
