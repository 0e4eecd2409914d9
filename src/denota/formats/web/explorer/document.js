// A document's page, where words that were missed can be selected and made a name.

let reading = null; // { node, id, offset }

views.document = (found, { q }) => {
  const { id, title, date, offset, mentions, entities, parts, part } = found;
  reading = { node: correctable(found, found), id, offset };
  const counts = groupBy(mentions, ({ group }) => group);
  const named = [...counts].map(([group, own]) => ({ ...entities[group], here: own.length })).sort((a, b) => b.here - a.here);
  const places = named.filter(({ lat }) => lat != null).map((each) => ({ ...each, documents: each.here }));
  const turn = (words, to) => parts[to] != null && fill(link("document", { id, q, at: parts[to] }, words), { class: "button" }, []);
  return [
    title ?? id,
    element("div", { class: "about" }, pageTitle(title ?? id), quiet([date && periodName(date), title && id].filter(Boolean).join(" · "))),
    element(
      "div",
      { class: "beside" },
      element(
        "section",
        { class: "panel reading" },
        reading.node,
        parts.length > 1 && element("nav", { class: "controls pager", "aria-label": "Parts" }, turn("Previous", part - 1), quiet(`Part ${part + 1} of ${parts.length}`), turn("Next", part + 1)),
        boot.writable && quiet("Click a name to correct it. Select words to make them a name."),
        boot.writable && element("div", { class: "controls pager" }, removalButton("Remove this document", [id])),
      ),
      element(
        "aside",
        { class: "stack" },
        places.length > 0 && element("section", { class: "panel flush" }, mapOf(places)),
        named.length > 0 && panel(counted(named.length, "entity", "entities"), ranking(named, entityLink, ({ here }) => here)),
      ),
    ),
  ];
};

const LONGEST_SELECTION = 200;

// Offsets count code points, and leave out the spaces at a selection's ends.
function selectedSpan() {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  const selected = range && reading?.node.contains(range.commonAncestorContainer) ? range.toString() : "";
  const name = selected.trim();
  if (!name || name.length > LONGEST_SELECTION) return null;
  const before = new Range();
  before.setStart(reading.node, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = reading.offset + Array.from(before.toString()).length + selected.indexOf(name);
  return { document: reading.id, start, end: start + Array.from(name).length, name };
}

function namingControls(span) {
  const scope = scopeSelect("mention");
  // The span is always among the places, as a wider scope passes over ordinary words such as May.
  const places = () => (scope.value === "mention" ? [span] : [placeOf(scope.value, span), span]);
  const name = (type) => correct(places().map((place) => ({ name: span.name, ...place, every: "name", entity: "NAME", type })), span);
  const types = Object.entries(TYPE_NAMES).map(([type, words]) => button(words, () => name(type)));
  return [element("span", {}, `Make “${span.name}” a name:`), scope, ...types];
}

document.addEventListener("selectionchange", () => {
  const span = boot.writable && selectedSpan();
  // Some browsers end the selection when the scope is chosen.
  if (!span && byId("missed").matches(":hover, :focus-within")) return;
  byId("missed").hidden = !span;
  if (span) byId("missed").replaceChildren(...namingControls(span));
});
// A press on one of its buttons must not end the selection.
byId("missed").addEventListener("pointerdown", (event) => event.target.matches("button") && event.preventDefault());
