// Draws the movable figures. All their numbers come from book/tools/movable.py.
(() => {
  const [BLUE, ORANGE, GREY] = ["#0072B2", "#D55E00", "#666"];

  function add(parent, tag, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  function control(box, label, tag, properties) {
    const wrapper = add(box.querySelector(".controls"), "label");
    add(wrapper, "span", { textContent: label });
    return add(wrapper, tag, properties);
  }

  function menu(box, label, names) {
    const select = control(box, label, "select");
    names.forEach((name) => select.add(new Option(name)));
    return select;
  }

  const slider = (box, label, max, value, step = 1) =>
    control(box, label, "input", { type: "range", min: 0, max, step, value });

  function panel(box, height, label) {
    const panels = box.querySelector(".panels");
    panels.insertAdjacentHTML("beforeend", `<svg role="img" viewBox="0 0 300 ${height}"></svg>`);
    panels.lastChild.setAttribute("aria-label", label);
    return panels.lastChild;
  }

  // Pointer events cover mouse and touch; the slider that they move covers the keyboard.
  function drag(svg, input, valueAt) {
    svg.classList.add("draggable");
    const move = (event) => {
      const point = new DOMPoint(event.clientX, event.clientY);
      input.value = valueAt(point.matrixTransform(svg.getScreenCTM().inverse()));
      input.dispatchEvent(new Event("input", { bubbles: true }));
    };
    svg.onpointerdown = (event) => (svg.setPointerCapture(event.pointerId), move(event));
    svg.onpointermove = (event) => svg.hasPointerCapture(event.pointerId) && move(event);
  }

  const line = (points, colour, width = 2, dashes = "") =>
    `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}"
      stroke-width="${width}" stroke-dasharray="${dashes}"/>`;
  const dot = ([x, y], r, colour) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${colour}"/>`;
  const text = ([x, y], content, colour = "#222") =>
    `<text x="${x}" y="${y}" dy="0.35em" text-anchor="middle" fill="${colour}">${content}</text>`;
  const centred = (scale) => ([x, y]) => [150 + scale * x, 150 - scale * y];
  const unit = (degrees) => [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));

  function histogram(densities) {
    const top = Math.max(0.6, ...densities) * 1.05;
    const at = (u, density) => [150 + 34 * u, 190 - (175 * density) / top];
    const bars = densities.map((d, k) => line([0, d].map((h) => at(k / 4 - 3.875, h)), BLUE, 7.5));
    const grid = Array.from({ length: 81 }, (_, k) => k / 10 - 4);
    const bell = grid.map((u) => at(u, Math.exp((-u * u) / 2) / Math.sqrt(2 * Math.PI)));
    const ticks = [-4, -2, 0, 2, 4].map((u) => text([at(u, 0)[0], 203], u));
    return [...bars, line(bell, GREY, 2, "5 4"), ...ticks, text([150, 220], "y")].join("");
  }

  function circle(box, { words, pairs }) {
    const names = pairs.map((pair) => pair.names.map((name) => words[name]));
    const pair = menu(box, words.sources, names.map((both) => both.join(" + ")));
    const contrast = menu(box, words.contrast, Object.keys(pairs[0].gaps));
    const angle = slider(box, words.angle, 180, 30, 3);
    const [curve, bars] = [words.contrast, words.circle_help].map((name) => panel(box, 230, name));
    drag(curve, angle, ({ x }) => (x - 33) / 1.3);
    return () => {
      const { gaps, histograms } = pairs[pair.selectedIndex];
      const [gap, k] = [gaps[contrast.value], angle.value / 3];
      const reach = Math.max(1e-3, ...gap.map(Math.abs));
      const points = gap.map((value, i) => [33 + 3.9 * i, 110 - (75 * value) / reach]);
      curve.innerHTML = [
        text([150, 14], "E G(y) − E G(ν)"),
        line([[33, 110], [267, 110]], GREY, 1),
        text([20, 110], 0),
        line(points, BLUE),
        dot(points[k], 7, ORANGE),
        ...[0, 1, 2].map((i) => text([33 + 117 * i, 203], `${90 * i}°`)),
        ...[0, 1].map((i) => text([40 + 110 * i, 220], names[pair.selectedIndex][i])),
      ].join("");
      bars.innerHTML = histogram(histograms[k]);
      return `${words.angle} ${angle.value}°: E G(y) − E G(ν) = ${gap[k].toFixed(4)}`;
    };
  }

  function basins(box, { words, names, predicted, reached, iterates }) {
    const start = slider(box, words.start, 359, 37);
    const svg = panel(box, 300, words.basins_help);
    const [colours, on] = [[BLUE, ORANGE], centred(118)];
    const degrees = ({ x, y }) => (Math.atan2(150 - y, x - 150) * 180) / Math.PI;
    drag(svg, start, (point) => Math.round(degrees(point) + 360) % 360);
    const ring = predicted.map((source, k) =>
      line([k - 0.7, k + 0.7].map(unit).map(on), colours[source], 9),
    );
    return () => {
      const k = start.valueAsNumber;
      // Each iterate sits a little farther in, so that those that agree stay apart.
      const path = iterates[k].map((q, step) => centred(118 - 13 * step)(q));
      svg.innerHTML = [
        ...ring,
        text([150, 12], words[names[1]], ORANGE),
        `<g transform="rotate(90 288 150)">${text([288, 150], words[names[0]], BLUE)}</g>`,
        line(path, "#bbb", 1),
        ...path.map((p, step) => dot(p, step ? 8 : 12, step ? GREY : "#000") + text(p, step, "#fff")),
      ].join("");
      const [expected, found] = [predicted[k], reached[k]].map((source) => words[names[source]]);
      return `${words.start} ${k}° · ${words.predicted}: ${expected} · ${words.reached}: ${found}`;
    };
  }

  function stepper(box, { words, points, iterates, changes, histograms }) {
    const step = slider(box, words.step, changes.length, 0);
    for (const [name, count] of [["back", -1], ["next", 1]]) {
      add(box.querySelector(".controls"), "button", { textContent: words[name] }).onclick = () => {
        step.stepUp(count);
        step.dispatchEvent(new Event("input", { bubbles: true }));
      };
    }
    const [plane, bars] = [300, 230].map((height) => panel(box, height, words.stepper_help));
    const cloud = points.map((point) => dot(centred(56)(point), 1.6, `${BLUE}77`)).join("");
    return () => {
      const k = step.valueAsNumber;
      const rows = iterates[k].map((w, i) => {
        const tip = centred(130)(w);
        return line([[150, 150], tip], ORANGE, 3) + dot(tip, 12, ORANGE) + text(tip, `w${"₁₂"[i]}`, "#fff");
      });
      plane.innerHTML = cloud + rows.join("");
      bars.innerHTML = histogram(histograms[k]);
      return `${words.step} ${k}` + (k ? ` · ${words.change}: ${changes[k - 1]}` : "");
    };
  }

  document.addEventListener("DOMContentLoaded", () => {
    for (const box of document.querySelectorAll(".movable")) {
      const data = JSON.parse(box.firstElementChild.textContent);
      add(box, "strong", { textContent: data.words.move });
      add(box, "p", { textContent: data.words[`${box.dataset.kind}_help`] });
      add(box, "div", { className: "controls" });
      add(box, "div", { className: "panels" });
      const readout = add(box, "output");
      const draw = { circle, basins, stepper }[box.dataset.kind](box, data);
      (box.oninput = () => (readout.textContent = draw()))();
      // The theme turns the page on arrow keys.
      box.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
    }
  });
})();
