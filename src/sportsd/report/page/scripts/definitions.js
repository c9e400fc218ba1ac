// What each term means, for a reader who has only this page.

const PROBE_DEFINITIONS = new Map([
  ["q1_prob", "the probability that the model gives each action"],
  ["q2_value", "the value that the model gives each action"],
  ["q3_ev", "the expected value that the model gives each action"],
  ["choice", "one action, which the model names outright"],
]);

const REFERENCE_DEFINITIONS = new Map([
  ["players", "The choices made on the pitch."],
  ["random", "Any option, with equal chance."],
  ["always_shoot", "Shoots where it can, and otherwise picks at random."],
  ["best_pass", "The best pass, even when a shot is better."],
  ["oracle", "Always the best option."],
]);

const RELEASE_KIND_NOTES = {
  sample: "In this sample the games, the values and the models are invented.",
  generated: "This release was generated from match data: its pictures are drawn, and its values are the estimates of a fitted model.",
};

// A generated key is one model's estimate, which the page does not call optimal.
const BEST_OPTION_LABEL = data.releaseKind === "generated" ? "Best by this model" : "Optimal";

const VALUE_DEFINITIONS = {
  sample: "What an action is worth to the team. In this sample the values are invented.",
  generated: "What an action is worth to the team, as estimated by the value model that was fitted when this release was generated.",
  benchmark: "What an action is worth to the team, from a possession-value model (VAEP): "
    + "the change in its chance of scoring soon, less the change in its chance of conceding.",
};

// What the runs of this report were shown, by condition.
function describeConditions() {
  const conditions = getDistinct(tables.metrics.filter((row) => row.kind === "model"), "condition").sort();
  const describeInput = (condition) =>
    tables.conditions.find((row) => row.condition === condition)?.meaning.toLowerCase() ?? "an input that its author defined";
  const fullInput = "the seconds before the decision, as a clip or its frames, and a map of the options";
  const variants = conditions.filter((condition) => condition !== "full").map((condition) => `__${condition} saw ${describeInput(condition)}`);
  return [
    conditions.includes("full") && `A model saw ${fullInput}.`,
    variants.length > 0 && `A run whose name ends in ${variants.join("; one in ")}.`,
  ].filter(Boolean).join(" ");
}

const STRATUM_WARNING = "Strata are defined by the player’s own shortfall, so inside one the comparison with the player "
  + "is biased by construction. Compare models with each other there.";

const TERMS = {
  value: ["Expected value", data.valueDefinition ?? VALUE_DEFINITIONS[data.releaseKind]],
  regret: ["Regret", "The expected value of the best option minus that of the chosen one. 0 is optimal, and lower is better."],
  skill: ["Skill", "Where the choice falls between a random pick (0) and the best option (1). It is negative below random. "
    + "Every event counts equally, whereas regret weighs events by what is at stake, so the two can order contestants differently."],
  accuracy: ["Accuracy", "The share of events in which the chosen option has the highest expected value."],
  coverage: ["Coverage", "The share of events with a usable answer. The rest score as a random pick."],
  probe: ["Probe", "A question put to the model about each option. Its pick is the option that it rates highest, and tied picks earn their mean. "
    + probes.map((probe) => `${probe} is ${PROBE_DEFINITIONS.get(probe)}. `).join("")
    + `The headline probe, which ranks use, is ${headlineProbe}; a run that lacks it uses another.`],
  run: ["Run", `One model under one condition. ${describeConditions()}`],
  experiment: ["Experiment", "Runs that belong together. A repeat is one of them, such as one training seed, and a checkpoint is a step of training. "
    + "Repeats are averaged within each event, and an experiment’s interval covers the variation between games and between repeats."],
  repeatSd: ["Regret SD", "The standard deviation of the repeats’ mean regret."],
  split: ["Split", `A part of the release: ${keySplits.join(", ")}.${keySplits.length > 1 ? " All pools their events." : ""}`],
  stratum: ["Stratum", "A band of how much value the real player’s choice gave up, by the answer key: "
    + "low where the player chose well, medium, and high where the player chose badly."],
  stake: ["At stake", "The regret of a random pick in the event."],
  interval: ["Interval", "A 95% confidence interval, clustered by game because the events of one game are not independent."],
  pValue: ["p-value", "How often a paired gap this large would arise between equals. Holm’s adjustment raises it for the number of tests, "
    + "so that the chance of any false finding among them is 5%. “No clear difference” does not mean equal."],
};

function renderGlossary(...termKeys) {
  const entries = termKeys.filter((key) => key !== "probe" || probes.length).map((key) => TERMS[key]);
  return h("section.card.glossary", {}, h("h2", {}, "Terms on this page"),
    h("dl", {}, entries.map(([term, definition]) => h("div", {}, h("dt", {}, term), h("dd", {}, definition)))));
}

const describeProbe = (probe) => `${probe}, ${PROBE_DEFINITIONS.get(probe)}`;

// `probe` is one probe, or several.
function formatProbeScope(probe) {
  const names = [probe].flat();
  return `probe${names.length > 1 ? "s" : ""} ${formatList(names)}`;
}

function renderProbeNote(probe) {
  if (!probes.length) return null;
  return renderNote(probe || probes.length === 1
    ? `Picks come from the probe ${describeProbe(probe || headlineProbe)}.`
    : `Picks come from each run’s headline probe: ${describeProbe(headlineProbe)}, unless the run lacks it.`);
}
