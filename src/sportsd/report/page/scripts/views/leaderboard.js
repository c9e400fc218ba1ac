// The leaderboard: a table with each interval drawn in its row, against the players' line.

const VERDICT_LABELS = [["better", "better"], ["unclear", "not clearly different"], ["worse", "worse"], ["untested", "not tested"]];
const PRINTED_NAME_LENGTH = 36;
const MAX_PRINTED_VERDICTS = 14;

const getPlayerGap = (row) => getPlayerGaps(row.contestant, row.split, row.probe)[0];

function renderLeaderboardView() {
  const [split, metric, probe] = [getSplit(), getMetric(), getProbe()];
  const rows = getSplitMetrics(split).filter((row) => matchesProbe(row, probe));
  const players = getPlayerMetrics(split);
  // Ranks are by headline probe, so they apply only while every listed run shows its own.
  const hasRanks = probe === headlineProbe || rows.every((row) => row.is_headline);
  return [
    renderHeading("Do the models decide better than the players?"),
    renderVerdictCounts(rows, metric),
    renderIntroduction(`${formatCount(players.n_events, "on-ball decision")} from ${formatCount(players.n_games, "game")}, in ${formatScope(split)}. `,
      "Regret is the expected value that a choice gives up against the best option, so lower is better. ",
      "Skill runs from 0 for a random pick to 1 for the best. Accuracy is the share of best picks."),
    renderControls(renderSplitSwitch(split), renderMetricSwitch(), renderProbeSwitch(probe), renderSearchBox("Find a model")),
    renderProbeNote(probe),
    renderLeaderboardCard(rows, { split, metric, probe, hasRanks }),
    renderLeaderboardNotes(rows, { split, probe, hasRanks }),
    renderGlossary("value", "regret", "skill", "accuracy", "coverage", "probe", "run", "split", "interval", "pValue"),
  ];
}

function renderVerdictCounts(rows, metric) {
  const gaps = rows.filter((row) => row.kind === "model" && !row.is_partial).map(getPlayerGap);
  const groups = Map.groupBy(gaps, (gap) => gap.verdict);
  return gaps.length > 0 && h("p.verdict-counts", {},
    h("span", {}, `Of ${formatCount(gaps.length, "complete run")}, by regret${metric === "regret" ? "" : ` (not by ${metric})`}:`),
    VERDICT_LABELS.filter(([verdict]) => groups.has(verdict)).map(([verdict, label]) =>
      h("span", { class: metric === "regret" && `verdict ${verdict}` }, h("b", {}, formatCount(groups.get(verdict).length)), ` ${label}`)));
}

function defineMetricColumns(metric) {
  return [...METRIC_TITLES].map(([key, title]) => defineEstimateColumn(key, title, {
    className: key === metric && "selected",
    showsInterval: key === metric,
    sortOrder: key === "regret" ? "ascending" : "descending",
  }));
}

function getBadges(row, probe) {
  return [
    row.kind === "baseline" && "baseline",
    row.kind === "model" && !probe && row.probe !== headlineProbe && row.probe,
    row.is_partial && "partial",
  ].filter(Boolean);
}

const formatNameWithBadges = (name, badges) => (badges.length ? `${name} (${badges.join(", ")})` : name);

function renderLeaderboardCard(allRows, { split, metric, probe, hasRanks }) {
  const formatName = (row) => formatNameWithBadges(row.contestant, getBadges(row, probe));
  const rankColumn = defineColumn("rank", metric === "regret" ? "Rank" : "Regret rank", {
    className: "rank",
    sortOrder: "ascending",
    render: (row) => [row.rank, renderDetail(formatRankRange(row))],
  });
  const nameColumn = defineColumn("name", "Contestant", {
    className: "name",
    csvName: "contestant",
    getValue: (row) => row.contestant,
    sortOrder: "ascending",
    render: (row) => renderContestantCell(row, metric, probe),
    formatForLatex: formatName,
  });
  const numberColumns = [
    ...defineMetricColumns(metric),
    defineNumberColumn("coverage", "Coverage", { format: formatPercent, sortOrder: "descending" }),
  ];
  const leadingColumns = hasRanks ? [rankColumn, nameColumn] : [nameColumn];
  const { rows, sorting } = sortRows(filterBySearch(allRows, (row) => row.contestant), [...leadingColumns, ...numberColumns], metric);
  if (!rows.length) return renderCard(null, renderEmptyState("No contestant has that in its name."));
  // A partial run is scored on other events, so the default order keeps it apart.
  if (!getQueryParameter("sort")) rows.sort((a, b) => a.is_partial - b.is_partial);

  const pageRows = getPage(rows).rows;
  const columns = [
    ...leadingColumns,
    defineIntervalPlotColumn(pageRows, getPlayerMetrics(split), metric),
    ...numberColumns,
    ...defineCsvColumns(...(hasRanks ? ["rank_best", "rank_worst"] : []), "kind", "split", "probe", "is_partial", "n_events"),
    ...["regret_diff", "p_holm", "verdict"].map((key) => defineColumn(`players_${key}`, null, { getValue: (row) => getPlayerGap(row)?.[key] })),
  ];
  const caption = describeEstimates(split, probe);
  const card = renderCard(null,
    renderTable("Leaderboard", columns, rows, {
      className: "leaderboard",
      caption,
      sorting,
      rowNoun: "contestant",
      getRowAttributes: (row) => ({ class: row.kind, "data-row": row.contestant }),
    }),
    renderChartExports(`${METRIC_TITLES.get(metric)} of models and players`, () => ({
      definition: metric,
      caption: pageRows.length < rows.length ? `${caption} ${pageRows.length} of ${formatCount(rows.length, "contestant")}.` : caption,
      datasets: {
        rows: pageRows.map((row) => createIntervalRow(formatName(row), row, metric, row.kind)),
        reference: createPlayerReference(split, metric),
      },
    })));
  // print.css scales the rows by this count, so that they fit one page.
  const lineCount = pageRows.reduce((sum, row) => sum + Math.ceil(formatName(row).length / PRINTED_NAME_LENGTH), 0);
  card.style.setProperty("--line-count", lineCount);
  card.classList.toggle("dense", lineCount > MAX_PRINTED_VERDICTS);
  return card;
}

