// A collection's report, as report/page.py gives it.

const { title, filters, totals, timeline, entities, places, placeCount, pairs, networked, hits, hitCounts } = boot;
const timelineBox = element("div");
const timelineTitle = element("span");

function showTimeline(entity) {
  for (const row of document.querySelectorAll(".ranking button")) row.setAttribute("aria-pressed", row.value === entity?.id);
  timelineTitle.textContent = entity ? `Over time: ${entity.name}` : "Over time";
  timelineBox.replaceChildren(entity ? timelineChart({ ...timeline, ...entity.timeline }, { type: entity.type }) : timelineChart(timeline));
}

function rankedButton(entity) {
  const { id, description, mentions, documents, demonyms } = entity;
  const counts = `${countsOf({ mentions, documents })}${demonyms ? `, and ${counted(demonyms, "demonym")}` : ""}`;
  const toggle = ({ currentTarget }) => {
    showTimeline(currentTarget.getAttribute("aria-pressed") === "true" ? null : entity);
    timelineBox.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  return button([], toggle, { value: id, title: [description, counts].filter(Boolean).join("\n") });
}

const rankings = Object.entries(PLURALS).map(([type, words]) => {
  const own = entities.filter((each) => each.type === type);
  return own.length > 0 && panel(words, ranking(own, rankedButton));
});
const network = pairs.length > 0 && panel("Named together", element("p", { class: "quiet" }, "The commonest names, each with those that it shares most of its documents with."));
const screened = [...groupBy(hits, ({ status }) => status)].map(([status, own]) => {
  const left = hitCounts[status] - own.length;
  return panel(`On your lists: ${STATUSES[status].toLowerCase()}`, own.map((hit) => hitRow(hit)), left > 0 && element("p", { class: "quiet" }, `And ${number(left)} more.`));
});
const documents = timeline.counts.reduce((sum, count) => sum + count, timeline.undated);

document.title = `${title} · Denota report`;
byId("title").textContent = title;
byId("scope").textContent = ["Who, what and where is named", ...filters].join(", ");
fill(document.querySelector("main"), {}, [
  figures([[documents, documents === 1 ? "document" : "documents"], ...typeFigures(totals)]),
  timeline.periods.length > 0 && panel(timelineTitle, timelineBox),
  element("div", { class: "columns" }, rankings),
  network,
  places.length > 0 && element("section", { class: "panel flush wide-map" }, placesMap(asPoints(places), null, { total: placeCount })),
  screened,
  hits.length > 0 && element("p", { class: "quiet" }, "For each entry's sentence and columns, and to confirm or reject it, write this report with --of list."),
]);
if (network) network.append(networkChart(pairs, networked, network.clientWidth - 32));
showTimeline(null);
