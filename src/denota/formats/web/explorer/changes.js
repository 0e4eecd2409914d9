// Whatever changes the collection. Each change is announced, with a way to take it back.

const [MOST_FAULTS, MOST_LINKS] = [8, 5];
const undos = []; // the numbers of this tab's corrections that still hold
const unsaved = new Set(); // the changes on their way, so that a double click makes one
let lastChange = Promise.resolve();

function say(message, { isError = false, more = [] } = {}) {
  const close = button("×", () => byId("status").replaceChildren(), { "aria-label": "Dismiss", class: "plain" });
  byId("status").replaceChildren();
  fill(byId("status"), {}, [element("span", { class: isError ? "error" : null }, message), more, close]);
}

const effect = ({ mentions, documents }) => (mentions ? `${countsOf({ mentions, documents })} changed.` : "No mention changed.");

async function announce(waiting, act) {
  say(waiting);
  try {
    const { message, more = [], focus } = await act();
    await show({ focus, inPlace: true });
    say(message, { more });
  } catch (error) {
    main.classList.remove("stale");
    say(error.message, { isError: true });
  }
}

// Changes are saved in the order in which they were made. None waits for an upload, which may take minutes.
function change(path, value, told) {
  const body = JSON.stringify(value);
  if (unsaved.has(body)) return;
  unsaved.add(body);
  // The review queue takes no key while it is stale, so that none answers a question that was never seen.
  main.classList.add("stale");
  const save = async () => told(await fetched(`collection/${path}`, body));
  lastChange = lastChange.then(() => announce("Saving…", save)).then(() => unsaved.delete(body));
}

// One decision. Its rows differ only in where it holds.
function correct(rows, focus = opened && marks.get(opened.mark)[0].span) {
  change("corrections", rows, (made) => {
    const [number] = made.numbers;
    undos.push(number);
    return { message: `Corrected. ${effect(made)}`, more: button("Undo", () => undo(number)), focus };
  });
}

// One that fails stays the last, so that trying again takes back no other.
function undo(number, focus) {
  change("undo", [number], (made) => {
    if (undos.includes(number)) undos.splice(undos.indexOf(number), 1);
    return { message: `Undone. ${effect(made)}`, focus };
  });
}

const correctEntity = ({ id }, cells) => correct([{ name: id, every: "entity", ...cells }]);
const merge = ({ entity, other }) => correctEntity(other, { entity: entity.id });
const keepApart = ({ entity, other }) => correctEntity(other, { not_same_as: entity.id });

// It cannot be undone, so it asks first.
function removalButton(words, ids) {
  const remove = () =>
    change("remove", ids, ({ documents, quoting }) => {
      const [path, { id }] = addressed();
      if (path === "document" && ids.includes(id)) history.replaceState(null, "", address("documents"));
      const kept = quoting.map((each) => ` Correction ${each} is for all documents, so it stays, with a name from there.`);
      return { message: `${counted(documents, "document")} removed.${kept.join("")}` };
    });
  const ask = () => {
    say(`Erase ${counted(ids.length, "document")} and ${ids.length === 1 ? "its" : "their"} corrections for good?`, { more: button("Erase", remove) });
    byId("status").querySelector("[aria-label=Dismiss]").focus();
  };
  return button(words, ask);
}

function columnForm(files) {
  const field = element("input", { class: "field", name: "column", "aria-label": "Text column", placeholder: "Text column", required: "" });
  return onSubmit(element("form", { class: "controls" }, field, element("button", {}, "Add")), ({ column }) => addFiles(files, column));
}

function addFiles(files, column = "") {
  const add = async () => {
    const { counts, faults, documents } = await fetched("collection/files", asForm(files, { text_column: column }));
    const listed = faults.slice(0, MOST_FAULTS).map((fault) => element("li", {}, fault.replace("with --text-column", "in the box below")));
    if (faults.length > MOST_FAULTS) listed.push(element("li", {}, `And ${number(faults.length - MOST_FAULTS)} more.`));
    const done = Object.entries(counts).map(([outcome, count]) => `${counted(count, "document")} ${outcome}`);
    const added = documents.filter(({ isNew }) => isNew).map(({ id }) => id);
    const links = documents.slice(0, MOST_LINKS).map(({ id, title }) => link("document", { id }, title ?? id));
    const removal = added.length > 0 && removalButton(`Remove ${added.length === 1 ? "the new one" : `the ${number(added.length)} new ones`}`, added);
    const more = [links, documents.length > MOST_LINKS && link("documents", {}, "…"), removal, listed.length > 0 && element("ul", { class: "error" }, listed), faults.some((fault) => fault.includes("--text-column")) && columnForm(files)];
    return { message: `${done.join(", ") || "There was no document to add"}.`, more };
  };
  announce(`Linking ${counted(files.length, "file")}…`, add);
}