function describeEstimates(split, probe) {
  const { n_events, n_games } = getPlayerMetrics(split);
  return `${formatCount(n_events, "event")} from ${formatCount(n_games, "game")} in ${formatScope(split)}, ${formatProbeScope(probe)}. `
    + "Intervals are 95%, clustered by game.";
}

function renderContestantCell(row, metric, probe) {
  const badges = getBadges(row, probe).map(renderBadge);
  if (row.kind !== "model") return [h("b", {}, row.contestant), badges, renderDetail(REFERENCE_DEFINITIONS.get(row.contestant))];
  return [renderModelLink(row.contestant), badges, renderDetail(renderPlayerVerdict(getPlayerGap(row), metric))];
}

// A scale onto 0 to 100 that covers `values`, with up to five round ticks.
function createAxis(values) {
  const padding = Math.max(...values) - Math.min(...values) > 1e-9 ? 0 : 0.01;
  const [low, high] = [Math.min(...values) - padding, Math.max(...values) + padding];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = [1, 2, 5].map((multiple) => multiple * unit).find((size) => (high - low) / size < 4.5) ?? 10 * unit;
  const ticks = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) ticks.push(index * step);
  return { scale: (value) => (100 * (value - low)) / (high - low), ticks, digits: Math.max(0, -Math.floor(Math.log10(step) + 1e-9)) };
}

// A column that draws each row's interval, on one scale.
function defineIntervalPlotColumn(rows, players, metric) {
  const values = [players, ...rows].flatMap((row) => [row[metric], row[`${metric}_low`], row[`${metric}_high`]]);
  const { scale, ticks, digits } = createAxis(values.filter((value) => value != null));
  const renderMark = (className, value, text) => h(`span.${className}`, { style: `left: ${scale(value)}%` }, text);
  const renderTrack = (...marks) => h("div.track", { "aria-hidden": "true" }, marks);
  return {
    title: "Interval",
    className: "plot",
    header: renderTrack(renderMark("caption", players[metric], "Players"), ticks.map((tick) => renderMark("tick", tick, formatFixed(tick, digits)))),
    render: (row) => renderTrack(
      ticks.map((tick) => renderMark("grid", tick)),
      renderMark("players-line", players[metric]),
      row[`${metric}_low`] != null
        && h("span.interval", { style: `left: ${scale(row[`${metric}_low`])}%; right: ${100 - scale(row[`${metric}_high`])}%` }),
      renderMark("point", row[metric]),
    ),
  };
}

function describeRanks(rows, hasRanks) {
  if (!hasRanks) return `Ranks are given for the headline probe, ${headlineProbe}, only.`;
  if (rows.some((row) => row.rank_best != null)) return "Rank is by regret. With it are the ranks that the paired comparisons cannot rule out.";
  return `Rank is by regret. With over ${data.maxCompared} contestants not every pair is tested, so there are no rank ranges.`;
}

function renderLeaderboardNotes(rows, { split, probe, hasRanks }) {
  const listedNames = new Set(getDistinct(rows, "contestant"));
  const absentNames = getDistinct(tables.metrics, "contestant").filter((name) => !listedNames.has(name));
  const noChoiceCount = tables.no_choice_counts.find((row) => row.split === split).n_no_choice_events;
  return [
    !probes.length && renderNote("This release has no response files, so it shows the players and the baselines alone."),
    renderNote(noChoiceCount === 0 ? "Every event offers a real choice." : [
      `${formatCount(noChoiceCount, "event")} of ${formatCount(getPlayerMetrics(split).n_events)} `,
      `${noChoiceCount === 1 ? "has" : "have"} no real choice: all options have the same value. `,
      "Any pick there earns a skill of 1, which is why random’s skill is above 0.",
    ]),
    renderNote("Bars are 95% intervals. Each verdict rests on the gap in regret, paired by event, with Holm’s adjustment, ",
      "so it can find a difference where two bars overlap. ", describeRanks(rows, hasRanks),
      " Coverage is the share of events answered; the rest score as a random pick.",
      rows.some((row) => row.is_partial) && " A partial run is scored on its own events only, and has no rank."),
    rows.some((row) => row.has_few_games && !row.is_partial) && renderNote("With under 30 games, intervals and p-values are less reliable."),
    absentNames.length > 0 && renderNote(
      `Not listed, for lack of ${probe ? "this probe or " : ""}a file in ${split === "all" ? "every" : "this"} split: `,
      renderNameList(absentNames, renderModelLink), "."),
  ];
}
