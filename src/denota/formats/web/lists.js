// Long lists of buttons.

const ROWS_AT_ONCE = 500;

// The list is one stop for Tab, and arrows move within it.
function showRows(list, items, buttonFor) {
  function addFrom(start) {
    const rows = items.slice(start, start + ROWS_AT_ONCE).map(buttonFor);
    const left = items.length - start - rows.length;
    if (left) {
      const more = element("button", { class: "more" }, `${number(left)} more…`);
      more.addEventListener("click", () => {
        more.parentNode.remove();
        addFrom(start + ROWS_AT_ONCE).focus();
      });
      rows.push(more);
    }
    list.append(...rows.map((row, at) => element("li", {}, fill(row, { tabindex: at ? -1 : 0 }, []))));
    return rows[0];
  }
  list.replaceChildren();
  list.scrollTop = 0;
  addFrom(0);
}

for (const list of document.querySelectorAll(".rows")) {
  list.addEventListener("focusin", ({ target }) => {
    for (const stop of list.querySelectorAll("[tabindex='0']")) stop.tabIndex = -1;
    target.tabIndex = 0;
  });
  list.addEventListener("keydown", (event) => {
    const { previousSibling, nextSibling } = event.target.parentNode;
    const rows = { ArrowUp: previousSibling, ArrowDown: nextSibling, Home: list.firstChild, End: list.lastChild };
    if (!(event.key in rows)) return;
    event.preventDefault();
    rows[event.key]?.firstChild.focus();
  });
}
