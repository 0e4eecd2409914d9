// Who is named with whom. The layout has no chance in it, so a report always looks the same.
const networkChart = (() => {
  const TIES_EACH = 3;
  const ROUNDS = 500;
  const LONGEST_LABEL = 24;

  // Each keeps its strongest ties, by how much of either's documents they share. All of them would be a blur.
  function graphOf(pairs, documentsOf) {
    const nodes = new Map();
    const node = (id, name, type) => nodes.get(id) ?? nodes.set(id, { id, name, type, documents: documentsOf[id], ties: [] }).get(id);
    for (const pair of pairs) {
      const ends = [node(pair.id_1, pair.name_1, pair.type_1), node(pair.id_2, pair.name_2, pair.type_2)];
      const tie = { ends, documents: pair.documents, strength: pair.documents / Math.sqrt(ends[0].documents * ends[1].documents) };
      for (const end of ends) end.ties.push(tie);
    }
    const strongest = [...nodes.values()].flatMap(({ ties }) => ties.sort((a, b) => b.strength - a.strength).slice(0, TIES_EACH));
    return [[...nodes.values()], [...new Set(strongest)]];
  }

  function spread(nodes, ties, width, height) {
    nodes.forEach((node, at) => Object.assign(node, { x: Math.sqrt(at) * Math.cos(2.4 * at), y: Math.sqrt(at) * Math.sin(2.4 * at) }));
    for (let round = 0; round < ROUNDS; round++) {
      for (const node of nodes) {
        [node.dx, node.dy] = [-0.25 * node.x, -0.25 * node.y];
        for (const other of nodes) {
          const [x, y] = [node.x - other.x, node.y - other.y];
          [node.dx, node.dy] = [node.dx + x / (x * x + y * y + 0.01), node.dy + y / (x * x + y * y + 0.01)];
        }
      }
      for (const { ends, strength } of ties) {
        for (const [node, other] of [ends, [...ends].reverse()]) {
          [node.dx, node.dy] = [node.dx + 2 * strength * (other.x - node.x), node.dy + 2 * strength * (other.y - node.y)];
        }
      }
      for (const node of nodes) {
        const step = Math.min(0.1, (1 - round / ROUNDS) / Math.hypot(node.dx, node.dy, 1e-6));
        [node.x, node.y] = [node.x + step * node.dx, node.y + step * node.dy];
      }
    }
    for (const [axis, size, margin] of [["x", width, 60], ["y", height, 30]]) {
      const [low, high] = [Math.min, Math.max].map((end) => end(...nodes.map((node) => node[axis])));
      for (const node of nodes) node[axis] = margin + ((size - 2 * margin) * (node[axis] - low)) / (high - low || 1);
    }
  }

  // A dot and the label under it make a box. Boxes that meet move apart, by the shorter way.
  function separate(nodes, width, height) {
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, node] of nodes.entries()) {
        for (const other of nodes.slice(0, at)) {
          const across = node.half + other.half - Math.abs(node.x - other.x);
          const down = node.r + other.r + 17 - Math.abs(node.y - other.y);
          if (across <= 0 || down <= 0) continue;
          const [axis, way] = across < down ? ["x", across] : ["y", down];
          const step = (node[axis] >= other[axis] ? 0.5 : -0.5) * way;
          [node[axis], other[axis]] = [node[axis] + step, other[axis] - step];
        }
        node.x = Math.max(node.half, Math.min(node.x, width - node.half));
        node.y = Math.max(node.r + 2, Math.min(node.y, height - node.r - 18));
      }
    }
  }

  return (pairs, documentsOf, width) => {
    const [nodes, ties] = graphOf(pairs, documentsOf);
    const height = Math.round(Math.max(220, Math.min(nodes.length * 13, 560), (nodes.length * 8500) / width));
    const [most, thickest] = [nodes, ties].map((all) => Math.max(...all.map(({ documents }) => documents)));
    for (const node of nodes) {
      const letters = Array.from(node.name);
      node.label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : node.name;
      [node.r, node.half] = [4 + 11 * Math.sqrt(node.documents / most), 3.5 * node.label.length + 6];
    }
    spread(nodes, ties, width, height);
    separate(nodes, width, height);
    for (const tie of ties) {
      const [one, other] = tie.ends;
      const title = svg("title", {}, `${one.name} and ${other.name}: ${counted(tie.documents, "document")}`);
      tie.shape = svg("line", { x1: one.x, y1: one.y, x2: other.x, y2: other.y, "stroke-width": 1 + (5 * tie.documents) / thickest }, title);
    }
    const picture = svg("svg", { class: "network", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Who is named with whom" });
    function stress(chosen) {
      const near = ties.filter(({ ends }) => ends.includes(chosen));
      picture.classList.toggle("stressed", Boolean(chosen));
      for (const each of [...nodes, ...ties]) each.shape.classList.toggle("near", near.some((tie) => tie === each || tie.ends.includes(each)));
    }
    for (const node of nodes) {
      const words = `${node.name}, in ${counted(node.documents, "document")}`;
      const parts = [svg("circle", { r: node.r }), svg("text", { y: node.r + 13 }, node.label), svg("title", {}, words)];
      node.shape = svg("g", { transform: `translate(${node.x} ${node.y})`, "data-type": node.type }, parts);
      node.shape.addEventListener("pointerenter", () => stress(node));
      node.shape.addEventListener("pointerleave", () => stress(null));
    }
    return fill(picture, {}, [...ties, ...nodes].map(({ shape }) => shape));
  };
})();
