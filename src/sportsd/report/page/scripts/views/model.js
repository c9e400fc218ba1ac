// A run's page: its measures, and what explains them.

const COSTLIEST_EVENT_COUNT = 8;
const REGRET_PART_DEFINITIONS = "Wrong teammate is value lost against the best pass. Wrongly shot is value lost by shooting when a pass "
  + "was better, and wrongly passed by passing when the shot was better. The three sum to the regret.";

const getRegretParts = createIndex(tables.regret_parts, "contestant", "split");
const getAblations = createIndex(tables.ablations, "model", "split");
const getProbeQuality = createIndex(tables.probe_quality, "contestant", "split", "probe");
const getProblemCounts = createIndex(tables.problem_counts, "contestant");
const getProblems = createIndex(tables.problems, "contestant");

function renderModelView() {
  const name = getQueryParameter("name");
  if (!isModel(name)) return renderNotFound(`This report has no model “${name ?? ""}”.`);
  const ownSplits = splits.filter((split) => getContestantMetrics(name).some((row) => row.split === split));
  const split = ownSplits.includes(getSplit()) ? getSplit() : ownSplits[0];
  const probeRows = getContestantMetrics(name).filter((row) => row.split === split).sort((a, b) => compareText(a.probe, b.probe));
  const ownProbes = getDistinct(probeRows, "probe");
  const probe = ownProbes.includes(getProbe()) ? getProbe() : "";
  const run = probeRows.find((row) => matchesProbe(row, probe)) ?? probeRows[0];
  const gap = getPlayerGap(run);
  const hasDetail = data.detailed.includes(name);
  const events = attachAnswers(tables.events.filter((event) => isInSplit(event, split)), name, run.probe).filter((event) => event.answer);
  const mistakes = events.filter((event) => isSuboptimal(event.answer)).sort((a, b) => b.answer.regret - a.answer.regret);
  const { find, sort, order, page } = lastParametersByView.get("leaderboard") ?? {};
  return [
    h("div.steps", {},
      renderBackLink("Leaderboard", buildUrl("leaderboard", { find, sort, order, page }), name),
      renderExperimentButton(name),
      h("a.button", { href: buildUrl("compare", { a: name }) }, "Compare with another")),
    renderHeading(name),
    getQueryParameter("split") && split !== getSplit() && renderWarning(`This run has no scores for ${formatScope(getSplit())}.`),
    probe !== getProbe() && renderWarning(`This run has no probe ${getProbe()} here, so its headline probe is shown.`),
    renderIntroduction(renderPlayerVerdict(getLeaderboardGap(run)), ` It does better than the player in ${formatCount(gap.n_won, "event")}, `,
      `the same in ${formatCount(gap.n_tied)} and worse in ${formatCount(gap.n_lost)}. `,
      `Scored in ${formatScope(split)}, on ${describeProbe(run.probe)}.`),
    renderControls(renderSplitSwitch(split, ownSplits), renderProbeSwitch(probe, ownProbes)),
    renderRunTiles(run, gap),
    !hasDetail && renderCard(null, renderEmptyState(renderMissingDetail(name))),
    renderCardRow(hasDetail && renderRegretPartsCard(run), hasDetail && renderRegretMapCard(run, events, mistakes)),
    renderCardRow(renderProbesCard(run, probeRows), renderAblationsCard(run)),
    renderTendenciesCard(run),
    mistakes.length > 0 && renderCostliestEventsCard(run, mistakes),
    renderProblemsCard(run),
    renderGlossary("regret", "skill", "accuracy", "coverage", "probe", "run", "stake", "stratum", "interval", "pValue"),
  ];
}

function renderMissingDetail(...names) {
  return [`This page has no event detail for ${names.join(" or ")}. Add it with `,
    renderCode(`sportsd report --model ${names.map(quoteShellWord).join(" ")}`), "."];
}

