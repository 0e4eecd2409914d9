// A collection's report, as report/page.py gives it.

const { title, filters, totals, timeline, entities, places, pairs, networked } = boot;
const timelineBox = element("div");
const timelineTitle = element("span");

function showTimeline(entity) {
  for (const button of document.querySelectorAll(".ranking button")) button.setAttribute("aria-pressed", button.value === entity?.id);
  timelineTitle.textContent = entity ? `Over time: ${entity.name}` : "Over time";
  timelineBox.replaceChildren(timelineChart(timeline, { part: entity }));
}

function rankedButton(entity) {
  const { id, description, mentions, documents, demonyms } = entity;
  const counts = `${counted(mentions, "mention")} in ${counted(documents, "document")}${demonyms ? `, and ${counted(demonyms, "demonym")}` : ""}`;
  const button = element("button", { value: id, title: [description, counts].filter(Boolean).join("\n") });
  button.addEventListener("click", () => {
    showTimeline(button.ariaPressed === "true" ? null : entity);
    timelineBox.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
  return button;
}

const rankings = Object.entries(PLURALS).map(([type, words]) => {
  const own = entities.filter((each) => each.type === type);
  return own.length > 0 && panel(words, ranking(own, rankedButton));
});
const network = pairs.length > 0 && panel("Named together", element("p", { class: "quiet" }, "The commonest names, each with those that it shares most of its documents with."));
const documents = timeline.counts.reduce((sum, count) => sum + count, timeline.undated);

document.title = `${title} · Denota report`;
byId("title").textContent = title;
byId("scope").textContent = ["Who, what and where is named", ...filters].join(", ");
fill(document.querySelector("main"), {}, [
  figures([[documents, documents === 1 ? "document" : "documents"], ...typeFigures(totals)]),
  timeline.periods.length > 0 && panel(timelineTitle, timelineBox),
  element("div", { class: "columns" }, rankings),
  network,
  places.length > 0 && element("section", { class: "panel flush wide-map" }, placesMap(asPoints(places))),
]);
if (network) network.append(networkChart(pairs, networked, network.clientWidth - 32));
showTimeline(null);
