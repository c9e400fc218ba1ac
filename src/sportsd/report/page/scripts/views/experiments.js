// Experiments: each at its reported step, and one experiment's learning curve, repeats and gaps to the others.

const getCheckpoints = createIndex(tables.experiment_metrics, "experiment", "condition");
const getExperimentRuns = createIndex(tables.runs, "experiment", "condition");
const getExperimentGaps = createIndex(tables.experiment_gaps, "experiment", "condition", "split");
const getRunAttributes = createIndex(tables.runs, "contestant");

const REPORTED_STEP_NOTE = "The reported step is the latest at which most repeats have every split of the experiment.";
const REPEAT_INTERVAL_NOTE = "Intervals are 95%, over games and repeats, and not adjusted.";

const formatExperiment = ({ experiment, condition }) => (condition === "full" ? experiment : `${experiment}__${condition}`);
const buildExperimentUrl = ({ experiment, condition }) => buildUrl("experiment", { name: experiment, condition: condition === "full" ? null : condition });
const formatOptionalCount = (value) => (value == null ? MISSING_VALUE : formatCount(value));
const defineCountColumn = (key, title, options) => defineNumberColumn(key, title, { format: formatOptionalCount, ...options });
const formatStepLabel = (label) => label?.replace(/(?<=\d)-/, "–") ?? MISSING_VALUE;
const getExperimentProbes = (rows) => [...new Set(rows.flatMap((row) => row.probe.split(", ")))];

function renderExperimentButton(contestant) {
  const [run] = getRunAttributes(contestant);
  return run && getExperimentRuns(run.experiment, run.condition).length > 1 && h("a.button", { href: buildExperimentUrl(run) }, "Its experiment");
}

function renderExperimentControls(split, splitChoices, ...extraControls) {
  return [
    renderControls(renderSplitSwitch(split, splitChoices), renderMetricSwitch(), extraControls),
    getProbe() && getProbe() !== headlineProbe && renderWarning(`Experiments are scored on headline probes, not on ${getProbe()}.`),
  ];
}

// `split` is the split that the table is about.
function getExperimentBadges(row, split = row.split) {
  return [
    row.split !== split && `${row.split} only`,
    row.probe !== headlineProbe && row.probe,
    row.n_partial_repeats > 0 && `partial: ${formatCount(row.n_events, "event")}`,
  ].filter(Boolean);
}

// What each row omits, for an export's caption. `getName` identifies a row.
const listOmissions = (rows, getName, key = "note") => rows.filter((row) => row[key]).map((row) => `${getName(row)}: ${row[key]}`);

// Rows that cover different events have no one size, and each states its own.
function describeExperimentExport(rows, scope, ...notes) {
  const splitRows = rows.filter((row) => row.split === scope.split);
  const size = getDistinct(splitRows, "n_events").length === 1 ? splitRows[0] : null;
  const sizeNote = !size && `A row that is not marked otherwise covers ${formatSize(getPlayerMetrics(scope.split))}.`;
  const rowProbes = getExperimentProbes(rows);
  const probeNote = rowProbes.length > 1 && `A row that names no probe is scored on ${headlineProbe}.`;
  return describeExport({ size, probe: rowProbes, ...scope, tags: [getMetric(), ...scope.tags ?? []] }, sizeNote, probeNote, ...notes);
}

// A row that pools the repeats' final runs has a label, such as 498-503, but no step.
function defineStepColumn(options) {
  return defineNumberColumn("checkpoint_step", "Step", {
    render: (row) => formatStepLabel(row.step_label),
    formatForLatex: (row) => formatStepLabel(row.step_label),
    ...options,
  });
}

function defineExperimentMeasureColumns() {
  const metric = getMetric();
  return [
    defineCountColumn("n_repeats", "Repeats", { sortOrder: "descending" }),
    ...defineMetricColumns(metric),
    defineNumberColumn("regret_repeat_sd", "Regret SD", { sortOrder: "ascending", isOmittedFromLatex: metric !== "regret" }),
    defineEstimateColumn(`${metric}_diff`, `${METRIC_TITLES.get(metric)} minus players’`, { isOmittedFromLatex: true }),
    ...defineCsvColumns("step_label", "condition", "split", "probe", "n_events", "n_partial_repeats", "note"),
  ];
}

// Each experiment's reported row in `split` or, where it has none there, its rows in the splits that it has.
function selectReportedRows(split) {
  const experiments = Map.groupBy(tables.experiment_metrics.filter((row) => row.is_last_checkpoint), formatExperiment);
  return [...experiments.values()].flatMap((rows) => rows.find((row) => row.split === split) ?? rows.filter((row) => row.split !== "all"));
}

