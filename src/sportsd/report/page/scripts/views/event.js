// One event: its options, the players' positions, every pick and rating, and its media.

const ROLE_LABELS = new Map([["actor", "Ball"], ["teammate", "Teammate"], ["opponent", "Opponent"], ["keeper", "Keeper"]]);
const MEDIA_STATUS_NOTES = {
  omitted: "The action map, frames and clip were left out of this page (sportsd report --no-media).",
  moved: "The action map, frames and clip were left out: the release’s directory was gone when this page was written.",
  absent: "This release has no action maps, frames or clips.",
  linked: "The release has no action map, frames or clip for this event.",
};

const hasPicked = (answer, option) => answer?.actions?.includes(option.action) ?? false;

function renderEventView() {
  const [event] = getEventsByUid(getQueryParameter("in"), getQueryParameter("uid"));
  if (!event) return renderNotFound("This report has no such event.");
  // `ratings` overrides the probe on this page alone, because `probe` also filters the list that Next steps through.
  const probeChoice = getChoice("ratings", ["headline", ...probes], getProbe() || "headline", (probe) => `This report has no probe “${probe}”`);
  const probe = probeChoice === "headline" ? "" : probeChoice;
  const answers = data.detailed.map((name) => getAnswer(name, probe, event)).filter(Boolean);
  const caption = `Event ${event.uid}, in the split ${event.split}.`;
  return [
    renderEventSteps(event),
    renderHeading(event.uid),
    renderIntroduction(joinDetails(event.split, event.game, ...describeEvent(event))),
    renderTiles(
      ["Optimal", getOptimalActions(event).join(", "), `expected value ${formatMeasure(event.v_optimal)}`],
      ["The player chose", event.player?.actions?.join(", ") ?? MISSING_VALUE,
        event.player?.actions ? `regret ${formatMeasure(event.player.regret)}` : "not among the options"],
      ["At stake", formatMeasure(event.stake), "regret of a random pick"],
      ["Margin", formatMeasure(event.margin), "best over second best"],
    ),
    renderCardRow(renderOptionsCard(event, answers, caption), renderPositionsCard(event, caption)),
    data.detailed.length > 0 && renderPicksCard(event, answers, probe, caption),
    renderMedia(event),
    renderGlossary("value", "regret", "stratum", "probe"),
  ];
}

// Previous and Next step through the list that the reader came from: a comparison's, or else the event list.
function renderEventSteps(event) {
  const pair = getQueryParameter("a") && getComparedPair();
  const events = pair ? selectDifferingEvents(pair.a, pair.b) : selectEvents(getEventFilters()).rows;
  const index = events.findIndex((other) => other.index === event.index);
  const parameters = getQueryParameters();
  const listUrl = buildUrl(pair ? "compare" : "events", { ...parameters, in: null, uid: null, ratings: null, page: getPageNumber(index) });
  const renderStep = (text, other) => renderStepLink(text, other && buildEventUrl(other, parameters), `event-${text.toLowerCase()}`);
  return h("div.steps", {},
    renderBackLink(pair ? "Compare" : "Events", listUrl, getEventRowAttributes(event)["data-row"]),
    index >= 0 && [
      h("span.note", {}, `${formatCount(index + 1)} of ${formatCount(events.length)}`),
      renderStep("Previous", events[index - 1]),
      renderStep("Next", events[index + 1]),
    ]);
}

// The runs that the reader is following are always named.
function summarizeRuns(names) {
  if (names.length <= 2) return names.join(", ");
  const selectedNames = names.filter((name) => ["model", "a", "b"].some((parameter) => getQueryParameter(parameter) === name));
  const listedNames = selectedNames.length ? selectedNames : names.slice(0, 1);
  return `${listedNames.join(", ")} and ${names.length - listedNames.length}\u00a0more`;
}

function renderOptionsCard(event, answers, caption) {
  const rows = event.options.toSorted((a, b) => b.ev - a.ev).map((option) => {
    const names = answers.filter((answer) => hasPicked(answer, option)).map((answer) => answer.contestant);
    const labels = [
      formatMeasure(option.ev),
      option.regret === 0 && "★\u00a0optimal",
      hasPicked(event.player, option) && "◆\u00a0the\u00a0player",
      names.length > 0 && `●\u00a0${summarizeRuns(names)}`,
    ];
    return { label: option.action, value: option.ev, is_optimal: option.regret === 0, note: labels.filter(Boolean).join("\u2003") };
  });
  return renderCard("What each option was worth",
    renderNote("A letter is a pass to that teammate."),
    renderChart("Expected value of each option", { definition: "options", caption, datasets: { rows } }));
}

