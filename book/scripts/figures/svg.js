// The marks of a figure, as SVG text. A panel is 300 units square, unless it says otherwise.

/** @typedef {number[]} Point */

export const FAINT = "#ccc";

/** @param {Point[]} points @param {string} colour */
export const line = (points, colour, width = 2, dashes = "") =>
  `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}"
    stroke-width="${width}" stroke-dasharray="${dashes}"/>`;

/** @param {Point} point @param {number} r @param {string} colour */
export const dot = ([x, y], r, colour) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${colour}"/>`;

/** @param {Point} point @param {string | number} content */
export const text = ([x, y], content, colour = COLOURS.ink, anchor = "middle") =>
  `<text x="${x}" y="${y}" dy="0.3em" text-anchor="${anchor}"
    fill="${COLOURS.forType[colour] ?? colour}">${content}</text>`;

/** A symbol, set as in a formula. @param {string} name */
export const scalar = (name) => `<tspan font-style="italic">${name}</tspan>`;
export const vector = (/** @type {string} */ name) => `<tspan font-weight="600">${name}</tspan>`;

/** A number with a true minus sign, and none on a zero. @param {number} value */
export const figures = (value, decimals = 0) =>
  (Number(value.toFixed(decimals)) + 0).toFixed(decimals).replace("-", "−");
export const inDegrees = (/** @type {number} */ value) => `${value}°`;
export const inPercent = (/** @type {number} */ value) => `${value}%`;

/** A dot with a label on it. @param {Point} point @param {string | number} label */
export const badge = (point, label, r = 14) =>
  `<g class="badge-of-w">${dot(point, r, COLOURS.w)}${text(point, label, "#fff")}</g>`;

/** @param {Point[]} points */
export const scatter = (points, size = 3) =>
  `<path d="${points.map((point) => `M${point}h0`).join("")}" stroke="${COLOURS.data}"
    stroke-width="${size}" stroke-linecap="round" opacity="0.55"/>`;

/** @param {Point} from @param {Point} to @param {string} colour */
export function arrow(from, to, colour, width = 2.5, dashes = "") {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const size = Math.min(11, Math.hypot(to[1] - from[1], to[0] - from[0]));
  /** @param {number} turn @param {number} length */
  const back = (turn, length) => [
    to[0] - length * Math.cos(angle + turn),
    to[1] - length * Math.sin(angle + turn),
  ];
  const head = `<polygon points="${back(0.4, size)} ${to} ${back(-0.4, size)}" fill="${colour}"/>`;
  return line([from, back(0, 0.8 * size)], colour, width, dashes) + head;
}

/** Return the map from data to the panel. @param {number} scale */
export const centred =
  (scale, origin = [150, 150]) =>
  (/** @type {Point} */ [x, y]) => [origin[0] + scale * x, origin[1] - scale * y];

/** @param {number} degrees */
export const unit = (degrees, length = 1) =>
  [Math.cos, Math.sin].map((f) => length * f((degrees * Math.PI) / 180));

/** The angle of a point of the panel, from 0 to 360 degrees. @param {Point} point */
export const angleOf = ([x, y], origin = [150, 150]) =>
  ((Math.atan2(origin[1] - y, x - origin[0]) * 180) / Math.PI + 360) % 360;

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, k) => k);
