// A report of the user's lists. A saved page cannot change its collection, so answers are saved as a table of corrections.

const HITS_AT_ONCE = 200;
const COLUMNS = ["name", "entity", "document", "not_same_as", "every"];
const decided = new Map(); // by row
let isSaved = true;

// As support/cells.py does, so that a spreadsheet runs nothing.
const csvCell = (text = "") => `"${(/^'*(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;

const save = button("Save corrections.csv", () => {
  const lines = [COLUMNS, ...[...decided.values()].map((each) => COLUMNS.map((name) => each[name]))].map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  element("a", { download: "corrections.csv", href: URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" })) }).click();
  isSaved = true;
}, { class: "primary", disabled: "" });
const progress = element("span", { class: "quiet", role: "status" }, KEYS_OF_HITS);

// The same answer again takes it back.
function decide(correction, row, words) {
  if (decided.get(row) === correction) decided.delete(row);
  else decided.set(row, correction);
  for (const each of row.querySelectorAll("[data-answer]")) each.setAttribute("aria-pressed", decided.has(row) && each.textContent.endsWith(words));
  [isSaved, save.disabled] = [!decided.size, !decided.size];
  progress.textContent = `${counted(decided.size, "answer")}. Save them, and give the file to denota correct.`;
  const rows = [...document.querySelectorAll(".hit")];
  ((decided.has(row) && rows[rows.indexOf(row) + 1]) || row).focus();
}

function someHits(hits) {
  const left = hits.slice(HITS_AT_ONCE);
  const more = button(`${number(left.length)} more…`, () => more.replaceWith(...someHits(left)));
  return [...hits.slice(0, HITS_AT_ONCE).map((hit) => hitRow(hit, { decide })), ...(left.length ? [more] : [])];
}

document.title = `${boot.title} · Denota screening`;
byId("title").textContent = boot.title;
byId("scope").textContent = ["Who on your lists is named", ...boot.filters].join(", ");
fill(document.querySelector("main"), {}, [
  figures(Object.entries(STATUSES).map(([status, words]) => [boot.hitCounts[status] ?? 0, words.toLowerCase()])),
  element("div", { class: "controls answers" }, save, progress),
  [...groupBy(boot.hits, ({ status }) => status)].map(([status, hits]) => panel(STATUSES[status], someHits(hits))),
]);
document.querySelector(".hit")?.focus({ preventScroll: true });
addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
