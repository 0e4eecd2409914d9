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

async function post(path, body, signal) {
  const response = await fetch(path, { method: "POST", body, signal }).catch(() => {
    throw new Error("The server did not answer. It may have stopped, or the text may be too long for it.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && Array.isArray(answer?.documents)) return answer;
  if (response.ok) throw new Error("The answer was cut short, or was not Denota's. A proxy may want you to reload the page and sign in.");
  if (answer?.error && typeof answer.error === "string") throw new Error(answer.error);
  const status = `${response.status} ${response.statusText}`.trim();
  throw new Error(`The server, or a proxy in front of it, answered ${status}. ${ADVICE[response.status] ?? ""}`.trim());
}

const linkText = (text, lang, signal) => post("page/link", JSON.stringify({ id: "text", text, lang }), signal);

function linkFiles(files, lang, column, signal) {
  const body = new FormData();
  for (const file of files) body.append("file", file);
  body.append("lang", lang);
  body.append("text_column", column);
  return post("page/files", body, signal);
}
