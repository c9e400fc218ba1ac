// An event's options: their values, why the best one is best, and where they are on the pitch.

const ROLE_LABELS = new Map([["actor", "Ball"], ["teammate", "Teammate"], ["opponent", "Opponent"], ["keeper", "Opponents’ keeper"]]);
const ARROW_KINDS = { best: "Best option", player: "Player’s choice", model: "Selected run’s pick" };
const UNKNOWN_BALL_NOTE = "The ball’s position is unknown for this event.";
// Within this distance of the line, an onside teammate's margin is stated too.
const NEAR_OFFSIDE_METRES = 1;

const hasPicked = (answer, option) => answer?.actions?.includes(option.action) ?? false;
const hasFeatures = (option) => [option.success_probability, option.success_value, option.failure_value].every((value) => value != null);
const formatOption = (option) => (option.is_shot ? "the shot" : `the pass to ${option.action}${option.offside_margin > 0 ? ` (${describeOffside(option)} in the frame)` : ""}`);

// A chance that is neither 0 nor 1 never rounds to either.
function formatChance(value) {
  if (value == null) return MISSING_VALUE;
  if (value > 0 && value < 0.0995) return value < 0.0005 ? "under 0.1%" : formatPercent(value);
  return value < 1 && value >= 0.995 ? "over 99%" : `${Math.round(value * 100)}%`;
}

function describeOffside({ offside_margin: margin }) {
  if (margin == null || margin < -NEAR_OFFSIDE_METRES) return null;
  if (margin === 0) return "on the offside line";
  return `${Math.abs(margin) < 0.05 ? "under 0.1" : formatFixed(Math.abs(margin), 1)}\u00a0m ${margin > 0 ? "offside" : "onside"}`;
}

// The selected runs are always named.
function summarizeRuns(names) {
  if (names.length <= 2) return names.join(", ");
  const selectedNames = names.filter((name) => getSelectedRuns().includes(name));
  const listedNames = selectedNames.length ? selectedNames : names.slice(0, 1);
  return `${listedNames.join(", ")} and ${names.length - listedNames.length}\u00a0more`;
}

function describeOutcomes(option) {
  return `succeeds ${formatChance(option.success_probability)} of the time, and is worth ${formatMeasure(option.success_value)} if it does `
    + `and ${formatMeasure(option.failure_value)} if not`;
}

// Names the terms of the expected value in which `chosen` falls short of `best`, and any in which it is ahead.
function describeShortfall(chosen, best) {
  const describeTerm = (key, format, [higher, lower]) => format(chosen[key]) !== format(best[key])
    && { isAhead: chosen[key] > best[key], text: `${chosen[key] > best[key] ? higher : lower} (${format(chosen[key])})` };
  const chance = describeTerm("success_probability", formatChance, ["is likelier to succeed", "is less likely to succeed"]);
  const success = describeTerm("success_value", formatMeasure, ["gains more if it does", "gains less if it does"]);
  const failure = describeTerm("failure_value", formatMeasure, ["is worth more if it fails", "is worth less if it fails"]);
  if (success && !chance) success.text = success.text.replace("it does", "it succeeds");
  // The value of a failure is named only where the other terms do not explain the gap.
  const terms = [chance, success].filter(Boolean);
  if (failure && terms.every((term) => term.isAhead)) terms.push(failure);
  return terms.map((term, index) => (index ? `${term.isAhead === terms[index - 1].isAhead ? " and" : " but"} ${term.text}` : term.text)).join("");
}

// One sentence on the best option against the player's choice.
function explainBestOption(options, player) {
  const chosen = options.find((option) => hasPicked(player, option));
  const best = chosen?.regret === 0 ? chosen : options[0];
  if (options.length > 1 && options.every((option) => option.regret === 0)) return "Every option has the same expected value.";
  const opening = `${BEST_OPTION_LABEL} is ${formatOption(best)}${best === chosen ? ", which the player chose" : ""}`;
  const outcomes = hasFeatures(best) ? `: it ${describeOutcomes(best)}` : "";
  if (!chosen || best === chosen) return `${opening}${outcomes}.`;
  const shortfall = hasFeatures(best) && hasFeatures(chosen) && describeShortfall(chosen, best);
  const loss = chosen.regret < 0.00005 ? "under 0.0001" : formatMeasure(chosen.regret);
  return `${opening}${outcomes}; the player chose ${formatOption(chosen)}, which ${shortfall ? `${shortfall}, and so ` : ""}is worth ${loss} less on average.`;
}

function renderOptionValuesCard(event, options, answers, description) {
  const rows = options.map((option) => {
    const names = answers.filter((answer) => hasPicked(answer, option)).map((answer) => answer.contestant);
    const labels = [
      formatMeasure(option.ev),
      option.regret === 0 && `★ ${BEST_OPTION_LABEL.toLowerCase()}`,
      hasPicked(event.player, option) && "◆ the player",
    ].filter(Boolean).map((label) => label.replaceAll(" ", "\u00a0"));
    if (names.length) labels.push(`●\u00a0${summarizeRuns(names)}`);
    return { label: option.action, value: option.ev, is_optimal: option.regret === 0, note: labels.join("\u2003") };
  });
  return renderCard("What each option was worth",
    renderNote("A letter is a pass to that teammate.", answers.length > 0 && " ● marks the runs that picked it."),
    renderChart("Expected value of each option", { definition: "options", ...description, datasets: { rows } }));
}

