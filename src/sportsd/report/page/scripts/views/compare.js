// Two contestants, paired by event: their gap and its verdict, and the events where they differ most.

const { pairs } = data;
const comparableNames = pairs.names.slice(0, pairs.n_compared);

// The same row for b minus a.
function reverseGap(gap) {
  const reversed = { ...gap, probe_a: gap.probe_b, probe_b: gap.probe_a };
  const negate = (value) => (value == null ? null : -value);
  for (const key of [...METRIC_TITLES.keys()].map((metric) => `${metric}_diff`)) {
    reversed[key] = negate(gap[key]);
    reversed[`${key}_low`] = negate(gap[`${key}_high`]);
    reversed[`${key}_high`] = negate(gap[`${key}_low`]);
  }
  return reversed;
}

// One row per split that a and b share. A headline row also answers for `probe` where both runs are scored on it.
function getPairGaps(a, b, probe) {
  const [indexA, indexB] = [pairs.names.indexOf(a), pairs.names.indexOf(b)];
  if (indexA > indexB) return getPairGaps(b, a, probe).map(reverseGap);
  const rows = JSON.parse(pairs.packed[indexA] ?? "[]").filter(([index]) => index === indexB);
  const gaps = Map.groupBy(createRecords({ columns: pairs.columns, rows }), (gap) => gap.requested_probe ?? "");
  const usesProbe = (gap) => (!isModel(a) || gap.probe_a === probe) && (!isModel(b) || gap.probe_b === probe);
  const selected = gaps.get(probe) ?? gaps.get("")?.filter(usesProbe) ?? [];
  return selected.filter((gap) => splits.includes(gap.split));
}

function getComparedPair() {
  const describeProblem = (value) => (getDistinct(tables.runs, "experiment").includes(value)
    ? `“${value}” is an experiment, which is compared with the others under Experiments`
    : `This report has no contestant “${value}”`);
  const [requestedA, requestedB] = ["a", "b"].map((side) => getChoice(side, pairs.names, null, describeProblem));
  const defaults = [...data.detailed.slice(0, 2), "players", "random"];
  const a = requestedA ?? defaults.find((name) => name !== requestedB);
  const b = requestedB ?? (comparableNames.includes(a) ? defaults.find((name) => name !== a) : "players");
  return { a, b };
}

function renderCompareView() {
  const { a, b } = getComparedPair();
  const renderContestantSelect = (title, side, name) => renderSelect(title, side,
    createChoices([...new Set([...comparableNames, name])].sort(compareText)), name, (value) => ({ a, b, [side]: value }));
  return [
    renderHeading("Does one decide better than the other?"),
    renderIntroduction("Both are scored on the same events, so the gap is paired: what makes an event hard for both cancels out."),
    renderControls(
      renderContestantSelect("Contestant A", "a", a),
      renderContestantSelect("Contestant B", "b", b),
      h("a.button", { href: buildUpdatedUrl({ a: b, b: a, favours: { a: "b", b: "a" }[getBetterSideFilter()], page: null }), id: "swap" }, "Swap"),
      renderSplitSwitch(getSplit()),
      renderProbeSwitch(getProbe())),
    pairs.n_compared < pairs.names.length && renderNote("The menus offer the best runs, and those named with ",
      renderCode("sportsd report --model"), ". Any other run can be compared with the players, from its own page."),
    renderComparison(a, b),
    renderGlossary("regret", "skill", "accuracy", "probe", "split", "stratum", "interval", "pValue"),
  ];
}

// Why the page has no row for a pair.
function renderUnavailablePair(a, b) {
  if (a === b) return "Choose two different contestants.";
  const omittedNames = [a, b].filter((name) => !comparableNames.includes(name));
  if (omittedNames.length && ![a, b].includes("players")) {
    return ["This pair is not available in this page. Test it with ", renderCode(`sportsd compare ${[a, b].map(quoteShellWord).join(" ")}`),
      ", or add it with ", renderCode(`sportsd report --model ${omittedNames.map(quoteShellWord).join(" ")}`), "."];
  }
  return `${a} and ${b} have no event in common, so they cannot be compared.`;
}

function describeUnavailableProbe(a, b, probe) {
  const names = [a, b].filter((name) => isModel(name) && !getContestantMetrics(name).some((row) => row.probe === probe));
  return names.length ? `${names.join(" and ")} ${names.length > 1 ? "have" : "has"} no probe ${probe}`
    : `This page does not hold this pair on ${probe}`;
}

// The gaps to show, and the probe and split that they cover, which fall back where the pair lacks the requested ones.
function selectComparison(a, b) {
  const requestedGaps = getPairGaps(a, b, getProbe());
  const [probe, gaps] = requestedGaps.length ? [getProbe(), requestedGaps] : ["", getPairGaps(a, b, "")];
  return { probe, gaps, gap: gaps.find((row) => row.split === getSplit()) ?? gaps[0] };
}

