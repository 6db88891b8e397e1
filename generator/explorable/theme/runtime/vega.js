/** Vega as every chart runs it, in the build and in the browser: on UTC, with seeded chance, and without eval. */
import { UtcDate } from "./utc.js";

const PLACES = ["x", "x2", "xc", "y", "y2", "yc"];
const JOINED_MARKS = ["line", "area", "trail"];
// A year of four digits beside a month. V8 would read "Model 3" as a date, too.
const SPELLS_A_DATE = /^\d{4}[-/]\d\d?([-/]\d\d?|$)|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\b\d{4}\b/i;
/** @type {Record<string, (a: any, b: any) => any>} */
const ON_DATES = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a == b,
  "===": (a, b) => a === b,
  "!=": (a, b) => a != b,
  "!==": (a, b) => a !== b,
  "-": (a, b) => a - b,
};

/** @param {unknown} value @returns {any} Milliseconds for a date or text that spells one; else the value itself. */
export function asInstant(value) {
  if (value instanceof Date) return +value;
  const instant = typeof value === "string" && SPELLS_A_DATE.test(value) ? UtcDate.parse(value) : NaN;
  return Number.isNaN(instant) ? value : instant;
}

/** JavaScript compares a date with its spelling as NaN, which silently keeps no row.
 * @param {string} operator @param {unknown} left @param {unknown} right */
function withDates(operator, left, right) {
  const [a, b] = [asInstant(left), asInstant(right)];
  return typeof a === "number" && typeof b === "number" ? ON_DATES[operator](a, b) : ON_DATES[operator](left, right);
}

/** @param {any} node */
function mayBeDate(node) {
  return node.type !== "Literal" || asInstant(node.value) !== node.value;
}

/** @param {{ast: any}} expression As Vega parsed it. */
function prepare({ ast }) {
  const made = (/** @type {string} */ type, /** @type {object} */ parts) =>
    Object.assign(new ast.constructor(type), parts);
  ast.visit((/** @type {any} */ node) => {
    if (node.type === "Identifier" && node.name === "NaN") Object.assign(node, made("Literal", { value: NaN }));
    if (node.type === "BinaryExpression" && node.operator in ON_DATES && [node.left, node.right].every(mayBeDate)) {
      const operands = [made("Literal", { value: node.operator }), node.left, node.right];
      Object.assign(
        node,
        made("CallExpression", { callee: made("Identifier", { name: "withDates" }), arguments: operands }),
      );
    }
  });
}

/** Vega would draw a mark that has no place at the top left. It is left out.
 * @param {(item: any, _: any) => number} encode @param {{marktype: string, channels: object}} encoding */
function leavingOutLost(encode, { marktype, channels }) {
  const places = PLACES.filter((place) => place in channels);
  const joined = JOINED_MARKS.includes(marktype);
  const hidden = joined ? { defined: false } : { opacity: 0, x: 0, y: 0, x2: 0, y2: 0, width: 0, height: 0 };
  if (!places.length || marktype === "group") return encode;
  return (/** @type {any} */ item, /** @type {any} */ _) => {
    if (item.lost) for (const property in hidden) item[property] = undefined;
    const changed = encode(item, _) || item.lost;
    item.lost = item.mark.role === "mark" && !places.every((place) => isFinite(item[place]));
    if (item.lost) Object.assign(item, hidden);
    return changed || item.lost;
  };
}

/** The build may have tried only a sample of the frames. In the others, what cannot be worked out is missing.
 * @param {Function} evaluate */
function forgiving(evaluate) {
  return (/** @type {unknown} */ first, /** @type {unknown} */ second) => {
    try {
      return evaluate(first, second);
    } catch (error) {
      console.warn(error);
    }
  };
}

/** @param {any} interpreter Vega's own, which stands in for the eval that a Content-Security-Policy may forbid.
 * @param {(evaluate: any) => any} guard */
function evaluator(interpreter, guard) {
  /** @type {Record<string, Function>} */
  const made = {};
  for (const kind of ["operator", "parameter", "event", "handler"]) {
    made[kind] = (/** @type {any} */ context, /** @type {any} */ expression) => {
      prepare(expression);
      return guard(interpreter[kind](context, expression));
    };
  }
  made.encode = (/** @type {any} */ context, /** @type {any} */ encoding) => {
    Object.values(encoding.channels).forEach(prepare);
    return leavingOutLost(guard(interpreter.encode(context, encoding)), encoding);
  };
  return made;
}

/** Axes and legends keep their labels in a plain object, by value, where "__proto__" cannot be kept.
 * @param {any} flow */
function keyLabelsSafely(flow) {
  for (const { type, params } of flow.operators) {
    if (type === "datajoin" && params.key?.$field === "value") params.key = { $key: ["value", "value"] };
    if (params?.subflow) keyLabelsSafely(params.subflow.$subflow);
  }
  return flow;
}

/** @param {(clock: typeof UtcDate) => any} bundle @param {boolean} [strict] Whether a failing expression throws. */
export function startVega(bundle, strict = false) {
  const vega = bundle(UtcDate);
  // Vega keeps emptied groups and removed marks unless a change asks it not to, and some transforms drop that wish.
  vega.Pulse.prototype.cleans = true;
  const inrange = vega.expressionFunction("inrange");
  vega.expressionFunction("withDates", withDates);
  vega.expressionFunction(
    "inrange",
    (/** @type {any} */ value, /** @type {any[]} */ ends, /** @type {any[]} */ ...open) =>
      inrange(asInstant(value), ends.map(asInstant), ...open),
  );
  // The interpreter lacks the first, and takes a single number for a year in the second.
  vega.expressionFunction("hypot", Math.hypot);
  vega.expressionFunction("datetime", (/** @type {any[]} */ ...parts) => new UtcDate(...parts));
  return {
    ...vega,
    parse: (/** @type {any} */ spec) => keyLabelsSafely(vega.parse(spec, undefined, { ast: true })),
    evaluator: evaluator(vega.expressionInterpreter, strict ? (evaluate) => evaluate : forgiving),
  };
}
