// Experiments: each at its last checkpoint, and one experiment's learning curve, repeats and gaps to the others.

const getSplitExperiments = createIndex(tables.experiment_metrics, "split");
const getCheckpoints = createIndex(tables.experiment_metrics, "experiment", "condition");
const getExperimentRuns = createIndex(tables.runs, "experiment", "condition");
const getExperimentGaps = createIndex(tables.experiment_gaps, "experiment", "condition", "split");
const getRunAttributes = createIndex(tables.runs, "contestant");

const formatExperiment = ({ experiment, condition }) => (condition === "full" ? experiment : `${experiment}__${condition}`);
const buildExperimentUrl = ({ experiment, condition }) => buildUrl("experiment", { name: experiment, condition: condition === "full" ? null : condition });
const formatOptionalCount = (value) => (value == null ? MISSING_VALUE : formatCount(value));
const defineCountColumn = (key, title, options) => defineNumberColumn(key, title, { format: formatOptionalCount, ...options });
const describeExperimentScope = (split) => `In ${formatScope(split)}, on headline probes. Intervals are 95%, over games and repeats.`;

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

function getExperimentBadges(row) {
  return [row.probe !== headlineProbe && row.probe, row.n_partial_repeats > 0 && "partial"].filter(Boolean);
}

function defineExperimentMeasureColumns() {
  return [
    defineCountColumn("n_repeats", "Repeats", { sortOrder: "descending" }),
    ...defineMetricColumns(getMetric()),
    defineNumberColumn("regret_repeat_sd", "Repeat SD", { sortOrder: "ascending" }),
    defineEstimateColumn(`${getMetric()}_diff`, `${METRIC_TITLES.get(getMetric())} minus players’`, { isOmittedFromLatex: true }),
    ...defineCsvColumns("condition", "split", "probe", "n_partial_repeats"),
  ];
}

