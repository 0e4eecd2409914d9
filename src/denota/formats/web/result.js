// A result, as html.py's `view_data` gives it: the documents, the map, the entities and the downloads.

const MOST_FAULTS = 20;
const SUFFIXES = { JSON: "json", XML: "xml", CSV: "csv", GeoJSON: "geojson" };

function unpacked(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

function entityRow({ key, id, name, type, region, country, count }) {
  const where = id == null ? "not in the KB" : whereIs({ name, region, country });
  const row = element(
    "button",
    { "data-group": key, "data-type": type },
    element("span", { class: "tag" }, type),
    element("span", { class: id == null ? "nil" : null }, name, " ", element("small", {}, where)),
    element("small", {}, number(count)),
  );
  for (const event of ["pointerenter", "focus"]) row.addEventListener(event, () => lightUp(key));
  for (const event of ["pointerleave", "blur"]) row.addEventListener(event, () => lightUp(opened?.mark.dataset.group));
  row.addEventListener("click", () => showEntity(key));
  return row;
}

function showDownloads({ downloads, documents }) {
  for (const link of byId("downloads").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  const links = Object.entries(downloads).map(([label, packed]) => {
    const suffix = label === "JSON" && documents.length > 1 ? "jsonl" : SUFFIXES[label];
    const link = element("a", { class: "button", download: `denota.${suffix}` }, label);
    unpacked(packed).blob().then((file) => (link.href = URL.createObjectURL(file)));
    return link;
  });
  byId("downloads").replaceChildren("Download", ...links);
}

function showFaults(faults) {
  byId("faults").replaceChildren(...faults.slice(0, MOST_FAULTS).map((fault) => element("li", {}, fault)));
  if (faults.length > MOST_FAULTS) byId("faults").append(element("li", {}, `And ${number(faults.length - MOST_FAULTS)} more.`));
}

function showResult(result) {
  showDocuments(result.documents, result.entities);
  showFaults(result.faults ?? []);
  const ranked = result.entities.map((entity, key) => ({ ...entity, key })).sort((a, b) => b.count - a.count);
  byId("entity-count").textContent = counted(ranked.length, "entity", "entities");
  showRows(byId("entities"), ranked, entityRow);

  const places = ranked.filter(({ lat }) => lat != null).map(({ lat, lon, name, count, key }) => ({ lat, lon, label: name, weight: count, key }));
  byId("places").hidden = !places.length;
  byId("places").replaceChildren(places.length ? placesMap(places, ({ key }) => showEntity(key)) : "");
  showDownloads(result);
  byId("result").hidden = false;
}

function hideResult() {
  closeCard();
  byId("result").hidden = true;
}

byId("skip").addEventListener("click", () => document.querySelector("aside [tabindex='0']")?.focus());
