// When a card opens and closes: by pointer, touch and keyboard.

const WAITS = { toOpen: 160, onTheWay: 600, toClose: 900 }; // in milliseconds
const hover = { timer: null, target: null, distance: Infinity };

function distanceToCard({ clientX, clientY }) {
  const { left, right, top, bottom } = opened.card.getBoundingClientRect();
  return Math.hypot(Math.max(left - clientX, 0, clientX - right), Math.max(top - clientY, 0, clientY - bottom));
}

// A pointer that is nearing the card may cross other names, and take its time.
addEventListener("pointermove", (event) => {
  if (event.pointerType === "touch" || opened?.pinned) return;
  const { target } = event;
  const distance = opened ? distanceToCard(event) : Infinity;
  const [nearing, stayed] = [distance < hover.distance, target === hover.target];
  Object.assign(hover, { target, distance });
  if (stayed && !nearing) return;
  clearTimeout(hover.timer);
  if (marks.has(target)) {
    const open = () => target.isConnected && openCard(target, false);
    hover.timer = setTimeout(open, nearing ? WAITS.onTheWay : WAITS.toOpen);
  } else if (opened && !opened.card.contains(target)) hover.timer = setTimeout(closeCard, WAITS.toClose);
});

function attendTo({ target }) {
  clearTimeout(hover.timer);
  if (marks.has(target)) openCard(target, true);
  else if (opened?.card.contains(target)) opened.pinned = true;
  else if (opened) closeCard();
}

addEventListener("focusin", attendTo);
// Before any other listener, which may open a card of its own.
addEventListener("click", attendTo, { capture: true });

function nameBeside(mark, step) {
  const names = [...document.querySelectorAll(".name[tabindex='0']")];
  return names[names.indexOf(mark) + step];
}

// The card is last in the page, but Tab leaves it as if it stood after its name.
function tabOutOfCard(event) {
  const stops = [...opened.card.querySelectorAll("a, button, input, select, summary")].filter((each) => each.offsetParent);
  if (!(event.shiftKey ? [opened.card, stops[0]] : [stops.at(-1)]).includes(event.target)) return;
  opened.mark.focus();
  if (event.shiftKey) event.preventDefault();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") {
    clearTimeout(hover.timer);
    closeCard();
  } else if (key === "Tab" && opened) tabOutOfCard(event);
  else if (marks.has(target) && (key === "Enter" || key === " ")) {
    event.preventDefault();
    openCard(target, true);
    opened.card.focus();
  } else if (marks.has(target) && (key === "ArrowLeft" || key === "ArrowRight")) {
    event.preventDefault();
    nameBeside(target, key === "ArrowLeft" ? -1 : 1)?.focus();
  }
});
