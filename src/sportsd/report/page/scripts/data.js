// The embedded tables, decoded and indexed. Lookups use Maps, since a model may be named "constructor".

async function decodeData() {
  const text = atob(document.getElementById("data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function createRecords({ columns, rows }) {
  return rows.map((values) => {
    const record = {};
    columns.forEach((column, index) => { record[column] = values[index]; });
    return record;
  });
}

// createIndex(rows, "a", "b")(1, 2) returns the rows where a is 1 and b is 2.
function createIndex(rows, ...columns) {
  let groups;
  return (...values) => {
    groups ??= Map.groupBy(rows, (row) => columns.map((column) => row[column]).join("\0"));
    return groups.get(values.join("\0")) ?? [];
  };
}

const getDistinct = (rows, column) => [...new Set(rows.map((row) => row[column]))];
const unpackRow = (row) => (row.unpacked ??= JSON.parse(row.packed));

const data = await decodeData();
const tables = Object.fromEntries(Object.entries(data.tables).map(([name, table]) => [name, createRecords(table)]));

const getSplitMetrics = createIndex(tables.metrics, "split");
const getSplitGroupMetrics = createIndex(tables.group_metrics, "split");
const getContestantMetrics = createIndex(tables.metrics, "contestant");
const getPlayerGaps = createIndex(tables.versus_players, "contestant", "split", "probe");
const getEventsByUid = createIndex(tables.events, "split", "uid");
const getAnswerSets = createIndex(tables.answers, "contestant");
const getRatingSets = createIndex(tables.ratings, "contestant", "probe");
const getFeatureRows = createIndex(tables.option_features, "event_index");
const getPositionRows = createIndex(tables.positions, "event_index");

const keySplits = getDistinct(tables.events, "split");
const splits = keySplits.length > 1 ? ["all", ...keySplits] : keySplits;
const probes = getDistinct(tables.metrics.filter((row) => row.kind === "model"), "probe").sort();
// Where every run has the same single probe, that is its headline, whatever the setting.
const headlineProbe = probes.length === 1 ? probes[0] : data.headlineProbe;
const strata = getDistinct(tables.strata, "stratum");

const isInSplit = (row, split) => split === "all" || row.split === split;
const isModel = (name) => getContestantMetrics(name)[0]?.kind === "model";
const getPlayerMetrics = (split) => getContestantMetrics("players").find((row) => row.split === split);

// An empty `probe` selects the headline probe. The players and the baselines have only that one.
const matchesProbe = (row, probe) => (probe && row.kind === "model" ? row.probe === probe : row.is_headline);

// Returns null where the contestant has no score. `actions` is null for an unanswered event.
function getAnswer(contestant, probe, event) {
  const answerSet = getAnswerSets(contestant)
    .find((set) => (probe && isModel(contestant) ? set.probe === probe : set.headline_splits.includes(event.split)));
  const element = answerSet && unpackRow(answerSet)[event.index];
  if (element == null) return null;
  const option = event.options[element];
  const [regret, status, actions] = Array.isArray(element) ? element : [option.regret, "answered", [option.action]];
  return { contestant, probe: answerSet.probe, regret, status, actions };
}

function getRating(answer, option) {
  const [ratingSet] = getRatingSets(answer.contestant, answer.probe);
  return ratingSet ? unpackRow(ratingSet)[option.index] : null;
}

function getPositions(event) {
  return getPositionRows(event.index).flatMap(unpackRow).map(([role, action, x, y, isKeeper]) => ({ role, action, x, y, isKeeper }));
}

// The event's options with their features, where the release has any.
function getOptionsWithFeatures(event) {
  const features = getFeatureRows(event.index).flatMap((row) => createRecords({ columns: data.featureColumns, rows: unpackRow(row) }));
  return event.options.map((option) => ({ ...option, ...features.find((row) => row.action === option.action) }));
}

for (const event of tables.events) event.options = [];
tables.options.forEach((option, index) => {
  option.index = index;
  tables.events[option.event_index].options.push(option);
});
for (const event of tables.events) {
  event.player = getAnswer("players", null, event);
  event.stake = getAnswer("random", null, event).regret;
}
