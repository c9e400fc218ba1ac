// The event list and its filters.

const MINIMUM_STAKES = ["0.005", "0.01", "0.02", "0.05", "0.1", "0.2"];
const isOptimal = (answer) => answer?.regret === 0;
const isSuboptimal = (answer) => answer?.regret > 0;

const OUTCOMES = [
  { value: "", text: "Anyone", matches: () => true },
  { value: "player", text: "Player right", matches: (row) => isOptimal(row.player) },
  { value: "not-player", text: "Player wrong", matches: (row) => isSuboptimal(row.player) },
  { value: "both", text: "Both right", needsModel: true, matches: (row) => isOptimal(row.player) && isOptimal(row.answer) },
  { value: "only-model", text: "Only the model", needsModel: true, matches: (row) => isSuboptimal(row.player) && isOptimal(row.answer) },
  { value: "only-player", text: "Only the player", needsModel: true, matches: (row) => isOptimal(row.player) && isSuboptimal(row.answer) },
  { value: "neither", text: "Neither", needsModel: true, matches: (row) => isSuboptimal(row.player) && isSuboptimal(row.answer) },
].filter((outcome) => !outcome.needsModel || data.detailed.length > 0);

const getGameEvents = createIndex(tables.events, "game");
const formatGame = (game) => getGameEvents(game)[0].game_name ?? game;
const getGames = (split) => getDistinct(tables.events.filter((event) => isInSplit(event, split)), "game").sort((a, b) => compareText(formatGame(a), formatGame(b)));

function getEventFilters() {
  const split = getSplit();
  const describeUnknownModel = (name) => `This report has no ${isModel(name) ? "event detail for" : "model"} “${name}”`;
  const describeUnknownValue = (value) => `“${value}” is not a choice here`;
  const outcomeValue = getChoice("right", getDistinct(OUTCOMES, "value"), "", describeUnknownValue);
  return {
    split,
    game: getChoice("game", getGames(split), "", (game) => `There is no game “${game}” in ${formatScope(split)}`),
    stratum: getChoice("stratum", strata, ""),
    model: getChoice("model", data.detailed, data.detailed[0], describeUnknownModel),
    probe: getProbe(),
    outcome: OUTCOMES.find((outcome) => outcome.value === outcomeValue),
    stake: getChoice("stake", MINIMUM_STAKES, "", describeUnknownValue),
  };
}

const getOptimalActions = (event) => event.options.filter((option) => option.regret === 0).map((option) => option.action);
const formatPick = (answer) => (answer ? answer.actions?.join(", ") ?? `${answer.status}: random` : null);
const describeEvent = (event) => [event.minute != null && `minute ${event.minute}`, `${formatStratum(event.stratum)} stratum`];
const formatEventName = (event) => (event.player_name ? formatNameWithBadges(event.player_name, [event.team_name].filter(Boolean)) : event.uid);
const getEventSearchText = (event) => [event.uid, event.player_name, event.game_name].filter(Boolean).join(" ");
const attachAnswers = (events, model, probe) => events.map((event) => ({ ...event, answer: getAnswer(model, probe, event) }));
const getEventRowAttributes = (event) => ({ "data-row": `event-${event.index}` });

function defineEventNameColumn(linkParameters) {
  return defineColumn("event", "Event", {
    className: "name",
    sortOrder: "ascending",
    getValue: (row) => row.uid,
    render: (row) => [
      renderNameLink(buildEventUrl(row, linkParameters), formatEventName(row)),
      renderDetail(joinDetails(row.game_name ?? row.split, ...describeEvent(row))),
    ],
  });
}

const defineOptimalActionColumn = () => defineColumn("optimal", "Best option", { getValue: (row) => getOptimalActions(row).join(", ") });

// The pick and the regret of one contestant. `regretKey` is also the value of `sort` in the URL.
function defineAnswerColumns(key, title, getRowAnswer, regretKey = `${key}_regret`) {
  const renderPick = (answer) => h("span", { class: isOptimal(answer) && "right" }, formatPick(answer) ?? MISSING_VALUE);
  return [
    defineColumn(`${key}_pick`, `${title}’s pick`, { getValue: (row) => formatPick(getRowAnswer(row)), render: (row) => renderPick(getRowAnswer(row)) }),
    defineNumberColumn(regretKey, `${title}’s regret`, { csvName: `${key}_regret`, sortOrder: "descending", getValue: (row) => getRowAnswer(row)?.regret }),
  ];
}

function defineEventColumns(model, linkParameters) {
  return [
    defineEventNameColumn(linkParameters),
    defineNumberColumn("stake", "At stake", { sortOrder: "descending" }),
    defineOptimalActionColumn(),
    ...defineAnswerColumns("player", "Player", (row) => row.player, "player"),
    ...(model ? defineAnswerColumns("model", "Model", (row) => row.answer, "model") : []),
    ...defineCsvColumns("split", "game", "stratum"),
    ...(model ? ["contestant", "probe"].map((key) => defineColumn(key, null, { getValue: (row) => row.answer?.[key] })) : []),
  ];
}

