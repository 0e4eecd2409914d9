// The forms that correct a mention, from its card.

const SCOPES = { mention: "Only this mention", document: "This name in this document", all: "This name in all documents" };
const LONGEST_NOTE = 70;
const TYPING_PAUSE = 200; // milliseconds

function choiceButton({ id, name, type, description, documents, probability }, choose) {
  const about = [description && (description.length > LONGEST_NOTE ? `${description.slice(0, LONGEST_NOTE)}…` : description), documents != null && counted(documents, "document"), probability != null && percent(probability)];
  const words = [type && element("span", { class: "tag" }, `${type} `), name, " ", element("small", {}, about.filter(Boolean).join(" · "))];
  return button(words, () => choose(id), { "data-type": type });
}

// Finds an entity in the collection or its KBs. Enter takes the first, and the arrows move among them.
function entityPicker(label, except, choose) {
  const field = element("input", { class: "field", type: "search", maxlength: 200, "aria-label": label, placeholder: label });
  const found = element("div", { class: "choices" });
  let timer;
  async function find() {
    const words = field.value.trim();
    const choices = words ? await fetched(`collection/called${query({ q: words })}`).catch((error) => error) : [];
    if (words !== field.value.trim()) return;
    const buttons = choices instanceof Error ? [element("p", { class: "error" }, choices.message)] : choices.filter(({ id }) => id !== except).map((each) => choiceButton(each, choose));
    found.replaceChildren(...(buttons.length || !words ? buttons : [quiet("Nothing has that name.")]));
    placeCard();
  }
  field.addEventListener("input", () => {
    clearTimeout(timer);
    found.replaceChildren();
    timer = setTimeout(find, TYPING_PAUSE);
  });
  const picker = element("div", { class: "picker" }, field, found);
  picker.addEventListener("keydown", (event) => {
    const stops = [...picker.querySelectorAll("input, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === field) stops[1]?.click();
    else return;
    event.preventDefault();
  });
  return picker;
}

function typeSelect(type, attributes = {}) {
  const options = Object.entries(TYPE_NAMES).map(([value, words]) => element("option", { value, selected: value === type ? "" : null }, words));
  return element("select", { "aria-label": "Type", ...attributes }, options);
}

// The linker's other candidates and its reasons. They come after the card, which does not wait for them.
function weighedAgain(span, answer, choose) {
  const box = element("div");
  fetched(`collection/candidates?${new URLSearchParams(span)}`).then(
    (weighed) => {
      const others = weighed.candidates.filter(({ id }) => id !== answer.id).map((each) => choiceButton(each, choose));
      if (!boot.writable) for (const each of others) each.disabled = true;
      fill(box, {}, [others.length > 0 && [element("h2", {}, "It could also be"), element("div", { class: "choices" }, others)], weighed.entity === answer.id && why(weighed.why)]);
      placeCard();
    },
    (error) => box.append(quiet(error.message)),
  );
  return box;
}

function scopeSelect(value) {
  const options = Object.entries(SCOPES).map(([scope, words]) => element("option", { value: scope, selected: scope === value ? "" : null }, words));
  return element("select", { "aria-label": "What to correct" }, options);
}

const placeOf = (scope, span) => ({ mention: span, document: { document: span.document }, all: {} })[scope];

// Each says how far it reaches, since Undo takes back all of it.
function earlierDecisions({ corrections, span }) {
  const item = ([number, words]) => element("p", { class: "decision" }, `${words}. `, boot.writable && button(`Undo correction ${number}`, () => undo(number, span)));
  return corrections.map(item);
}

cardsEnd = (mention, entity) => {
  const scope = scopeSelect("document");
  const decide = (cells) => correct([{ name: mention.text, every: "name", ...placeOf(scope.value, mention.span), ...cells }]);
  const choose = (id) => decide({ entity: id });
  const types = typeSelect(mention.type);
  const setType = button("Set type", () => decide({ type: types.value }), { hidden: "" });
  // A type that this mention has already may be new to the others in the scope.
  const offerType = () => (setType.hidden = types.value === mention.type && !mention.corrections.length);
  for (const each of [types, scope]) each.addEventListener("change", offerType);
  return [
    earlierDecisions(mention),
    entity.description && element("p", {}, entity.description),
    element("p", {}, entityLink({ id: entity.key }, countsOf(entity))),
    boot.writable && [
      element("h2", {}, "Correct"),
      element(
        "div",
        { class: "controls" },
        scope,
        button("It is right", () => choose(entity.key)),
        button(mention.type === "PER" ? "Someone else" : "Something else", () => choose("NIL")),
        button("Not a name", () => choose("IGNORE")),
        types,
        setType,
      ),
      entityPicker("It is really…", entity.key, choose),
    ],
    weighedAgain(mention.span, entity, choose),
  ];
};
