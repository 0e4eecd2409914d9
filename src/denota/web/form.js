let latestRequest = 0;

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

async function link(file) {
  const request = ++latestRequest;
  say("Linking…");
  try {
    if (file) byId("text").value = (await post("page/text", file)).text;
    const text = byId("text").value;
    if (!text.trim()) return say("Paste some text first, or try an example.");
    const result = await post("page/link", JSON.stringify({ id: file?.name ?? "text", text, lang: byId("lang").value }));
    if (request !== latestRequest) return;
    showResult(result);
    const [{ mentions, lang }] = result.documents;
    const { name } = boot.languages.find(({ code }) => code === lang);
    byId("hint").hidden = !result.lacksWikipedia;
    byId("get").textContent = `denota get ${lang}`;
    say(`${mentions.length} ${mentions.length === 1 ? "name" : "names"} · ${name}`);
  } catch (error) {
    if (request === latestRequest) say(error.message, true);
  }
}

function showForm() {
  const form = byId("form");
  for (const { code, name, example } of boot.languages) {
    byId("lang").append(element("option", { value: code }, name));
    const button = element("button", { type: "button", lang: code }, name);
    button.addEventListener("click", () => {
      [byId("text").value, byId("lang").value] = [example, ""];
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
    link(event.dataTransfer.files[0]);
  });
  byId("file").addEventListener("change", ({ target }) => target.files.length && link(target.files[0]).then(() => (target.value = "")));
  form.hidden = false;
}

if (boot.result) showResult(boot.result);
else showForm();
