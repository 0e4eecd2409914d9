// Who on the user's lists is named.

const linksOfHits = { entry: ({ id }) => address("entity", { id }), document: ({ id, at }) => address("document", { id, at }) };

// After an answer, the next row takes the place of one that has left.
function focusHit(stop, inPlace) {
  const rows = [...main.querySelectorAll(".hit[tabindex]")];
  const row = stop?.kind === ".hit" ? rows[Math.min(stop.at, rows.length - 1)] : (stopAt(stop) ?? rows[0]);
  row?.focus({ preventScroll: !inPlace });
}

views.list = (list, given) => {
  const parameters = { ...given, status: list.status };
  // The page stays on this status when its last row has been answered.
  history.replaceState(history.state, "", address("list", parameters));
  const tab = ([status, words]) => element("a", { class: "button", href: narrowed("list", parameters, { status }), "aria-current": status === list.status ? "true" : null }, `${words} (${number(list.counts[status])})`);
  const decide = boot.writable && ((correction) => correct([correction]));
  const none = Object.values(list.counts).some(Boolean) ? "There are none." : "No entry was found. To screen against a list, give it to denota collect with --kb and --relink.";
  return [
    "Your lists",
    element("div", { class: "about" }, pageTitle("Who on your lists is named"), boot.writable && quiet(KEYS_OF_HITS)),
    entityFilters("list", given, list.choices),
    element("nav", { class: "controls tabs", "aria-label": "Status" }, Object.entries(STATUSES).map(tab)),
    element("section", { class: "panel" }, list.rows.length ? list.rows.map((hit) => hitRow(hit, { decide, linkTo: linksOfHits })) : quiet(none)),
    pager("list", parameters, list),
  ];
};