// `overrides` replace parts of the scope that describeExport takes.
function describeRun(run, overrides, ...notes) {
  const partialNote = run.is_partial && `A partial run: a complete one has ${formatCount(getPlayerMetrics(run.split).n_events, "event")}.`;
  return describeExport({ names: [run.contestant], split: run.split, probe: run.probe, size: run, ...overrides }, partialNote, ...notes);
}

// A partial run is ranked among the runs on the same events.
function createRankTile(run) {
  const groupRow = findGroupRow(run);
  const row = groupRow || run;
  if (row.rank == null) return ["Rank by regret", MISSING_VALUE, run.is_headline ? "a partial run has none" : "headline probe only"];
  const range = formatRankRange(row);
  return ["Rank by regret", row.rank, joinDetails(range && `range ${range}`, groupRow && `among those on its ${formatCount(row.n_events, "event")}`)];
}

function renderRunTiles(run, gap) {
  const gapKey = `${getMetric()}_diff`;
  return renderTiles(
    createRankTile(run),
    ...[...METRIC_TITLES].map(([metric, title]) => [title, formatMeasure(run[metric], metric), formatInterval(run, metric)]),
    [`${METRIC_TITLES.get(getMetric())} minus players’`, formatMeasure(gap[gapKey], gapKey), formatInterval(gap, gapKey)],
    ["Coverage", formatPercent(run.coverage), `${formatCount(run.n_events, "event")} scored`],
  );
}

function renderRegretPartsCard(run) {
  const title = "Where its regret comes from";
  const [ownParts] = getRegretParts(run.contestant, run.split);
  if (!ownParts) return renderCard(title, renderEmptyState("Choose one split to see this."));
  // The references cover every event, so they are not comparable with a partial run.
  const rows = [ownParts, ...(run.is_partial ? [] : ["players", "random"].flatMap((name) => getRegretParts(name, run.split)))];
  const parts = Object.entries(data.regretParts);
  const bars = rows.flatMap((row) => parts.map(([key, part]) => ({ label: row.contestant, part, value: row[key] })));
  const columns = [
    defineColumn("contestant", "Contestant", { className: "name short", render: (row) => renderBreakable(row.contestant) }),
    ...parts.map(([key, part]) => defineNumberColumn(key, part)),
    defineNumberColumn("regret", "Regret"),
    ...defineCsvColumns("split", "probe"),
  ];
  const headlineRun = getContestantMetrics(run.contestant).find((row) => row.split === run.split && row.probe === ownParts.probe) ?? run;
  const description = describeRun(headlineRun, {}, "Lower is better.", REGRET_PART_DEFINITIONS);
  return renderCard(title,
    renderNote(`On its headline probe, ${ownParts.probe}. It shoots in ${formatPercent(ownParts.shot_rate)} of events, the players in `,
      `${formatPercent(ownParts.player_shot_rate)}, and a shot is optimal in ${formatPercent(ownParts.optimal_shot_rate)}.`),
    renderChart("Causes of regret", { definition: "parts", ...description, datasets: { rows: bars } }),
    renderTable("Causes of regret", columns, rows, description),
    renderNote(REGRET_PART_DEFINITIONS));
}

function describeAblation(gap) {
  if (gap.regret_diff == null) return "no event in common";
  if (gap.p_holm == null) return "not tested";
  // A user's own condition need not omit the clip.
  const omitsClip = tables.conditions.some((row) => row.condition === gap.condition);
  const findings = omitsClip ? ["yes, better with the clip", "no, better without it"] : ["full is better", "this condition is better"];
  const finding = gap.is_significant ? findings[gap.regret_diff > 0 ? 0 : 1] : "no clear difference";
  return gap.is_partial ? `${finding} (on ${formatCount(gap.n_events, "shared event")})` : finding;
}

