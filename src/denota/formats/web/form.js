// The form. Nothing but typing changes a text that was typed.

const DRAFT = `denota ${location.pathname}`;
let request = new AbortController();
// What is linked in place of the box's text: { label, files } or { label, example }.
// A file never passes through the box, which would drop each CR and so move the offsets.
let chosen = null;

function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("error", isError);
}

function askForColumn(messages) {
  if (messages.some((message) => message.includes("--text-column"))) byId("column").hidden = false;
  return messages.map((message) => message.replaceAll("with --text-column", "in the box above"));
}

function showAnswer(result) {
  showResult({ ...result, faults: askForColumn(result.faults) });
  const { documents, kbs } = result;
  const nameOf = ({ lang }) => boot.languages.find(({ code }) => code === lang).name;
  const layers = (kb) => `${kb.layers.join(" over ")}${kbs.length > 1 ? ` for ${nameOf(kb)}` : ""}`;
  byId("kbs").textContent = `Knowledge base: ${kbs.map(layers).join("; ")}`;
  const lacking = kbs.find(({ lacksWikipedia }) => lacksWikipedia);
  byId("hint").hidden = !lacking;
  byId("get").textContent = lacking ? `denota get ${lacking.lang}` : "";
  const names = counted(documents.reduce((sum, { mentions }) => sum + mentions.length, 0), "name");
  say(`${names}${documents.length > 1 ? ` in ${counted(documents.length, "document")}` : ""} · ${kbs.map(nameOf).join(", ")}`);
}

const linkText = (text, lang, signal) => fetched("page/link", JSON.stringify({ id: "text", text, lang }), signal);

function ask(signal) {
  const [text, lang, column] = ["text", "lang", "column"].map((id) => byId(id).value);
  if (chosen?.files) return fetched("page/files", asForm(chosen.files, { lang, text_column: column }), signal);
  if (chosen) return linkText(chosen.example, "", signal);
  if (!text.trim()) throw new Error("Paste some text first, or try an example.");
  return linkText(text, lang, signal);
}

async function link() {
  request.abort();
  const { signal } = (request = new AbortController());
  showFaults([]);
  say("Linking…");
  byId("result").classList.add("stale");
  byId("changed").hidden = true;
  try {
    const result = await ask(signal);
    if (signal.aborted) return;
    showAnswer(result);
    byId("result").classList.remove("stale");
  } catch (error) {
    if (signal.aborted) return;
    hideResult();
    say(askForColumn([error.message])[0], true);
  }
}

// Files stay chosen until the text is edited, so that they can be linked again with another language or column.
function choose(source) {
  chosen = source;
  [byId("column").value, byId("column").hidden] = ["", true];
  byId("chosen").hidden = !source;
  byId("chosen-name").textContent = source?.label ?? "";
  byId("text").classList.toggle("stale", Boolean(source));
}

function chooseFiles(files) {
  choose({ files, label: files.length > 1 ? counted(files.length, "file") : files[0].name });
  link();
}

function chooseExample({ name, example }) {
  const text = byId("text").value.trim();
  if (text && !boot.languages.some((each) => each.example.trim() === text)) choose({ example, label: `Example: ${name}` });
  else {
    [byId("text").value, byId("lang").value] = [example, ""];
    choose(null);
    keepDraft();
  }
  link();
}

// In this tab only, and until it closes. A browser may refuse storage, or have no room.
function keepDraft() {
  try {
    sessionStorage.removeItem(DRAFT);
    sessionStorage.setItem(DRAFT, JSON.stringify([byId("text").value, byId("lang").value]));
  } catch {}
}

function restoreDraft() {
  try {
    [byId("text").value, byId("lang").value] = JSON.parse(sessionStorage.getItem(DRAFT)) ?? [byId("text").value, ""];
  } catch {}
}

function noteChange() {
  keepDraft();
  byId("changed").hidden = false;
}

function showForm() {
  const form = byId("form");
  for (const language of boot.languages) {
    byId("lang").append(element("option", { value: language.code }, language.name));
    const button = element("button", { type: "button", lang: language.code }, language.name);
    button.addEventListener("click", () => chooseExample(language));
    byId("examples").append(button);
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    link();
  });
  form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && link());
  takeFiles(byId("file"), chooseFiles);
  const backToText = () => {
    choose(null);
    noteChange();
    byId("text").focus();
  };
  byId("text").addEventListener("input", backToText);
  byId("chosen").addEventListener("click", backToText);
  byId("lang").addEventListener("change", noteChange);
  restoreDraft();
  form.hidden = false;
}

if (boot.languages) showForm();
else showResult(boot.result ?? (await unpacked(boot.packed).json()));