function renderComparison(a, b) {
  const { probe, gaps, gap } = selectComparison(a, b);
  if (!gap) return renderCard(null, renderEmptyState(renderUnavailablePair(a, b)));
  const sides = [[a, gap.probe_a], [b, gap.probe_b]].map(([name, sideProbe]) =>
    getContestantMetrics(name).find((row) => row.split === gap.split && row.probe === sideProbe));
  const crossProbeGap = isModel(a) && isModel(b) && [gap, ...gaps].find((row) => row.probe_a !== row.probe_b);
  const scope = { names: [a, b], split: gap.split, size: gap, probe: getDistinct(sides.filter((row) => row.kind === "model"), "probe") };
  const sideNote = `A is ${describeSide(sides[0])}, and B is ${describeSide(sides[1])}.`;
  // The chart and the table hold every split, whichever is selected.
  const allSplitsScope = { ...scope, split: gaps[0].split, size: gaps[0] };
  const gapNotes = [sideNote, "Gaps are A minus B, paired by event, so a gap in regret below 0 means that A is better.", INTERVAL_NOTE];
  return [
    probe !== getProbe() && renderWarning(`${describeUnavailableProbe(a, b, getProbe())}, so the headline probes are compared.`),
    gap.split !== getSplit() && renderWarning(`This pair has no gap for ${formatScope(getSplit())}, so ${formatScope(gap.split)} is shown.`),
    crossProbeGap && renderWarning(`The probes differ: ${a} is scored on ${crossProbeGap.probe_a} and ${b} on ${crossProbeGap.probe_b}. `,
      "The gap mixes the difference between the models with the difference between the questions."),
    renderCard(null, h("p.conclusion", {}, describeConclusion(a, b, gap)), renderTestNotes(sides, gap)),
    renderCardRow(renderGapChartCard(gaps, describeExport(allSplitsScope, ...gapNotes)), renderSidesCard(sides, scope)),
    renderCard("The gap by split", renderTable("Gap by split", defineGapColumns(a, b, gaps), gaps, describeExport(allSplitsScope, ...gapNotes,
      "The verdict and p are the pair’s own test. Holm’s p adjusts for all pairs of ranked contestants in the split."))),
    renderDifferingEventsCard(scope, sideNote),
  ];
}

function describeSide(row) {
  const details = [row.kind === "model" && `probe ${row.probe}`, row.is_partial && `partial: ${formatCount(row.n_events, "event")}`];
  return formatNameWithBadges(formatContestant(row.contestant), details.filter(Boolean));
}

const formatContestant = (name) => (name === "players" ? "the players" : name);

function getPairVerdict(gap) {
  if (gap.p_value == null) return "not tested";
  if (!gap.is_significant) return "no clear difference";
  return gap.regret_diff < 0 ? "A is better" : "B is better";
}

function describeConclusion(a, b, gap) {
  const pair = `${formatContestant(a)} and ${formatContestant(b)}`;
  if (gap.p_value == null) return `The gap between ${pair} was not tested: ${describeUntestedGap(gap)}.`;
  if (!gap.is_significant) return `No clear difference in regret between ${pair} (${formatPValue(gap.p_value)}).`;
  const [better, worse] = gap.regret_diff < 0 ? [a, b] : [b, a];
  return `${better === "players" ? "The players are" : `${better} is`} better than ${formatContestant(worse)}: `
    + `${formatMeasure(Math.abs(gap.regret_diff))} less regret (${formatPValue(gap.p_value)}).`;
}

function renderTestNotes(sides, gap) {
  const playerGap = sides.some((row) => row.kind === "human") && sides.map(getLeaderboardGap).find(Boolean);
  return [
    renderNote(`In ${formatScope(gap.split)}, over ${formatSize(gap)}, `,
      `A’s regret minus B’s is ${formatMeasure(gap.regret_diff, "regret_diff")} (${formatInterval(gap, "regret_diff")}). `,
      gap.p_value != null && "The p-value is this pair’s own, with no adjustment for trying other pairs. ",
      gap.mde != null && `A gap below ${formatMeasure(gap.mde)} could well be missed. `,
      sides.some((row) => row.is_partial) && "A partial run is paired on its own events only. ",
      gap.has_few_games && "With under 30 games, intervals and p-values are less reliable."),
    gap.p_holm != null && renderNote(
      `With Holm’s adjustment for all ${formatCount(gap.family_size, "pair")} of ranked contestants, ${formatPValue(gap.p_holm)}`,
      gap.is_significant && `, so the gap ${gap.is_separated ? "is clear even" : "is not clear"} if you picked this pair after seeing the results`,
      ". Rank ranges use this test."),
    playerGap?.p_holm != null && playerGap.family_size > 1 && renderNote(
      `The leaderboard’s verdict adjusts for ${formatCount(playerGap.family_size, "run")} with this condition and probe, `,
      `each against the players: ${formatPValue(playerGap.p_holm)}.`),
  ];
}

