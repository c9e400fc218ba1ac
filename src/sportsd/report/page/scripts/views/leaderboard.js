// The leaderboard: what the benchmark is, its result, and tables with each interval drawn in its row.

const PRINTED_NAME_LENGTH = 36;
const MAX_PRINTED_VERDICTS = 12;
const PARTIAL_RUNS_HEADING = "Partial runs, each on its own events";
const KEY_READERS_HEADING = "References that read the answer key";
const ROW_GROUPS = [undefined, PARTIAL_RUNS_HEADING, KEY_READERS_HEADING];
const PLAYER_FAMILY_NOTE = "The verdict against the players tests the paired gap in regret, with Holm’s adjustment "
  + "within each set of runs that share a condition and a probe.";

// A row of a partial group holds its own gap, to the players on the group's events.
const getPlayerGap = (row) => (row.group_id ? row : getPlayerGaps(row.contestant, row.split, row.probe)[0]);
const findGroupRow = (row) => row.is_partial
  && getSplitGroupMetrics(row.split).find((other) => other.contestant === row.contestant && other.probe === row.probe);
// The test that the leaderboard shows for a row of `metrics`. A partial run's family is its group.
const getLeaderboardGap = (row) => (findGroupRow(row) ? { ...findGroupRow(row), is_partial: true } : getPlayerGap(row));
const getRowGroup = (row) => (data.keyReaders.includes(row.contestant) ? KEY_READERS_HEADING : row.is_partial ? PARTIAL_RUNS_HEADING : undefined);
const isCompleteRun = (row) => row.kind === "model" && !row.is_partial;

// A board is {rows, players, hasRanks, groupId}. The first covers every event, and each other one the events
// that a group of partial runs shares. Where no run is complete, the groups come first.
function selectBoards(split, probe) {
  const allRows = getSplitMetrics(split).filter((row) => matchesProbe(row, probe));
  const partialRows = new Set(allRows.filter((row) => row.is_partial));
  const createBoard = (rows, options) => ({ rows, players: rows.find((row) => row.kind === "human"), ...options });
  const groupBoards = [...Map.groupBy(getSplitGroupMetrics(split), (row) => row.group_id)].flatMap(([groupId, rows]) => {
    const models = rows.filter((row) => row.kind === "model");
    const ownRows = models.map((row) => allRows.find((other) => other.contestant === row.contestant && other.probe === row.probe));
    // A group's ranks hold only for its headline probes. Its runs may also be complete in this split.
    if (!models.length || !ownRows.every((row) => row?.is_partial)) return [];
    for (const row of ownRows) partialRows.delete(row);
    return [createBoard(rows, { groupId, hasRanks: true })];
  });
  // Ranks are by headline probe, so they apply only while every listed run shows its own.
  const hasRanks = probe === headlineProbe || allRows.every((row) => row.is_headline);
  const fullBoard = createBoard(allRows.filter((row) => !row.is_partial || partialRows.has(row)), { hasRanks });
  return fullBoard.rows.some(isCompleteRun) ? [fullBoard, ...groupBoards] : [...groupBoards, fullBoard];
}

function renderLeaderboardView() {
  const [metric, probe] = [getMetric(), getProbe()];
  // Runs that were made on one split have no pooled row, so the page then opens on that split.
  const splitWithRuns = splits.find((name) => getSplitMetrics(name).some((row) => row.kind === "model"));
  const split = (!getQueryParameter("split") && splitWithRuns) || getSplit();
  const boards = selectBoards(split, probe);
  const listedNames = new Set(boards.flatMap((board) => getDistinct(board.rows, "contestant")));
  const absentNames = getDistinct(tables.metrics, "contestant").filter((name) => !listedNames.has(name));
  const matches = new Set(filterBySearch([...listedNames, ...absentNames], (name) => name));
  const cards = boards.map((board) => renderBoardCard(board, matches, { split, metric, probe, hasTitle: boards.length > 1 })).filter(Boolean);
  const absentMatches = absentNames.filter((name) => matches.has(name));
  return [
    renderHeading("Do the models make better soccer decisions than the players?"),
    renderBenchmarkIntroduction(split),
    renderResult(boards[0], metric),
    renderControls(renderSplitSwitch(split), renderMetricSwitch(), renderProbeSwitch(probe), renderSearchBox("Find a model")),
    renderProbeNote(probe),
    cards,
    !matches.size && renderCard(null, renderEmptyState("No contestant has that in its name.")),
    absentMatches.length > 0 && renderNote(
      `Not listed, for lack of ${probe ? "this probe or " : ""}a file in ${split === "all" ? "every" : "this"} split: `,
      renderNameList(absentMatches, renderModelLink), "."),
    renderLeaderboardNotes(boards, split),
    renderGlossary("value", "regret", "skill", "accuracy", "coverage", "probe", "run", "split", "interval", "pValue"),
  ];
}

