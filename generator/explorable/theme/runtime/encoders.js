/** Gives a mark's items their properties, as Vega's generated code would. */

const PLACES = ["x", "x2", "xc", "y", "y2", "yc"];
const JOINED_MARKS = ["line", "area", "trail"];
const BOXES = ["group", "image", "rect"];

/** Works out where an item starts along one direction, and its length, from its end or its centre.
 * @param {"x" | "y"} start @param {"width" | "height"} length @param {{marktype: string, channels: object}} encoding
 * @returns {(item: any) => void} */
function placer(start, length, { marktype, channels }) {
  const [end, centre] = [`${start}2`, `${start}c`];
  const [hasStart, hasEnd, hasCentre] = [start, end, centre].map((name) => marktype !== "rule" && name in channels);
  const isBox = BOXES.includes(marktype);
  return (item) => {
    if (hasEnd && hasStart) {
      if (isBox && item[start] > item[end]) [item[start], item[end]] = [item[end], item[start]];
      item[length] = item[end] - item[start];
    } else if (hasEnd) {
      item[start] = item[end] - (item[length] || 0);
    }
    if (hasCentre) item[start] = item[centre] - (item[length] || 0) / 2;
  };
}

/** Vega would draw a mark that has no place at the top left. It is left out.
 * @param {(item: any, signals: any) => boolean} encode @param {{marktype: string, channels: object}} encoding */
function leavingOutLost(encode, { marktype, channels }) {
  const places = PLACES.filter((place) => place in channels);
  const joined = JOINED_MARKS.includes(marktype);
  const hidden = joined ? { defined: false } : { opacity: 0, x: 0, y: 0, x2: 0, y2: 0, width: 0, height: 0 };
  if (!places.length || marktype === "group") return encode;
  return (/** @type {any} */ item, /** @type {any} */ signals) => {
    if (item.lost) for (const property in hidden) item[property] = undefined;
    const changed = encode(item, signals) || item.lost;
    item.lost = item.mark.role === "mark" && !places.every((place) => isFinite(item[place]));
    if (item.lost) Object.assign(item, hidden);
    return changed || item.lost;
  };
}

/** @param {{marktype: string, channels: Record<string, any>}} encoding
 * @param {(expression: any) => import("./expressions.js").Evaluate} compile
 * @returns {(item: any, signals: any) => boolean} Says whether the item has changed. */
export function makeEncoder(encoding, compile) {
  const channels = Object.entries(encoding.channels).map(([name, expression]) => ({
    name,
    value: compile(expression),
  }));
  const [across, down] = [placer("x", "width", encoding), placer("y", "height", encoding)];
  return leavingOutLost((item, signals) => {
    const scope = { signals, datum: item.datum, item, event: undefined };
    let changed = false;
    for (const { name, value } of channels) {
      const wanted = value(scope);
      if (item[name] !== wanted) {
        item[name] = wanted;
        changed = true;
      }
    }
    across(item);
    down(item);
    return changed;
  }, encoding);
}
