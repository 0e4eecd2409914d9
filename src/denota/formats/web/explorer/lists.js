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