function renderBenchmarkIntroduction(split) {
  return [
    renderIntroduction("SportsD tests vision-language models on soccer. Each event stops a match with one player on the ball, and the model ",
      "decides for that player: pass to one of the lettered teammates, or shoot. Every option has an expected value, so the model’s choice ",
      "and the player’s are scored alike. ", h("b", {}, "Regret"), " is the value that a choice gives up against the best option; lower is better."),
    renderIntroduction(`These results cover ${formatSize(getPlayerMetrics(split))}${keySplits.length > 1 ? `, in ${formatScope(split)}` : ""}. `,
      describeConditions(), " ", RELEASE_KIND_NOTES[data.releaseKind]),
  ];
}

function renderResult({ rows, players, groupId }, metric) {
  const runs = rows.filter(isCompleteRun).sort((a, b) => a.regret - b.regret);
  if (!runs.length) return null;
  const groups = Map.groupBy(runs, (row) => getPlayerGap(row).verdict);
  const counts = [["better", "better than the players"], ["unclear", "not clearly different"], ["worse", "worse"], ["untested", "not tested"]]
    .filter(([verdict]) => verdict === "better" ? groups.size > groups.has("untested") : groups.has(verdict))
    .map(([verdict, label], index) => [index > 0 && ", ",
      h("span", { class: metric === "regret" && `verdict ${verdict}` }, `${formatCount(groups.get(verdict)?.length ?? 0)}\u00a0${label}`)]);
  return h("p.conclusion.result", {},
    runs.length > 1 ? "The best run, " : "The one run, ", renderModelLink(runs[0].contestant),
    `, has a regret of ${formatMeasure(runs[0].regret)} against the players’ ${formatMeasure(players.regret)}`,
    groupId && ` on the same ${formatCount(players.n_events, "event")}`,
    `; of ${formatCount(runs.length, "ranked run")}, by regret: `, counts, ".");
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
    row.kind === "baseline" && !getRowGroup(row) && "baseline",
    row.kind === "model" && !probe && row.probe !== headlineProbe && row.probe,
    row.is_partial && `partial: ${formatCount(row.n_events, "event")}`,
  ].filter(Boolean);
}

const formatNameWithBadges = (name, badges) => (badges.length ? `${name} (${badges.join(", ")})` : name);

function defineRankColumn(title, options) {
  return defineColumn("rank", title, {
    render: (row) => [row.rank, renderDetail(formatRankRange(row))],
    formatForLatex: (row) => formatNameWithBadges(String(row.rank ?? ""), [formatRankRange(row)].filter(Boolean)),
    ...options,
  });
}

// The probe that `rows` are scored on, and a sentence on those that are scored on another.
function describeRowProbes(rows, probe) {
  const rowProbes = getDistinct(rows.filter((row) => row.kind === "model"), "probe");
  if (rowProbes.length <= 1) return { probe: rowProbes[0] };
  return { probe: probe || headlineProbe, note: "A row with another probe beside its name is scored on that one." };
}

