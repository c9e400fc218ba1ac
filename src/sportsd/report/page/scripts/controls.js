// Controls. Each writes one parameter of the URL, and takes its choices as [value, text].

const createChoices = (values, format = (value) => value) => values.map((value) => [value, format(value)]);
const renderControls = (...controls) => h("div.controls", {}, controls);

function renderSwitch(title, name, choices, currentValue) {
  const renderChoice = ([value, text], index) => h("a", {
    href: buildUpdatedUrl({ [name]: value, page: null }),
    id: `${name}-${index}`,
    "aria-current": value === currentValue && "true",
  }, text);
  return choices.length > 1 && h("div.control", { role: "group", "aria-label": title },
    h("span", {}, title), h("div.switch", {}, choices.map(renderChoice)));
}

const renderSplitSwitch = (split, choices = splits) => renderSwitch("Split", "split", createChoices(choices, formatSplit), split);
const renderMetricSwitch = () => renderSwitch("Metric", "metric", [...METRIC_TITLES], getMetric());
const createProbeChoices = (names, headlineValue = "") => [[headlineValue, "Headline"], ...createChoices(names)];
const renderProbeSwitch = (probe, choices = probes) =>
  choices.length > 1 && renderSwitch("Probe", "probe", createProbeChoices(choices), probe);

// `getChanges` maps the new value to other parameters that must change with it.
function renderSelect(title, name, choices, currentValue, getChanges = () => ({})) {
  const onchange = ({ target }) => applyControlChange(target, { [name]: target.value, ...getChanges(target.value) });
  return h("label.control", {}, h("span", {}, title), h("select", { id: name, onchange },
    choices.map(([value, text]) => h("option", { value, selected: value === currentValue }, text))));
}

function renderSearchBox(title) {
  const oninput = ({ target }) => applyControlChange(target, { find: target.value });
  return h("label.control", {}, h("span", {}, title),
    h("input", { type: "search", id: "find", value: getQueryParameter("find"), autocomplete: "off", oninput }));
}

// Case, accents, invisible characters and the kind of separator do not affect a search.
const normalizeSearchText = (text) =>
  text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").replace(/[\s_\-–./,"'`]+/g, " ").trim().toLowerCase();

// The rows that contain the search text as a phrase or, if none does, all of its words in any order.
function filterBySearch(rows, getText) {
  const phrase = normalizeSearchText(getQueryParameter("find") ?? "");
  if (!phrase) return rows;
  const texts = rows.map((row) => normalizeSearchText(getText(row)));
  const findRows = (terms) => rows.filter((_, index) => terms.every((term) => texts[index].includes(term)));
  const matches = findRows([phrase]);
  return matches.length ? matches : findRows(phrase.split(" "));
}

// A step without a destination stays in the layout, so that its neighbour does not move under the pointer.
function renderStepLink(text, href, id) {
  return href ? h("a.button", { href, id }, text) : h("span.button", { "aria-disabled": "true" }, text);
}