function renderExperimentsView() {
  const heading = renderHeading("Experiments");
  if (data.needsBuild) {
    return [heading, renderCard(null, renderEmptyState("This page was written from a warehouse of an earlier version. For experiments, run ",
      renderCode("sportsd build"), " and write the report again."))];
  }
  if (!tables.experiment_metrics.length) {
    return [heading, renderCard(null, renderEmptyState("No run in this report has repeats or checkpoints. To group runs, give them an ",
      renderCode("experiment"), ", ", renderCode("repeat_index"), " and ", renderCode("checkpoint_step"), " in ", renderCode("runs.csv"),
      ", and build again. Each run’s tendencies are on its own page."))];
  }
  const split = getSplit();
  const columns = [
    defineColumn("experiment", "Experiment", {
      className: "name",
      sortOrder: "ascending",
      formatForLatex: (row) => formatNameWithBadges(formatExperiment(row), getExperimentBadges(row, split)),
      render: (row) => [
        renderNameLink(buildExperimentUrl(row), formatExperiment(row)), getExperimentBadges(row, split).map(renderBadge), row.note && renderDetail(row.note),
      ],
    }),
    defineStepColumn({ sortOrder: "descending" }),
    ...defineExperimentMeasureColumns(),
  ];
  const { rows, sorting } = sortRows(filterBySearch(selectReportedRows(split), formatExperiment), columns, getMetric());
  // Rows on other events stay apart, in any order.
  const groups = [undefined, "With partial runs, each on its own events", `Not run on ${formatScope(split)}`];
  const getGroup = (row) => groups[row.split !== split ? 2 : row.n_partial_repeats > 0 ? 1 : 0];
  rows.sort((a, b) => groups.indexOf(getGroup(a)) - groups.indexOf(getGroup(b)));
  const curves = rows.filter((row) => row.split === split).map((row) => getCurve(row, split)).filter((curve) => curve.length > 1);
  const description = describeExperimentExport(rows, { split, tags: [getQueryParameter("find")] },
    REPORTED_STEP_NOTE, METRIC_DIRECTIONS, REPEAT_INTERVAL_NOTE, ...listOmissions(rows, formatExperiment));
  const getRowAttributes = (row) => ({ "data-row": formatExperiment(row) });
  return [
    heading,
    renderIntroduction("Each experiment is shown at one step, since choosing its best one on these events would flatter it. ",
      REPORTED_STEP_NOTE, " A run that names no experiment is its own."),
    renderExperimentControls(split, splits, renderSearchBox("Find an experiment")),
    curves.length > 0 && renderLearningCurveCard(curves, split),
    renderCard("At the reported step", rows.length
      ? renderTable("Experiments", columns, rows, { ...description, sorting, rowNoun: "experiment", getGroup, getRowAttributes })
      : renderEmptyState("No experiment has that in its name.")),
    renderGlossary("experiment", "repeatSd", "regret", "skill", "accuracy", "probe"),
  ];
}

function getCurve({ experiment, condition }, split) {
  return getCheckpoints(experiment, condition).filter((row) => row.split === split && row.checkpoint_step != null);
}