function renderOptionFeaturesCard(event, options, description) {
  if (!options.some((option) => option.success_probability != null)) return null;
  const getMarks = (option) => [option.regret === 0 && BEST_OPTION_LABEL.toLowerCase(), hasPicked(event.player, option) && "the player’s choice"].filter(Boolean);
  const columns = [
    defineColumn("action", "Option", {
      className: "name",
      formatForLatex: (option) => formatNameWithBadges(option.action, [...getMarks(option), describeOffside(option)].filter(Boolean)),
      render: (option) => [
        h("b", {}, option.action), getMarks(option).map(renderBadge),
        describeOffside(option) && h("span.badge", { class: option.offside_margin > 0 && "offside" }, option.offside_margin > 0 && "⚑ ", describeOffside(option)),
      ],
    }),
    defineNumberColumn("success_probability", "Chance of success", { format: formatChance }),
    defineNumberColumn("success_value", "Value if it succeeds"),
    defineNumberColumn("failure_value", "Value if it fails"),
    defineNumberColumn("ev", "Expected value", { className: "selected" }),
    ...defineCsvColumns("regret", "offside_margin"),
    defineColumn("uid", null, { getValue: () => event.uid }),
  ];
  return renderCard("Risk and reward",
    renderNote("A pass succeeds when the teammate receives it, and a shot when it scores. The expected value is the mean of the two values, ",
      "weighted by their chances, so an unlikely option can be the best."),
    renderTable("Risk and reward", columns, options, { ...description, className: "features" }),
    options.some((option) => option.offside_margin > 0) && renderNote("⚑ The teammate is beyond the offside line in this frame. ",
      "Positions are approximate, and a defender can be out of view, so such a pass can still succeed."),
    options.some((option) => option.success_probability === 0 && option.offside_margin == null)
      && renderNote("A chance of 0% means that the answer key rules the option out, as a key may for a teammate whom it takes to be offside."));
}

// The visible players, and the ball and the lettered teammates where only the key gives their positions.
function getPitchPlayers(event, options) {
  const players = getPositions(event).map(({ role, action, x, y, isKeeper }) =>
    ({ role: role === "teammate" && isKeeper ? "Own keeper" : ROLE_LABELS.get(role), action: role === "teammate" ? action ?? "" : "", x, y }));
  for (const { action, is_shot: isShot, target_x: x, target_y: y } of options) {
    if (!isShot && x != null && y != null && !players.some((player) => player.action === action)) players.push({ role: "Teammate", action, x, y });
  }
  if (hasPosition(event) && !players.some((player) => player.role === "Ball")) players.push({ role: "Ball", action: "", x: event.pitch_x, y: event.pitch_y });
  // The ball is drawn last, so that nothing hides it.
  return players.sort((a, b) => (a.role === "Ball") - (b.role === "Ball"));
}

function renderPositionsCard(event, options, answers, description) {
  const players = getPitchPlayers(event, options);
  const title = players.length > 1 ? "Where the players were" : "Where the ball was";
  if (!players.length) return renderCard(title, renderEmptyState(UNKNOWN_BALL_NOTE));
  const ball = players.find((player) => player.role === "Ball");
  const goal = { x: data.pitch.length, y: data.pitch.width / 2 };
  const getTarget = (option) => (option.is_shot ? goal : players.find((player) => player.action === option.action));
  const selectedAnswer = answers.find((answer) => answer.contestant === getQueryParameter("model"));
  const arrows = [
    [ARROW_KINDS.best, (option) => option.regret === 0],
    [ARROW_KINDS.player, (option) => hasPicked(event.player, option)],
    [ARROW_KINDS.model, (option) => hasPicked(selectedAnswer, option)],
  ].flatMap(([kind, isMarked]) => options.filter((option) => isMarked(option) && getTarget(option))
    .map((option) => ({ ...getTarget(option), action: option.action, kind })));
  const offsideLine = options.find((option) => option.offside_line != null)?.offside_line;
  const offsideActions = options.filter((option) => option.offside_margin > 0).map((option) => option.action);
  for (const player of players) {
    const hasArrow = (kind) => arrows.some((arrow) => arrow.kind === kind && arrow.action === player.action);
    Object.assign(player, { is_offside: offsideActions.includes(player.action), is_best: hasArrow(ARROW_KINDS.best), is_chosen: hasArrow(ARROW_KINDS.player) });
  }
  const wholePitch = [{ x: 0, y: 0 }, { x: data.pitch.length, y: data.pitch.width }];
  const focusPoints = players.length > 1 ? [...players, ...options.filter((option) => option.is_shot).map(getTarget)] : wholePitch;
  const note = [
    ball ? `The ball is at x = ${formatFixed(ball.x, 1)} m, y = ${formatFixed(ball.y, 1)} m.` : UNKNOWN_BALL_NOTE,
    "The team attacks the goal on the right.",
    players.length > 1 && "Only players in the camera’s view are known.",
    offsideActions.length > 0 && `Offside in the frame, with an amber edge: ${offsideActions.join(", ")}.`,
  ].filter(Boolean).join(" ");
  return renderCard(title, renderNote(note), renderChart(title, {
    definition: "positions",
    tags: description.tags,
    caption: [description.caption, note, selectedAnswer && `The selected run is ${selectedAnswer.contestant}.`].filter(Boolean).join(" "),
    datasets: { rows: players },
    domains: { role: getDistinct(players, "role").reverse(), ...(arrows.length > 0 && { kind: getDistinct(arrows, "kind") }) },
    layOut: (spec, width) => layOutEventPitch(spec, width, { ball, players, arrows, offsideLine, focusPoints }),
  }));
}
