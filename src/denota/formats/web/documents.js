// The documents, a few at a time, and the index that finds one among many.

const DOCUMENTS_AT_ONCE = 10;
const shelf = { all: [], entities: [], found: [], first: 0 };
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").toLowerCase();

function article(each) {
  const heading = shelf.all.length > 1 && element("h2", { tabindex: -1 }, each.title);
  return element("article", {}, heading, each.error && element("p", { class: "error" }, each.error), markedText(each, shelf.entities));
}

function turnTo(first) {
  closeCard();
  shelf.first = first;
  const { found } = shelf;
  const shown = found.slice(first, first + DOCUMENTS_AT_ONCE);
  byId("documents").replaceChildren(...shown.map(article));
  if (!found.length) byId("documents").append(element("p", { class: "text quiet" }, shelf.all.length ? "No document has that." : "There are no documents."));
  byId("pager").hidden = found.length <= DOCUMENTS_AT_ONCE;
  byId("range").textContent = `${number(first + 1)}–${number(first + shown.length)} of ${number(found.length)}`;
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + shown.length >= found.length;
}

function goTo(at) {
  turnTo(at - (at % DOCUMENTS_AT_ONCE));
  const heading = byId("documents").children[at - shelf.first].firstChild;
  heading.scrollIntoView();
  heading.focus();
}

function indexRow([at, { title, text, mentions }]) {
  const row = element(
    "button",
    {},
    element("span", {}, title, " ", element("small", {}, text.slice(0, 160))),
    element("small", { title: counted(mentions.length, "name") }, number(mentions.length)),
  );
  row.addEventListener("click", () => goTo(at));
  return row;
}

// `which` says what narrowed them, if anything did.
function listDocuments(found, which) {
  shelf.found = found;
  byId("document-count").textContent = `${which ? `${number(found.length)} of ` : ""}${counted(shelf.all.length, "document")} ${which ?? ""}`;
  byId("all").hidden = !which;
  showRows(byId("titles"), [...found.entries()], indexRow);
  turnTo(0);
}

function search(words) {
  byId("search").value = words;
  const wanted = folded(words).trim();
  if (!wanted) return listDocuments(shelf.all);
  const searched = (each) => (each.folded ??= folded([each.title, each.text, ...each.mentions.map(({ group }) => shelf.entities[group].name)].join(" ")));
  listDocuments(shelf.all.filter((each) => searched(each).includes(wanted)), `with “${words.trim()}”`);
}

// Opens the card of its first mention. Among many documents, only those that have one stay listed.
function showEntity(group) {
  const findMark = () => byId("documents").querySelector(`.name[data-group="${group}"]`);
  if (shelf.all.length > DOCUMENTS_AT_ONCE || !findMark()) {
    byId("search").value = "";
    listDocuments(shelf.all.filter(({ mentions }) => mentions.some((each) => each.group === group)), `with ${shelf.entities[group].name}`);
  }
  findMark()?.focus();
}

function showDocuments(documents, entities) {
  Object.assign(shelf, { entities, all: documents.map((each, at) => ({ ...each, title: each.title || `Document ${at + 1}` })) });
  byId("index").hidden = documents.length < 2;
  search("");
}

byId("search").addEventListener("input", ({ target }) => search(target.value));
byId("all").addEventListener("click", () => {
  search("");
  byId("search").focus();
});
byId("previous").addEventListener("click", () => goTo(shelf.first - DOCUMENTS_AT_ONCE));
byId("next").addEventListener("click", () => goTo(shelf.first + DOCUMENTS_AT_ONCE));
