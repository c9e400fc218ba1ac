// A run's tendencies: how its choices differ from the players' and from chance.

const TRAITS = new Map([
  ["shot_rate", ["Shot rate", "How often it shoots."]],
  ["success_probability", ["Success probability", "The chance that its action comes off. Higher is safer."]],
  ["outcome_sd", ["Outcome SD", "The spread between success and failure of its action. Lower is safer."]],
  ["success_value", ["Value if successful", "What its action is worth if it comes off."]],
  ["progression", ["Pass progression", "Metres gained towards the goal line, where both it and the player pass."]],
  ["player_agreement", ["Agreement with the player", "How often it picks what the player picked."]],
  ["shared_mistake_rate", ["Shared mistakes", "Where both are wrong, how often in the same way: the fair measure of imitation."]],
]);

const getTendencies = createIndex(tables.tendencies, "contestant");

function describeTendency(row) {
  if (row.p_holm == null) return "not tested";
  return row.is_separated ? `${row.diff > 0 ? "above" : "below"} ${row.reference}` : "no clear difference";
}

function renderTendenciesCard(run) {
  const title = "How it chooses";
  if (!data.withTendencies.includes(run.contestant)) return renderCard(title, renderEmptyState(renderMissingDetail(run.contestant)));
  const allRows = [...TRAITS.keys()].flatMap((trait) => getTendencies(run.contestant).filter((row) => row.trait === trait && splits.includes(row.split)));
  const rows = allRows.filter((row) => row.split === run.split);
  if (!rows.length) return renderCard(title, renderEmptyState(`It has no answers on its headline probe in ${formatScope(run.split)}.`));
  const columns = [
    defineColumn("trait", "Trait", {
      className: "name",
      format: (trait) => TRAITS.get(trait)[0],
      render: (row) => [h("b", {}, TRAITS.get(row.trait)[0]), renderDetail(TRAITS.get(row.trait)[1])],
    }),
    defineNumberColumn("model_mean", "This run"),
    defineNumberColumn("reference_mean", "Reference", { render: (row) => [formatMeasure(row.reference_mean), renderDetail(row.reference)] }),
    defineEstimateColumn("diff", "Difference"),
    defineNumberColumn("p_holm", "Holm’s p", { format: formatProbability }),
    defineColumn("verdict", "Verdict", { getValue: describeTendency }),
    ...defineCsvColumns("reference", "n_events", "contestant", "split", "probe"),
  ];
  const points = allRows.map((row) =>
    ({ ...createIntervalRow(formatChartLabel(formatSplit(row.split)), row, "diff"), trait: data.traitTitles[row.trait], is_separated: row.is_separated }));
  const adjustment = `Holm’s p adjusts for the ${formatCount(getMaximum(rows.map((row) => row.family_size)), "trait")} of a split.`;
  const legend = `Bars are 95% intervals, and blue marks a Holm-adjusted p of at most 0.05. ${adjustment}`;
  const scopeNote = "Each trait covers the answered events where it is defined, and neither direction is better.";
  const getHeadlineRun = (split) => getContestantMetrics(run.contestant).find((row) => row.split === split && row.is_headline) ?? run;
  return renderCard(title,
    renderNote(`On its headline probe, ${rows[0].probe}, over the answered events where each trait is defined. ${legend}`),
    renderChart("Tendencies", {
      definition: "tendencies",
      ...describeRun(getHeadlineRun(allRows[0].split), {}, scopeNote, legend),
      datasets: { rows: points },
      domains: { label: getDistinct(points, "label") },
    }),
    renderTable("Tendencies", columns, rows, describeRun(getHeadlineRun(run.split), {}, scopeNote,
      "The reference is chance for agreement and shared mistakes, and otherwise the players.", INTERVAL_NOTE, adjustment)));
}
