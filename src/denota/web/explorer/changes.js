// Whatever changes the collection. Each change is announced, with a way to take it back.

const MOST_FAULTS = 8;
const undos = [];
let isChanging = false;

function say(message, { isError = false, more = [] } = {}) {
  const close = button("×", () => byId("status").replaceChildren(), { "aria-label": "Dismiss", class: "plain" });
  byId("status").replaceChildren();
  fill(byId("status"), {}, [element("span", { class: isError ? "error" : null }, message), more, close]);
}

const send = (path, value) => fetched(`collection/${path}`, JSON.stringify(value));
const effect = ({ mentions, documents }) => (mentions ? `${countsOf({ mentions, documents })} changed.` : "No mention changed.");

// One at a time, so that a key pressed twice does not answer a question that was never seen.
async function change(act, waiting = "Saving…") {
  if (isChanging) return;
  isChanging = true;
  say(waiting);
  try {
    const { message, undo, more = [], focus } = await act();
    if (undo) undos.push(undo);
    await show({ focus, inPlace: true });
    say(message, { more: [more, undo && button("Undo", undoLast)] });
  } catch (error) {
    say(error.message, { isError: true });
  } finally {
    isChanging = false;
  }
}

function undoLast() {
  if (undos.length) change(async () => ({ message: `Undone. ${await undos.pop()()}` }));
}

const takeBack = async (numbers) => effect(await send("undo", numbers));

function correct(rows, focus = opened && marks.get(opened.mark)[0].span) {
  change(async () => {
    const made = await send("corrections", rows);
    return { message: `Corrected. ${effect(made)}`, undo: made.numbers.length > 0 && (() => takeBack(made.numbers)), focus };
  });
}

function keepApart({ pair }) {
  const dismiss = (dismissed) => send("dismiss", { pair, dismissed }).then(() => "");
  change(async () => (await dismiss(true), { message: "They stay apart.", undo: () => dismiss(false) }));
}

const merge = ({ entity, other }) => correct([{ name: other.id, entity: entity.id }]);

function columnForm(files) {
  const field = element("input", { class: "field", name: "column", "aria-label": "Text column", placeholder: "Text column", required: "" });
  return onSubmit(element("form", { class: "controls" }, field, element("button", {}, "Add")), ({ column }) => addFiles(files, column));
}

function addFiles(files, column = "") {
  if (isChanging) return say("Wait for the last change to end, and then add those again.", { isError: true });
  const add = async () => {
    const { counts, faults } = await fetched("collection/files", asForm(files, { text_column: column }));
    const listed = faults.slice(0, MOST_FAULTS).map((fault) => element("li", {}, fault.replace("with --text-column", "in the box below")));
    if (faults.length > MOST_FAULTS) listed.push(element("li", {}, `And ${number(faults.length - MOST_FAULTS)} more.`));
    const done = Object.entries(counts).map(([outcome, count]) => `${counted(count, "document")} ${outcome}`);
    const more = [listed.length > 0 && element("ul", { class: "error" }, listed), faults.some((fault) => fault.includes("--text-column")) && columnForm(files)];
    return { message: `${done.join(", ") || "There was no document to add"}.`, more };
  };
  change(add, `Linking ${counted(files.length, "file")}…`);
}
