// A text with its names marked. Given spans may nest or cross, and one that crosses another is marked in pieces.

const DEEPEST_MARK = 8;

function markFor(mention, entity, isFirstPiece) {
  const mark = element("span", {
    class: entity.id == null ? "name nil" : "name",
    role: "button",
    tabindex: isFirstPiece ? 0 : -1,
    "aria-haspopup": "dialog",
    "data-type": mention.type,
    "data-group": mention.group,
  });
  marks.set(mark, [mention, entity]);
  return mark;
}

function markedText({ text, lang, mentions, found = [] }, entities) {
  // Offsets count code points, and JavaScript's strings do not. A browser breaks no line at a CR alone.
  const characters = Array.from(text.replace(/\r(?!\n)/g, "\n"));
  const waiting = [...mentions].sort((a, b) => a.start - b.start || b.end - a.end).reverse();
  const cuts = [...new Set([0, characters.length, ...found.flat(), ...mentions.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const root = element("div", { class: "text", lang });
  const lastPieces = new Map();
  const phrases = [...found].reverse(); // that a search found
  let active = [];
  let open = []; // the mentions whose marks hold the text so far, outermost first
  for (const [number, from] of cuts.slice(0, -1).entries()) {
    active = active.filter(({ end }) => end > from);
    while (waiting.at(-1)?.start === from) active.push(waiting.pop());
    const wanted = active.slice(0, DEEPEST_MARK);
    let parent = root;
    for (const [depth, mention] of wanted.entries()) {
      if (open[depth] !== mention) {
        open = [];
        lastPieces.get(mention)?.classList.add("continued");
        lastPieces.set(mention, parent.appendChild(markFor(mention, entities[mention.group], !lastPieces.has(mention))));
      }
      parent = lastPieces.get(mention);
    }
    while (phrases.at(-1)?.[1] <= from) phrases.pop();
    const words = characters.slice(from, cuts[number + 1]).join("");
    parent.append(phrases.at(-1)?.[0] <= from ? element("mark", {}, words) : words);
    open = wanted;
  }
  return root;
}