function renderBoardCard({ rows: allRows, players, hasRanks, groupId }, matches, { split, metric, probe, hasTitle }) {
  const formatName = (row) => formatNameWithBadges(row.contestant, getBadges(row, probe));
  const rankColumn = defineRankColumn(metric === "regret" ? "Rank" : "Regret rank", { className: "rank", sortOrder: "ascending" });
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
  const { rows, sorting } = sortRows(allRows.filter((row) => matches.has(row.contestant)), [...leadingColumns, ...numberColumns], metric);
  if (!rows.length) return null;
  rows.sort((a, b) => ROW_GROUPS.indexOf(getRowGroup(a)) - ROW_GROUPS.indexOf(getRowGroup(b)));

  // The URL has one page number, so a group's table lists all of its rows.
  const pageRows = groupId ? rows : getPage(rows).rows;
  const defineGapColumn = (key, title, options) =>
    defineColumn(`players_${key}`, title, { getValue: (row) => (row.kind === "model" ? getPlayerGap(row)[key] : null), ...options });
  const columns = [
    ...leadingColumns,
    defineIntervalPlotColumn(pageRows, players, metric),
    ...numberColumns,
    ...defineCsvColumns(...(hasRanks ? ["rank_best", "rank_worst"] : []), "kind", "split", "probe", "is_partial", "n_events"),
    ...["regret_diff", "p_value", "p_holm", "family_size"].map((key) => defineGapColumn(key)),
    defineGapColumn("verdict", "Against players", { isExportOnly: true }),
  ];
  const eventCount = formatCount(getPlayerMetrics(split).n_events);
  const sharedEvents = groupId && `the ${formatCount(players.n_events)} of ${eventCount} events that these partial runs cover`;
  const rowProbes = describeRowProbes(allRows, probe);
  const scope = { split, probe: rowProbes.probe, size: players, tags: [groupId && `${players.n_events}-events`, getQueryParameter("find")] };
  const notes = [
    sharedEvents && `Everyone is scored on ${sharedEvents}.`, rowProbes.note,
    rows.length < allRows.length && `Only the ${formatCount(rows.length)} of ${formatCount(allRows.length, "contestant")} that match a search.`,
    rows.some((row) => row.is_partial) && "A partial run is scored on its own events only.", INTERVAL_NOTE,
  ];
  const title = groupId ? `Partial runs ${groupId}` : "Leaderboard";
  const card = renderCard(hasTitle && (sharedEvents ? `On ${sharedEvents}` : `On all ${eventCount} events`),
    renderTable(title, columns, rows, {
      className: "leaderboard",
      ...describeExport({ ...scope, tags: [metric, ...scope.tags] }, ...notes, METRIC_DIRECTIONS, describeRanks(rows, hasRanks), PLAYER_FAMILY_NOTE,
        describePlayerFamilies(allRows)),
      sorting: { ...sorting, idSuffix: groupId },
      rowNoun: !groupId && "contestant",
      getGroup: getRowGroup,
      getRowAttributes: (row) => ({ class: row.kind, "data-row": row.contestant }),
    }),
    renderChartExports(`${METRIC_TITLES.get(metric)} of ${groupId ? title.toLowerCase() : "models"} and players`, {
      definition: metric,
      ...describeExport(scope, ...notes, pageRows.length < rows.length && `${pageRows.length} of ${formatCount(rows.length, "contestant")}.`),
      datasets: {
        rows: pageRows.map((row) => createIntervalRow(
          getRowGroup(row) === KEY_READERS_HEADING ? `${row.contestant} (reads the key)` : formatName(row), row, metric, row.kind)),
        reference: createPlayerReference([players], metric),
      },
    }));
  // print.css scales the rows by this count, so that they fit one page.
  const lineCount = sumValues(pageRows.map((row) => Math.ceil(formatName(row).length / PRINTED_NAME_LENGTH))) + ROW_GROUPS.length;
  card.style.setProperty("--line-count", lineCount);
  card.classList.toggle("dense", lineCount > MAX_PRINTED_VERDICTS);
  return card;
}

function renderContestantCell(row, metric, probe) {
  const badges = getBadges(row, probe).map(renderBadge);
  if (row.kind !== "model") return [h("b", {}, row.contestant), badges, renderDetail(REFERENCE_DEFINITIONS.get(row.contestant))];
  return [renderModelLink(row.contestant), badges, renderDetail(renderPlayerVerdict(getPlayerGap(row), metric))];
}

function describeRanks(rows, hasRanks) {
  if (!hasRanks) return `Ranks are given for the headline probe, ${headlineProbe}, only.`;
  const rankedRows = rows.filter((row) => row.rank != null);
  if (rankedRows.some((row) => row.rank_best == null)) {
    return `Rank is by regret. With over ${data.maxCompared} contestants not every pair is tested, so there are no rank ranges.`;
  }
  return "Rank is by regret. Its range holds the ranks that paired tests cannot rule out, with Holm’s adjustment for all pairs of ranked contestants.";
}

// The size of each Holm family among `rows`, as `versus_players` forms them.
function describePlayerFamilies(rows) {
  const testedRows = rows.filter((row) => row.kind === "model" && getPlayerGap(row).p_holm != null);
  const families = new Map(testedRows.map((row) => [`${row.condition} with ${row.probe}`, getPlayerGap(row).family_size]));
  const descriptions = [...families].map(([name, size]) => `${name}, ${formatCount(size, "run")}`);
  return families.size > 0 && `Those sets are: ${descriptions.join("; ")}.`;
}

function renderLeaderboardNotes(boards, split) {
  const [{ rows, hasRanks }] = boards;
  const noChoiceCount = tables.no_choice_counts.find((row) => row.split === split).n_no_choice_events;
  return [
    !probes.length && renderNote("This release has no response files, so it shows the players and the baselines alone."),
    renderNote(noChoiceCount === 0 ? "Every event offers a real choice." : [
      `${formatCount(noChoiceCount, "event")} of ${formatCount(getPlayerMetrics(split).n_events)} `,
      `${noChoiceCount === 1 ? "has" : "have"} no real choice: all options have the same value. `,
      "Any pick there earns a skill of 1, which is why random’s skill is above 0.",
    ]),
    renderNote("Bars are 95% intervals. A paired test can find a difference where two bars overlap. ",
      PLAYER_FAMILY_NOTE, " ", describePlayerFamilies(rows), " ", describeRanks(rows, hasRanks)),
    renderNote("Skill runs from 0 for a random pick to 1 for the best. Accuracy is the share of best picks. ",
      "Coverage is the share of events answered; the rest score as a random pick."),
    boards.some(({ players }) => players.has_few_games) && renderNote("With under 30 games, intervals and p-values are less reliable."),
  ];
}
