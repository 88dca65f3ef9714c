// Draws the labs. Every result was worked out when the course was published, so this only shows one of them.
const GRAIN = 1000;
const BOTTOM = 40;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(3).filter((child) => child || child === 0));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const path = (kind, ...steps) => svg("path", { class: kind, d: steps.flat().join("") });
const text = (kind, x, y, words) => svg("text", { class: kind, x, y }, words);
const line = (points) => (points.length ? `M${points.join("L")}` : "");
const box = (left, top, right, bottom) => `M${left},${top}H${right}V${bottom}H${left}Z`;
const circle = ([x, y], r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const triangle = ([x, y], r) => `M${x},${y - 1.3 * r}l${1.2 * r},${2.1 * r}h${-2.4 * r}Z`;
const diamond = ([x, y], r) => `M${x},${y - r}l${r},${r}l${-r},${r}l${-r},${-r}Z`;

// The positive class is a filled triangle and the other a hollow circle, as in every plot of a course.
function patients(points, ill, r, kind = "") {
  return [
    path(
      `well ${kind}`,
      points.filter((_, i) => !ill[i]).map((at) => circle(at, r)),
    ),
    path(
      `ill ${kind}`,
      points.filter((_, i) => ill[i]).map((at) => triangle(at, r)),
    ),
  ];
}

const KEYS = {
  ill: () => path("ill", triangle([10, 8], 4)),
  well: () => path("well", circle([10, 8], 4)),
  wrong: () => path("wrong", circle([10, 8], 6.5)),
  region: () => path("region", box(2, 2, 18, 14)),
  asked: () => path("asked", diamond([10, 8], 6.5)),
  first: () => path("series first", "M0,8H20"),
  second: () => path("series second", "M0,8H20"),
  level: () => path("level", "M0,8H20"),
  normal: () => path("normal", "M0,8H20"),
};
function legend(...entries) {
  const entry = ([key, name]) =>
    html("span", {}, svg("svg", { width: 20, height: 16, "aria-hidden": true }, KEYS[key]()), name);
  return html("p", { class: "lab-legend" }, entries.filter(Boolean).map(entry));
}
const classKeys = ({ classes }) => [
  ["ill", classes[0]],
  ["well", classes[1]],
];

// A panel's scales and axes, in pixels, so that its text is the same size on every screen.
function frame(panel, width, height) {
  const [left, right, top, bottom] = [panel.y ? 54 : 10, width - 10, 12, height - BOTTOM];
  const scale =
    ({ low, high }, from, to) =>
    (value) =>
      from + ((value - low) / (high - low)) * (to - from);
  const [x, y] = [scale(panel.x, left, right), panel.y && scale(panel.y, bottom, top)];
  const axes = [
    path(
      "axis",
      `M${left},${bottom}H${right}`,
      panel.x.ticks.map(([at]) => `M${x(at)},${bottom}v4`),
    ),
    panel.x.ticks.map(([at, label]) => text("middle", x(at), bottom + 17, label)),
    text("middle", (left + right) / 2, height - 5, panel.x.label),
    y && [
      path(
        "grid",
        panel.y.ticks.map(([at]) => `M${left},${y(at)}H${right}`),
      ),
      panel.y.ticks.map(([at, label]) => text("end", left - 5, y(at) + 4, label)),
      svg("text", { class: "middle", transform: `translate(11,${(top + bottom) / 2})rotate(-90)` }, panel.y.label),
    ],
  ];
  return { left, right, top, bottom, x, y, axes, place: ([a, b]) => [x(a), y(b)] };
}

function handle({ x, top, bottom }, at) {
  const [across, down] = [x(at), top + 1];
  return [
    path("handle", `M${across},${top}V${bottom}`),
    svg("rect", { class: "grip", x: across - 14, y: down - 10, width: 28, height: 20, rx: 10 }),
    path("arrows", `M${across - 4},${down - 4}l-4,4l4,4M${across + 4},${down - 4}l4,4l-4,4`),
  ];
}

// Each drawing has a height for its width, a legend, and the shapes for one position of the slider.
const DRAWINGS = {
  regions: {
    height: (width) => Math.min(width * 0.92, 340),
    legend: (panel) =>
      legend(
        ...classKeys(panel),
        ["region", `Predicted “${panel.classes[0].toLowerCase()}”`],
        ["wrong", "Predicted wrongly"],
        panel.asked && ["asked", "New patient"],
      ),
    draw(panel, f, { index, testing }) {
      const ring = (flat) => {
        const corner = (_, i) => [
          f.left + (flat[2 * i] / GRAIN) * (f.right - f.left),
          f.bottom - (flat[2 * i + 1] / GRAIN) * (f.bottom - f.top),
        ];
        return `${line(Array.from({ length: flat.length / 2 }, corner))}Z`;
      };
      const points = panel.rows.map(f.place);
      const shown = (_, row) => row >= panel.training === testing;
      const r = testing ? 2.3 : 3.2;
      const asked = panel.asked && !testing && f.place(panel.asked.at);
      const voters = asked ? panel.asked.voters.slice(0, panel.asked.ks[index]) : [];
      return [
        path("region", panel.outlines[index].map(ring)),
        path(
          voters.length > 21 ? "spokes many" : "spokes",
          voters.map((row) => line([asked, points[row]])),
        ),
        patients(points.filter(shown), panel.ill.filter(shown), r),
        path(
          "wrong",
          panel.wrong[index].filter((row) => shown(0, row)).map((row) => circle(points[row], r * 2.1)),
        ),
        asked && path("asked", diamond(asked, 7)),
      ];
    },
  },

  curves: {
    draggable: true,
    height: (width, beside) => (beside ? Math.min(width * 0.92, 340) : 170),
    legend: ({ series: [first, second], level }) =>
      (second || level) &&
      legend(second && ["second", second.name], ["first", first.name], level && ["level", level.name]),
    draw({ series, level }, f, { index, positions }) {
      return [
        level && path("level", `M${f.left},${f.y(level.value)}H${f.right}`),
        series.map(({ values }, place) => {
          const points = values.map((value, i) => f.place([positions[i].at, value]));
          const kind = place ? "second" : "first";
          return [
            path(`series ${kind}`, line(points)),
            path(`dot ${kind}`, (place ? diamond : circle)(points[index], 5 + place)),
          ];
        }),
      ];
    },
  },

  lines: {
    // The plot is square, so that a right angle looks like one.
    height: (width, _beside, { feet }) => (feet ? width - 12 : Math.min(width * 0.92, 340)),
    legend: ({ name, points, guide_name }) =>
      legend(["first", name], guide_name && ["second", guide_name], points && ["well", "Patient"]),
    draw({ lines, points = [], guide, dots, feet }, f, { index }) {
      const [drawn, placed] = [lines[index].map(f.place), points.map(f.place)];
      return [
        guide && path("series second", line(guide.map(f.place))),
        feet &&
          path(
            "spokes",
            placed.map((point, row) => line([point, f.place(feet[index][row])])),
          ),
        path("series first", line(drawn)),
        path(
          "well",
          placed.map((point) => circle(point, 3)),
        ),
        dots &&
          path(
            "dot first",
            drawn.map((point) => circle(point, 4.5)),
          ),
      ];
    },
  },

  cut: {
    draggable: true,
    height: () => 250,
    legend: (panel) => legend(...classKeys(panel)),
    draw({ rows, ill }, f, { at }) {
      const count = (left, kind) => rows.filter(([x], i) => x <= at === left && ill[i] === kind).length;
      const tally = (left) => [
        svg("tspan", { class: "ill" }, "▲"),
        ` ${count(left, 1)}\u2002`,
        svg("tspan", { class: "well" }, "○"),
        ` ${count(left, 0)}`,
      ];
      return [
        path("side", box(f.left, f.top, f.x(at), f.bottom)),
        patients(rows.map(f.place), ill, f.right < 400 ? 4 : 5),
        text("strong", f.left + 6, f.bottom - 7, ["Left\u2002", tally(true)]),
        text("strong end", f.right - 6, f.bottom - 7, ["Right\u2002", tally(false)]),
      ];
    },
  },

  scores: {
    draggable: true,
    height: () => 250,
    legend: (panel) => legend(...classKeys(panel), ["wrong", "Predicted wrongly"]),
    draw({ scores }, f, { at }) {
      const r = f.right < 400 ? 2.6 : 3.8;
      const middle = f.top + (f.bottom - f.top) * 0.42;
      // Each patient keeps their exact score, and moves away from the middle until there is room.
      const swarm = (values, direction, room) => {
        const ends = [];
        const placed = values
          .toSorted((a, b) => a - b)
          .map((score) => {
            const free = ends.findIndex((end) => f.x(score) - end > 2.7 * r);
            const row = free < 0 ? ends.length : free;
            ends[row] = f.x(score);
            return [score, row];
          });
        const step = Math.min(3 * r, room / ends.length);
        return placed.map(([score, row]) => ({ score, point: [f.x(score), middle + direction * (9 + row * step)] }));
      };
      const [ill, well] = [swarm(scores[0], -1, middle - f.top - 20), swarm(scores[1], 1, f.bottom - middle - 10)];
      const wrong = [...ill.filter(({ score }) => score < at), ...well.filter(({ score }) => score >= at)];
      const everyone = [...ill, ...well].map(({ point }) => point);
      return [
        path("side", box(f.x(at), f.top, f.right, f.bottom)),
        path("grid", `M${f.left},${middle}H${f.right}`),
        patients(
          everyone,
          everyone.map((_, i) => i < ill.length),
          r,
        ),
        path(
          "wrong",
          wrong.map(({ point }) => circle(point, r * 1.75)),
        ),
        f.x(at) > f.left + 125 && text("end", f.x(at) - 20, f.top + 14, "Predicted healthy"),
        f.x(at) < f.right - 95 && text("", f.x(at) + 20, f.top + 14, "Predicted ill"),
      ];
    },
  },

  roc: {
    height: (width) => Math.min(width, 220),
    draw({ curve, points, area }, f, { index }) {
      const [x, y] = f.place(curve[points[index]]);
      return [
        path("level", line([f.place([0, 0]), f.place([1, 1])])),
        path("series first", line(curve.map(f.place))),
        path("spokes", `M${f.left},${y}H${x}V${f.bottom}`),
        path("dot first", circle([x, y], 6)),
        text("end", f.right - 4, f.bottom - 10, `AUC ${area}`),
      ];
    },
  },

  means: {
    height: (width) => Math.min(width * 0.92, 340),
    legend: () => legend(["normal", "Normal curve with spread σ/√n"]),
    draw({ x: { high }, population, counts, samples, mean, errors }, f, { index, label }) {
      const bars = (values, floor, scale) =>
        values.map((value, i) => {
          const [from, to] = [i, i + 1].map((edge) => f.x((edge * high) / values.length));
          return box(from, floor - value * scale, to - 0.5, floor);
        });
      const [shelf, error, step] = [f.top + 56, errors[index], high / counts[index].length];
      const expected = (at) =>
        (samples * step * Math.exp(-(((at - mean) / error) ** 2) / 2)) / (error * Math.sqrt(2 * Math.PI));
      const scale = (f.bottom - shelf - 16) / Math.max(...counts[index], expected(mean));
      const bell = Array.from({ length: 321 }, (_, i) => (i * high) / 320);
      return [
        path("population", bars(population, shelf, 54 / Math.max(...population))),
        text("strong end", f.right, f.top + 14, "Every stay"),
        path("bars", bars(counts[index], f.bottom, scale)),
        path("normal", line(bell.map((at) => [f.x(at), f.bottom - expected(at) * scale]))),
        path("level", `M${f.x(mean)},${f.top}V${f.bottom}`),
        text("strong end", f.right, shelf + 28, `Means of ${label}`),
      ];
    },
  },
};

function matrix(panel) {
  const cells = ["TP", "FN", "FP", "TN"].map((name) =>
    html("td", { class: name[0] === "T" ? "right-call" : "wrong-call" }, html("b", {}), html("small", {}, name)),
  );
  const head = (scope, words) => html("th", { scope }, words);
  const table = html(
    "table",
    { class: "lab-matrix", "aria-label": "Confusion matrix" },
    html("tr", {}, html("td", {}), head("col", "Predicted ill"), head("col", "Predicted healthy")),
    html("tr", {}, head("row", "Actually ill"), cells.slice(0, 2)),
    html("tr", {}, head("row", "Actually healthy"), cells.slice(2)),
  );
  const show = ({ index }) => {
    for (const [i, cell] of cells.entries()) cell.firstChild.textContent = panel.counts[index][i];
  };
  return { element: html("div", { class: "lab-panel" }, table), show };
}

function plot(panel, dragTo) {
  const drawing = DRAWINGS[panel.type];
  const picture = svg("svg", { role: "img", "aria-label": panel.alt, class: drawing.draggable ? "draggable" : "" });
  const element = html("div", { class: "lab-panel" }, picture, drawing.legend?.(panel));
  let f;
  if (drawing.draggable) {
    const follow = (event) =>
      dragTo((at) => Math.abs(f.x(at) - (event.clientX - picture.getBoundingClientRect().left)));
    picture.addEventListener("pointerdown", (event) => {
      picture.setPointerCapture(event.pointerId);
      event.preventDefault();
      // A finger that lands here may only be scrolling past.
      if (event.pointerType !== "touch") follow(event);
    });
    picture.addEventListener("pointermove", (event) => {
      const scrolling = event.pointerType === "touch" && Math.abs(event.movementY) > Math.abs(event.movementX);
      if (picture.hasPointerCapture(event.pointerId) && !scrolling) follow(event);
    });
    picture.addEventListener("pointerup", (event) => picture.hasPointerCapture(event.pointerId) && follow(event));
  }
  function show(state) {
    const width = element.clientWidth;
    const height = drawing.height(width, width < element.parentNode.clientWidth, panel);
    f = frame(panel, width, height);
    picture.replaceChildren();
    fill(picture, { width, height }, [f.axes, drawing.draw(panel, f, state), drawing.draggable && handle(f, state.at)]);
  }
  return { element, show };
}

// Which patients the regions are drawn under.
function patientSwitch(name, choose) {
  const option = (words, testing) => {
    const input = html("input", { type: "radio", name, ...(!testing && { checked: "" }) });
    input.addEventListener("change", () => choose(testing));
    return html("label", {}, input, words);
  };
  const attributes = { class: "lab-switch", role: "radiogroup", "aria-label": "Patients to show" };
  return html("div", attributes, option("Training patients", false), option("Test patients", true));
}

function start(root) {
  const lab = JSON.parse(root.querySelector("script[type='application/json']").textContent);
  const [slider, board, remark] = ["input[type=range]", ".lab-panels", ".lab-remark"].map((s) => root.querySelector(s));
  const { positions } = lab;
  let testing = false;

  function dragTo(distance) {
    const distances = positions.map(({ at }) => distance(at));
    slider.value = distances.indexOf(Math.min(...distances));
    // So that the arrow keys carry on from here, and a screen reader hears of it.
    slider.focus({ preventScroll: true, focusVisible: false });
    show();
  }

  function show() {
    const index = slider.valueAsNumber;
    const position = positions[index];
    for (const panel of panels) panel.show({ ...position, index, positions, testing });
    root.querySelector(".lab-control b").textContent = position.label;
    for (const [i, reading] of root.querySelectorAll("dd").entries()) reading.textContent = position.readings[i];
    const spoken = lab.readings.map((name, i) => `${name} ${position.readings[i]}`);
    slider.setAttribute("aria-valuetext", `${position.label}: ${spoken.join(", ")}`);
    // Written only when it changes, or it would be read out at every step.
    if (remark.textContent !== lab.remarks[position.remark]) remark.textContent = lab.remarks[position.remark];
  }

  const panels = lab.panels.map((panel) => (panel.type === "matrix" ? matrix(panel) : plot(panel, dragTo)));
  board.append(...panels.map(({ element }) => element));
  if (lab.panels[0].type === "regions") {
    board.before(
      patientSwitch(`${slider.id}-patients`, (chosen) => {
        testing = chosen;
        show();
      }),
    );
  }
  slider.addEventListener("input", show);
  let width;
  new ResizeObserver(() => {
    if (width !== board.clientWidth) requestAnimationFrame(show);
    width = board.clientWidth;
  }).observe(board);
}

document.querySelectorAll("[data-lab]").forEach(start);
