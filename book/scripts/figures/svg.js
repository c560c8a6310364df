// The marks of a figure, as SVG text. A panel is 300 units square.

/** @typedef {number[]} Point */

// As in fastica_ref/plots.py, so that a movable figure agrees with its still one.
export const BLUE = "#0072B2";
export const ORANGE = "#D55E00";
export const GREEN = "#009E73";
export const GREY = "#666666";

/** That green is too pale for small type. @param {string} colour */
const ink = (colour) => (colour === GREEN ? "#007F5F" : colour);

/** @param {Point[]} points @param {string} colour */
export const line = (points, colour, width = 2, dashes = "") =>
  `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}"
    stroke-width="${width}" stroke-dasharray="${dashes}"/>`;

/** @param {Point} point @param {number} r @param {string} colour */
export const dot = ([x, y], r, colour) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${colour}"/>`;

/** @param {Point} point @param {string | number} content */
export const text = ([x, y], content, colour = "#222", anchor = "middle") =>
  `<text x="${x}" y="${y}" dy="0.35em" text-anchor="${anchor}" fill="${ink(colour)}">${content}</text>`;

/** A dot with a label on it. @param {Point} point @param {string | number} label */
export const badge = (point, label, colour = ORANGE, r = 15) =>
  dot(point, r, colour) + text(point, label, "#fff");

/** @param {Point[]} points */
export const scatter = (points, size = 3.4) =>
  `<path d="${points.map((point) => `M${point}h0`).join("")}" stroke="${BLUE}"
    stroke-width="${size}" stroke-linecap="round" opacity="0.5"/>`;

/** @param {Point} from @param {Point} to @param {string} colour */
export function arrow(from, to, colour, width = 3) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barb = (/** @type {number} */ turn) => [
    to[0] - 9 * Math.cos(angle + turn),
    to[1] - 9 * Math.sin(angle + turn),
  ];
  return line([from, to], colour, width) + line([barb(0.45), to, barb(-0.45)], colour, width);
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
