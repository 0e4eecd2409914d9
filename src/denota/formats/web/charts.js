// Rankings and timelines, for the report and the explorer.

const PLURALS = { PER: "People", ORG: "Organisations", LOC: "Places", MISC: "Other names" };

function periodName(period) {
  const parts = { year: "numeric", ...(period.length > 4 && { month: "short" }), ...(period.length > 7 && { day: "numeric" }) };
  return new Date(period).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}

// `rowFor(entity)` makes the link or the button that each one's name and bar go into.
function ranking(entities, rowFor, countOf = ({ documents }) => documents) {
  const most = Math.max(...entities.map(countOf), 1);
  // A town and its district may have one name and one country.
  const twins = groupBy(entities, (each) => `${each.name} ${whereIs(each)}`);
  const note = (each) => (twins.get(`${each.name} ${whereIs(each)}`).length > 1 && each.description) || whereIs(each);
  const rows = entities.map((entity) =>
    fill(rowFor(entity), { "data-type": entity.type, style: `--share: ${(100 * countOf(entity)) / most}%` }, [
      element("span", { class: entity.unknown ? "nil" : null }, entity.name, " ", element("small", {}, note(entity))),
      element("b", {}, number(countOf(entity))),
    ]),
  );
  return element("ol", { class: "ranking" }, rows.map((row) => element("li", {}, row)));
}

// The bars that are links are one stop for Tab, and arrows move among them.
function barsOf(columns) {
  const links = columns.filter((each) => each.href);
  links.forEach((each, at) => (each.tabIndex = at ? -1 : 0));
  const bars = element("div", { class: "bars" }, columns);
  bars.addEventListener("keydown", (event) => {
    const at = links.indexOf(event.target);
    const next = links[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: links.length - 1 }[event.key]];
    if (!next || event.altKey) return;
    event.preventDefault();
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  });
  return bars;
}

// With `linkTo(period)`, the bars are links.
function timelineChart({ by, periods, counts, breaks, undated }, { type, linkTo } = {}) {
  if (!periods.length) return element("p", { class: "quiet" }, "No document has a date.");
  const most = Math.max(...counts, 1);
  const columns = periods.map((period, at) => {
    const words = `${periodName(period)}: ${counted(counts[at], "document")}`;
    const href = counts[at] ? linkTo?.(period) : null;
    const attributes = { href, title: words, "aria-label": words, role: href ? null : "img", class: breaks.includes(at) ? "after-gap" : null };
    return element(href ? "a" : "span", attributes, element("i", { style: `height: ${(100 * counts[at]) / most}%` }));
  });
  const marked = [...new Set([0, periods.length >> 1, periods.length - 1])].filter((_, at) => periods.length % 2 || periods.length > 20 || at !== 1);
  return element(
    "figure",
    { class: "timeline", "data-type": type },
    barsOf(columns),
    element("div", { class: "axis" }, (periods.length === 2 ? [0, 1] : marked).map((at) => element("span", {}, periodName(periods[at])))),
    element("figcaption", {}, `Documents a ${by}, at most ${number(most)}.`, undated > 0 && ` ${number(undated)} more ${undated === 1 ? "has" : "have"} no ${by}.`, breaks.length > 0 && " A dotted line is a gap of many years."),
  );
}

const panel = (title, ...children) => element("section", { class: "panel" }, element("h2", {}, title), children);
const figures = (counts) => element("p", { class: "figures" }, counts.map(([count, words, type]) => element("span", { "data-type": type }, element("b", {}, number(count)), " ", words)));
const typeFigures = (totals) => Object.entries(PLURALS).filter(([type]) => totals[type]).map(([type, words]) => [totals[type], (totals[type] === 1 ? TYPE_NAMES[type] : words).toLowerCase(), type]);
const asPoints = (places) => places.map(({ id, name, lat, lon, documents }) => ({ lat, lon, label: name, weight: documents, key: id }));