function renderPositionsCard(event, caption) {
  const positions = getPositions(event);
  const title = positions.length ? "Where the players were" : "Where the ball was";
  if (hasPosition(event) && !positions.some((row) => row.role === "actor")) positions.push({ role: "actor", x: event.pitch_x, y: event.pitch_y });
  if (!positions.length) return renderCard(title, renderEmptyState("The ball’s position is unknown for this event."));
  // The large lettered markers come first, so that they hide no other player.
  const getDrawOrder = (row) => (row.role === "actor" ? 2 : row.action ? 0 : 1);
  const rows = positions.sort((a, b) => getDrawOrder(a) - getDrawOrder(b)).map(({ role, action, x, y }) =>
    ({ role: role === "teammate" && action ? "Pass option" : ROLE_LABELS.get(role), action: role === "teammate" ? action ?? "" : "", x, y }));
  return renderCard(title,
    renderNote(hasPosition(event) && `The ball is at x = ${formatFixed(event.pitch_x, 1)} m, y = ${formatFixed(event.pitch_y, 1)} m. `,
      "The team attacks the goal on the right.", rows.length > 1 && " Only players in the camera’s view are known."),
    renderChart(title, { definition: "positions", caption, datasets: { rows }, domains: { role: getDistinct(rows, "role").reverse() } }));
}

function defineOptionColumn(option) {
  // A probe that only lists actions has ranks, which arrive as text such as "#1".
  const formatRating = (rating) => (rating == null ? null : String(rating).replace("-", "−"));
  const formatCell = (answer) => formatRating(getRating(answer, option)) ?? (hasPicked(answer, option) ? "pick" : null);
  return defineColumn(`rating_${option.action}`, option.action, {
    className: option.regret === 0 ? "option optimal" : "option",
    getValue: (answer) => getRating(answer, option),
    formatForLatex: (answer) => formatCell(answer) ?? MISSING_VALUE,
    render: (answer) => (hasPicked(answer, option) ? h("mark", {}, formatCell(answer)) : formatCell(answer) ?? "·"),
  });
}

function renderPicksCard(event, answers, probe, caption) {
  const renderName = (answer) => [
    answer === event.player ? h("b", {}, "the player") : renderModelLink(answer.contestant),
    answer !== event.player && !probe && answer.probe !== headlineProbe && renderBadge(answer.probe),
    !answer.actions && renderDetail(`${answer.status}, so scored as a random pick`),
  ];
  const columns = [
    defineColumn("contestant", "Contestant", { className: "name", render: renderName }),
    defineNumberColumn("regret", "Regret"),
    ...event.options.map(defineOptionColumn),
    defineColumn("pick", null, { getValue: formatPick }),
    defineColumn("uid", null, { getValue: () => event.uid }),
    ...defineCsvColumns("probe"),
  ];
  const absentNames = data.detailed.filter((name) => !answers.some((answer) => answer.contestant === name));
  const unratedNames = getDistinct(answers.filter((answer) => answer.probe !== "choice"), "contestant").filter((name) => !data.withRatings.includes(name));
  return renderCard("Picks and ratings",
    renderNote("Each run’s own number for each option, with its pick filled in. Tied picks earn their mean. ★ marks the optimal action."),
    probes.length > 1 && renderControls(renderSwitch("Probe", "ratings", createProbeChoices(probes, "headline"), probe || "headline")),
    renderProbeNote(probe),
    renderTable("Picks and ratings", columns, [event.player, ...answers].filter(Boolean), {
      className: "picks",
      caption: `${caption} Ratings of the ${formatProbeScope(probe)}.`,
      getRowAttributes: (answer) => ({ class: answer === event.player ? "human" : "model" }),
    }),
    absentNames.length > 0 && renderNote(`Not listed, for lack of ${probe ? "this probe or " : ""}this event: `, renderNameList(absentNames), "."),
    unratedNames.length > 0 && renderNote("To keep the page small, it holds the picks but not the ratings of ", renderNameList(unratedNames),
      ". Add a run’s with ", renderCode("sportsd report --model NAME"), "."));
}

function renderMedia(event) {
  const { map, clip, frames = [] } = data.media.links?.[event.index] ?? {};
  if (!map && !clip && !frames.length) return renderCard("Pictures", renderNote(MEDIA_STATUS_NOTES[data.media.status]));
  // Where a link is broken, as when the page has been mailed, a note replaces the media.
  const onerror = ({ target }) => {
    const container = target.closest(".media");
    target.closest("figure").remove();
    if (container && !container.querySelector("figure")) {
      container.replaceWith(renderNote("Not shown: the release’s media are not where this page links to them, or this browser cannot read them."));
    }
  };
  const renderImage = (src, alt, caption) => h("figure", {}, h("a", { href: src }, h("img", { src, alt, onerror })), caption && h("figcaption", {}, caption));
  const renderFrame = (src, index) => renderImage(src, `Frame ${index + 1}`, `Frame ${index + 1}`);
  return renderCardRow(
    map && renderCard("Action map", h("div.media", {}, renderImage(map, "The lettered action map"))),
    clip && renderCard("Clip", h("div.media", {}, h("figure", {}, h("video", { src: clip, controls: true, preload: "metadata", onerror })))),
    frames.length > 0 && renderCard("Frames", h("div.media.frames", {}, frames.map(renderFrame))),
  );
}
