// All state is in the URL fragment, as #view?name=value, so that every view can be shared.

// Every link carries these parameters from one view to the next.
const SHARED_PARAMETERS = new Map([["split", ["all", ...keySplits]], ["metric", [...METRIC_TITLES.keys()]], ["probe", probes], ["scale", ["linear", "log"]]]);

// `ignored` maps each invalid parameter to the warning that the view shows for it.
let route;

function parseRoute() {
  const [view, ...query] = location.hash.slice(1).split("?");
  route = { view: view || "leaderboard", parameters: new URLSearchParams(query.join("?")), ignored: new Map() };
  for (const [name, choices] of SHARED_PARAMETERS) getChoice(name, choices);
}

const getQueryParameter = (name) => route.parameters.get(name);
const getQueryParameters = () => Object.fromEntries(route.parameters);

// A value outside `choices` gets a warning, and is removed so that no later link revives it.
function getChoice(name, choices, fallback = choices[0], describeProblem = (value) => `This report has no ${name} “${value}”`) {
  const value = getQueryParameter(name);
  if (choices.includes(value)) return value;
  if (value) route.ignored.set(name, `${describeProblem(value)}, so the link’s “${name}” was ignored.`);
  route.parameters.delete(name);
  return fallback;
}

const getSplit = () => (splits.includes(getQueryParameter("split")) ? getQueryParameter("split") : splits[0]);
const getMetric = () => getQueryParameter("metric") ?? "regret";
const getProbe = () => getQueryParameter("probe") ?? "";

function buildUrl(view, parameters = {}) {
  const shared = Object.fromEntries([...SHARED_PARAMETERS.keys()].map((name) => [name, getQueryParameter(name)]));
  const entries = Object.entries({ ...shared, ...parameters }).filter(([, value]) => value != null && value !== "");
  return `#${view}${entries.length ? `?${new URLSearchParams(entries)}` : ""}`;
}

const buildUpdatedUrl = (changes) => buildUrl(route.view, { ...getQueryParameters(), ...changes });
const buildEventUrl = (event, parameters) => buildUrl("event", { ...parameters, in: event.split, uid: event.uid });

const renderNameLink = (href, name) => h("a", { href, "aria-label": name }, renderBreakable(name));
const renderModelLink = (name, parameters) => renderNameLink(buildUrl("model", { name, ...parameters }), name);
