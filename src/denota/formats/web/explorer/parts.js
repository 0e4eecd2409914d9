// What several of the explorer's pages are made of.

const views = {}; // by path: (answer, parameters) → [title, …nodes]

function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

const address = (path, parameters = {}) => `#/${path}${query(parameters)}`;
const link = (path, parameters, ...children) => element("a", { href: address(path, parameters) }, children);
const entityLink = ({ id }, ...children) => link("entity", { id }, children);
const quiet = (...children) => element("p", { class: "quiet" }, children);
const pageTitle = (...children) => element("h2", { class: "title" }, children);

function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(form)));
  });
  return form;
}

function pager(path, parameters, { page, hasMore }) {
  const turn = (words, to) => fill(link(path, { ...parameters, page: to }, words), { class: "button" }, []);
  if (!page && !hasMore) return null;
  return element("nav", { class: "controls pager", "aria-label": "Pages" }, page > 0 && turn("Previous", page - 1), quiet(`Page ${page + 1}`), hasMore && turn("Next", page + 1));
}

function documentHeading({ id, title, date }, place) {
  return element("h3", {}, link("document", { id, ...place }, title ?? id), " ", date && element("small", {}, periodName(date)));
}

// Its mentions get what a correction needs to name them: their document, and their offsets in the whole text.
function correctable({ text, offset, mentions, entities, found }, { id, lang }) {
  const asOnCard = (entity) => ({ ...entity, key: entity.id, id: entity.unknown ? null : entity.id });
  const spans = mentions.map((each) => ({ ...each, span: { document: id, start: offset + each.start, end: offset + each.end } }));
  const cards = Object.fromEntries(Object.entries(entities).map(([group, entity]) => [group, asOnCard(entity)]));
  return markedText({ text, lang, mentions: spans, found }, cards);
}

function inContext(found) {
  const at = found.excerpts[0]?.mentions[0].start + found.excerpts[0]?.offset;
  const excerpts = found.excerpts.map((each) => fill(correctable(each, found), { class: "text excerpt", "data-from": each.offset ? "" : null, "data-cut": each.isCut ? "" : null }, []));
  return element("article", {}, documentHeading(found, { at }), excerpts, found.more > 0 && quiet(`And ${counted(found.more, "more mention")} there.`));
}

const mapOf = (places, total) => placesMap(asPoints(places), ({ key }) => (location.hash = address("entity", { id: key })), { total });
