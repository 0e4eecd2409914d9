// The overview, the lists and the search.

const byPeriod = (period) => address("documents", { period });

function documentRow(found) {
  const [opening, closing] = boot.marks;
  const pieces = found.snippet.split(new RegExp(`[${opening}${closing}]`)).map((words, at) => (at % 2 ? element("mark", {}, words) : words));
  return element("article", {}, documentHeading(found), element("p", { class: "snippet", lang: found.lang }, pieces));
}

views[""] = ({ documents, totals, timeline, entities, places, latest }) => {
  const rankings = Object.entries(PLURALS).map(([type, words]) => {
    const all = totals[type] > entities[type].length && element("p", { class: "all" }, link("entities", { type }, `All ${number(totals[type])}`));
    return totals[type] > 0 && panel(words, ranking(entities[type], entityLink), all);
  });
  if (!documents) return ["Overview", panel("No documents yet", quiet(boot.writable ? "Drop files on this page." : "Add some with denota collect."))];
  return [
    "Overview",
    figures([[documents, documents === 1 ? "document" : "documents"], ...typeFigures(totals)]),
    timeline.periods.length > 0 && panel("Over time", timelineChart(timeline, { linkTo: byPeriod })),
    element("div", { class: "columns" }, rankings),
    quiet("Each count is of documents. A name in italics is not in the knowledge base."),
    element("div", { class: "columns" }, places.length > 0 && element("section", { class: "panel flush wide-map" }, mapOf(places)), panel("Latest", latest.map(documentRow))),
  ];
};

views.entities = (list, { type }) => [
  PLURALS[type] ?? "Entities",
  pageTitle(PLURALS[type] ?? "Entities"),
  element("section", { class: "panel long" }, list.rows.length ? ranking(list.rows, entityLink) : quiet("There are none.")),
  pager("entities", { type }, list),
];

views.documents = (list, { period }) => [
  "Documents",
  pageTitle("Documents", period && ` of ${periodName(period)}`),
  element("section", { class: "panel" }, list.rows.length ? list.rows.map(documentRow) : quiet("There are none.")),
  pager("documents", { period }, list),
];

views.search = (list, { q = "" }) => [
  `“${q}”`,
  pageTitle(`“${q}”`),
  list.entities.length > 0 && fill(panel("Names", ranking(list.entities, entityLink)), { class: "panel long" }, []),
  panel(`${list.isCapped ? "Over " : ""}${counted(list.count, "document")} with these words`, list.rows.map(documentRow)),
  pager("search", { q }, list),
];

function correctionRow({ number: own, name, about, entity, answer, document: id, start, type, label, description }) {
  const verdicts = { NIL: "is someone or something else", IGNORE: "is not a name" };
  const said = [
    entity && (verdicts[entity] ?? ["is ", entityLink({ id: entity }, answer ?? entity)]),
    type && `has the type ${type}`,
    label && `is called “${label}”`,
    description && `is described as “${description}”`,
  ].filter(Boolean);
  const where = id == null ? "In all documents" : [start == null ? "In " : "At one place in ", link("document", { id, at: start }, id)];
  const undo = boot.writable && button("Undo", () => change(async () => ({ message: `Undone. ${await takeBack([own])}` })));
  const words = said.length ? said.map((each, at) => [at ? ", and " : " ", each]) : " is a name";
  return element("article", { class: "correction" }, element("small", {}, `${own}`), element("div", {}, element("b", {}, about ?? `“${name}”`), words, quiet(where)), undo);
}

views.corrections = (list) => [
  "Corrections",
  pageTitle("Corrections"),
  element("section", { class: "panel" }, list.rows.length ? list.rows.map(correctionRow) : quiet("There are none yet. Click any name in a text to correct it.")),
  pager("corrections", {}, list),
];
