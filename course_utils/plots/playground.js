// Draws the playground, in a notebook, on the site and in the decks. Python computes every number.
//
// `ask({surface, start})` requests a race, and the caller passes the result to `show`.
// A surface's `grid`, if present, is how many equal intervals of each axis the starts are limited to.
function mountPlayground(host, scene, ask) {
  const WIDTH = 500, HEIGHT = 330, LEFT = 72, RIGHT = 484, TOP = 10, BOTTOM = 274;
  const INK = "#222222", GREY = "#767676";

  function add(parent, tag, attributes = {}, text = "") {
    const drawn = tag === "svg" || parent instanceof SVGElement;
    const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return parent.appendChild(node);
  }
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const short = (value) => String(Number(value.toPrecision(3))).replace("-", "−");
  const scale = ([low, high], from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);
  const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
  const sides = ([x, y]) => (x < 0) | ((x > WIDTH) << 1) | ((y < 0) << 2) | ((y > HEIGHT) << 3);
  // Dashes are slow to draw even out of sight, so leave out a segment that lies wholly to one side.
  const line = (points) => points.map((point, k) => (k && !(sides(point) & sides(points[k - 1])) ? "L" : "M") + point).join("");
  const dots = (points) => points.map((point) => `M${point}h0.01`).join("");
  const stroke = (method) => ({
    fill: "none", stroke: method.colour, "stroke-width": 2.5, "stroke-linejoin": "round",
    "stroke-dasharray": method.dashes.map((length) => 2.5 * length).join(" ") || "none",
  });

  const ROW = "display:flex;flex-wrap:wrap;align-items:center;gap:0.2em 1em";
  const root = add(host, "div", {
    class: "playground",
    style: `max-width:1100px;background:white;color:${INK};color-scheme:light;font:var(--figure-text,15px)/1.35 sans-serif`,
  });
  const controls = add(root, "div", { style: ROW });
  const menu = add(controls, "select", { "aria-label": "surface", style: "font:inherit" });
  for (const { name } of scene.surfaces) add(menu, "option", {}, name);
  const play = add(controls, "button", { type: "button", style: "font:inherit;min-width:4.5em" }, "Play");
  const scrubber = add(controls, "input", { type: "range", min: 0, "aria-label": "step" });
  const stepText = add(controls, "span", { style: "min-width:5em" });
  const startText = add(controls, "span", { class: "playground-start" });
  const panels = add(root, "div", { class: "playground-panels", style: ROW + ";gap:0" });
  const panel = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "font-size": 17, fill: INK };
  const map = add(panels, "svg", {
    ...panel, tabindex: 0, role: "application", style: "flex:1 1 300px;min-width:0;cursor:crosshair;touch-action:none;user-select:none",
    "aria-label": "Contours of the surface. Drag the start, or move it with the arrow keys.",
  });
  const chart = add(panels, "svg", {
    ...panel, role: "img", style: "flex:1 1 300px;min-width:0", "aria-label": "Each method's gradient norm, step by step.",
  });
  const legend = add(root, "div", { role: "status" });
  const verdicts = scene.methods.map((method) => {
    const row = add(legend, "div");
    const key = add(row, "svg", { width: 38, height: 10, "aria-hidden": true, style: "display:inline" });
    add(key, "path", { d: "M0,5h32", ...stroke(method), "stroke-width": 4 });
    add(row, "b", {}, method.label + ": ");
    return add(row, "span", { class: "playground-verdict" });
  });
  const hint = add(root, "div", { style: "color:#555;font-size:0.9em" });

  let surface, start, race, toMap, paths, handle, timer;
  let stops = [0], shown = Infinity; // the steps that the scrubber offers, and the one on show
  let waiting = false, frame = 0;

  // Draw a pair of axes, and return a layer that hides whatever falls outside them.
  function axes(svg, labels, xTicks, yTicks) {
    svg.replaceChildren();
    const marks = [...xTicks.map(([x]) => `M${x},${BOTTOM}v6`), ...yTicks.map(([y]) => `M${LEFT},${y}h-6`)];
    add(svg, "path", { d: `M${LEFT},${TOP}V${BOTTOM}H${RIGHT}${marks.join("")}`, fill: "none", stroke: INK });
    for (const [x, text] of xTicks) add(svg, "text", { x, y: BOTTOM + 23, "text-anchor": "middle" }, text);
    for (const [y, text] of yTicks) add(svg, "text", { x: LEFT - 9, y: y + 6, "text-anchor": "end" }, text);
    add(svg, "text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 8, "text-anchor": "middle" }, labels[0]);
    add(svg, "text", { transform: `translate(18,${(TOP + BOTTOM) / 2}) rotate(-90)`, "text-anchor": "middle" }, labels[1]);
    const [width, height] = [RIGHT - LEFT, BOTTOM - TOP];
    return add(svg, "svg", { x: LEFT, y: TOP, width, height, viewBox: `${LEFT} ${TOP} ${width} ${height}`, style: "overflow:hidden" });
  }

  function ticks(limits, position) {
    const gap = [0.2, 0.5, 1, 2, 5, 10].find((size) => (limits[1] - limits[0]) / size <= 6);
    const found = [];
    for (let k = Math.ceil(limits[0] / gap); k * gap <= limits[1] + 1e-9; k++) found.push([position(k * gap), short(k * gap)]);
    return found;
  }

  function chooseSurface(name) {
    surface = scene.surfaces.find((each) => each.name === name);
    menu.value = name;
    const x = scale(surface.xlim, LEFT, RIGHT), y = scale(surface.ylim, BOTTOM, TOP);
    toMap = ([a, b]) => {
      const shrink = Math.max(1, Math.hypot(x(a), y(b)) / 2e4); // browsers drop astronomical lines
      return [(x(a) / shrink).toFixed(1), (y(b) / shrink).toFixed(1)];
    };
    const inside = axes(map, surface.labels, ticks(surface.xlim, x), ticks(surface.ylim, y));
    const contours = surface.contours.map((points) => line(points.map(toMap))).join("");
    add(inside, "path", { d: contours, fill: "none", stroke: GREY, "stroke-width": 0.8 });
    paths = add(inside, "g");
    if (surface.minimum) {
      const star = "M0,-9L5.3,7.3L-8.6,-2.8H8.6L-5.3,7.3Z";
      add(inside, "path", { d: star, transform: `translate(${toMap(surface.minimum)})` });
    }
    handle = add(map, "circle", { r: 9, fill: "white", "fill-opacity": 0.7, stroke: INK, "stroke-width": 3, style: "cursor:grab" });
    start = surface.start;
  }

  function drawEllipses(centre, outlines, colour) {
    outlines.forEach(([a, b, c], k) => {
      if (a === undefined) return;
      const angles = Array.from({ length: 61 }, (_, n) => (n * Math.PI) / 30);
      const points = angles.map((t) => [centre[0] + a * Math.cos(t), centre[1] + b * Math.cos(t) + c * Math.sin(t)]);
      const outline = points.map(toMap);
      const dashed = { d: line(outline), fill: "none", stroke: INK, "stroke-dasharray": "4 3" };
      const shaded = { d: `M${outline.join("L")}`, fill: colour, "fill-opacity": 0.15, stroke: colour };
      add(paths, "path", { class: "playground-ellipse", "stroke-width": 1.5, ...(k ? dashed : shaded) });
    });
  }

  function draw() {
    frame = 0;
    const [cx, cy] = toMap(start);
    handle.setAttribute("cx", cx);
    handle.setAttribute("cy", cy);
    startText.textContent = `start (${start.map(short).join(", ")})`;
    paths.replaceChildren();
    if (race?.surface !== surface.name) return;

    const step = Math.min(shown, stops.at(-1)), last = Math.max(10, stops.at(-1));
    scrubber.max = stops.length - 1;
    scrubber.value = stops.findLastIndex((stop) => stop <= step);
    scrubber.setAttribute("aria-valuetext", step);
    stepText.textContent = `step ${step.toLocaleString("en")}`;
    const across = scale([0, Math.log1p(last)], LEFT, RIGHT), up = scale(scene.normLimits.map(Math.log10), BOTTOM, TOP);
    const x = (k) => across(Math.log1p(k)).toFixed(1);
    const y = (norm) => up(Math.log10(Math.max(norm, scene.normLimits[0])));
    const xTicks = [0, 1, 10, 100, 1e3, 1e4, 1e5].filter((k) => k <= last).map((k) => [x(k), k.toLocaleString("en")]);
    const yTicks = [[1e-6, "10⁻⁶"], [1e-3, "10⁻³"], [1, "1"], [1e3, "10³"]].map(([norm, text]) => [y(norm), text]);
    const norms = axes(chart, ["step (log scale)", "gradient norm"], xTicks, yTicks);

    race.traces.forEach((trace, k) => {
      const method = scene.methods[k], count = trace.steps.findLastIndex((each) => each <= step) + 1;
      const onMap = trace.points.slice(0, count).map(toMap);
      const onChart = trace.norms.slice(0, count).map((norm, n) => [x(trace.steps[n]), y(norm).toFixed(1)]);
      for (const [layer, points] of [[paths, onMap], [norms, onChart]]) {
        add(layer, "path", { class: "playground-path", d: line(points), ...stroke(method) });
        add(layer, "path", { d: dots(points.slice(0, 60)), stroke: method.colour, "stroke-width": 6, "stroke-linecap": "round" });
      }
      if (trace.ellipses.length) drawEllipses(trace.points[count - 1], trace.ellipses[count - 1], method.colour);
      const text = count < trace.steps.length ? `gradient norm ${trace.norms[count - 1].toPrecision(2)}` : trace.verdict;
      if (verdicts[k].textContent !== text) verdicts[k].textContent = text;
    });
    hint.textContent = "Drag the ring to move the start. " + (surface.minimum ? "★ is the minimum." : "There is no minimum.");
    if (race.traces.some((trace) => trace.ellipses.length)) hint.textContent += " Ellipses: BFGS's estimate (shaded), true curvature (dashed).";
  }
  const redraw = () => (frame ||= requestAnimationFrame(draw));

  // One question at a time, and then only the newest, so that a slow minimiser builds no queue.
  const answered = () => race?.surface === surface.name && String(race.start) === String(start);
  function request() {
    redraw();
    if (waiting || answered()) return;
    waiting = true;
    ask({ surface: surface.name, start });
  }

  function show(result) {
    const asked = waiting;
    [race, waiting] = [result, false];
    if (!asked) { // the first race, or one from another view of the same widget
      if (surface?.name !== race.surface) chooseSurface(race.surface);
      start = race.start;
    }
    const last = Math.max(0, ...race.traces.map((trace) => trace.steps.at(-1) ?? 0));
    stops = [0];
    for (let k = 0; k < last; stops.push(k)) k = Math.min(last, k < 40 ? k + 1 : Math.ceil(k * 1.15));
    request();
  }

  // A position is a pair of fractions of the axes, counted from the bottom left.
  const intervals = () => surface.grid ?? [500, 500];
  const limits = () => [surface.xlim, surface.ylim];
  function moveTo(position) {
    start = limits().map(([low, high], k) => {
      const fraction = Math.round(clamp(position[k], 0, 1) * intervals()[k]) / intervals()[k];
      return Number((low + fraction * (high - low)).toFixed(4));
    });
    request();
  }
  function follow(event) {
    const box = map.getBoundingClientRect(), zoom = Math.min(box.width / WIDTH, box.height / HEIGHT);
    const x = WIDTH / 2 + (event.clientX - box.left - box.width / 2) / zoom;
    const y = HEIGHT / 2 + (event.clientY - box.top - box.height / 2) / zoom;
    moveTo([(x - LEFT) / (RIGHT - LEFT), (BOTTOM - y) / (BOTTOM - TOP)]);
  }
  map.onpointerdown = (event) => {
    if (event.button) return;
    map.setPointerCapture(event.pointerId);
    follow(event);
  };
  map.onpointermove = (event) => map.hasPointerCapture(event.pointerId) && follow(event);
  map.onkeydown = (event) => {
    const direction = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key];
    if (!direction || isShortcut(event)) return;
    event.preventDefault();
    moveTo(limits().map(([low, high], k) => (start[k] - low) / (high - low) + direction[k] / Math.min(intervals()[k], 50)));
  };
  // A control keeps the keys that work it. The rest, such as Ctrl+S and Shift+Enter, are the page's.
  const OWN_KEYS = { svg: /^Arrow/, input: /^(Arrow|Home|End)/, button: /^(Enter| )$/, select: /^(Arrow|Home|End|Enter|.$)/ };
  root.onkeydown = (event) => {
    if (!isShortcut(event) && OWN_KEYS[event.target.localName]?.test(event.key)) event.stopPropagation();
  };
  root.dataset.preventSwipe = ""; // or a deck takes a drag for a turn of the page

  function stop() {
    clearTimeout(timer);
    timer = undefined;
    play.textContent = "Play";
  }
  function showStop(index) {
    shown = index < stops.length - 1 ? stops[index] : Infinity;
    redraw();
  }
  function playFrom(index) {
    showStop(index);
    if (shown === Infinity) return stop();
    play.textContent = "Pause";
    timer = setTimeout(playFrom, index < 15 ? 450 : 120, index + 1);
  }
  play.onclick = () => (timer ? stop() : playFrom(shown >= stops.at(-1) ? 0 : Number(scrubber.value) + 1));
  scrubber.oninput = () => {
    stop();
    showStop(Number(scrubber.value));
  };
  menu.onchange = () => {
    chooseSurface(menu.value);
    request();
  };
  return { show, stop };
}
