// The marts' verdicts as sentences. Every test is on regret, and each sentence says so.

const describeUntestedGap = (gap) => (gap.has_zero_variance ? "every game shows the same gap" : "too few games");

function describePlayerGap(gap) {
  const size = formatMeasure(Math.abs(gap.regret_diff));
  const pValue = gap.p_holm != null && formatPValue(gap.p_holm);
  return {
    better: `Better than the players: ${size} less regret (${pValue}).`,
    worse: `Worse than the players: ${size} more regret (${pValue}).`,
    unclear: `No clear difference in regret from the players (${pValue}).`,
    untested: `Not tested against the players: ${describeUntestedGap(gap)}.`,
  }[gap.verdict];
}

const REGRET_VERDICTS = { better: "lower", worse: "higher", unclear: "not clearly different", untested: "not tested" };

// Under another metric, the sentence gives that metric's gap, and the verdict on regret has no colour.
function renderPlayerVerdict(gap, metric = "regret") {
  const partialNote = gap.is_partial && ` On its own ${formatCount(gap.n_events, "event")} only.`;
  if (metric === "regret") return h("span.verdict", { class: gap.verdict }, describePlayerGap(gap), partialNote);
  const key = `${metric}_diff`;
  return h("span", {},
    `${METRIC_TITLES.get(metric)} minus the players’: ${formatMeasure(gap[key], key)} (${formatInterval(gap, key)}).`,
    h("br"),
    `Its regret is ${REGRET_VERDICTS[gap.verdict]}.`, partialNote);
}
