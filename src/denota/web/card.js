const TYPE_NAMES = { PER: "Person", ORG: "Organisation", LOC: "Place", MISC: "Other" };
let opened = null; // { mark, card }

function photo(file) {
  const source = `https://commons.wikimedia.org/wiki/Special:FilePath/${encodeURIComponent(file)}?width=250`;
  const image = element("img", { referrerpolicy: "no-referrer", alt: "", src: source });
  image.addEventListener("error", () => image.remove());
  return image;
}

function listing(title, rows) {
  const items = rows.map(([figure, words]) => element("li", {}, element("span", {}, figure), element("span", {}, words)));
  return rows.length ? [element("h2", {}, title), element("ul", {}, items)] : [];
}

function why({ summary, because }) {
  const reasons = because.map((words) => element("li", {}, words));
  return [element("h2", {}, "Why"), element("p", {}, summary), reasons.length > 0 && element("ul", { class: "why" }, reasons)];
}

function aboutEntity(entity) {
  const degrees = (value, sides) => `${Math.abs(value).toFixed(2)}° ${sides[value < 0 ? 1 : 0]}`;
  const located = entity.lat != null;
  return [
    entity.description && element("p", {}, entity.description),
    entity.aliases.length > 0 && element("p", { class: "quiet" }, `Also: ${entity.aliases.slice(0, 5).join(" · ")}`),
    located && placesMap([{ ...entity, label: entity.name }], null, { still: true }),
    located && element("p", { class: "quiet" }, `${degrees(entity.lat, "NS")}, ${degrees(entity.lon, "EW")}`),
  ];
}

function buildCard(mention, { entity, name }) {
  const close = element("button", { class: "close", "aria-label": "Close", tabindex: -1 }, "×");
  close.addEventListener("click", closeCard);
  const others = (mention.candidates ?? []).filter((candidate) => candidate.entity !== mention.entity);
  return element(
    "div",
    { class: "card", id: "card", role: "dialog", "aria-label": name, "data-type": mention.type },
    close,
    entity?.image && photo(entity.image),
    element("h3", {}, entity?.url ? element("a", outsideLink(entity.url), name) : name),
    element("p", { class: "quiet" }, `${TYPE_NAMES[mention.type]} · ${entity?.id ?? `not in the knowledge base (${mention.cluster})`}`),
    element("p", {}, element("span", { class: "meter", style: `--share: ${percent(mention.confidence)}` }), `${percent(mention.confidence)} confident`),
    (mention.page || mention.time) && element("p", { class: "quiet" }, mention.page ? `Page ${mention.page}` : `At ${mention.time}`),
    entity && aboutEntity(entity),
    mention.explanation && why(mention.explanation),
    listing(entity ? "Runners-up" : "Turned down", others.map((each) => [percent(each.probability), each.name])),
  );
}

function placeCard() {
  if (!opened) return;
  const { style, offsetWidth, scrollHeight } = opened.card;
  const box = opened.mark.getBoundingClientRect();
  const [above, below] = [box.top - 14, innerHeight - box.bottom - 14];
  const goesBelow = below >= Math.min(scrollHeight, above);
  style.left = `${Math.max(8, Math.min(box.left, document.documentElement.clientWidth - offsetWidth - 8))}px`;
  style.top = goesBelow ? `${box.bottom + 6}px` : "auto";
  style.bottom = goesBelow ? "auto" : `${innerHeight - box.top + 6}px`;
  style.maxHeight = `${goesBelow ? below : above}px`;
}

function openCard(mark, mention, group) {
  if (opened?.mark === mark) return;
  closeCard();
  opened = { mark, card: buildCard(mention, group) };
  mark.after(opened.card); // so that Tab goes from a name into its card
  mark.setAttribute("aria-describedby", "card");
  // On a phone the card covers the lower half of the screen.
  if (opened.card.offsetWidth === innerWidth) mark.scrollIntoView({ block: "nearest", behavior: "smooth" });
  placeCard();
  lightUp(mark.dataset.group);
}

function closeCard() {
  const closing = opened;
  opened = null;
  closing?.mark.removeAttribute("aria-describedby");
  closing?.card.remove();
  lightUp(null);
}

function lightUp(group) {
  for (const node of document.querySelectorAll(".lit")) node.classList.remove("lit");
  for (const node of document.querySelectorAll(`[data-group="${group}"], #places [data-key="${group}"]`)) node.classList.add("lit");
}

addEventListener("scroll", placeCard, { passive: true });
addEventListener("resize", placeCard);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !opened) return;
  if (opened.card.contains(document.activeElement)) opened.mark.focus();
  closeCard();
});
