const MAP_WIDTH = 350;
const LEAST_DEGREES = { across: 22, down: 13 };

// Shifts longitudes so that the places lie together, even across the antimeridian.
function unwrapped(places) {
  const sorted = places.map((place) => place.lon).sort((a, b) => a - b);
  let west = sorted[0];
  let widestGap = sorted[0] + 360 - sorted.at(-1);
  for (let at = 1; at < sorted.length; at++) {
    if (sorted[at] - sorted[at - 1] > widestGap) [west, widestGap] = [sorted[at], sorted[at] - sorted[at - 1]];
  }
  return places.map((place) => ({ ...place, lon: place.lon < west ? place.lon + 360 : place.lon }));
}

function extent(values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  return { middle: (low + high) / 2, size: high - low };
}

// Places have a name, lat and lon, and perhaps a group. Earlier ones get their labels first.
function drawMap(places, height) {
  const points = unwrapped(places);
  const across = extent(points.map((point) => point.lon));
  const down = extent(points.map((point) => point.lat));
  const squeeze = Math.max(Math.cos((down.middle * Math.PI) / 180), 0.4);
  const scale = Math.min(
    (MAP_WIDTH - 70) / (Math.max(across.size, LEAST_DEGREES.across) * squeeze),
    (height - 50) / Math.max(down.size, LEAST_DEGREES.down),
  );
  const x = (lon) => MAP_WIDTH / 2 + (lon - across.middle) * squeeze * scale;
  const y = (lat) => height / 2 - (lat - down.middle) * scale;
  const land = [-360, 0, 360].map((turn) =>
    svg("use", { href: "#world", transform: `translate(${x(turn)} ${y(0)}) scale(${squeeze * scale} ${scale})` }),
  );
  const taken = [];
  const marks = points.map((point) => {
    const [cx, cy, width] = [x(point.lon), y(point.lat), 6.2 * point.name.length];
    const left = cx + 8 + width < MAP_WIDTH ? cx + 8 : cx - 8 - width;
    const free = taken.every((box) => Math.abs(box.cy - cy) > 12 || left > box.left + box.width || left + width < box.left);
    if (free) taken.push({ left, cy, width });
    return svg(
      "g",
      { "data-group": point.group },
      svg("circle", { cx, cy, r: 4.5 }, svg("title", {}, point.name)),
      free && svg("text", { x: left, y: cy + 4 }, point.name),
    );
  });
  const label = `Map of ${places.slice(0, 10).map((place) => place.name).join(", ")}`;
  return svg("svg", { class: "map", role: "img", "aria-label": label, viewBox: `0 0 ${MAP_WIDTH} ${height}` }, land, marks.reverse());
}
