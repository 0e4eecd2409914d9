// The address says what is shown, so it can be bookmarked, and Back works.

const main = document.querySelector("main");
const searchBox = byId("words");
let loading = new AbortController();

function addressed() {
  const url = new URL(`http://page/${location.hash.replace(/^#\/*/, "")}`);
  return [url.pathname.slice(1), Object.fromEntries(url.searchParams)];
}

async function nodesFor(path, parameters, signal) {
  try {
    if (!Object.hasOwn(views, path)) throw new Error("There is no such page.");
    return views[path](await fetched(`collection/${path || "overview"}${query(parameters)}`, null, signal), parameters);
  } catch (error) {
    return ["Error", element("p", { class: "panel error", role: "alert" }, error.message)];
  }
}

function markAt({ document: id, start }) {
  const holds = ({ span }) => span.document === id && span.start <= start && start < span.end;
  return [...main.querySelectorAll(".name")].find((mark) => holds(marks.get(mark)[0]));
}

// `focus` is a span to go to. Shown `inPlace`, as after a correction, the page does not move.
async function show({ focus, inPlace = false } = {}) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const [path, parameters] = addressed();
  if (!inPlace) {
    searchBox.value = path === "search" ? (parameters.q ?? "") : "";
    searchBox.blur();
  }
  main.classList.add("stale");
  const [title, ...nodes] = await nodesFor(path, parameters, signal);
  if (signal.aborted) return;
  closeCard();
  const { top, stop } = (inPlace ? placeNow() : history.state) ?? {};
  main.replaceChildren();
  fill(main, { class: "stack" }, nodes);
  byId("missed").hidden = true;
  document.title = `${title} · ${boot.name} · Denota`;
  for (const each of document.querySelectorAll("header nav a")) each.ariaCurrent = each.hash === `#/${path}` ? "page" : null;
  scrollTo(0, top ?? 0);
  const mark = focus ? markAt(focus) : top == null && parameters.at && markAt({ document: parameters.id, start: Number(parameters.at) });
  if (!inPlace && top == null) (mark || main.querySelector(".reading mark"))?.scrollIntoView({ block: "center" });
  const control = wanted;
  wanted = null;
  if (document.activeElement === searchBox) return; // The reader began a search while the page was on its way.
  main.focus({ preventScroll: true });
  // On a phone the card is a sheet over half of the text, so it waits for a tap.
  if (mark && !focus && matchMedia("(max-width: 34rem), (hover: none)").matches) lightUp(mark.dataset.group);
  else if (mark && path !== "review") mark.focus({ preventScroll: true });
  else if (path === "list" && !control) focusHit(stop, inPlace);
  else if (!inPlace) stopAt(top == null ? control : stop)?.focus({ preventScroll: true });
}

// Where the keyboard is: an element's kind, and its place among those of that kind.
const STOPS = [".hit", "a[href]", "select", "button", "input", "circle"];
let wanted = null; // for the next page, after a control has changed the address
const stopAt = (stop) => stop && main.querySelectorAll(stop.kind)[stop.at];

function stopOf(node) {
  const kind = main.contains(node) && STOPS.find((each) => node.closest(each));
  return kind ? { kind, at: [...main.querySelectorAll(kind)].indexOf(node.closest(kind)) } : null;
}

// The keyboard stays on the control that did it.
function goFromControl(to) {
  wanted = stopOf(document.activeElement);
  location.hash = to;
}

// A page is drawn after the browser would have scrolled it and given it the focus, so its place is kept here.
history.scrollRestoration = "manual";
const placeNow = (node = document.activeElement) => ({ top: scrollY, stop: stopOf(node) });
const keepPlace = (node) => main.matches(".stale") || history.replaceState(placeNow(node), "");
let resting;
for (const name of ["scroll", "focusin"]) {
  addEventListener(name, () => {
    clearTimeout(resting);
    resting = setTimeout(keepPlace, 300); // Safari refuses more than about three a second.
  });
}
addEventListener("click", ({ target }) => target.closest("a, circle") && keepPlace(target), { capture: true });
addEventListener("hashchange", () => show());

byId("collection").textContent = `${boot.name}${boot.writable ? "" : " · read-only"}`;
byId("add").hidden = !boot.writable;
onSubmit(byId("find"), () => {
  const to = address("search", { q: searchBox.value.trim() });
  if (to === location.hash) show();
  else location.hash = to;
});
takeFiles(byId("file"), addFiles);
show();