// `curves` holds one array of checkpoints per experiment. `repeats` are single runs, drawn as small circles.
function renderLearningCurveCard(curves, split, repeats = []) {
  const metric = getMetric();
  const checkpoints = curves.slice(0, data.maxSeries).flat();
  const hasLogScale = checkpoints.every((row) => row.checkpoint_step > 0);
  const scale = (hasLogScale && getQueryParameter("scale")) || "linear";
  const rows = checkpoints.map((row) => ({ ...createIntervalRow(formatChartLabel(formatExperiment(row)), row, metric), x: row.checkpoint_step }));
  const partialCheckpoints = checkpoints.filter((row) => row.n_partial_repeats > 0);
  const formatCheckpoint = (row) => `${formatExperiment(row)} at step ${formatCount(row.checkpoint_step)} (${formatCount(row.n_events, "event")})`;
  const countRepeats = (row) => getDistinct(getExperimentRuns(row.experiment, row.condition), "repeat_index").length;
  const unevenNames = [...new Set(checkpoints.filter((row) => row.n_repeats < countRepeats(row)).map(formatExperiment))];
  const note = [
    "Bands are 95% intervals, over games and repeats.",
    repeats.length > 0 && "Small circles are single repeats.",
    partialCheckpoints.length > 0 && `With partial runs, on their own events: ${formatNameList(partialCheckpoints.map(formatCheckpoint))}.`,
    unevenNames.length > 0 && `Not every step has every repeat in ${formatNameList(unevenNames)}.`,
    curves.length > data.maxSeries && `The table’s first ${data.maxSeries} of ${formatCount(curves.length)} experiments with checkpoints are drawn.`,
  ].filter(Boolean).join(" ");
  const experiments = Map.groupBy(checkpoints, formatExperiment);
  const probeNotes = getExperimentProbes(checkpoints).length > 1
    ? [...experiments].map(([name, curve]) => `${name} is scored on ${formatList(getExperimentProbes(curve))}.`) : [];
  const size = getDistinct(checkpoints, "n_events").length === 1 ? checkpoints[0] : getPlayerMetrics(split);
  return renderCard("Learning curve",
    renderNote(note),
    hasLogScale && renderControls(renderSwitch("Step axis", "scale", [["linear", "Linear"], ["log", "Log"]], scale)),
    renderChart("Learning curve", {
      definition: `curve-${metric}-${scale}`,
      ...describeExport({ names: [...experiments.keys()], split, size, probe: getExperimentProbes(checkpoints), tags: [metric] }, ...probeNotes, note),
      datasets: {
        rows,
        reference: createPlayerReference(checkpoints, metric),
        repeats: repeats.map((run) => ({ x: run.checkpoint_step, value: run[metric] })),
      },
      domains: { label: getDistinct(rows, "label").sort(compareText) },
    }));
}

// `row` is the experiment's reported row in the split, which it lacks where only other steps have the split.
function describeExperimentResult(row, split) {
  if (!row) return `Its reported step was not run on ${formatScope(split)}. The table has the steps that were.`;
  const metric = getMetric();
  const key = `${metric}_diff`;
  const pValue = row[getPValueKey(metric)];
  return [
    `In ${formatScope(split)}${row.step_label == null ? "" : `, at its reported step, ${formatStepLabel(row.step_label)}`}, `,
    `over ${formatCount(row.n_repeats, "repeat")} and ${formatCount(row.n_events, "event")}: its ${metric} minus the players’ is `,
    `${formatMeasure(row[key], key)} (${formatInterval(row, key)}${pValue == null ? "" : `; ${formatPValue(pValue)}, not adjusted`}). `,
    `A gap ${getFavourableSign(metric)} favours it. `,
    row.note && `${row.note} `,
    row.n_repeats < 3 && "With under three repeats, the variation between repeats is poorly known.",
  ];
}

const getPValueKey = (metric) => (metric === "regret" ? "p_value" : `${metric}_p_value`);
const getFavourableSign = (metric) => (metric === "regret" ? "below 0" : "above 0");

function renderExperimentView() {
  const key = { experiment: getQueryParameter("name"), condition: getQueryParameter("condition") ?? "full" };
  const allCheckpoints = getCheckpoints(key.experiment, key.condition);
  if (!allCheckpoints.length) return renderNotFound(`This report has no experiment “${formatExperiment(key) ?? ""}”.`);
  const name = formatExperiment(key);
  const ownSplits = splits.filter((split) => allCheckpoints.some((row) => row.split === split));
  const split = ownSplits.includes(getSplit()) ? getSplit() : ownSplits[0];
  const checkpoints = allCheckpoints.filter((row) => row.split === split);
  const reportedRow = checkpoints.find((row) => row.is_last_checkpoint);
  const runs = getExperimentRuns(key.experiment, key.condition).flatMap((run) =>
    getContestantMetrics(run.contestant).filter((row) => row.split === split && row.is_headline).map((row) => ({ ...row, ...run })));
  const curve = getCurve(key, split);
  const getStepBadges = (row) => [row === reportedRow && checkpoints.length > 1 && "reported", ...getExperimentBadges(row)].filter(Boolean);
  const checkpointColumns = [
    defineStepColumn({
      className: "name short",
      isNumeric: false,
      formatForLatex: (row) => formatNameWithBadges(formatStepLabel(row.step_label), getStepBadges(row)),
      render: (row) => [formatStepLabel(row.step_label), getStepBadges(row).map(renderBadge), row.note && renderDetail(row.note)],
    }),
    ...defineExperimentMeasureColumns(),
    ...defineCsvColumns("experiment"),
  ];
  const { find, sort, order, page } = lastParametersByView.get("experiments") ?? {};
  return [
    h("div.steps", {}, renderBackLink("Experiments", buildUrl("experiments", { find, sort, order, page }), name)),
    renderHeading(name),
    getQueryParameter("split") && split !== getSplit() && renderWarning(`This experiment has no scores for ${formatScope(getSplit())}.`),
    renderIntroduction(describeExperimentResult(reportedRow, split)),
    renderExperimentControls(split, ownSplits),
    curve.length > 1 && renderLearningCurveCard([curve], split, runs.filter((run) => run.checkpoint_step != null && !run.is_partial)),
    renderCard("By checkpoint", renderTable("Checkpoints", checkpointColumns, checkpoints, describeExperimentExport(checkpoints, { names: [name], split },
      METRIC_DIRECTIONS, REPEAT_INTERVAL_NOTE, ...listOmissions(checkpoints, (row) => `Step ${formatStepLabel(row.step_label)}`)))),
    reportedRow && renderExperimentGapsCard(reportedRow),
    renderRepeatsCard(runs, { names: [name], split }),
    renderGlossary("experiment", "repeatSd", "regret", "skill", "accuracy", "probe"),
  ];
}

