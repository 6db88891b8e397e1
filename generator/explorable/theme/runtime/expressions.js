/**
 * Turns Vega's parsed expressions into closures. Vega itself would use eval, which a Content-Security-Policy may
 * forbid, and its interpreter is several times slower. That interpreter still supplies the rarer functions.
 */
import { mindingDates } from "./dates.js";

/**
 * @typedef {{signals?: any, datum?: any, item?: any, event?: any}} Scope
 * @typedef {(scope: Scope) => any} Evaluate
 * @typedef {(name: string) => Function} FindFunction
 */

/** @type {Record<string, (a: any, b: any) => any>} */
const BINARY = {
  "<": mindingDates((a, b) => a < b),
  "<=": mindingDates((a, b) => a <= b),
  ">": mindingDates((a, b) => a > b),
  ">=": mindingDates((a, b) => a >= b),
  "==": mindingDates((a, b) => a == b),
  "===": mindingDates((a, b) => a === b),
  "!=": mindingDates((a, b) => a != b),
  "!==": mindingDates((a, b) => a !== b),
  "-": mindingDates((a, b) => a - b),
  "+": (a, b) => a + b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  ">>>": (a, b) => a >>> b,
};
/** @type {Record<string, (a: any) => any>} */
const UNARY = { "+": (a) => +a, "-": (a) => -a, "~": (a) => ~a, "!": (a) => !a };
/** @type {Record<string, Evaluate>} */
const IN_SCOPE = { datum: (scope) => scope.datum, item: (scope) => scope.item, event: (scope) => scope.event };
const CONSTANTS = ["NaN", "E", "LN2", "LN10", "LOG2E", "LOG10E", "PI", "SQRT1_2", "SQRT2", "MIN_VALUE", "MAX_VALUE"];
const ON_THE_EVENT = ["view", "item", "group", "xy", "x", "y"];

/** @type {Record<string, (node: any, make: (node: any) => Evaluate, find: FindFunction) => Evaluate>} */
const NODES = {
  Literal({ value }) {
    return () => value;
  },
  Identifier({ name }) {
    if (CONSTANTS.includes(name)) return () => builtIn(name);
    const signal = `$${name}`;
    return Object.hasOwn(IN_SCOPE, name) ? IN_SCOPE[name] : (scope) => scope.signals[signal];
  },
  MemberExpression({ object, property, computed }, make) {
    const [owner, key] = [make(object), computed && make(property)];
    return key ? (scope) => owner(scope)[key(scope)] : (scope) => owner(scope)[property.name];
  },
  UnaryExpression({ operator, argument }, make) {
    const [operate, operand] = [UNARY[operator], make(argument)];
    return (scope) => operate(operand(scope));
  },
  BinaryExpression({ operator, left, right }, make) {
    const [operate, first, second] = [BINARY[operator], make(left), make(right)];
    return (scope) => operate(first(scope), second(scope));
  },
  LogicalExpression({ operator, left, right }, make) {
    const [first, second] = [make(left), make(right)];
    return operator === "&&" ? (scope) => first(scope) && second(scope) : (scope) => first(scope) || second(scope);
  },
  ConditionalExpression({ test, consequent, alternate }, make) {
    const [holds, then, otherwise] = [test, consequent, alternate].map(make);
    return (scope) => (holds(scope) ? then(scope) : otherwise(scope));
  },
  ArrayExpression({ elements }, make) {
    const parts = elements.map(make);
    return (scope) => parts.map((/** @type {Evaluate} */ part) => part(scope));
  },
  ObjectExpression({ properties }, make) {
    /** @type {[string, Evaluate][]} */
    const entries = properties.map((/** @type {any} */ { key, value }) => [key.name ?? key.value, make(value)]);
    return (scope) => Object.fromEntries(entries.map(([key, value]) => [key, value(scope)]));
  },
  CallExpression({ callee, arguments: given }, make, find) {
    const name = callee.name.replace(/^_/, ""); // `_scale` is Vega's shorthand in generated code
    if (name === "if")
      return make({ type: "ConditionalExpression", test: given[0], consequent: given[1], alternate: given[2] });
    const all = make({ type: "ArrayExpression", elements: given });
    if (ON_THE_EVENT.includes(name)) return (scope) => scope.event.vega[name](...all(scope));
    const [call, first, second] = [find(name), ...given.slice(0, 2).map(make)];
    if (given.length === 1) return (scope) => call(first(scope));
    if (given.length === 2) return (scope) => call(first(scope), second(scope));
    return (scope) => call(...all(scope));
  },
};

/** @param {string} name @returns {any} */
function builtIn(name) {
  return /** @type {any} */ (Object.hasOwn(Math, name) ? Math : Number)[name];
}

/** @param {any} ast @param {any} context That of the view or the group, which has its scales and data.
 * @param {any} interpreter @returns {Evaluate} */
export function compileExpression(ast, context, interpreter) {
  /** @type {FindFunction} */
  const find = (name) => {
    if (context.functions[name]) return context.functions[name].bind(context.functions);
    if (Object.hasOwn(Math, name) || ["isNaN", "isFinite"].includes(name)) return builtIn(name);
    return (/** @type {unknown[]} */ ...values) => {
      const literals = values.map((value) => ({ type: "Literal", value }));
      return interpreter.operator(context, {
        ast: { type: "CallExpression", callee: { name }, arguments: literals },
      })();
    };
  };
  /** @param {any} node @returns {Evaluate} */
  const make = (node) => NODES[node.type](node, make, find);
  return make(ast);
}
