// Renders the view that the URL names, and again whenever the URL changes.

const VIEWS = new Map([
  ["leaderboard", renderLeaderboardView],
  ["model", renderModelView],
  ["compare", renderCompareView],
  ["experiments", renderExperimentsView],
  ["experiment", renderExperimentView],
  ["events", renderEventsView],
  ["event", renderEventView],
]);
const RESIZE_DELAY_MS = 150;
const reportTitle = document.title;
let renderCount = 0;

function renderNotFound(message) {
  return [renderHeading("Not found"), renderIntroduction(message, " ", h("a", { href: buildUrl("leaderboard") }, "Go to the leaderboard"))];
}

function updatePageHeader() {
  document.title = `${main.querySelector("h1").textContent} · ${reportTitle}`;
  for (const tab of document.querySelectorAll("nav a")) {
    const views = tab.dataset.views.split(" ");
    const { a, b } = lastParametersByView.get(views[0]) ?? {};
    tab.href = buildUrl(views[0], { a, b });
    tab.ariaCurrent = views.includes(route.view) ? "page" : null;
  }
}

function updateLayout() {
  document.documentElement.style.setProperty("--banner-height", `${document.querySelector(".banner")?.offsetHeight ?? 0}px`);
  fitTables();
  return drawCharts();
}

async function renderPage({ preservedControl } = {}) {
  const renderId = ++renderCount;
  const [previousRoute, previousPosition] = [route, getPosition()];
  const savedPosition = enterHistoryEntry();
  parseRoute();
  disposeCharts();
  const view = VIEWS.get(route.view)?.() ?? renderNotFound("This report has no such view.");
  const content = h("div", {}, [...route.ignored.values()].map((text) => renderWarning(text)), view);
  lastParametersByView.set(route.view, getQueryParameters());

  // Charts have no height until they are drawn, which would otherwise shorten the page and move the scroll position.
  main.style.minHeight = `${main.offsetHeight}px`;
  delete main.dataset.rendered;
  if (preservedControl) replaceContentAround(preservedControl, content);
  else main.replaceChildren(...content.children);
  updatePageHeader();
  await updateLayout();
  if (renderId !== renderCount) return;

  main.style.minHeight = "";
  if (!preservedControl) {
    if (savedPosition) restorePosition(savedPosition);
    else if (previousRoute) moveToNewContent(previousPosition, previousRoute);
    editedControl = returnRowId = null;
  }
  main.dataset.rendered = location.hash;
}

let resizeTimer;
addEventListener("resize", () => {
  clearTimeout(resizeTimer);
  resizeTimer = setTimeout(updateLayout, RESIZE_DELAY_MS);
});
main.addEventListener("toggle", fitTables, { capture: true });
addEventListener("hashchange", () => renderPage());
renderPage();
