// The address says what is shown, so it can be bookmarked, and Back works.

const main = document.querySelector("main");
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
  main.classList.add("stale");
  const [title, ...nodes] = await nodesFor(path, parameters, signal);
  if (signal.aborted) return;
  closeCard();
  const top = inPlace ? scrollY : history.state?.top;
  main.replaceChildren();
  fill(main, { class: "stack" }, nodes);
  byId("missed").hidden = true;
  document.title = `${title} · ${boot.name} · Denota`;
  byId("words").value = path === "search" ? (parameters.q ?? "") : "";
  for (const each of document.querySelectorAll("header nav a")) each.ariaCurrent = each.hash === `#/${path}` ? "page" : null;
  main.focus({ preventScroll: true });
  scrollTo(0, top ?? 0);
  const mark = focus ? markAt(focus) : top == null && parameters.at && markAt({ document: parameters.id, start: Number(parameters.at) });
  if (mark && !inPlace) mark.scrollIntoView({ block: "center" });
  if (mark && path !== "review") mark.focus({ preventScroll: true });
}

// A page is drawn after the browser would have scrolled it, so its place is kept here.
history.scrollRestoration = "manual";
const keepPlace = () => main.matches(".stale") || history.replaceState({ top: scrollY }, "");
addEventListener("scrollend", keepPlace);
addEventListener("click", ({ target }) => target.closest("a") && keepPlace(), { capture: true });
addEventListener("hashchange", () => show());

byId("collection").textContent = `${boot.name}${boot.writable ? "" : " · read-only"}`;
byId("add").hidden = !boot.writable;
onSubmit(byId("find"), () => (location.hash = address("search", { q: byId("words").value.trim() })));
takeFiles(byId("file"), addFiles);
show();
