/** The outline of where a grid is at or above a level, by marching squares. Vega's own would add 21 KB of maps. */

/** @typedef {{width: number, height: number, values: ArrayLike<number | null>}} Grid Row 0 is the bottom one. */

/** With a margin of missing values all round, so that every outline closes.
 * @param {Grid} grid */
function padded({ width, height, values }) {
  const cells = new Float64Array((width + 2) * (height + 2)).fill(NaN);
  for (let row = 0; row < height; row++) {
    const start = (row + 1) * (width + 2) + 1;
    for (let column = 0; column < width; column++) cells[start + column] = values[row * width + column] ?? NaN;
  }
  return cells;
}

/** The outline crosses sides, each between two samples. Side 2n leads right from sample n, and side 2n + 1 up.
 * @param {Float64Array} cells @param {number} stride @param {number} level
 * @returns {Map<number, number>} From each side that it crosses to the next, with the inside on its left. */
function crossings(cells, stride, level) {
  const next = new Map();
  for (let at = 0; at + stride + 1 < cells.length; at++) {
    const [a, b] = [cells[at] >= level, cells[at + 1] >= level];
    const [c, d] = [cells[at + stride + 1] >= level, cells[at + stride] >= level];
    if (a === b && b === c && c === d) continue;
    const inside = [a, b, c, d];
    const sides = [2 * at, 2 * (at + 1) + 1, 2 * (at + stride), 2 * at + 1]; // side n joins corners n and n + 1
    for (let entry = 0; entry < 4; entry++) {
      if (inside[entry] || !inside[(entry + 1) % 4]) continue;
      let exit = (entry + 1) % 4;
      while (inside[(exit + 1) % 4]) exit = (exit + 1) % 4;
      next.set(sides[exit], sides[entry]);
    }
  }
  return next;
}

/** @param {Grid} grid @param {number | null} level
 * @param {number[]} box The left, right, bottom and top of the grid's cells, in pixels.
 * @returns {string} An SVG path. */
export function contourPath(grid, level, [left, right, bottom, top]) {
  if (level === null) return "";
  const stride = grid.width + 2;
  const cells = padded(grid);
  const next = crossings(cells, stride, level);

  /** @param {number} side */
  const place = (side) => {
    const [from, upwards] = [side >> 1, side & 1];
    const rise = cells[from + (upwards ? stride : 1)] - cells[from];
    const along = Number.isFinite(rise) ? (level - cells[from]) / rise : 0.5;
    const column = (from % stride) - 0.5 + (upwards ? 0 : along);
    const row = Math.floor(from / stride) - 0.5 + (upwards ? along : 0);
    const [x, y] = [left + ((right - left) * column) / grid.width, bottom + ((top - bottom) * row) / grid.height];
    return `${Math.round(x * 100) / 100},${Math.round(y * 100) / 100}`;
  };

  let path = "";
  for (const first of next.keys()) {
    const ring = [];
    for (let side = first; next.has(side);) {
      ring.push(place(side));
      const following = /** @type {number} */ (next.get(side));
      next.delete(side);
      side = following;
    }
    path += `M${ring.join("L")}Z`;
  }
  return path;
}
