// Tables that sort, paginate and export. A column is an object with:
//   key         its name in the URL and in CSV
//   csvName     its name in CSV, where that differs
//   title       its header; a column without one appears only in CSV
//   getValue    row => the value to sort and export; a column without one is not exported
//   format      value => text
//   render      row => cell content, where that is more than the text
//   sortOrder   the order of the first click; a column without one does not sort
//   isExportOnly   whether the page omits a column that LaTeX has
//   formatForLatex, isOmittedFromLatex   where the LaTeX export differs from the text

const PAGE_SIZE = 50;

function defineColumn(key, title, options = {}) {
  return { key, title, getValue: (row) => row[key], format: (value) => String(value ?? MISSING_VALUE), ...options };
}

const defineCsvColumns = (...keys) => keys.map((key) => defineColumn(key));

function defineNumberColumn(key, title, options = {}) {
  return defineColumn(key, title, { isNumeric: true, format: (value) => formatMeasure(value, key), ...options });
}

// Rows also hold `<key>_low` and `<key>_high`.
function defineEstimateColumn(key, title, options = {}) {
  const column = defineNumberColumn(key, title, { hasInterval: true, showsInterval: true, ...options });
  column.render = (row) => [
    column.format(row[key]),
    column.showsInterval && row[key] != null && renderDetail(formatInterval(row, key, column.format)),
  ];
  return column;
}

// Rows without a value go last in either order.
function sortRows(rows, columns, defaultKey) {
  const sortableKeys = columns.filter((column) => column.sortOrder).map((column) => column.key);
  const key = sortableKeys.includes(getQueryParameter("sort")) ? getQueryParameter("sort") : defaultKey;
  const column = columns.find((candidate) => candidate.key === key);
  const order = getChoice("order", ["ascending", "descending"], column.sortOrder);
  const sign = order === "ascending" ? 1 : -1;
  const compareValues = ([a], [b]) => {
    if (a == null || b == null) return (a == null) - (b == null);
    return sign * (typeof a === "string" ? compareText(a, b) : a - b);
  };
  const sortedRows = rows.map((row) => [column.getValue(row), row]).sort(compareValues).map(([, row]) => row);
  return { rows: sortedRows, sorting: { key, order } };
}

const getPageNumber = (rowIndex) => (rowIndex < PAGE_SIZE ? null : Math.floor(rowIndex / PAGE_SIZE) + 1);

function getPage(rows) {
  const pageCount = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const number = Math.min(pageCount, Math.max(1, parseInt(getQueryParameter("page")) || 1));
  const start = (number - 1) * PAGE_SIZE;
  return { number, pageCount, start, rows: rows.slice(start, start + PAGE_SIZE) };
}

function renderPager({ number, pageCount, start, rows }, totalText) {
  const renderStep = (text, target) => renderStepLink(text, target >= 1 && target <= pageCount && buildUpdatedUrl({ page: target }));
  const range = pageCount > 1 ? `${formatCount(start + 1)}–${formatCount(start + rows.length)} of ` : "";
  return h("div.steps.pager", {},
    h("span.note", { role: "status" }, range + totalText),
    pageCount > 1 && [renderStep("Previous", number - 1), renderStep("Next", number + 1)]);
}

const getCellClass = (column) => [column.isNumeric && "number", column.className].filter(Boolean).join(" ") || null;

function renderHeaderCell(column, sorting) {
  const attributes = { scope: "col", class: getCellClass(column) };
  if (!sorting || !column.sortOrder) return h("th", attributes, column.header ?? column.title);
  const isCurrent = sorting.key === column.key;
  const reversedOrder = sorting.order === "ascending" ? "descending" : "ascending";
  const href = buildUpdatedUrl({ sort: column.key, order: isCurrent ? reversedOrder : column.sortOrder, page: null });
  return h("th.sortable", { ...attributes, "aria-sort": isCurrent && sorting.order },
    h("a", { href, id: `sort-${column.key}${sorting.idSuffix ?? ""}` }, column.title));
}

// For each row, the heading of its group if it is the group's first.
function getGroupHeadings(rows, getGroup = () => null) {
  return rows.map((row, index) => (index === 0 || getGroup(row) !== getGroup(rows[index - 1])) && getGroup(row));
}

// With `rowNoun` the table is paginated. `getGroup` gives the heading under which a row stands, if any.
// Exports always hold every row, and take `caption` and `tags` from describeExport.
function renderTable(title, allColumns, rows, { className, sorting, rowNoun, getGroup, getRowAttributes = () => ({}), ...description }) {
  const columns = allColumns.filter(Boolean);
  const visibleColumns = columns.filter((column) => column.title && !column.isExportOnly);
  const page = rowNoun ? getPage(rows) : { rows };
  const renderCell = (column, row) => h("td", { class: getCellClass(column), "data-label": column.title },
    column.render ? column.render(row) : column.format(column.getValue(row)));
  const groupHeadings = getGroupHeadings(page.rows, getGroup);
  const renderRow = (row, index) => [
    groupHeadings[index] && h("tr.group", {}, h("th", { colspan: visibleColumns.length }, groupHeadings[index])),
    h("tr", getRowAttributes(row), visibleColumns.map((column) => renderCell(column, row))),
  ];
  return [
    h("div.table", { role: "region", "aria-label": title, class: rowNoun && "paginated" },
      h("table", { class: className },
        h("thead", {}, h("tr", {}, visibleColumns.map((column) => renderHeaderCell(column, sorting)))),
        h("tbody", {}, page.rows.map(renderRow)))),
    rowNoun && renderPager(page, formatCount(rows.length, rowNoun)),
    renderTableExports(title, columns, rows, { ...description, getGroup }),
  ];
}

// A table that is wider than its container becomes a list of blocks, in which each value has its own label.
function fitTables() {
  for (const container of document.querySelectorAll(".table")) {
    container.classList.remove("stacked");
    container.classList.toggle("stacked", container.firstChild.offsetWidth > container.clientWidth + 1);
  }
}
