const MOST_FAULTS = 20;
let latestRequest = 0;
let chosenFiles = [];

function say(message, isError = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("error", isError);
}

async function post(path, body) {
  const response = await fetch(path, { method: "POST", body }).catch(() => {
    throw new Error("The server did not answer. It may have stopped, or the text may be too long for it.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function linkFiles(files) {
  const body = new FormData();
  for (const file of files) body.append("file", file);
  body.append("lang", byId("lang").value);
  body.append("text_column", byId("column").value);
  return post("page/files", body);
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function showFaults(faults) {
  byId("faults").replaceChildren(...faults.slice(0, MOST_FAULTS).map((fault) => element("li", {}, fault)));
  if (faults.length > MOST_FAULTS) byId("faults").append(element("li", {}, `And ${faults.length - MOST_FAULTS} more.`));
}

function askForColumn(messages) {
  if (messages.some((message) => message.includes("--text-column"))) byId("column").hidden = false;
  return messages.map((message) => message.replace("with --text-column", "in the box above"));
}

// The files stay chosen until the text is edited, so that they can be linked again with another language or column.
async function link() {
  const request = ++latestRequest;
  const text = byId("text").value;
  showFaults([]);
  if (!chosenFiles.length && !text.trim()) return say("Paste some text first, or try an example.");
  say("Linking…");
  try {
    const result = await (chosenFiles.length
      ? linkFiles(chosenFiles)
      : post("page/link", JSON.stringify({ id: "text", text, lang: byId("lang").value })));
    if (request !== latestRequest) return;
    showResult(result);
    showFaults(askForColumn(result.faults));
    const { documents } = result;
    const several = documents.length > 1;
    if (chosenFiles.length) byId("text").value = several ? "" : documents[0].text;
    const languages = boot.languages.filter(({ code }) => documents.some(({ lang }) => lang === code));
    byId("hint").hidden = !result.lacksWikipedia;
    byId("get").textContent = `denota get ${documents[0].lang}`;
    const names = counted(documents.flatMap((each) => each.mentions).length, "name");
    say(`${names}${several ? ` in ${documents.length} documents` : ""} · ${languages.map(({ name }) => name).join(", ")}`);
  } catch (error) {
    if (request === latestRequest) say(askForColumn([error.message])[0], true);
  }
}

function choose(files) {
  chosenFiles = [...files];
  [byId("column").value, byId("column").hidden] = ["", true];
  if (chosenFiles.length) link();
}

function showForm() {
  const form = byId("form");
  for (const { code, name, example } of boot.languages) {
    byId("lang").append(element("option", { value: code }, name));
    const button = element("button", { type: "button", lang: code }, name);
    button.addEventListener("click", () => {
      [byId("text").value, byId("lang").value] = [example, ""];
      choose([]);
      link();
    });
    byId("examples").append(button);
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    link();
  });
  form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && link());
  form.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  form.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    choose(event.dataTransfer.files);
  });
  byId("file").addEventListener("change", ({ target }) => {
    choose(target.files);
    target.value = "";
  });
  byId("text").addEventListener("input", () => choose([]));
  form.hidden = false;
}

if (boot.result) showResult(boot.result);
else showForm();