function renderExperimentGapsCard(row) {
  const metric = getMetric();
  const key = `${metric}_diff`;
  const gaps = getExperimentGaps(row.experiment, row.condition, row.split).toSorted((a, b) => (metric === "regret" ? b[key] - a[key] : a[key] - b[key]));
  const getOther = (gap) => ({ experiment: gap.other_experiment, condition: gap.other_condition });
  const getOtherName = (gap) => formatExperiment(getOther(gap));
  const getOtherBadges = (gap) =>
    [gap.is_cross_probe && `probe ${gap.probe_b}`, gap.n_events !== row.n_events && formatCount(gap.n_events, "shared event")].filter(Boolean);
  const columns = [
    defineColumn("other", "Other experiment", {
      className: "name",
      getValue: getOtherName,
      formatForLatex: (gap) => formatNameWithBadges(getOtherName(gap), getOtherBadges(gap)),
      render: (gap) => [
        renderNameLink(buildExperimentUrl(getOther(gap)), getOtherName(gap)), getOtherBadges(gap).map(renderBadge), gap.note_b && renderDetail(gap.note_b),
      ],
    }),
    defineNumberColumn("step_label_b", "Its step", { format: formatStepLabel }),
    defineCountColumn("n_repeats_b", "Its repeats"),
    defineEstimateColumn(key, `${METRIC_TITLES.get(metric)} gap`),
    definePValueColumn(getPValueKey(metric)),
    ...defineCsvColumns("experiment", "condition", "split", "n_events", "probe_b", "is_cross_probe", "note_b"),
  ];
  const name = formatExperiment(row);
  const note = `The ${metric} of ${name}${row.step_label == null ? "" : ` at step ${formatStepLabel(row.step_label)}`} minus the other’s, paired by event. `
    + `A gap ${getFavourableSign(metric)} favours ${name}. The p-values are not adjusted.`;
  return gaps.length > 0 && renderCard("Against the best other experiments",
    renderNote(note, " For any other pair, use ", renderCode("sportsd compare"), "."),
    renderTable("Gaps to other experiments", columns, gaps, describeExperimentExport([row], { names: [name], split: row.split },
      note, REPEAT_INTERVAL_NOTE, ...listOmissions([row], formatExperiment), ...listOmissions(gaps, getOtherName, "note_b"))));
}

function renderRepeatsCard(runs, scope) {
  const hasValues = (key) => runs.some((run) => run[key] != null);
  const columns = [
    defineColumn("contestant", "Run", {
      className: "name",
      sortOrder: "ascending",
      formatForLatex: (run) => formatNameWithBadges(run.contestant, getBadges(run, "")),
      render: (run) => [renderModelLink(run.contestant), getBadges(run, "").map(renderBadge)],
    }),
    defineCountColumn("checkpoint_step", "Step", { sortOrder: "descending" }),
    defineNumberColumn("repeat_index", "Repeat", { format: (index) => String(index ?? MISSING_VALUE), sortOrder: "ascending" }),
    ...defineMetricColumns(getMetric()),
    hasValues("cost") && defineNumberColumn("cost", "Cost (USD)", { format: (cost) => formatFixed(cost, 2) }),
    ...defineCsvColumns("input_tokens", "output_tokens", "experiment", "split", "probe", "n_events"),
  ].filter(Boolean);
  const { rows, sorting } = sortRows(runs, columns, "checkpoint_step");
  return renderCard("Every repeat",
    renderNote("A run’s own page has its tendencies and its mistakes."),
    renderTable("Repeats", columns, rows, { ...describeExperimentExport(runs, scope, METRIC_DIRECTIONS, INTERVAL_NOTE), sorting, rowNoun: "run" }));
}
