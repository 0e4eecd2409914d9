// The controls that narrow a page. Each changes one parameter of its address, and keeps the rest.

const narrowed = (path, parameters, changes) => address(path, { ...parameters, page: null, ...changes });

// What is chosen, each with a way to remove it. `labels` are by parameter.
function chips(path, parameters, labels) {
  const chosen = Object.entries(labels).filter(([, words]) => words);
  const chip = ([name, words]) => element("a", { class: "button chip", href: narrowed(path, parameters, { [name]: null }), "aria-label": `Remove: ${words}` }, `${words} ×`);
  return chosen.length > 0 && element("div", { class: "controls", role: "group", "aria-label": "Chosen" }, chosen.map(chip));
}

// A period is a date, or a range with two dots.
function periodWords(period) {
  const name = (date) => (/^\d{4}(-\d\d){0,2}$/.test(date) ? periodName(date) : date);
  const [since, until] = period.split("..");
  if (until == null) return `In ${name(since)}`;
  return since && until ? `${name(since)} – ${name(until)}` : since ? `From ${name(since)}` : `To ${name(until)}`;
}

function choice(label, options, value, act) {
  const known = value && !options.some(([each]) => each === value) ? [...options, [value, value]] : options;
  const select = element("select", { "aria-label": label }, [["", label], ...known].map(([each, words]) => element("option", { value: each }, words)));
  select.value = value ?? "";
  select.addEventListener("change", () => act(select.value));
  return select;
}

function timePanel(path, parameters, timeline, type) {
  const { period = "" } = parameters;
  if (!timeline.periods.length) return null;
  const to = (chosen) => narrowed(path, parameters, { period: chosen });
  const years = new Set(timeline.periods.filter((_, at) => timeline.counts[at]).map((each) => each.slice(0, 4)));
  const [since, until = since] = period.split("..");
  const field = (name, label, value) => element("input", { class: "field", name, value, "aria-label": label, placeholder: label, pattern: "\\d{4}(-\\d\\d){0,2}", title: "2024, 2024-03 or 2024-03-31" });
  const form = element(
    "form",
    { class: "controls period" },
    years.size > 1 && choice("Year", [...years].map((year) => [year, year]), "", (year) => goFromControl(to(year))),
    field("since", "From", since),
    field("until", "To", until),
    element("button", {}, "Show"),
  );
  onSubmit(form, (range) => goFromControl(to(range.since === range.until ? range.since : `${range.since}..${range.until}`)));
  return panel("Over time", timelineChart(timeline, { type, linkTo: to }), form);
}

function entityFilters(path, parameters, { kinds, countries, columns }) {
  const asOptions = (values) => values.map((each) => [each, each]);
  const filters = [
    ["type", "Type", Object.entries(TYPE_NAMES)],
    ["kind", "Kind", asOptions(kinds)],
    ["country", "Country", countries],
    ...columns.map(([header, cells]) => [`where.${header}`, header, asOptions(cells)]),
  ].filter(([name, , options]) => options.length || parameters[name]);
  const controls = filters.map(([name, label, options]) => choice(label, options, parameters[name], (value) => goFromControl(narrowed(path, parameters, { [name]: value }))));
  const labels = filters.map(([name, label, options]) => [name, parameters[name] && `${label}: ${new Map(options).get(parameters[name]) ?? parameters[name]}`]);
  return [element("div", { class: "controls filters" }, controls), chips(path, parameters, Object.fromEntries(labels))];
}