function renderGapChartCard(gaps, description) {
  const datasets = {
    rows: gaps.map((gap) => createIntervalRow(formatSplit(gap.split), gap, "regret_diff")),
    reference: [{ label: "No gap", kind: "baseline", value: 0 }],
  };
  return renderCard("The paired gap",
    renderNote("Left of the line A is better, and right of it B."),
    renderChart("Paired gap in regret", { definition: "gaps", ...description, datasets }));
}

function renderSidesCard(sides, scope) {
  const hasPartialSide = sides.some((row) => row.is_partial);
  const renderName = (row) => [row.kind === "model" ? renderModelLink(row.contestant) : h("b", {}, row.contestant),
    renderDetail(joinDetails(row === sides[0] ? "A" : "B", row.kind === "model" && row.probe, row.is_partial && "partial"))];
  const columns = [
    defineColumn("contestant", "Contestant", { className: "name short", render: renderName, formatForLatex: describeSide }),
    defineRankColumn("Rank", { isNumeric: true }),
    defineColumn("n_events", hasPartialSide && "Events", { isNumeric: true, format: formatCount }),
    ...defineMetricColumns(getMetric()),
    ...defineCsvColumns("rank_best", "rank_worst", "split", "probe"),
  ];
  return renderCard("Each on its own",
    renderTable("Each on its own", columns, sides, describeExport({ ...scope, size: hasPartialSide ? null : scope.size, tags: [getMetric()] },
      hasPartialSide && "Each is scored on its own events.", METRIC_DIRECTIONS, INTERVAL_NOTE, describeRanks(sides, true))),
    renderNote("Rank ranges can overlap while a pair differs, because they adjust for every pair. Their own intervals can overlap too: ",
      "each includes the variation in difficulty between games, which pairing removes. Only the paired gap tests these two."));
}

function defineGapColumns(a, b, gaps) {
  const hasAllMetrics = gaps[0].skill_diff != null;
  return [
    defineColumn("split", "Split", { format: formatSplit }),
    defineNumberColumn("n_events", "Events", { format: formatCount }),
    defineEstimateColumn("regret_diff", "Regret gap"),
    definePValueColumn(),
    defineColumn("verdict", "Verdict on regret", { getValue: getPairVerdict }),
    ...defineAdjustedPValueColumns("pair"),
    hasAllMetrics && defineEstimateColumn("skill_diff", "Skill gap", { isOmittedFromLatex: true }),
    hasAllMetrics && defineEstimateColumn("accuracy_diff", "Accuracy gap", { isOmittedFromLatex: true }),
    defineColumn("contestant_a", null, { getValue: () => a }),
    defineColumn("contestant_b", null, { getValue: () => b }),
    ...defineCsvColumns("probe_a", "probe_b", "n_games"),
  ];
}

const getBetterSideFilter = () => getChoice("favours", ["", "a", "b"]);

// The events that both have and score differently, largest difference first.
function selectDifferingEvents(a, b) {
  const { probe, gap } = selectComparison(a, b);
  const side = getBetterSideFilter();
  const rows = tables.events.filter((event) => gap && isInSplit(event, gap.split)).flatMap((event) => {
    const [answerA, answerB] = [a, b].map((name) => getAnswer(name, probe, event));
    const difference = answerA && answerB ? answerA.regret - answerB.regret : 0;
    const isSelected = { "": difference !== 0, a: difference < 0, b: difference > 0 }[side];
    return isSelected ? [{ ...event, answerA, answerB, regret_diff: difference }] : [];
  });
  return rows.sort((first, second) => Math.abs(second.regret_diff) - Math.abs(first.regret_diff));
}

function renderDifferingEventsCard(scope, sideNote) {
  const [a, b] = scope.names;
  const title = "Where they differ most";
  const namesWithoutDetail = [a, b].filter((name) => !getAnswerSets(name).length);
  if (namesWithoutDetail.length) return renderCard(title, renderEmptyState(renderMissingDetail(...namesWithoutDetail)));
  const rows = selectDifferingEvents(a, b);
  const columns = [
    defineEventNameColumn({ a, b, favours: getBetterSideFilter() }),
    defineOptimalActionColumn(),
    ...defineAnswerColumns("a", "A", (row) => row.answerA),
    ...defineAnswerColumns("b", "B", (row) => row.answerB),
    defineNumberColumn("regret_diff", "A minus B"),
    ...defineCsvColumns("split", "game", "stratum"),
  ];
  const side = getBetterSideFilter();
  const description = describeExport({ ...scope, tags: [side && `${side}-better`] }, sideNote,
    `Listed: the ${formatCount(rows.length, "event")} in which ${side ? `${side.toUpperCase()} is better` : "they differ"}. Lower regret is better.`);
  const options = { className: "event-list", ...description, rowNoun: "event", getRowAttributes: getEventRowAttributes };
  return renderCard(title,
    renderControls(renderSwitch("Better in the event", "favours", [["", "Either"], ["a", "A"], ["b", "B"]], getBetterSideFilter())),
    rows.length ? renderTable("Differing events", columns, rows, options) : renderEmptyState("There is no such event."));
}