function renderExperimentsView() {
  const heading = renderHeading("Experiments");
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
      formatForLatex: (row) => formatNameWithBadges(formatExperiment(row), getExperimentBadges(row)),
      render: (row) => [renderNameLink(buildExperimentUrl(row), formatExperiment(row)), getExperimentBadges(row).map(renderBadge)],
    }),
    defineCountColumn("checkpoint_step", "Step", { sortOrder: "descending" }),
    ...defineExperimentMeasureColumns(),
  ];
  const lastCheckpoints = filterBySearch(getSplitExperiments(split).filter((row) => row.is_last_checkpoint), formatExperiment);
  const { rows, sorting } = sortRows(lastCheckpoints, columns, getMetric());
  if (!getQueryParameter("sort")) rows.sort((a, b) => (a.n_partial_repeats > 0) - (b.n_partial_repeats > 0));
  const curves = rows.map((row) => getCurve(row, split)).filter((curve) => curve.length > 1);
  const getRowAttributes = (row) => ({ "data-row": formatExperiment(row) });
  return [
    heading,
    renderIntroduction("Each experiment is shown once, at its last checkpoint, since choosing the best one on these events would flatter it. ",
      "A run that names no experiment is its own."),
    renderExperimentControls(split, splits, renderSearchBox("Find an experiment")),
    curves.length > 0 && renderLearningCurveCard(curves, split),
    renderCard("At the last checkpoint", rows.length
      ? renderTable("Experiments", columns, rows, { caption: describeExperimentScope(split), sorting, rowNoun: "experiment", getRowAttributes })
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
  const scales = checkpoints.every((row) => row.checkpoint_step > 0) ? ["linear", "log"] : ["linear"];
  const scale = getChoice("scale", scales);
  const rows = checkpoints.map((row) => ({ ...createIntervalRow(formatChartLabel(formatExperiment(row)), row, metric), x: row.checkpoint_step }));
  const description = [
    "Bands are 95% intervals, over games and repeats.",
    repeats.length > 0 && "Small circles are single repeats.",
    checkpoints.some((row) => row.n_partial_repeats > 0) && "Partial runs count on their own events only.",
    curves.length > data.maxSeries && `The table’s first ${data.maxSeries} of ${formatCount(curves.length)} experiments with checkpoints are drawn.`,
  ].filter(Boolean).join(" ");
  return renderCard("Learning curve",
    renderNote(description),
    scales.length > 1 && renderControls(renderSwitch("Step axis", "scale", [["linear", "Linear"], ["log", "Log"]], scale)),
    renderChart("Learning curve", {
      definition: `curve-${metric}-${scale}`,
      caption: `In ${formatScope(split)}, on headline probes. ${description}`,
      datasets: { rows, reference: createPlayerReference(split, metric), repeats: repeats.map((run) => ({ x: run.checkpoint_step, value: run[metric] })) },
      domains: { label: getDistinct(rows, "label").sort(compareText) },
    }));
}

function renderExperimentView() {
  const key = { experiment: getQueryParameter("name"), condition: getQueryParameter("condition") ?? "full" };
  const allCheckpoints = getCheckpoints(key.experiment, key.condition);
  if (!allCheckpoints.length) return renderNotFound(`This report has no experiment “${formatExperiment(key) ?? ""}”.`);
  const ownSplits = splits.filter((split) => allCheckpoints.some((row) => row.split === split));
  const split = ownSplits.includes(getSplit()) ? getSplit() : ownSplits[0];
  const checkpoints = allCheckpoints.filter((row) => row.split === split);
  const last = checkpoints.find((row) => row.is_last_checkpoint);
  const runs = getExperimentRuns(key.experiment, key.condition).flatMap((run) =>
    getContestantMetrics(run.contestant).filter((row) => row.split === split && row.is_headline).map((row) => ({ ...row, ...run })));
  const curve = getCurve(key, split);
  const caption = `${formatExperiment(key)}. ${describeExperimentScope(split)}`;
  const checkpointColumns = [
    defineCountColumn("checkpoint_step", "Step", { render: (row) => [formatOptionalCount(row.checkpoint_step), getExperimentBadges(row).map(renderBadge)] }),
    ...defineExperimentMeasureColumns(),
    ...defineCsvColumns("experiment"),
  ];
  const { find, sort, order, page } = lastParametersByView.get("experiments") ?? {};
  return [
    h("div.steps", {}, renderBackLink("Experiments", buildUrl("experiments", { find, sort, order, page }), formatExperiment(key))),
    renderHeading(formatExperiment(key)),
    getQueryParameter("split") && split !== getSplit() && renderWarning(`This experiment has no scores for ${formatScope(getSplit())}.`),
    renderIntroduction(`In ${formatScope(split)}${last.checkpoint_step == null ? "" : `, at its last checkpoint, step ${formatCount(last.checkpoint_step)}`}, `,
      `over ${formatCount(last.n_repeats, "repeat")}: its regret minus the players’ is ${formatMeasure(last.regret_diff, "regret_diff")} `,
      `(${formatInterval(last, "regret_diff")}${last.p_value == null ? "" : `; ${formatPValue(last.p_value)}, not adjusted`}).`,
      last.n_repeats < 3 && " With under three repeats, the variation between repeats is poorly known."),
    renderExperimentControls(split, ownSplits),
    curve.length > 1 && renderLearningCurveCard([curve], split, runs.filter((run) => run.checkpoint_step != null && !run.is_partial)),
    renderCard("By checkpoint", renderTable("Checkpoints", checkpointColumns, checkpoints, { caption })),
    renderExperimentGapsCard(key, split, caption),
    renderRepeatsCard(runs, `${formatExperiment(key)}. ${describeEstimates(split, "")}`),
    renderGlossary("experiment", "repeatSd", "regret", "skill", "accuracy", "probe"),
  ];
}

function renderExperimentGapsCard({ experiment, condition }, split, caption) {
  const gaps = getExperimentGaps(experiment, condition, split);
  const getOther = (gap) => ({ experiment: gap.other_experiment, condition: gap.other_condition });
  const getOtherBadges = (gap) => (gap.is_cross_probe ? ["another probe"] : []);
  const columns = [
    defineColumn("other", "Other experiment", {
      className: "name",
      getValue: (gap) => formatExperiment(getOther(gap)),
      formatForLatex: (gap) => formatNameWithBadges(formatExperiment(getOther(gap)), getOtherBadges(gap)),
      render: (gap) => [renderNameLink(buildExperimentUrl(getOther(gap)), formatExperiment(getOther(gap))), getOtherBadges(gap).map(renderBadge)],
    }),
    defineCountColumn("checkpoint_step_b", "Its step"),
    defineCountColumn("n_repeats_b", "Its repeats"),
    defineEstimateColumn("regret_diff", "Regret gap"),
    defineNumberColumn("p_value", "p", { format: formatProbability }),
    ...defineCsvColumns("experiment", "condition", "split", "is_cross_probe"),
  ];
  return gaps.length > 0 && renderCard("Against the best other experiments",
    renderNote("This experiment’s regret minus the other’s, paired by event, each at its last checkpoint. Below 0, this one is better. ",
      "The p-values are not adjusted. For any other pair, use ", renderCode("sportsd compare"), "."),
    renderTable("Gaps to other experiments", columns, gaps, { caption }));
}

function renderRepeatsCard(runs, caption) {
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
    ...defineCsvColumns("input_tokens", "output_tokens", "experiment", "split", "probe"),
  ].filter(Boolean);
  const { rows, sorting } = sortRows(runs, columns, "checkpoint_step");
  return renderCard("Every repeat",
    renderNote("A run’s own page has its tendencies and its mistakes."),
    renderTable("Repeats", columns, rows, { caption, sorting, rowNoun: "run" }));
}
