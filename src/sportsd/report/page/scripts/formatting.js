// Numbers and names as display text. This rounds, and computes nothing.

const MISSING_VALUE = "–";
const METRIC_TITLES = new Map([["regret", "Regret"], ["skill", "Skill"], ["accuracy", "Accuracy"]]);

function formatFixed(value, digits) {
  return value == null ? MISSING_VALUE : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "").replace("-", "−");
}

// `key` is a mart's column. Regret and expected values have four decimals, and differences have a sign.
function formatMeasure(value, key = "regret") {
  const sign = key.endsWith("diff") && value > 0 ? "+" : "";
  return sign + formatFixed(value, /^(skill|accuracy|spearman)/.test(key) ? 3 : 4);
}

function formatInterval(row, key, format = (value) => formatMeasure(value, key)) {
  const [low, high] = [row[`${key}_low`], row[`${key}_high`]];
  return low == null ? "no interval" : `${format(low)} to ${format(high)}`;
}

// A share below 1 never rounds up to 100%.
function formatPercent(value) {
  if (value == null) return MISSING_VALUE;
  return value === 1 ? "100%" : `${Math.min(value * 100, 99.9).toFixed(1)}%`;
}

const formatProbability = (value) => (value != null && value < 0.001 ? "<\u00a00.001" : formatFixed(value, 3));
const formatPValue = (value) => `p\u00a0${value < 0.001 ? "" : "=\u00a0"}${formatProbability(value)}`;
const formatCount = (value, noun) => value.toLocaleString("en") + (noun ? ` ${noun}${value === 1 ? "" : "s"}` : "");
const formatSplit = (split) => (split === "all" ? "All" : split);
const formatScope = (split) => (split === "all" ? "all splits" : `the split ${split}`);
const formatStratum = (stratum) => stratum.replace(/_vaep$/, "");
const capitalize = (text) => text[0].toUpperCase() + text.slice(1);
const formatList = (items) => new Intl.ListFormat("en-GB").format(items);
const joinDetails = (...parts) => parts.filter(Boolean).join(" · ");

const formatRankRange = (row) => (row.rank_best < row.rank_worst ? `${row.rank_best}–${row.rank_worst}` : null);

// XML and LaTeX have no way to write most control characters.
const escapeControlCharacters = (text) =>
  text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);

const quoteShellWord = (word) => (/^[\w.@:+][\w.@:+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const compareText = new Intl.Collator("en", { numeric: true }).compare;
