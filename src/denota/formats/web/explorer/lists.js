// The overview, the lists and the search.

const allOf = (total, shown, parameters) => total > shown.length && element("p", { class: "all" }, link("entities", parameters, `All ${number(total)}`));

function documentRow(found, place) {
  const [opening, closing] = boot.marks;
  const pieces = found.snippet.split(new RegExp(`[${opening}${closing}]`)).map((words, at) => (at % 2 ? element("mark", {}, words) : words));
  return element("article", {}, documentHeading(found, place), element("p", { class: "snippet", lang: found.lang }, pieces));
}

views[""] = ({ documents, totals, timeline, entities, places, placeCount, listed, latest }) => {
  const rankings = Object.entries(PLURALS).map(([type, words]) => totals[type] > 0 && panel(words, ranking(entities[type], entityLink), allOf(totals[type], entities[type], { type })));
  if (!documents) return ["Overview", panel("No documents yet", quiet(boot.writable ? "Drop files on this page." : "Add some with denota collect."))];
  return [
    "Overview",
    figures([[documents, documents === 1 ? "document" : "documents"], ...typeFigures(totals)]),
    listed > 0 && element("p", { class: "about" }, link("list", {}, `${counted(listed, "entry", "entries")} of your lists ${listed === 1 ? "is" : "are"} named`)),
    timePanel("documents", {}, timeline),
    element("div", { class: "columns" }, rankings),
    quiet("Each count is of documents. A name in italics is not in the knowledge base."),
    element("div", { class: "columns" }, places.length > 0 && element("section", { class: "panel flush wide-map" }, mapOf(places, placeCount)), panel("Latest", latest.map((each) => documentRow(each)))),
  ];
};

views.entities = (list, parameters) => {
  const title = parameters.q ? `Names with “${parameters.q}”` : (PLURALS[parameters.type] ?? "Names");
  return [
    title,
    pageTitle(title),
    entityFilters("entities", parameters, list.choices),
    element("section", { class: "panel long" }, list.rows.length ? ranking(list.rows, entityLink) : quiet("There are none.")),
    pager("entities", parameters, list),
  ];
};

views.documents = (list, parameters) => [
  "Documents",
  pageTitle(counted(list.count, "document")),
  chips("documents", parameters, { period: parameters.period && periodWords(parameters.period) }),
  timePanel("documents", parameters, list.timeline),
  element("section", { class: "panel" }, list.rows.length ? list.rows.map((each) => documentRow(each)) : quiet("There are none.")),
  pager("documents", parameters, list),
];

views.search = (list, { q = "" }) => [
  `“${q}”`,
  pageTitle(`“${q}”`),
  list.entities.length > 0 && fill(panel("Names", ranking(list.entities, entityLink), allOf(list.entityCount, list.entities, { q })), { class: "panel long" }, []),
  panel(`${list.isCapped ? "Over " : ""}${counted(list.count, "document")} with these words`, list.rows.map((each) => documentRow(each, { q }))),
  pager("search", { q }, list),
];

function correctionRow({ number: own, made, subject, predicate, scope, documents, entity }) {
  const places = documents.map(([id, at], place) => [place ? ", " : " ", link("document", { id, at }, id)]);
  const time = new Date(`${made.replace(" ", "T")}Z`);
  const when = element("time", { datetime: time.toISOString() }, time.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }));
  const about = element("b", {}, entity ? entityLink({ id: entity }, subject) : subject);
  const words = element("div", {}, about, ` ${predicate}`, quiet(when, ` · ${scope}`, places));
  return element("article", { class: "correction" }, element("small", {}, `${own}`), words, boot.writable && button("Undo", () => undo(own)));
}

views.corrections = (list) => [
  "Corrections",
  pageTitle("Corrections"),
  element("section", { class: "panel" }, list.rows.length ? list.rows.map(correctionRow) : quiet("There are none yet. Click any name in a text to correct it.")),
  pager("corrections", {}, list),
];
