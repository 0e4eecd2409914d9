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

function entityHeading({ entity, spellings, roles, columns }) {
  const { id, name, type, kind, unknown, url, description, demonyms, repeats } = entity;
  const uncounted = [demonyms > 0 && counted(demonyms, "demonym"), repeats > 0 && `${number(repeats)} in repeated passages`].filter(Boolean);
  return element(
    "div",
    { class: "about", "data-type": type },
    pageTitle(name, " ", element("span", { class: "tag" }, [TYPE_NAMES[type], kind].filter(Boolean).join(" · "))),
    description && element("p", {}, description),
    columns.length > 0 && quiet(columns.map(([header, cell]) => `${header}: ${cell}`).join(" · ")),
    quiet([countsOf(entity), ...uncounted].join(", and "), " · ", unknown ? `not in the knowledge base (${id})` : url ? element("a", outsideLink(url), id) : id),
    roles.length > 0 && quiet(`Called ${withCounts(roles)}`),
    spellings.length > 0 && quiet(`Written as ${withCounts(spellings)}`),
  );
}

views.entity = (answer, { period }) => {
  const { entity, companion, count, timeline, suggestions, companions, companionsFrom, rows } = answer;
  const parameters = { id: entity.id, period, with: companion?.id };
  return [
    entity.name,
    entityHeading(answer),
    chips("entity", parameters, { with: companion && `With ${companion.name}`, period: period && periodWords(period) }),
    element(
      "div",
      { class: "beside" },
      element(
        "div",
        { class: "stack" },
        timePanel("entity", parameters, timeline, entity.type),
        fill(panel(companion || period ? `Mentions, in ${counted(count, "document")}` : "Mentions", rows.length ? rows.map(inContext) : quiet("There are none.")), { class: "panel mentions" }, []),
        pager("entity", parameters, answer),
      ),
      element(
        "aside",
        { class: "stack" },
        entity.lat != null && element("section", { class: "panel flush located" }, placesMap(asPoints([entity]))),
        suggestions.length > 0 && panel("May be the same as", suggestions.map((each) => suggestionRow(each, entity.id))),
        boot.writable && editing(entity),
        companions.length > 0 &&
          element(
            "section",
            { class: "panel companions" },
            element("h2", {}, "Named with"),
            ranking(companions, (each) => link("entity", { ...parameters, with: each.id }), ({ together }) => together),
            companionsFrom < count && quiet(`In the last ${number(companionsFrom)} of these documents.`),
          ),
      ),
    ),
  ];
};
