// The page's scripts are joined into one module, in the order that `assemble` is given them.

const boot = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const TYPE_NAMES = { PER: "Person", ORG: "Organisation", LOC: "Place", MISC: "Other" };
const number = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const percent = (share) => `${Math.min(Math.round(100 * share), 99)}%`;

const countsOf = ({ mentions, documents }) => `${counted(mentions, "mention")} in ${counted(documents, "document")}`;
const withCounts = (pairs) => pairs.map(([words, count]) => `${words} (${number(count)})`).join(" · ");
const whereIs = ({ name, region, country }) => [region, country].filter((area) => area && !name.includes(area)).join(", ");

// Safari has had Map.groupBy only since 17.4.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Children that are strings become text nodes, so nothing from a text or a KB is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const outsideLink = (url) => (url ? { href: url, target: "_blank", rel: "noopener noreferrer" } : {});

function button(words, act, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, words);
  node.addEventListener("click", act);
  return node;
}
