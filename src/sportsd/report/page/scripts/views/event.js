// One event: its summary, every pick and rating, and its media.

const MEDIA_STATUS_NOTES = {
  omitted: "The action map, frames and clip were left out of this page (sportsd report --no-media).",
  moved: "The action map, frames and clip were left out: the release’s directory was gone when this page was written.",
  absent: "This release has no action maps, frames or clips.",
  linked: "The release has no action map, frames or clip for this event.",
};

// The runs that the reader came to this event for: a list's model, or both sides of a comparison.
const getSelectedRuns = () => ["model", "a", "b"].map(getQueryParameter).filter((name) => data.detailed.includes(name));

function renderEventView() {
  const [event] = getEventsByUid(getQueryParameter("in"), getQueryParameter("uid"));
  if (!event) return renderNotFound("This report has no such event.");
  // `ratings` overrides the probe on this page alone, because `probe` also filters the list that Next steps through.
  const probeChoice = getChoice("ratings", ["headline", ...probes], getProbe() || "headline", (probe) => `This report has no probe “${probe}”`);
  const probe = probeChoice === "headline" ? "" : probeChoice;
  const names = [...new Set([...getSelectedRuns(), ...data.detailed])];
  const answers = names.map((name) => getAnswer(name, probe, event)).filter(Boolean);
  const options = getOptionsWithFeatures(event).sort((a, b) => b.ev - a.ev);
  const subject = [event.player_name && formatEventName(event), event.game_name, `event ${event.uid}`].filter(Boolean).join(", ");
  const description = { caption: `${capitalize(subject)}, in the split ${event.split}.`, tags: [event.uid] };
  const valueDescription = { ...description, caption: `${description.caption} A higher value is better. ${TERMS.value[1]}` };
  const createPickTile = (answer) => [renderBreakable(answer.contestant), formatPick(answer), `selected run; regret ${formatMeasure(answer.regret)}`];
  return [
    renderEventSteps(event),
    renderHeading(formatEventName(event)),
    renderIntroduction(joinDetails(event.split, event.game_name ?? event.game, ...describeEvent(event)), event.player_name && [" · ", renderCode(event.uid)]),
    h("p.explanation", {}, explainBestOption(options, event.player)),
    data.releaseKind === "generated" && renderNote("“This model” is the release’s value model, not one of the runs. ", TERMS.value[1]),
    renderTiles(
      [BEST_OPTION_LABEL, getOptimalActions(event).join(", "), `expected value ${formatMeasure(event.v_optimal)}`],
      ["The player chose", event.player?.actions?.join(", ") ?? MISSING_VALUE,
        event.player?.actions ? `regret ${formatMeasure(event.player.regret)}` : "not among the options"],
      ...answers.filter((answer) => getSelectedRuns().includes(answer.contestant)).map(createPickTile),
      ["At stake", formatMeasure(event.stake), "regret of a random pick"],
      ["Margin", formatMeasure(event.margin), "best over second best"],
    ),
    renderCardRow(renderPositionsCard(event, options, answers, description),
      h("div.card-stack", {}, renderOptionFeaturesCard(event, options, valueDescription), renderOptionValuesCard(event, options, answers, valueDescription))),
    renderRepliesCard(event, names, probe),
    data.detailed.length > 0 && renderPicksCard(event, answers, probe, description),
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

function defineOptionColumn(option) {
  // A probe that only lists actions has ranks, which arrive as text such as "#1".
  const formatRating = (rating) => (rating == null ? null : String(rating).replace("-", "−"));
  const formatCell = (answer) => formatRating(getRating(answer, option)) ?? (hasPicked(answer, option) ? "pick" : null);
  return defineColumn(`rating_${option.action}`, option.action, {
    className: option.regret === 0 ? "option optimal" : "option",
    isNumeric: true,
    getValue: (answer) => getRating(answer, option),
    formatForLatex: (answer) => formatCell(answer) ?? MISSING_VALUE,
    render: (answer) => (hasPicked(answer, option) ? h("mark", {}, formatCell(answer)) : formatCell(answer) ?? "·"),
  });
}

function renderPicksCard(event, answers, probe, { caption, tags }) {
  const isSelected = (answer) => getSelectedRuns().includes(answer.contestant);
  const getProbeBadges = (answer) => (answer !== event.player && !probe && answer.probe !== headlineProbe ? [answer.probe] : []);
  const renderName = (answer) => [
    answer === event.player ? h("b", {}, "the player") : renderModelLink(answer.contestant),
    [...(isSelected(answer) ? ["selected"] : []), ...getProbeBadges(answer)].map(renderBadge),
    !answer.actions && renderDetail(`${answer.status}, so scored as a random pick`),
  ];
  const columns = [
    defineColumn("contestant", "Contestant", {
      className: "name",
      render: renderName,
      formatForLatex: (answer) => formatNameWithBadges(answer.contestant, getProbeBadges(answer)),
    }),
    defineNumberColumn("regret", "Regret"),
    ...event.options.map(defineOptionColumn),
    defineColumn("pick", "Pick", { getValue: formatPick, isExportOnly: true }),
    defineColumn("uid", null, { getValue: () => event.uid }),
    ...defineCsvColumns("probe"),
  ];
  const absentNames = data.detailed.filter((name) => !answers.some((answer) => answer.contestant === name));
  const unratedNames = getDistinct(answers.filter((answer) => answer.probe !== "choice"), "contestant").filter((name) => !data.withRatings.includes(name));
  return renderCard("Picks and ratings",
    renderNote("Each run’s own number for each option, with its pick filled in. Tied picks earn their mean. ★ marks the best option."),
    probes.length > 1 && renderControls(renderSwitch("Probe", "ratings", createProbeChoices(probes, "headline"), probe || "headline")),
    renderProbeNote(probe),
    renderTable("Picks and ratings", columns, [event.player, ...answers].filter(Boolean), {
      className: "picks",
      caption: `${caption} ${BEST_OPTION_LABEL}: ${getOptimalActions(event).join(", ")}. Each run’s ratings are from the probe `
        + `${probe || headlineProbe}, unless its name gives another. Lower regret is better.`,
      tags: [...tags, probe || headlineProbe],
      getRowAttributes: (answer) => ({ class: answer === event.player ? "human" : isSelected(answer) ? "model selected" : "model" }),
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
