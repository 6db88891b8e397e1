/** Python's format(), digit for digit. */
import { inflect, splitPlural } from "./plurals.js";

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([bdeEfFgGosxX%])?$/su;
const NON_FINITE = new Map([
  ["nan", NaN],
  ["inf", Infinity],
  ["-inf", -Infinity],
]);

/** @param {any} stored @returns {any} The scalar as JavaScript computes with it. */
export function plainValue(stored) {
  if (stored === null || typeof stored !== "object" || Array.isArray(stored)) return stored;
  return stored.date ?? NON_FINITE.get(stored.float) ?? Number(stored.float ?? stored.int);
}

/** |x| × 10^decimals, rounded half to even from its exact binary value.
 * @param {number} x @param {number} decimals */
function scaledDigits(x, decimals) {
  const bits = new BigUint64Array(new Float64Array([Math.abs(x)]).buffer)[0];
  const biased = bits >> 52n;
  const power = (biased || 1n) - 1075n;
  let top = (bits & (2n ** 52n - 1n)) + (biased ? 2n ** 52n : 0n);
  let bottom = 1n;
  if (power > 0n) top <<= power;
  else bottom <<= -power;
  if (decimals > 0) top *= 10n ** BigInt(decimals);
  else bottom *= 10n ** BigInt(-decimals);
  const [whole, twice] = [top / bottom, (top % bottom) * 2n];
  return String(twice > bottom || (twice === bottom && whole % 2n) ? whole + 1n : whole);
}

/** @param {number} x @param {number} count @returns {[string, number]} Significant digits and the power of ten. */
function significant(x, count) {
  if (x === 0) return ["0".repeat(count), 0];
  let power = Number(x.toExponential(60).split("e")[1]);
  if (scaledDigits(x, count - 1 - power).length > count) power += 1;
  return [scaledDigits(x, count - 1 - power), power];
}

/** @param {string} digits @param {number} decimals @param {boolean} keepPoint */
function withPoint(digits, decimals, keepPoint) {
  if (decimals <= 0) return digits + "0".repeat(-decimals) + (keepPoint ? "." : "");
  const padded = digits.padStart(decimals + 1, "0");
  return `${padded.slice(0, -decimals)}.${padded.slice(-decimals)}`;
}

/** @param {string} digits @param {number} power @param {boolean} keepPoint */
function withExponent(digits, power, keepPoint) {
  const exponent = String(Math.abs(power)).padStart(2, "0");
  return `${withPoint(digits, digits.length - 1, keepPoint)}e${power < 0 ? "-" : "+"}${exponent}`;
}

/** @param {number} x At least 0. @param {string} type @param {number | undefined} precision @param {boolean} alternate */
function floatText(x, type, precision, alternate) {
  if (!Number.isFinite(x)) return Number.isNaN(x) ? "nan" : "inf";
  if (type === "f" || type === "%") return withPoint(scaledDigits(x, precision ?? 6), precision ?? 6, alternate);
  if (type === "e") return withExponent(...significant(x, (precision ?? 6) + 1), alternate);
  const shortest = !type && precision === undefined;
  const count = shortest ? 17 : (precision ?? 6) || 1;
  const [mantissa, exponent] = x.toExponential().split("e");
  const [padded, power] = shortest ? [mantissa.replace(".", ""), Number(exponent)] : significant(x, count);
  const digits = alternate ? padded : padded.replace(/(?<=.)0+$/, "");
  if (power < -4 || power >= (type ? count : count - 1)) return withExponent(digits, power, alternate);
  const text = withPoint(digits, digits.length - 1 - power, alternate);
  return type ? text : text.replace(/^(\d+)\.?$/, "$1.0");
}

/** @param {string} digits @param {string} separator @param {number} size @param {number} width Zeros fill up to it. */
function grouped(digits, separator, size, width) {
  const group = () => digits.replace(new RegExp(`(?<=.)(?=(.{${size}})+$)`, "g"), separator);
  while (group().length < width) digits = `0${digits}`;
  return group();
}

/** @param {string} head @param {string} body @param {string} fill @param {string} align @param {number} width */
function aligned(head, body, fill, align, width) {
  const room = Math.max(0, width - [...head, ...body].length);
  if (align === "=") return head + fill.repeat(room) + body;
  const before = align === "<" ? 0 : align === ">" ? room : room >> 1;
  return fill.repeat(before) + head + body + fill.repeat(room - before);
}

/** @param {any} stored A scalar as stored. @param {string} [spec] Python's, a plural, or both. @returns {string} */
export function formatValue(stored, spec = "") {
  const [numberFormat, plural] = splitPlural(spec);
  return inflect(formatted(stored, numberFormat), plural);
}

/** @param {any} stored @param {string} spec @returns {string} */
function formatted(stored, spec) {
  if (stored === null || stored === undefined) return "–";
  if (Array.isArray(stored)) return `[${stored.map((item) => formatted(item, spec)).join(", ")}]`;
  if (typeof stored === "boolean" && !spec) return stored ? "True" : "False";
  const [, given, align, sign, noNegativeZero, hash, zero, wide, separator, digits, letter = ""] =
    SPEC.exec(spec) ?? [];
  const [value, width, fill] = [plainValue(stored), Number(wide ?? 0), given ?? (zero ? "0" : " ")];
  const precision = digits === undefined ? undefined : Number(digits);
  if (typeof value === "string") return aligned("", [...value].slice(0, precision).join(""), fill, align ?? "<", width);

  const type = letter.toLowerCase();
  const whole = stored.float === undefined && (stored.int !== undefined || Number.isInteger(Number(value)));
  const base = whole ? { "": 10, d: 10, b: 2, o: 8, x: 16 }[type] : undefined;
  const magnitude = Math.abs(value) * (type === "%" ? 100 : 1);
  const text = base
    ? BigInt(stored.int ?? value)
        .toString(base)
        .replace("-", "")
    : floatText(magnitude, type, precision, Boolean(hash)) + (type === "%" ? "%" : "");
  const negative = (value < 0 || Object.is(value, -0)) && !(noNegativeZero && /^[0.]+(e|%|$)/.test(text));
  const head = (negative ? "-" : sign === "-" ? "" : (sign ?? "")) + (hash && base && base !== 10 ? `0${type}` : "");
  const side = align ?? (zero ? "=" : ">");
  const lead = base ? text : (/^\d*/.exec(text)?.[0] ?? "");
  const rest = text.slice(lead.length);
  const zeros = side === "=" && fill === "0" ? width - head.length - rest.length : 0;
  const body = separator && lead ? grouped(lead, separator, base && base !== 10 ? 4 : 3, zeros) + rest : text;
  return letter === type
    ? aligned(head, body, fill, side, width)
    : aligned(head.toUpperCase(), body.toUpperCase(), fill, side, width);
}

/** @param {string} template A Python format string. @param {(name: string, spec: string) => string} textOf */
export function fillTemplate(template, textOf) {
  return template.replace(/\{\{|\}\}|\{([^{}:]+)(?::([^{}]*))?\}/g, (whole, name, spec) =>
    name ? textOf(name, spec ?? "") : whole[0],
  );
}
