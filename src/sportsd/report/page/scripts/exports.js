// Downloads of tables and charts. Text from users' files stays text, by the rules of the command's own exports.

const FORMULA_START = new RegExp(data.formulaStart);
const MAX_TABULAR_ROWS = 40;
const FOOTNOTE_WIDTH = 500;

function downloadFile(title, extension, blob) {
  const stem = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "");
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `sportsd-${stem}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Each format is [label, extension, function that returns a Blob].
function renderExportButtons(title, kind, formats) {
  const renderButton = ([label, extension, createBlob]) => h("button", {
    type: "button",
    "aria-label": `Save ${title} as ${label}`,
    onclick: async () => downloadFile(title, extension, await createBlob()),
  }, label);
  return h("div.exports", {}, `Save ${kind} as`, formats.map(renderButton));
}

function renderTableExports(title, columns, rows, caption) {
  const exportedColumns = columns.filter((column) => column.getValue);
  return renderExportButtons(title, "table", [
    ["CSV", "csv", () => new Blob([formatCsv(exportedColumns, rows)], { type: "text/csv" })],
    ["LaTeX", "tex", () => new Blob([formatLatex(exportedColumns, rows, caption)], { type: "application/x-tex" })],
  ]);
}

function formatCsvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = FORMULA_START.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Values are not rounded. An estimate takes three columns, and the release's notice, if any, takes the last.
function formatCsv(columns, rows) {
  const fields = columns.flatMap(({ key, csvName = key, getValue, hasInterval }) => [
    [csvName, getValue],
    ...(hasInterval ? [`${key}_low`, `${key}_high`].map((bound) => [bound, (row) => row[bound]]) : []),
  ]);
  if (data.notice) fields.push(["notice", () => data.notice]);
  const records = [fields.map(([name]) => name), ...rows.map((row) => fields.map(([, getValue]) => getValue(row)))];
  return records.map((record) => `${record.map(formatCsvCell).join(",")}\n`).join("");
}

const LATEX_SYMBOLS = new Map([["−", "$-$"], ["–", "--"], ["’", "'"], ["\u00a0", "~"], ["≥", "$\\geq$"]]);

function escapeLatex(text) {
  const escapeCharacter = (character) => LATEX_SYMBOLS.get(character) ?? data.latexEscapes[character.codePointAt(0)] ?? character;
  return Array.from(escapeControlCharacters(text), escapeCharacter).join("");
}

function formatLatexCell(column, row) {
  const text = column.formatForLatex?.(row) ?? column.format(column.getValue(row));
  const bounds = [row[`${column.key}_low`], row[`${column.key}_high`]];
  if (!column.showsInterval || bounds[0] == null) return escapeLatex(text);
  return `${escapeLatex(text)} [${bounds.map((bound) => escapeLatex(column.format(bound))).join(", ")}]`;
}

// A booktabs table, as displayed. One that is too long for a page is a longtable.
function formatLatex(allColumns, rows, caption) {
  const columns = allColumns.filter((column) => column.title && !column.isOmittedFromLatex);
  const isLong = rows.length > MAX_TABULAR_ROWS;
  const environment = isLong ? "longtable" : "tabular";
  const formatLine = (cells) => `${cells.join(" & ")} \\\\`;
  const formatFootnote = (text) => formatLine([`\\multicolumn{${columns.length}}{l}{\\footnotesize ${escapeLatex(text)}}`]);
  return [
    `% Needs \\usepackage{booktabs${isLong ? ",longtable" : ""}} and, for accented names, \\usepackage[T1]{fontenc}`,
    `\\begin{${environment}}{${columns.map((column) => (column.isNumeric ? "r" : "l")).join("")}}`,
    "\\toprule",
    formatLine(columns.map((column) => escapeLatex(column.title))),
    isLong ? "\\midrule\\endhead" : "\\midrule",
    ...rows.map((row) => formatLine(columns.map((column) => formatLatexCell(column, row)))),
    "\\bottomrule",
    ...[caption, data.notice].filter(Boolean).flatMap((text) => wrapText(text, FOOTNOTE_WIDTH)).map(formatFootnote),
    `\\end{${environment}}`,
    "",
  ].join("\n");
}
