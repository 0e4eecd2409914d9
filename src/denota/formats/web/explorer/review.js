// The review queue. Each answer has a key, and the next doubt takes the place of the last.

const keyed = (key, words, act, attributes = {}) => button([element("kbd", {}, key.toUpperCase()), " ", words], act, { "data-key": key, "aria-keyshortcuts": key, ...attributes });
const label = (entity) => [entity.name, whereIs(entity)].filter(Boolean).join(", ");

function question({ name, entity, other }) {
  if (other && !entity.unknown) return `Is “${other.name}” the knowledge base’s ${label(entity)}?`;
  if (other) return `Are “${other.name}” and “${entity.name}” the same?`;
  return entity.unknown ? `Is “${name}” a name that the knowledge base lacks?` : `Does “${name}” mean ${label(entity)}?`;
}

function evidence(entity, examples) {
  const heading = element("div", { class: "about", "data-type": entity.type }, element("h3", {}, entityLink(entity, label(entity)), " ", element("span", { class: "tag" }, TYPE_NAMES[entity.type])), entity.description && element("p", {}, entity.description), quiet(countsOf(entity)));
  return element("section", { class: "panel" }, heading, examples.map(inContext));
}

function pairReview(item) {
  return {
    scope: `${percent(item.probability)} likely. A merge holds in every later batch too.`,
    answers: [keyed("y", "The same", () => merge(item), { class: "primary" }), keyed("n", "Different", () => keepApart(item))],
    evidence: [evidence(item.other, item.otherExamples), evidence(item.entity, item.examples)],
  };
}

function nameReview({ name, entity, doubtful, examples }) {
  const everywhere = element("input", { type: "checkbox", "data-key": "a", "aria-keyshortcuts": "a" });
  const ticks = examples.map((_, at) => element("input", { type: "checkbox", checked: "", "data-key": at + 1, "aria-label": `Answer for document ${at + 1}` }));
  const spans = () => examples.flatMap(({ id, spans: own }, at) => (ticks[at].checked ? own.map((span) => ({ ...span, document: id })) : []));
  const choose = (id) => {
    const places = everywhere.checked ? [{ name }] : spans();
    if (places.length) correct(places.map((place) => ({ ...place, every: "name", entity: id })));
    else say("Tick at least one document.", { isError: true });
  };
  const picker = entityPicker("It is really…", entity.id, choose);
  const shown = evidence(entity, examples);
  const isChoice = boot.writable && examples.length > 1;
  if (isChoice) shown.querySelectorAll("article h3").forEach((heading, at) => heading.prepend(element("label", {}, element("kbd", {}, `${at + 1}`), " ", ticks[at], " ")));
  const { start, end } = examples[0].spans[0];
  return {
    scope: `The linker is in doubt about ${countsOf(doubtful)}.${isChoice ? " Your answer is for those that are ticked below." : ""}`,
    answers: [
      keyed("y", "Yes", () => choose(entity.id), { class: "primary" }),
      !entity.unknown && keyed("n", "No, one that it lacks", () => choose("NIL")),
      keyed("x", "Not a name", () => choose("IGNORE")),
      keyed("e", "Another entity", () => picker.firstChild.focus()),
      element("label", { class: "button" }, element("kbd", {}, "A"), " ", everywhere, " This name in all documents, and later ones"),
    ],
    evidence: [shown, boot.writable && element("section", { class: "panel others" }, picker, weighedAgain({ document: examples[0].id, start, end }, entity.unknown ? { id: null } : entity, choose))],
  };
}

views.review = ({ items: [item, ...coming] }, parameters) => {
  const skip = Number(parameters.skip ?? 0);
  const move = (to) => () => (location.hash = address("review", { skip: to }));
  const back = skip > 0 && keyed("k", "Back", move(skip - 1));
  const undoLast = boot.writable && undos.length > 0 && keyed("u", "Undo", () => undo(undos.at(-1)));
  if (!item) return ["Review", pageTitle(skip ? "There is no further doubt" : "Nothing is in doubt"), element("div", { class: "controls" }, back, undoLast)];
  const { scope, answers, evidence: shown } = item.other ? pairReview(item) : nameReview(item);
  return [
    "Review",
    element("div", { class: "about" }, pageTitle(question(item)), quiet(scope)),
    element("div", { class: "controls answers" }, boot.writable && answers, keyed("j", "Skip", move(skip + 1)), back, undoLast),
    element("div", { class: "columns" }, shown),
    coming.length > 0 && panel("Next", element("ol", { class: "coming" }, coming.map((each, at) => element("li", {}, link("review", { skip: skip + at + 1 }, question(each)))))),
  ];
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (target.matches("input:not([type=checkbox]), select")) return key === "Escape" && target.blur();
  const wanted = [...document.querySelectorAll("main:not(.stale) :is(button, input)[data-key]")].find((each) => each.dataset.key === key.toLowerCase());
  if (key === "/") searchBox.focus();
  else if (wanted && !opened?.pinned) wanted.click();
  else return;
  event.preventDefault();
});