function renderAblationsCard(run) {
  const title = "Does the video help?";
  // Per condition: the gap on the run's probe or, where the condition lacks it, its headline gap.
  const gaps = [...Map.groupBy(getAblations(run.model, run.split), (gap) => gap.condition).values()]
    .map((group) => group.find((gap) => gap.probe === run.probe) ?? group.find((gap) => gap.is_headline)).filter(Boolean);
  const getProbeBadges = (gap) => (gap.probe !== gap.full_probe ? [`${gap.probe} against ${gap.full_probe}`] : gap.probe !== run.probe ? [gap.probe] : []);
  const formatCondition = (gap) => formatNameWithBadges(gap.condition, getProbeBadges(gap));
  if (!gaps.length) {
    return renderCard(title, renderEmptyState("This takes two runs of the model: one on the full clip, and one under another condition, such as text."));
  }
  const columns = [
    defineColumn("condition", "Condition", {
      formatForLatex: formatCondition,
      render: (gap) => [gap.condition, getProbeBadges(gap).map((text) => renderDetail(text))],
    }),
    defineEstimateColumn("regret_diff", "Regret gap"),
    definePValueColumn(),
    defineColumn("verdict", "Does it help?", { getValue: describeAblation }),
    ...defineAdjustedPValueColumns("model"),
    ...defineCsvColumns("model", "split", "probe", "full_probe", "n_events"),
  ];
  const partialGaps = gaps.filter((gap) => gap.is_partial);
  const description = describeExport({ names: [run.model], split: run.split, probe: run.probe, size: gaps.find((gap) => !gap.is_partial) },
    "Each condition’s regret minus that with the full clip, paired by event, so above 0 the full clip is better.",
    ...partialGaps.map((gap) => `The gap of ${gap.condition} covers ${formatCount(gap.n_events, "event")}, as a run is partial.`), INTERVAL_NOTE);
  const testNote = "The answer and p are the pair’s own test. Holm’s p adjusts for the models that have that condition and probe.";
  const datasets = {
    rows: gaps.filter((gap) => gap.regret_diff != null).map((gap) => createIntervalRow(formatCondition(gap), gap, "regret_diff")),
    reference: [{ label: "Full clip", kind: "baseline", value: 0 }],
  };
  return renderCard(title,
    renderNote("Each condition against the full clip, paired by event. Right of the line, the full clip is better.",
      gaps.some((gap) => gap.probe !== gap.full_probe) && " Where two probes are named, the gap also reflects the different questions."),
    datasets.rows.length > 0 && renderChart("Ablations", { definition: "ablations", ...description, datasets }),
    renderTable("Ablations", columns, gaps, { ...description, caption: `${description.caption} ${testNote}` }),
    renderNote(testNote));
}

function renderProbesCard(run, probeRows) {
  const metric = getMetric();
  const rows = probeRows.map((row) => ({ ...getProbeQuality(row.contestant, row.split, row.probe)[0], ...getPlayerGap(row), ...row }));
  const getSizeBadges = (row) => (row.n_events === run.n_events ? [] : [formatCount(row.n_events, "event")]);
  const formatProbe = (row) => formatNameWithBadges(row.probe, getSizeBadges(row));
  const hasCorrelation = rows.some((row) => "spearman" in row);
  const columns = [
    defineColumn("probe", "Probe", { formatForLatex: formatProbe, render: (row) => [row.probe, renderDetail(joinDetails(row.is_headline && "headline", ...getSizeBadges(row)))] }),
    ...defineMetricColumns(metric),
    hasCorrelation && defineEstimateColumn("spearman", "Order", { showsInterval: false }),
    ...defineCsvColumns("contestant", "split", "n_events"),
  ];
  const correlationNote = hasCorrelation && "Order is the probe’s rank correlation with the true values: 0 by chance, 1 at best.";
  const describeProbes = (...notes) => describeRun(run, { probe: null, tags: [metric] }, INTERVAL_NOTE, ...notes);
  const datasets = { rows: rows.map((row) => createIntervalRow(formatProbe(row), row, metric)), reference: createPlayerReference(rows, metric) };
  return renderCard("Its probes",
    renderNote("Each probe is a different question put to the model, and gives its own pick: ", rows.map((row) => describeProbe(row.probe)).join("; "), "."),
    renderChart(`${METRIC_TITLES.get(metric)} by probe`, { definition: metric, ...describeProbes(), datasets }),
    renderTable("Probes", columns, rows, describeProbes(METRIC_DIRECTIONS, correlationNote)),
    correlationNote && renderNote(correlationNote));
}

