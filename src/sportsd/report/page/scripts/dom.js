// DOM builders. Text enters the page only as text nodes, so a name cannot become markup.

const isRendered = (child) => child != null && child !== false && child !== "";

// The conventional hyperscript function. `selector` is a tag followed by classes, as in "p.note".
function h(selector, attributes = {}, ...children) {
  const [tagName, ...classNames] = selector.split(".");
  const element = document.createElement(tagName);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.classList.add(...classNames);
  element.append(...children.flat(Infinity).filter(isRendered));
  return element;
}

// Names and uids have no spaces, so a line may break after their underscores.
const splitAfterUnderscores = (text) => text.split(/(?<=_)(?!_)/);
const renderBreakable = (text) => splitAfterUnderscores(text).map((part, index) => [index > 0 && h("wbr"), part]);

const renderNote = (...content) => h("p.note", {}, content);
const renderIntroduction = (...content) => h("p.introduction", {}, content);
const renderWarning = (...content) => h("p.warning", { role: "alert" }, content);
const renderEmptyState = (...content) => h("p.empty", {}, content);
const renderDetail = (...content) => h("small", {}, content);
const renderBadge = (text) => h("span.badge", {}, text);
const renderCode = (text) => h("code", {}, text);
const renderHeading = (text) => h("h1", { tabindex: -1 }, renderBreakable(text));
const renderCardRow = (...cards) => h("div.columns", {}, cards);
const renderCard = (title, ...content) => h("section.card", {}, title && h("h2", {}, title), content);

// Each entry is [name, value, detail].
function renderTiles(...entries) {
  const renderTile = ([name, value, detail]) => h("div", {}, h("dt", {}, name), h("dd", {}, value, renderDetail(detail)));
  return h("dl.tiles", {}, entries.filter(Boolean).map(renderTile));
}

const MAX_LISTED_NAMES = 10;

const formatNameList = (names) => h("span", {}, renderNameList(names)).textContent;

function renderNameList(names, renderName = (name) => name) {
  return [
    names.slice(0, MAX_LISTED_NAMES).map((name, index) => [index > 0 && ", ", renderName(name)]),
    names.length > MAX_LISTED_NAMES && ` and ${formatCount(names.length - MAX_LISTED_NAMES)} more`,
  ];
}
