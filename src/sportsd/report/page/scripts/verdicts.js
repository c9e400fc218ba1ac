// The marts' tests as sentences and columns. A pair's own test comes first, and Holm's adjustment second.

const describeUntestedGap = (gap) => (gap.has_zero_variance ? "every game shows the same gap" : "too few games");

// `is_significant` is decided in SQL, before the p-value is rounded for the page.
function describePlayerGap(gap) {
  if (gap.verdict === "untested") return `Not tested against the players: ${describeUntestedGap(gap)}.`;
  const isLower = gap.regret_diff < 0;
  const difference = `${formatMeasure(Math.abs(gap.regret_diff))} ${isLower ? "less" : "more"} regret`;
  const ownTest = formatPValue(gap.p_value);
  const adjustedTest = gap.family_size > 1 ? `; adjusted for ${formatCount(gap.family_size, "run")}, ${formatPValue(gap.p_holm)}` : "";
  if (gap.verdict !== "unclear") return `${isLower ? "Better" : "Worse"} than the players: ${difference} (${ownTest}${adjustedTest}).`;
  if (!gap.is_significant) return `No clear difference from the players (${ownTest}${adjustedTest}).`;
  return `${difference} than the players, but unclear after adjustment (${ownTest}${adjustedTest}).`;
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

const definePValueColumn = (key = "p_value") => defineNumberColumn(key, "p", { format: formatProbability });

// Holm's p-value with the size of its family. `noun` names what the family counts.
function defineAdjustedPValueColumns(noun) {
  const describeFamily = (row) => row.p_holm != null && `among ${formatCount(row.family_size, noun)}`;
  return [
    defineNumberColumn("p_holm", "Holm’s p", {
      format: formatProbability,
      render: (row) => [formatProbability(row.p_holm), renderDetail(describeFamily(row))],
      formatForLatex: (row) => formatProbability(row.p_holm) + (row.p_holm == null ? "" : ` (${formatCount(row.family_size, noun)})`),
    }),
    defineColumn("family_size"),
  ];
}