const hasPosition = (event) => event.pitch_x != null && event.pitch_y != null;

// The parameters of the event list that shows this run's decisions, costliest first.
const getRunEventParameters = (run) =>
  ({ model: run.contestant, sort: "model", split: run.split, probe: run.probe === getProbe() ? run.probe : null });

function renderRegretMapCard(run, events, mistakes) {
  const title = "Where it loses value";
  if (!events.some(hasPosition)) return renderCard(title, renderEmptyState("The ball’s position is unknown in these events."));
  if (!mistakes.length) return renderCard(title, renderEmptyState("Nowhere: every pick is optimal."));
  const mistakesWithPosition = mistakes.filter(hasPosition);
  const rows = mistakesWithPosition.slice(0, data.maxMapDots).sort((a, b) => a.index - b.index).map((event) =>
    ({ x: event.pitch_x, y: event.pitch_y, regret: event.answer.regret, label: event.uid, index: event.index }));
  const description = [
    "One dot per mistake, where the ball was.",
    rows.length < mistakesWithPosition.length && `The costliest ${formatCount(rows.length)} of ${formatCount(mistakesWithPosition.length)} are drawn.`,
    mistakesWithPosition.length < mistakes.length && `The position is unknown for ${formatCount(mistakes.length - mistakesWithPosition.length, "mistake")}.`,
  ].filter(Boolean).join(" ");
  const onClick = (dot) => { location.hash = buildEventUrl(tables.events[dot.index], getRunEventParameters(run)); };
  return renderCard(title,
    renderNote(description, rows.length > 0 && " Click a dot to open the event."),
    rows.length > 0 && renderChart(title, { definition: "regretMap", ...describeRun(run, {}, description, "A larger dot is a costlier mistake."), datasets: { rows }, onClick }));
}

function renderCostliestEventsCard(run, mistakes) {
  const parameters = getRunEventParameters(run);
  const columns = defineEventColumns(run.contestant, parameters);
  return renderCard("Its costliest decisions",
    renderTable("Costliest decisions", columns, mistakes.slice(0, COSTLIEST_EVENT_COUNT), { className: "event-list", ...describeRun(run, {}, "Lower regret is better.") }),
    h("p.more", {}, h("a", { href: buildUrl("events", parameters) }, "All of its decisions →")));
}

function renderProblemsCard(run) {
  const title = "Problems in its files";
  const problemCounts = getProblemCounts(run.contestant).filter((row) => isInSplit(row, run.split));
  if (!problemCounts.length) return renderCard(title, renderNote("None. Every entry was read in full."));
  const renderUid = (row) => (getEventsByUid(row.split, row.uid).length ? renderNameLink(buildEventUrl(row, { model: run.contestant }), row.uid) : row.uid);
  const columns = [
    defineColumn("uid", "Event", { className: "name", render: renderUid }),
    defineColumn("probe", "Probe"),
    defineColumn("detail", "Detail", { className: "name" }),
    ...defineCsvColumns("contestant", "split", "problem"),
  ];
  return renderCard(title, problemCounts.map(({ split, problem, n_rows }) => {
    const summary = [h("b", {}, problem.replaceAll("_", " ")), ` in ${split}: ${formatCount(n_rows)}`];
    const rows = getProblems(run.contestant).filter((row) => row.split === split && row.problem === problem);
    if (!rows.length) return h("p", {}, summary);
    return h("details", {}, h("summary", {}, summary),
      renderTable(`${problem} in ${split}`, columns, rows, describeExport({ names: [run.contestant], split }, `${rows.length} of ${formatCount(n_rows, "problem")} of this kind.`)),
      rows.length < n_rows && renderNote(`The first ${rows.length}. The response_problems mart has them all.`));
  }));
}
