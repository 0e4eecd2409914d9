// An entity's page.

function describingForm({ id, name, type, description }) {
  const field = (key, label, value) => element("input", { class: "field", name: key, "aria-label": label, placeholder: label, value });
  const form = element("form", { class: "fields" }, field("label", "Name", name), field("description", "Description", description), typeSelect(type, { name: "type" }), element("button", { class: "primary" }, "Save"));
  // Only what was edited is sent, or a form that was opened earlier would take back what another tab has saved.
  const opening = Object.fromEntries(new FormData(form));
  return onSubmit(form, (cells) => {
    const edited = Object.entries(cells).filter(([key, value]) => value.trim() !== opening[key].trim());
    if (edited.length) correctEntity({ id }, Object.fromEntries(edited.map(([key, value]) => [key, value.trim() || "NONE"])));
    else say("Nothing was changed.");
  });
}

function editing(entity) {
  const choose = (id) => correctEntity(entity, { entity: id });
  return element(
    "details",
    { class: "panel fields" },
    element("summary", {}, entity.unknown ? "Name, merge or drop" : "Correct all its mentions"),
    entity.unknown && describingForm(entity),
    entityPicker(entity.unknown ? "It is the same as…" : "They are really…", entity.id, choose),
    element("div", { class: "controls" }, !entity.unknown && button("Not in the knowledge base", () => choose("NIL")), button("Not a name", () => choose("IGNORE"))),
  );
}

function suggestionRow(suggestion, id) {
  const other = suggestion.entity.id === id ? suggestion.other : suggestion.entity;
  const answers = boot.writable && element("div", { class: "controls" }, button("Same", () => merge(suggestion)), button("Different", () => keepApart(suggestion)));
  return element("article", {}, entityLink(other, other.name), quiet(`${percent(suggestion.probability)} likely · ${countsOf(other)}`), answers);
}

function entityHeading(entity, spellings) {
  const { id, name, type, unknown, url, description, demonyms } = entity;
  const written = spellings.map(([spelt, count]) => `${spelt} (${number(count)})`).join(" · ");
  return element(
    "div",
    { class: "about", "data-type": type },
    pageTitle(name, " ", element("span", { class: "tag" }, TYPE_NAMES[type])),
    description && element("p", {}, description),
    quiet(countsOf(entity), demonyms > 0 && `, and ${counted(demonyms, "demonym")}`, " · ", unknown ? `not in the knowledge base (${id})` : url ? element("a", outsideLink(url), id) : id),
    spellings.length > 0 && quiet(`Written as ${written}`),
  );
}

views.entity = (answer, { period }) => {
  const { entity, companion, spellings, timeline, suggestions, companions, companionsFrom, rows } = answer;
  const { id } = entity;
  const narrowed = [companion && ["with ", entityLink(companion, companion.name), " "], period && `in ${periodName(period)} `];
  const isPartial = companionsFrom < entity.documents;
  return [
    entity.name,
    entityHeading(entity, spellings),
    element(
      "div",
      { class: "beside" },
      element(
        "div",
        { class: "stack" },
        timeline.periods.length > 0 && fill(panel("Over time", timelineChart(timeline, { linkTo: (to) => address("entity", { id, period: to, with: companion?.id }) })), { "data-type": entity.type }, []),
        panel("Mentions", (companion || period) && element("p", {}, "Only ", narrowed, "· ", entityLink(entity, "Show all")), rows.length ? rows.map(inContext) : quiet("There are none.")),
        pager("entity", { id, period, with: companion?.id }, answer),
      ),
      element(
        "aside",
        { class: "stack" },
        entity.lat != null && element("section", { class: "panel flush" }, placesMap(asPoints([entity]))),
        suggestions.length > 0 && panel("May be the same as", suggestions.map((each) => suggestionRow(each, id))),
        boot.writable && editing(entity),
        companions.length > 0 &&
          panel(
            "Named with",
            ranking(companions, (each) => link("entity", { id, with: each.id }), ({ together }) => together),
            isPartial && quiet(`In the last ${number(companionsFrom)} of its documents.`),
          ),
      ),
    ),
  ];
};
