// The outline, world.txt, is from Natural Earth (public domain). It needs only dom.js.
// Only `placesMap` is declared, since all of a page's scripts share one scope.
const placesMap = (() => {
  const STEPS = 20; // of the outline, to a degree
  const LEAST_DEGREES = { across: 22, down: 13 };
  const MOST_PIXELS_PER_DEGREE = 6000;
  const LABEL = { font: "11px system-ui, sans-serif", height: 12, tries: 300, characters: 32 };
  const CELL = 32;
  const LEADERS = 12;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
  const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: LABEL.font });

  function shareOutline() {
    if (byId("map-world")) return;
    const outline = svg("path", { id: "map-world", "vector-effect": "non-scaling-stroke", d: boot.world });
    document.body.append(svg("svg", { class: "hidden", "aria-hidden": true }, svg("defs", {}, outline)));
  }

  // The smallest box that holds the points, which may lie across the antimeridian.
  function bounds(points) {
    if (!points.length) return { lon: 0, lat: 15, across: 360, down: 130 };
    const [lons, lats] = ["lon", "lat"].map((axis) => points.map((point) => point[axis]).sort((a, b) => a - b));
    let [west, widestGap] = [lons[0], lons[0] + 360 - lons.at(-1)];
    for (let at = 1; at < lons.length; at++) {
      if (lons[at] - lons[at - 1] > widestGap) [west, widestGap] = [lons[at], lons[at] - lons[at - 1]];
    }
    const across = 360 - widestGap;
    return { lon: west + across / 2, lat: (lats[0] + lats.at(-1)) / 2, across, down: lats.at(-1) - lats[0] };
  }

  // Which part of the world is shown. `scale` is in pixels to a degree of latitude.
  class View {
    constructor(box) {
      Object.assign(this, { box, width: 0, height: 0, moved: false });
    }
    fit() {
      const { lon, lat, across, down } = this.box;
      Object.assign(this, { lon, lat, moved: false });
      this.scale = Math.min(
        Math.max(this.width - 90, 30) / (Math.max(across, LEAST_DEGREES.across) * this.squeeze),
        Math.max(this.height - 50, 30) / Math.max(down, LEAST_DEGREES.down),
      );
      this.leastScale = Math.min(this.scale, this.width / 360);
    }
    // Keeps shapes true at the middle of the view.
    get squeeze() {
      return Math.max(Math.cos((this.lat * Math.PI) / 180), 0.4);
    }
    // How many degrees to add to a longitude to bring it nearest to the middle.
    turn(lon) {
      return 360 * Math.round((this.lon - lon) / 360);
    }
    x(lon) {
      return this.width / 2 + (lon - this.lon) * this.squeeze * this.scale;
    }
    y(lat) {
      return this.height / 2 - (lat - this.lat) * this.scale;
    }
    pan(right, down) {
      this.lon += right / (this.squeeze * this.scale);
      this.lat = clamp(this.lat - down / this.scale, -90, 90);
      this.moved = true;
    }
    // What is at (x, y) stays there.
    zoom(factor, x = this.width / 2, y = this.height / 2) {
      const lon = this.lon + (x - this.width / 2) / (this.squeeze * this.scale);
      const lat = this.lat - (y - this.height / 2) / this.scale;
      this.scale = clamp(this.scale * factor, this.leastScale, MOST_PIXELS_PER_DEGREE);
      this.pan(0, this.y(lat) - y);
      this.pan(this.x(lon) - x, 0);
    }
  }

  // Boxes that are taken, filed by the cells of a grid so that a look-up meets only its neighbours.
  class Room {
    cells = new Map();
    *under({ left, top, right, bottom }) {
      for (let column = Math.floor(left / CELL); column * CELL <= right; column++) {
        for (let row = Math.floor(top / CELL); row * CELL <= bottom; row++) {
          const key = `${column} ${row}`;
          yield this.cells.get(key) ?? this.cells.set(key, []).get(key);
        }
      }
    }
    take(box) {
      for (const cell of this.under(box)) cell.push(box);
    }
    isFree(box) {
      const meets = (other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
      return ![...this.under(box)].some((cell) => cell.some(meets));
    }
  }

  const boxOf = ({ x, y, r }) => ({ left: x - r, top: y - r, right: x + r, bottom: y + r });

  // The heaviest dots step aside from each other, by as little as will do, so that each can be seen and clicked.
  function stepAside(leaders) {
    const room = new Room();
    for (const dot of leaders) {
      const { x, y } = dot;
      // A sunflower's spiral, which turns by the golden angle, tries every side evenly.
      for (let step = 1; !room.isFree(boxOf(dot)); step++) {
        [dot.x, dot.y] = [x + 3 * Math.sqrt(step) * Math.cos(2.4 * step), y + 3 * Math.sqrt(step) * Math.sin(2.4 * step)];
      }
      room.take(boxOf(dot));
    }
  }

  // The heaviest dots are labelled first. A label may cover lighter dots, and those get none.
  function labelsFor(dots, { width, height }, buttons) {
    const [room, written] = [new Room(), new Room()];
    for (const each of [room, written]) each.take({ left: buttons.offsetLeft, top: 0, right: width, bottom: buttons.offsetTop + buttons.offsetHeight });
    for (const dot of dots.slice(0, LEADERS)) room.take(boxOf(dot));
    return dots.slice(0, LABEL.tries).map((dot, rank) => {
      if (rank >= LEADERS && !room.isFree(boxOf(dot))) return null;
      room.take(boxOf(dot));
      const { x, y, r, words } = dot;
      const [length, half] = [pen.measureText(words).width, LABEL.height / 2];
      const lefts = [x - length / 2, x, x - length].map((left) => clamp(left, 0, width - length));
      const gap = r + 3;
      const around = [[x + gap, y], [x - gap - length, y], ...lefts.flatMap((left) => [[left, y - gap - half], [left, y + gap + half]])];
      const boxes = around
        .map(([left, middle]) => ({ left, right: left + length, top: middle - half - 1, bottom: middle + half + 1 }))
        .filter((each) => each.left >= 0 && each.top >= 0 && each.right <= width && each.bottom <= height);
      const box = boxes.find((each) => room.isFree(each)) ?? (rank < LEADERS && boxes.find((each) => written.isFree(each)));
      if (box) for (const each of [room, written]) each.take(box);
      return box && svg("text", { x: box.left, y: box.bottom - 3 }, words);
    });
  }

  function dotsFor(points) {
    const ranked = [...points].sort((a, b) => (b.weight ?? 1) - (a.weight ?? 1));
    const [most, least] = [ranked[0]?.weight ?? 1, ranked.at(-1)?.weight ?? 1];
    const smallest = points.length > 200 ? 2.5 : 4.5;
    return ranked.map((point) => {
      const r = smallest + 5 * Math.sqrt(((point.weight ?? 1) - least) / Math.max(most - least, 10));
      const letters = Array.from(`${point.label ?? ""}`);
      const words = letters.length > LABEL.characters ? `${letters.slice(0, LABEL.characters - 1).join("")}…` : letters.join("");
      return { point, r, words, node: svg("circle", { r, "data-key": point.key }, svg("title", {}, letters.join(""))) };
    });
  }

  // One pointer drags, and two pinch.
  function followPointers(picture, view, draw) {
    const pointers = new Map();
    const at = ({ clientX, clientY }) => {
      const { left, top } = picture.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    picture.addEventListener("pointerdown", (event) => event.button === 0 && pointers.set(event.pointerId, at(event)));
    for (const name of ["pointerup", "pointercancel", "pointerleave"]) {
      picture.addEventListener(name, (event) => pointers.delete(event.pointerId));
    }
    picture.addEventListener("pointermove", (event) => {
      const [from, to] = [pointers.get(event.pointerId), at(event)];
      if (!from) return;
      const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      // A click may wobble. Once the picture has captured the pointer, no dot gets the click.
      if (!picture.hasPointerCapture(event.pointerId) && apart(from, to) < 4) return;
      picture.setPointerCapture(event.pointerId);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      if (other) view.zoom(apart(to, other) / (apart(from, other) || 1), (from[0] + other[0]) / 2, (from[1] + other[1]) / 2);
      view.pan((from[0] - to[0]) / pointers.size, (from[1] - to[1]) / pointers.size);
      pointers.set(event.pointerId, to);
      draw();
    });
    picture.addEventListener("dblclick", (event) => {
      view.zoom(2, ...at(event));
      draw();
    });
    const onWheel = (event) => {
      if (event.deltaY > 0 && view.scale <= view.leastScale) return; // The page scrolls on.
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode || event.ctrlKey ? 10 : 1); // A trackpad's pinch comes with Ctrl.
      view.zoom(2 ** clamp(-pixels / 200, -1, 1), ...at(event));
      draw();
    };
    picture.addEventListener("wheel", onWheel, { passive: false });
  }

  // The dots are one stop for Tab. Arrows go from one to the next, heaviest first.
  function makePickable(dots, layer, onPick, reveal) {
    const numbers = new Map(dots.map(({ node }, number) => [node, number]));
    for (const [node, number] of numbers) {
      fill(node, { role: "button", tabindex: number ? -1 : 0, "aria-label": dots[number].point.label }, []);
    }
    const pick = (node) => numbers.has(node) && onPick(dots[numbers.get(node)].point);
    layer.addEventListener("click", ({ target }) => pick(target));
    // Not on the layer, since an SVG element that listens for focus becomes a stop for Tab itself.
    const map = layer.closest(".map");
    map.addEventListener("focusin", ({ target }) => numbers.has(target) && reveal(dots[numbers.get(target)]));
    layer.addEventListener("keydown", (event) => {
      const { key, target } = event;
      if (key === "Enter" || key === " ") pick(target);
      else if (key in ARROWS && !event.altKey) {
        const next = dots.at((numbers.get(target) + ARROWS[key][0] + ARROWS[key][1]) % dots.length).node;
        target.setAttribute("tabindex", -1);
        next.setAttribute("tabindex", 0);
        next.focus({ preventScroll: true });
      } else return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  function addControls(map, buttons, view, draw) {
    const moves = [
      ["+", "Zoom in", ["+", "="], () => view.zoom(2)],
      ["−", "Zoom out", ["-", "_"], () => view.zoom(0.5)],
      ["↺", "Show all places", ["0", "Home"], () => view.fit()],
    ];
    for (const [sign, label, , move] of moves) {
      const button = element("button", { type: "button", title: label, "aria-label": label }, sign);
      button.addEventListener("click", () => draw(move()));
      buttons.append(button);
    }
    map.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const move = moves.find(([, , keys]) => keys.includes(event.key))?.at(-1);
      if (move) move();
      else if (event.key in ARROWS) view.pan(...ARROWS[event.key].map((way) => way * 50));
      else return;
      event.preventDefault();
      event.stopPropagation();
      draw();
    });
    fill(map, { role: "group", tabindex: 0, "aria-description": "Arrows move the map, + and - zoom, and 0 shows all places." }, []);
  }

  // A point is {lat, lon, label, weight, key}, and its circle has the key as data-key. `onPick(point)` is called on a
  // click or Enter. A `still` map is only a picture, and `total` is how many places there are in all.
  // The height is the style's --map-height.
  return (points, onPick, { still = false, total = 0 } = {}) => {
    shareOutline();
    const dots = dotsFor(points.filter(({ lat, lon }) => Number.isFinite(lat) && Number.isFinite(lon)));
    const view = new View(bounds(dots.map(({ point }) => point)));
    const land = [-360, 0, 360].map(() => svg("use", { href: "#map-world" }));
    const labels = svg("g", { "aria-hidden": true });
    const layer = svg("g", {}, dots.map(({ node }) => node).reverse()); // Heavy dots lie over light ones.
    const picture = svg("svg", {}, land, layer, labels);
    const buttons = element("div", { class: "map-buttons" });
    const names = dots.slice(0, 10).map(({ words }) => words).join(", ");
    const map = element("div", { class: still ? "map still" : "map", role: "img", "aria-label": `Map of ${names || "the world"}` }, picture, buttons);
    if (total > dots.length) map.append(element("p", { class: "map-count" }, `The ${number(dots.length)} commonest of ${number(total)} places`));

    function draw() {
      const size = `${(view.squeeze * view.scale) / STEPS} ${view.scale / STEPS}`;
      land.forEach((copy, at) => copy.setAttribute("transform", `translate(${view.x(view.turn(0) + 360 * (at - 1))} ${view.y(0)}) scale(${size})`));
      for (const dot of dots) [dot.x, dot.y] = [view.x(dot.point.lon + view.turn(dot.point.lon)), view.y(dot.point.lat)];
      const seen = dots.filter(inView);
      stepAside(seen.slice(0, LEADERS));
      for (const { node, x, y } of dots) [node.cx.baseVal.value, node.cy.baseVal.value] = [x, y];
      labels.replaceChildren();
      fill(labels, {}, labelsFor(seen, view, buttons));
    }
    const inView = ({ x, y, r }) => x > -r && y > -r && x < view.width + r && y < view.height + r;

    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      if (!width || !height) return;
      Object.assign(view, { width, height });
      picture.setAttribute("viewBox", `0 0 ${width} ${height}`); // Paper is narrower, and nothing observes that.
      if (!view.moved) view.fit();
      draw();
    }).observe(map);
    if (still) return map;
    addControls(map, buttons, view, draw);
    followPointers(picture, view, draw);
    if (onPick) makePickable(dots, layer, onPick, (dot) => !view.width || inView(dot) || draw(Object.assign(view, { lat: dot.point.lat, lon: dot.point.lon, moved: true })));
    return map;
  };
})();
