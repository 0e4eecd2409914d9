const SUFFIXES = { JSON: "json", XML: "xml", CSV: "csv", GeoJSON: "geojson" };
const HOVER_DELAY = 160;
const marks = new WeakMap(); // each name's element → its mention and group

// A group is one entity, or one cluster of NILs.
function groupMentions({ documents, entities }) {
  const known = new Map(entities.map((entity) => [JSON.stringify(entity.key), entity]));
  const groups = new Map();
  const keyOf = (mention) => mention.cluster ?? JSON.stringify([mention.entity, mention.url]);
  const groupOf = (mention) => groups.get(keyOf(mention));
  for (const mention of documents.flatMap((each) => each.mentions)) {
    const entity = known.get(keyOf(mention));
    const group = groupOf(mention) ?? { number: groups.size, entity, name: entity?.name ?? "", type: mention.type, count: 0 };
    groups.set(keyOf(mention), group);
    group.count++;
    if (!entity && mention.text.length > group.name.length) group.name = mention.text;
  }
  return { groupOf, ranked: [...groups.values()].sort((a, b) => b.count - a.count) };
}

function markedText({ text, lang, mentions }, groupOf) {
  const characters = Array.from(text); // Offsets count code points, and JavaScript's strings do not.
  const pieces = [];
  let position = 0;
  for (const mention of [...mentions].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (mention.start < position) continue;
    const group = groupOf(mention);
    const attributes = { class: group.entity ? "name" : "name nil", tabindex: 0, "data-type": mention.type, "data-group": group.number };
    const mark = element("a", { ...attributes, ...outsideLink(group.entity?.url) }, mention.text);
    marks.set(mark, [mention, group]);
    pieces.push(characters.slice(position, mention.start).join(""), mark);
    position = mention.end;
  }
  return element("div", { class: "text", lang }, pieces, characters.slice(position).join(""));
}

function entityRow({ number, entity, name, type, count }) {
  const where = entity ? [entity.region, entity.country].filter(Boolean).join(", ") : "not in the KB";
  const row = element(
    "button",
    { "data-group": number, "data-type": entity?.type ?? type },
    element("span", { class: "tag" }, entity?.type ?? type),
    element("span", { class: entity ? null : "nil" }, name, " ", element("small", {}, where)),
    element("small", {}, `${count}`),
  );
  for (const event of ["pointerenter", "focus"]) row.addEventListener(event, () => lightUp(number));
  row.addEventListener("pointerleave", () => lightUp(opened?.mark.dataset.group));
  row.addEventListener("click", () => document.querySelector(`.name[data-group="${number}"]`)?.focus());
  return element("li", {}, row);
}

function showResult(result) {
  closeCard();
  const { groupOf, ranked } = groupMentions(result);
  const several = result.documents.length > 1;
  const texts = result.documents.map((each) => element("article", {}, several && element("h2", {}, [`${each.id}`, each.title].filter(Boolean).join(" · ")), markedText(each, groupOf)));
  byId("documents").replaceChildren(element("div", {}, texts));
  byId("entity-count").textContent = `${ranked.length} ${ranked.length === 1 ? "entity" : "entities"}`;
  byId("entities").replaceChildren();
  fill(byId("entities"), {}, ranked.map(entityRow));

  const places = ranked.filter(({ entity }) => entity?.lat != null).map(({ entity, number, name, count }) => ({ ...entity, label: name, weight: count, key: number }));
  byId("places").hidden = !places.length;
  if (places.length) byId("places").replaceChildren(placesMap(places, ({ key }) => document.querySelector(`.name[data-group="${key}"]`)?.focus()));

  for (const link of byId("downloads").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  const links = Object.entries(result.downloads).map(([label, content]) => {
    const suffix = label === "JSON" && several ? "jsonl" : SUFFIXES[label];
    return element("a", { class: "button", download: `denota.${suffix}`, href: URL.createObjectURL(new Blob([content])) }, label);
  });
  byId("downloads").replaceChildren("Download", ...links);
  byId("result").hidden = false;
}

function follow(target) {
  if (marks.has(target)) openCard(target, ...marks.get(target));
  else if (opened && !opened.card.contains(target)) closeCard();
}

let hoverTimer;
let firstTap = false;
addEventListener("pointerover", ({ pointerType, target }) => {
  if (pointerType === "touch") return;
  clearTimeout(hoverTimer);
  // The delay lets the pointer cross other names on its way to the card.
  hoverTimer = setTimeout(() => target.isConnected && follow(target), HOVER_DELAY);
});
addEventListener("focusin", ({ target }) => {
  clearTimeout(hoverTimer);
  follow(target);
});
addEventListener("pointerdown", ({ pointerType, target }) => {
  firstTap = pointerType === "touch" && marks.has(target) && opened?.mark !== target;
  if (!marks.has(target)) follow(target);
});
// With no hover, the first tap opens the card and the second follows the link.
addEventListener("click", (event) => {
  if (!marks.has(event.target)) return;
  if (firstTap) event.preventDefault();
  firstTap = false;
  follow(event.target);
});
