// A table as LaTeX that fits a text width of 5.5 inches. Widths are in points, and are upper estimates for
// Computer Modern, which is wider than Times. The export sets its own font size, so that they hold in any document.

const LATEX_TEXT_WIDTH = 5.5 * 72.27;
const LATEX_FONT_SIZE = 8;
const LATEX_COLUMN_GAP = 7;
const MIN_WRAPPED_COLUMN_WIDTH = 85;
const MAX_TABULAR_ROWS = 40;
const MAX_TABULAR_LINES = 56;
const LATEX_SYMBOLS = new Map([["−", "$-$"], ["–", "--"], ["’", "'"], ["“", "``"], ["”", "''"], ["\u00a0", "~"], ["≥", "$\\geq$"]]);
// A bracket needs its braces only at the start of a row.
const INTERVAL_BRACKETS = / \{\[\}(.*)\{\]\}$/;
// The first pattern that matches gives a character's width in em.
const CHARACTER_WIDTHS = [
  [/[.,:;'’![\]il]/, 0.3], [/[\s()fjrst-]/, 0.43], [/[\dacegoz–]/, 0.54], [/[a-ln-vxy]/, 0.6], [/[MW]/, 1.1], [/[\u0000-\u024f−≥]/, 0.89], [/./su, 1.1],
];

const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);
const getMaximum = (values) => values.reduce((maximum, value) => Math.max(maximum, value), 0);

const characterWidths = new Map();

function estimateCharacterWidth(character) {
  if (!characterWidths.has(character)) characterWidths.set(character, CHARACTER_WIDTHS.find(([pattern]) => pattern.test(character))[1]);
  return characterWidths.get(character);
}

const estimateLatexWidth = (text) => LATEX_FONT_SIZE * sumValues(Array.from(text, estimateCharacterWidth));

// TeX would join two hyphens, as in "org--model", into a dash.
function escapeLatex(text) {
  const escapeCharacter = (character) => LATEX_SYMBOLS.get(character) ?? data.latexEscapes[character.codePointAt(0)] ?? character;
  return text.split(/(?<=-)(?=-)/).map((part) => Array.from(part, escapeCharacter).join("")).join("{}");
}

// TeX breaks lines only at spaces, so a word that exceeds `maxWidth` gets break points: after separators, or else anywhere.
function escapeBreakableLatex(text, maxWidth) {
  const splitIfTooWide = (part, split) => (estimateLatexWidth(part) > maxWidth ? split(part) : [part]);
  return text.split(" ").map((word) => splitIfTooWide(word, splitAfterSeparators)
    .flatMap((part) => splitIfTooWide(part, Array.from)).map(escapeLatex).join("\\allowbreak{}")).join(" ");
}

function getLatexCellText(column, row) {
  const text = escapeControlCharacters(column.formatForLatex?.(row) ?? column.format(column.getValue(row)));
  const bounds = [row[`${column.key}_low`], row[`${column.key}_high`]];
  return column.showsInterval && bounds[0] != null ? `${text} [${bounds.map(column.format).join(", ")}]` : text;
}

// A header wraps to the width of its column's cells. Only a column of text can be narrower than its widest cell.
function measureLatexColumn(column, rows) {
  const cells = rows.map((row) => getLatexCellText(column, row));
  const title = escapeControlCharacters(column.title);
  const width = getMaximum([...cells, ...title.split(" ")].map(estimateLatexWidth));
  const minWidth = column.isNumeric ? width : Math.min(width, MIN_WRAPPED_COLUMN_WIDTH);
  return { title, cells, width, minWidth, isNumeric: column.isNumeric };
}

const getLatexTableWidth = (widths) => sumValues(widths) + LATEX_COLUMN_GAP * (widths.length - 1);

// Columns that do not fit continue in another table, which repeats the first column of text.
function splitLatexColumns(columns) {
  const nameColumn = columns.find((column) => !column.isNumeric) ?? columns[0];
  const blocks = [[]];
  for (const column of columns) {
    if (getLatexTableWidth([...blocks.at(-1), column].map(({ minWidth }) => minWidth)) > LATEX_TEXT_WIDTH) blocks.push([nameColumn]);
    blocks.at(-1).push(column);
  }
  return blocks;
}

// Shares the free width among the columns of text, in proportion to what each lacks.
function fitLatexColumns(columns) {
  const freeWidth = LATEX_TEXT_WIDTH - getLatexTableWidth(columns.map(({ minWidth }) => minWidth));
  const share = freeWidth / sumValues(columns.map(({ width, minWidth }) => width - minWidth));
  return columns.map((column) => (share >= 1 || column.width === column.minWidth ? column
    : { ...column, width: Math.floor(column.minWidth + share * (column.width - column.minWidth)), isWrapped: true }));
}

function formatLatexHeader({ title, width, isNumeric, isWrapped }) {
  if (isWrapped) return `\\raggedright ${escapeBreakableLatex(title, width)}`;
  const lines = wrapText(title, width, estimateLatexWidth).map(escapeLatex);
  return lines.length > 1 ? `\\shortstack[${isNumeric ? "r" : "l"}]{${lines.join("\\\\")}}` : lines[0];
}

// `groupHeadings` has, for each row, the heading that stands above it, if any.
function formatLatexBlock(columns, groupHeadings) {
  const lineCount = sumValues(groupHeadings.map((_, index) =>
    getMaximum(columns.map(({ cells, width, isWrapped }) => (isWrapped ? Math.ceil(estimateLatexWidth(cells[index]) / width) : 1)))));
  const isLong = groupHeadings.length > MAX_TABULAR_ROWS || lineCount > MAX_TABULAR_LINES;
  const alignments = columns.map(({ isWrapped, isNumeric, width }) => (isWrapped ? `p{${width}pt}` : isNumeric ? "r" : "l")).join("");
  // \raggedright redefines \\ for the rest of its cell.
  const formatLine = (cells) => `${cells.join(" & ")} ${columns.at(-1).isWrapped ? "\\tabularnewline" : "\\\\"}`;
  const formatCell = ({ cells, width, isWrapped }, index) =>
    (isWrapped ? `\\raggedright ${escapeBreakableLatex(cells[index], width)}` : escapeLatex(cells[index]).replace(INTERVAL_BRACKETS, " [$1]"));
  return [
    `${isLong ? "\\begin{longtable}[l]" : "\\noindent\\begin{tabular}"}{@{}${alignments}@{}}`,
    "\\toprule",
    formatLine(columns.map(formatLatexHeader)),
    isLong ? "\\midrule\\endhead" : "\\midrule",
    ...groupHeadings.flatMap((heading, index) => [
      ...(heading && index > 0 ? ["\\midrule"] : []),
      ...(heading ? [`\\multicolumn{${columns.length}}{@{}l}{\\emph{${escapeLatex(heading)}}} \\\\`] : []),
      formatLine(columns.map((column) => formatCell(column, index))),
    ]),
    "\\bottomrule",
    `\\end{${isLong ? "longtable" : "tabular"}}\\par\\smallskip`,
  ].join("\n");
}

// A booktabs table, as displayed, above its caption. One that is too long for a page is a longtable.
function formatLatex(allColumns, rows, caption, groupHeadings) {
  const columns = allColumns.filter((column) => column.title && !column.isOmittedFromLatex).map((column) => measureLatexColumn(column, rows));
  const blocks = splitLatexColumns(columns).map((block) => formatLatexBlock(fitLatexColumns(block), groupHeadings)).join("\n");
  const notes = [caption, data.notice].filter(Boolean).map((text) => escapeBreakableLatex(escapeControlCharacters(text), LATEX_TEXT_WIDTH / 2));
  return [
    `% Needs \\usepackage{booktabs${blocks.includes("\\begin{longtable}") ? ",longtable" : ""}} and, for accented names, \\usepackage[T1]{fontenc}`,
    `\\begingroup\\fontsize{${LATEX_FONT_SIZE}}{9.5}\\selectfont\\setlength{\\tabcolsep}{${LATEX_COLUMN_GAP / 2}pt}`,
    blocks,
    `\\noindent\\parbox{\\linewidth}{\\raggedright ${notes.join("\\par ")}}\\par`,
    "\\endgroup",
    "",
  ].join("\n");
}
