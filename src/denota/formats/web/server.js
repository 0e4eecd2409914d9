// Requests to the page's own server. A proxy in front of it may answer in its place, and in any format.

const ADVICE = {
  401: "Reload the page and sign in again.",
  403: "Reload the page and sign in again.",
  413: "Send less at once, or raise the proxy's limit.",
  429: "Try again in a moment.",
  502: "Denota may have stopped.",
  503: "Denota may be busy or starting. Try again in a moment.",
  504: "Linking took longer than the proxy waits. Send less at once.",
};

// A browser sends no file that has changed since it was chosen, and says only that the request failed.
async function checkUnchanged(files) {
  for (const file of files) {
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Error(`${file.name} has been changed or moved since you chose it. Choose it again.`);
    });
  }
}

// With a body, which is a form or JSON, it is a POST.
async function fetched(path, body, signal) {
  const headers = typeof body === "string" ? { "Content-Type": "application/json" } : {};
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal }).catch(async () => {
    if (body instanceof FormData) await checkUnchanged(body.getAll("file"));
    throw new Error(`The server did not answer. It may have stopped${body ? ", or this may be too much for it" : ""}.`);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (response.ok) throw new Error("The answer was cut short, or was not Denota's. A proxy may want you to reload the page and sign in.");
  if (answer?.error && typeof answer.error === "string") throw new Error(answer.error);
  const status = `${response.status} ${response.statusText}`.trim();
  throw new Error(`The server, or a proxy in front of it, answered ${status}. ${ADVICE[response.status] ?? ""}`.trim());
}

function asForm(files, fields) {
  const body = new FormData();
  for (const file of files) body.append("file", file, file.pathInFolder ?? file.name);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return body;
}

// As the command line reads a folder: in name order, and without hidden files.
async function filesUnder(entry) {
  if (entry.isFile) return [Object.assign(await new Promise((...ends) => entry.file(...ends)), { pathInFolder: entry.fullPath.slice(1) })];
  const [reader, inside] = [entry.createReader(), []];
  // Each call gives only some of them.
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) inside.push(...some);
  const seen = inside.filter(({ name }) => !/^(\.|~\$)/.test(name)).sort((one, other) => (one.name < other.name ? -1 : 1));
  return (await Promise.all(seen.map(filesUnder))).flat();
}

// Anywhere on the page, or the browser would leave it to show the file.
function takeFiles(input, take) {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const dropped = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesUnder(item.webkitGetAsEntry()) : item.getAsFile()));
    const files = (await Promise.all(dropped)).flat();
    if (files.length) take(files);
  });
  input.addEventListener("change", () => {
    if (input.files.length) take([...input.files]);
    input.value = "";
  });
}
