// The card that describes a mention, and where it stands.

const marks = new WeakMap(); // each name's element → its mention and entity
let opened = null; // { mark, card, pinned }
let cardsEnd = (mention, entity) => [entity.description && element("p", {}, entity.description), mention.why && why(mention.why), runnersUp(mention, entity), aboutEntity(entity)];

// Asking for a photo tells Wikimedia who is named in the text, so only a click does, and never in a saved page.
function photoButton(file) {
  const ask = element("button", { type: "button", class: "photo" }, "Show photo from Wikimedia");
  ask.addEventListener("click", () => {
    const source = `https://commons.wikimedia.org/wiki/Special:FilePath/${encodeURIComponent(file)}?width=250`;
    const image = element("img", { referrerpolicy: "no-referrer", alt: "", src: source });
    image.addEventListener("load", placeCard);
    image.addEventListener("error", () => image.replaceWith(element("p", { class: "quiet" }, "The photo could not be fetched.")));
    opened.card.focus();
    ask.replaceWith(image);
  });
  return ask;
}

function runnersUp({ others }, { id }) {
  const title = id == null ? "Turned down" : "Runners-up";
  const items = others.map(([name, chance]) => element("li", {}, element("span", {}, percent(chance)), element("span", {}, name)));
  return items.length ? [element("h2", {}, title), element("ul", {}, items)] : [];
}

function why([summary, ...because]) {
  const reasons = because.map((words) => element("li", {}, words));
  return [element("h2", {}, "Why"), element("p", {}, summary), reasons.length > 0 && element("ul", { class: "why" }, reasons)];
}

function aboutEntity({ name, aliases = [], lat, lon }) {
  const degrees = (value, sides) => `${Math.abs(value).toFixed(2)}° ${sides[value < 0 ? 1 : 0]}`;
  const located = lat != null && lon != null;
  return [
    located && placesMap([{ lat, lon, label: name }], null, { still: true }),
    located && element("p", { class: "quiet" }, `${degrees(lat, "NS")}, ${degrees(lon, "EW")}`),
    aliases.length > 0 && element("p", { class: "quiet" }, `Also: ${aliases.join(" · ")}`),
  ];
}

function certainty({ confidence, correction }) {
  if (correction != null) return element("p", {}, `Decided by your correction ${correction}`);
  return element("p", {}, element("span", { class: "meter", style: `--share: ${percent(confidence)}` }), `${percent(confidence)} confident`);
}

function buildCard(mention, entity) {
  const close = element("button", { class: "close", "aria-label": "Close" }, "×");
  close.addEventListener("click", closeCard);
  const identity = entity.id ?? `not in the knowledge base${entity.cluster ? ` (${entity.cluster})` : ""}`;
  return element(
    "div",
    { class: "card", id: "card", role: "dialog", tabindex: -1, "aria-label": entity.name, "data-type": mention.type },
    element("h3", {}, entity.url ? element("a", outsideLink(entity.url), entity.name) : entity.name),
    element("p", { class: "quiet" }, [TYPE_NAMES[mention.type], entity.kind, identity].filter(Boolean).join(" · ")),
    certainty(mention),
    (mention.page || mention.time) && element("p", { class: "quiet" }, mention.page ? `Page ${mention.page}` : `At ${mention.time}`),
    mention.ocr && element("p", { class: "quiet" }, "Read by OCR, so its spelling may be wrong"),
    mention.repeated && element("p", { class: "quiet" }, "An earlier document has this passage, so it is not counted here"),
    boot.photos && entity.image && photoButton(entity.image),
    cardsEnd(mention, entity),
    close,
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

// A pinned card stays, wherever the pointer goes.
function openCard(mark, pinned) {
  if (opened?.mark !== mark) {
    closeCard();
    opened = { mark, card: buildCard(...marks.get(mark)) };
    document.body.append(opened.card);
    mark.setAttribute("aria-describedby", "card");
    // On a phone the card covers the lower half of the screen.
    if (opened.card.offsetWidth === innerWidth) mark.scrollIntoView({ block: "nearest", behavior: "smooth" });
    placeCard();
    lightUp(mark.dataset.group);
  }
  opened.pinned ||= pinned;
}

function closeCard() {
  if (opened?.card.contains(document.activeElement)) opened.mark.focus({ preventScroll: true });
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
