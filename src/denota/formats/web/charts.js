// Rankings and timelines, for the report and the explorer.

const PLURALS = { PER: "People", ORG: "Organisations", LOC: "Places", MISC: "Other names" };
const whereIs = ({ name, region, country }) => [region, country].filter((area) => area && !name.includes(area)).join(", ");

function periodName(period) {
  const parts = { year: "numeric", ...(period.length > 4 && { month: "short" }), ...(period.length > 7 && { day: "numeric" }) };
  return new Date(period).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}

// `rowFor(entity)` makes the link or the button that each one's name and bar go into.
function ranking(entities, rowFor, countOf = ({ documents }) => documents) {
  const most = Math.max(...entities.map(countOf), 1);
  // A town and its district may have one name and one country.
  const twins = Map.groupBy(entities, (each) => `${each.name} ${whereIs(each)}`);
  const note = (each) => (twins.get(`${each.name} ${whereIs(each)}`).length > 1 && each.description) || whereIs(each);
  const rows = entities.map((entity) =>
    fill(rowFor(entity), { "data-type": entity.type, style: `--share: ${(100 * countOf(entity)) / most}%` }, [
      element("span", { class: entity.unknown ? "nil" : null }, entity.name, " ", element("small", {}, note(entity))),
      element("b", {}, number(countOf(entity))),
    ]),
  );
  return element("ol", { class: "ranking" }, rows.map((row) => element("li", {}, row)));
}

// `part` is { counts, type }, a share of each bar. With `linkTo(period)`, the bars are links.
function timelineChart({ by, periods, counts, undated }, { part, linkTo } = {}) {
  if (!periods.length) return element("p", { class: "quiet" }, "No document has a date.");
  const most = Math.max(...counts, 1);
  const columns = periods.map((period, at) => {
    const words = `${periodName(period)}: ${part ? `${number(part.counts[at])} of ` : ""}${counted(counts[at], "document")}`;
    const href = counts[at] ? linkTo?.(period) : null;
    return element(
      href ? "a" : "span",
      { href, title: words, "aria-label": words, role: href ? null : "img", tabindex: href && periods.length > 24 ? -1 : null },
      [counts, part?.counts].map((heights) => heights && element("i", { style: `height: ${(100 * heights[at]) / most}%` })),
    );
  });
  const marked = [...new Set([0, periods.length >> 1, periods.length - 1])].filter((_, at) => periods.length % 2 || periods.length > 20 || at !== 1);
  return element(
    "figure",
    { class: part ? "timeline parted" : "timeline", "data-type": part?.type },
    element("div", { class: "bars" }, columns),
    element("div", { class: "axis" }, (periods.length === 2 ? [0, 1] : marked).map((at) => element("span", {}, periodName(periods[at])))),
    element("figcaption", {}, `Documents a ${by}, at most ${number(most)}.`, undated > 0 && ` ${number(undated)} more ${undated === 1 ? "has" : "have"} no ${by}.`),
  );
}

const panel = (title, ...children) => element("section", { class: "panel" }, element("h2", {}, title), children);
const figures = (counts) => element("p", { class: "figures" }, counts.map(([count, words, type]) => element("span", { "data-type": type }, element("b", {}, number(count)), " ", words)));
const typeFigures = (totals) => Object.entries(PLURALS).filter(([type]) => totals[type]).map(([type, words]) => [totals[type], (totals[type] === 1 ? TYPE_NAMES[type] : words).toLowerCase(), type]);
const asPoints = (places) => places.map(({ id, name, lat, lon, documents }) => ({ lat, lon, label: name, weight: documents, key: id }));
