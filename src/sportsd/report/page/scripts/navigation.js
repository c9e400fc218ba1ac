// Browser history, scroll position and keyboard focus across renders.

const main = document.querySelector("main");

const STORAGE_KEY = `sportsd-report:${location.pathname}`;

// A browser that blocks site data throws on any access to sessionStorage. Positions then last until the page unloads.
function accessSessionStorage(operation) {
  try {
    return operation(sessionStorage);
  } catch {
    return null;
  }
}

const storedState = accessSessionStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY)));
// A position is {scrollY, focusId, focusIndex}. The key is the id that history.state gives each entry.
const savedPositions = new Map(storedState?.positions);
const lastParametersByView = new Map(storedState?.parameters);
let currentEntryId = null;
let editedControl = null;
let returnRowId = null;

const getFocusableElements = () => [...main.querySelectorAll("a, button, input, select, summary, video, h1")];

function getPosition() {
  const { activeElement } = document;
  return { scrollY, focusId: activeElement?.id, focusIndex: getFocusableElements().indexOf(activeElement) };
}

// Saves the position of the entry being left. Returns that of the entry being entered, if it was visited before.
function enterHistoryEntry() {
  if (currentEntryId) savedPositions.set(currentEntryId, getPosition());
  if (!history.state) history.replaceState({ id: `${Date.now()}-${Math.random()}` }, "");
  currentEntryId = history.state.id;
  return savedPositions.get(currentEntryId);
}

function restorePosition({ scrollY: top, focusId, focusIndex }) {
  const element = (focusId && document.getElementById(focusId)) || getFocusableElements()[focusIndex];
  if (element && !element.checkVisibility()) element.closest("details")?.setAttribute("open", "");
  element?.focus({ preventScroll: true });
  scrollTo(0, top);
}

// Consecutive changes to one control, such as keystrokes, share one history entry.
function applyControlChange(control, changes) {
  const url = buildUpdatedUrl({ ...changes, page: null });
  if (control === editedControl) history.replaceState(history.state, "", url);
  else history.pushState(null, "", url);
  editedControl = control;
  renderPage({ preservedControl: control });
}

// Replaces everything in `main` except `control` and its ancestors. A <select> that left the document would
// lose its focus, its open list and the keys typed so far.
function replaceContentAround(control, content) {
  let [oldNode, newNode] = [control, content.querySelector(`#${control.id}`)];
  while (oldNode !== main) {
    const siblings = [...newNode.parentNode.childNodes];
    const index = siblings.indexOf(newNode);
    for (const node of [...oldNode.parentNode.childNodes]) if (node !== oldNode) node.remove();
    oldNode.before(...siblings.slice(0, index));
    oldNode.after(...siblings.slice(index + 1));
    [oldNode, newNode] = [oldNode.parentNode, newNode.parentNode];
  }
}

// A link back to a list, which puts the focus on the row whose `data-row` is `rowId`.
const renderBackLink = (text, href, rowId) => h("a", { href, onclick: () => { returnRowId = rowId; } }, `← ${text}`);

// Where the reader is after following a link, given the position and the route before it.
function moveToNewContent(position, previousRoute) {
  const hasChanged = (name) => previousRoute.parameters.get(name) !== getQueryParameter(name);
  const isNewSubject = previousRoute.view !== route.view || ["name", "in", "uid"].some(hasChanged);
  const sameControl = position.focusId && document.getElementById(position.focusId);
  const returnRow = [...main.querySelectorAll("tr[data-row]")].find((row) => row.dataset.row === returnRowId);
  const pagedTable = !isNewSubject && !sameControl && hasChanged("page") && main.querySelector(".paginated");

  scrollTo(0, isNewSubject ? 0 : position.scrollY);
  if (returnRow) {
    returnRow.scrollIntoView({ block: "center" });
    returnRow.querySelector("a").focus();
  } else if (pagedTable) {
    pagedTable.parentNode.scrollIntoView();
    (pagedTable.querySelector("tbody a") ?? pagedTable.querySelector("a")).focus();
  } else {
    (sameControl || main.querySelector("h1")).focus();
  }
}

history.scrollRestoration = "manual";
// A reload, or a visit to a linked picture, unloads the page.
addEventListener("pagehide", () => {
  savedPositions.set(currentEntryId, getPosition());
  const state = { positions: [...savedPositions], parameters: [...lastParametersByView] };
  accessSessionStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(state)));
});
// Safari does not focus a link on a click.
main.addEventListener("click", ({ target }) => target.closest("a")?.focus({ preventScroll: true }));
main.addEventListener("focusout", () => { editedControl = null; });
