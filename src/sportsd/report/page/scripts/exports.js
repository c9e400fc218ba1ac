// Downloads of tables and charts. Text from users' files stays text, by the rules of the command's own exports.
// An export is read without the page, so each takes a description of {caption, tags}. The tags form its file name.

const FORMULA_START = new RegExp(data.formulaStart);
const MAX_FILE_NAME_PART_BYTES = 48;
const MAX_FILE_STEM_BYTES = 240;
const METRIC_DIRECTIONS = "Lower regret is better; higher skill and accuracy are better.";
const INTERVAL_NOTE = "Intervals are 95%, clustered by game, and not adjusted.";

const formatSize = ({ n_events, n_games }) => formatCount(n_events, "event") + (n_games ? ` from ${formatCount(n_games, "game")}` : "");

// `names` are the contestants that the export is about, `probe` is one probe or several, and `size` is a row with n_events.
function describeExport({ names = [], split, probe, size, tags = [] }, ...notes) {
  const scope = [names.length === 2 ? names.join(" against ") : formatList(names), `${size ? `${formatSize(size)} ` : ""}in ${formatScope(split)}`, probe?.length > 0 && formatProbeScope(probe)];
  const text = scope.filter(Boolean).join(", ");
  return {
    caption: [`${names.length ? text : capitalize(text)}.`, ...notes].filter(Boolean).join(" "),
    tags: [...names.flatMap((name, index) => (index ? ["vs", name] : [name])), split, [probe].flat().join("-"), ...tags],
  };
}

function truncateUtf8(text, maxByteCount) {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxByteCount)).read);
}

// A long part keeps its end, since the names of related runs differ there.
function formatFileNamePart(text) {
  const part = text.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "");
  if (truncateUtf8(part, MAX_FILE_NAME_PART_BYTES) === part) return part;
  const reverse = (value) => Array.from(value).reverse().join("");
  return `${truncateUtf8(part, MAX_FILE_NAME_PART_BYTES / 2)}-${reverse(truncateUtf8(reverse(part), MAX_FILE_NAME_PART_BYTES / 2))}`;
}

function downloadFile(nameParts, extension, blob) {
  const stem = truncateUtf8(["sportsd", ...nameParts].filter(Boolean).map(formatFileNamePart).join("-"), MAX_FILE_STEM_BYTES);
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `${stem}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Each format is [label, extension, function that returns a Blob].
function renderExportButtons(title, tags, kind, formats) {
  const renderButton = ([label, extension, createBlob]) => h("button", {
    type: "button",
    "aria-label": `Save ${title} as ${label}`,
    onclick: async () => downloadFile([title, ...tags], extension, await createBlob()),
  }, label);
  return h("div.exports", {}, `Save ${kind} as`, formats.map(renderButton));
}

function renderTableExports(title, columns, rows, { caption, tags, getGroup }) {
  const exportedColumns = columns.filter((column) => column.getValue);
  const fullCaption = `${title}: ${caption}`;
  const createLatex = () => formatLatex(exportedColumns, rows, fullCaption, getGroupHeadings(rows, getGroup));
  return renderExportButtons(title, tags, "table", [
    ["CSV", "csv", () => new Blob([formatCsv(exportedColumns, rows, fullCaption)], { type: "text/csv" })],
    ["LaTeX", "tex", () => new Blob([createLatex()], { type: "application/x-tex" })],
  ]);
}

function formatCsvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = FORMULA_START.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Values are not rounded. An estimate takes three columns. The caption and the release's notice, if any, take the last.
function formatCsv(columns, rows, caption) {
  const fields = columns.flatMap(({ key, csvName = key, getValue, hasInterval }) => [
    [csvName, getValue],
    ...(hasInterval ? [`${key}_low`, `${key}_high`].map((bound) => [bound, (row) => row[bound]]) : []),
  ]);
  fields.push(["caption", () => caption]);
  if (data.notice) fields.push(["notice", () => data.notice]);
  const records = [fields.map(([name]) => name), ...rows.map((row) => fields.map(([, getValue]) => getValue(row)))];
  return records.map((record) => `${record.map(formatCsvCell).join(",")}\n`).join("");
}