// The events that the URL selects, in its order. `candidates` pass every filter but the outcome.
function selectEvents(filters) {
  const matchesFilters = (event) => isInSplit(event, filters.split) && event.stake >= Number(filters.stake)
    && ["stratum", "game"].every((name) => !filters[name] || event[name] === filters[name]);
  const candidates = attachAnswers(filterBySearch(tables.events, getEventSearchText).filter(matchesFilters), filters.model, filters.probe);
  const columns = defineEventColumns(filters.model, { ...getQueryParameters(), model: filters.model });
  return { candidates, columns, ...sortRows(candidates.filter(filters.outcome.matches), columns, "stake") };
}

// A run without answers would otherwise look faultless.
function renderUnscoredWarning({ model, probe, outcome }, candidates) {
  const unscoredCount = candidates.filter((event) => !event.answer).length;
  if (!model || !unscoredCount) return null;
  const ownProbes = getDistinct(getContestantMetrics(model), "probe");
  if (probe && !ownProbes.includes(probe)) {
    return renderWarning(`${model} has no probe ${probe}, so it has no picks to show. It has ${ownProbes.sort().join(", ")}. `,
      h("a", { href: buildUpdatedUrl({ probe: null, page: null }) }, "Use its headline probe"));
  }
  return renderWarning(`${model} was not scored${probe && ` with ${probe}`} on ${formatCount(unscoredCount)} of `,
    `${formatCount(candidates.length, "event")} here.`, outcome.needsModel && " The outcome filter leaves those out.");
}

function renderEventsView() {
  const filters = getEventFilters();
  const { split, model, probe, outcome } = filters;
  const { candidates, columns, rows, sorting } = selectEvents(filters);
  const createOptionalChoices = (values, format) => [["", "Any"], ...createChoices(values, format)];
  const clearGameOutsideSplit = (newSplit) => (getGames(newSplit || "all").includes(getQueryParameter("game")) ? {} : { game: null });
  const filterTexts = [
    filters.stratum && `stratum ${formatStratum(filters.stratum)}`, filters.game && `game ${formatGame(filters.game)}`,
    outcome.value && outcome.text.toLowerCase(), filters.stake && `at stake ≥ ${filters.stake}`,
    getQueryParameter("find") && `search “${getQueryParameter("find")}”`,
  ].filter(Boolean);
  const answers = rows.map((row) => row.answer).filter(Boolean);
  const description = describeExport(
    { names: model ? [model, "players"] : ["players"], split, size: { n_events: rows.length }, probe: getDistinct(answers, "probe"), tags: filterTexts },
    filterTexts.length > 0 && `Filtered by: ${filterTexts.join("; ")}.`,
    model && answers.length < rows.length && `The model was scored on ${formatCount(answers.length)} of them.`, "Lower regret is better.");
  const emptyState = outcome.needsModel && candidates.length > 0 && !candidates.some((event) => event.answer)
    ? `“${outcome.text}” cannot be decided without the model’s picks.`
    : ["No event passes these filters. ", h("a", { href: buildUrl("events", { model, split: null }) }, "Clear them")];
  return [
    renderHeading("Every decision"),
    renderIntroduction("What is at stake in an event is the regret of a random pick. A pick is right when no option has a higher expected value. ",
      "A letter is a pass to that teammate. An event’s stratum says how much value the real player gave up in it."),
    renderControls(
      keySplits.length > 1 && renderSelect("Split", "split", createOptionalChoices(keySplits), split, clearGameOutsideSplit),
      renderSelect("Stratum", "stratum", createOptionalChoices(strata, formatStratum), filters.stratum),
      renderSelect("Game", "game", createOptionalChoices(getGames(split), formatGame), filters.game),
      model && renderSelect("Model", "model", createChoices(data.detailed.toSorted(compareText)), model),
      probes.length > 1 && renderSelect("Probe", "probe", createProbeChoices(probes), probe),
      renderSelect("Who was right", "right", OUTCOMES.map(({ value, text }) => [value, text]), outcome.value),
      renderSelect("At stake", "stake", createOptionalChoices(MINIMUM_STAKES, (minimum) => `≥ ${minimum}`), filters.stake),
      renderSearchBox("Find an event")),
    renderProbeNote(probe),
    filters.stratum && renderNote(STRATUM_WARNING),
    renderUnscoredWarning(filters, candidates),
    renderCard(null, rows.length
      ? renderTable("Events", columns, rows, { className: "event-list", ...description, sorting, rowNoun: "event", getRowAttributes: getEventRowAttributes })
      : renderEmptyState(emptyState)),
    renderGlossary("value", "regret", "stake", "stratum", "probe", "split"),
  ];
}
