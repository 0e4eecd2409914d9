// The entries of the user's lists that were hit, as explore/screening.py gives them.

const STATUSES = { sure: "Sure hits", doubtful: "Doubtful hits", "near miss": "Near misses" };
const ANSWERS = { y: ["Confirm", "yes"], n: ["Reject", "no"] };
const KEYS_OF_HITS = "Y confirms and N rejects, for the document that is quoted. J and K move. A near miss that you reject does not come back.";

function hitInNumbers({ status, mentions, documents, first, last, confidence }) {
  if (status === "near miss") return "Not linked anywhere";
  const dates = first && [...new Set([first, last].map(periodName))].join(" – ");
  return [confidence === 1 ? "Confirmed" : `${percent(confidence)} confident`, countsOf({ mentions, documents }), dates].filter(Boolean).join(" · ");
}

function quotation(evidence, linkTo) {
  const { id, title, date, lang, instead, words: [before, named, after] } = evidence;
  const source = [linkTo ? element("a", { href: linkTo.document(evidence) }, title ?? id) : (title ?? id), date && `, ${periodName(date)}`];
  const answer = instead && !instead.unknown && ` · taken for ${[instead.name, whereIs(instead)].filter(Boolean).join(", ")}`;
  return element("blockquote", {}, element("p", { lang }, before, element("mark", {}, named), after), element("small", {}, source, answer));
}

// `decide(correction, row, words)` takes an answer. `linkTo` gives the addresses of an entry and of a document.
function hitRow(hit, { decide, linkTo } = {}) {
  const { entry, columns = [], nearMisses, evidence } = hit;
  const about = [entry.description, ...columns.map(([header, cell]) => `${header}: ${cell}`)].filter(Boolean).join(" · ");
  const row = element(
    "article",
    { class: "hit", "data-status": hit.status, "data-type": entry.type, tabindex: decide ? -1 : null, "aria-label": entry.name },
    element("h3", {}, linkTo ? element("a", { href: linkTo.entry(entry) }, entry.name) : entry.name, " ", element("small", {}, hitInNumbers(hit))),
    about && element("p", { class: "quiet" }, about),
    evidence && quotation(evidence, linkTo),
    nearMisses.length > 0 && element("p", { class: "quiet" }, `May also be: ${withCounts(nearMisses)}`),
  );
  const answers = Object.entries(ANSWERS).map(([key, [words, field]]) =>
    button([element("kbd", {}, key.toUpperCase()), " ", words], () => decide(hit[field], row, words), { "data-answer": key, "aria-keyshortcuts": key }),
  );
  return fill(row, {}, [decide && element("div", { class: "controls" }, answers)]);
}

// An answer is only ever for the row that has the focus.
addEventListener("keydown", (event) => {
  const rows = [...document.querySelectorAll("main:not(.stale) .hit[tabindex]")];
  if (!rows.length || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const [key, row] = [event.key.toLowerCase(), event.target.closest(".hit")];
  const step = { j: 1, k: -1, arrowdown: row && 1, arrowup: row && -1 }[key];
  if (step) (row ? rows[rows.indexOf(row) + step] : rows[0])?.focus();
  else if (key in ANSWERS && row && !event.repeat) row.querySelector(`[data-answer=${key}]`).click();
  else return;
  event.preventDefault();
});
