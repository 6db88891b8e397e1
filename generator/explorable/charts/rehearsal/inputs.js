/** Reads from Vega's own dataflow what depends on what. */

/** @typedef {{data: string[], signals: string[], scales: string[], selected: boolean}} Inputs */

/** @param {any} value @param {Set<unknown>} found @returns {Set<unknown>} The operators that it refers to. */
function references(value, found = new Set()) {
  if (value?.$ref !== undefined) found.add(value.$ref);
  else if (value && typeof value === "object" && !value.$subflow && !value.ast) {
    for (const part of Object.values(value)) references(part, found);
  }
  return found;
}

/** A group mark has a flow of its own, whose first operator gets the group's rows.
 * @param {any} flow @param {any} [owner] @returns {Generator<[any, Set<unknown>]>} Each operator and what it needs. */
function* operatorsOf(flow, owner) {
  for (const [number, operator] of flow.operators.entries()) {
    const needs = references(operator.params);
    yield [operator, owner && !number ? references(owner.params.pulse, needs) : needs];
    if (operator.params?.subflow) yield* operatorsOf(operator.params.subflow.$subflow, operator);
  }
}

/** @param {any} flow @param {any[]} operators @returns {Set<unknown>} Those that the reader's pointer changes. */
function drivenByReader(flow, operators) {
  const flows = [flow, ...operators.flatMap((operator) => operator.params?.subflow?.$subflow ?? [])];
  const updates = flows.flatMap((one) => one.updates ?? []);
  const stores = new Set();
  for (const expression of [...operators.map((one) => one.update), ...updates.map((one) => one.update?.$expr)]) {
    expression?.ast?.visit((/** @type {any} */ node) => {
      if (node.callee?.name === "modify") stores.add(node.arguments[0].value);
    });
  }
  const holders = operators.filter((operator) => Object.keys(operator.data ?? {}).some((name) => stores.has(name)));
  return new Set([...updates.map((update) => update.target), ...holders.map((operator) => operator.id)]);
}

/** @param {any} flow A parsed spec. @returns {Record<string, Record<string, Inputs>>} By kind, then by name. */
export function traceInputs(flow) {
  const nodes = new Map([...operatorsOf(flow)].map(([operator, needs]) => [operator.id, { operator, needs }]));
  const operators = [...nodes.values()].map(({ operator }) => operator);
  const driven = drivenByReader(flow, operators);

  /** @param {unknown[]} ids @returns {Inputs} */
  const upstream = (ids) => {
    const reached = new Set(ids);
    for (const id of reached) for (const needed of nodes.get(id)?.needs ?? []) reached.add(needed);
    const found = [...reached].flatMap((id) => nodes.get(id)?.operator ?? []);
    return {
      data: found.flatMap((operator) => Object.keys(operator.data ?? {})),
      signals: found.flatMap((operator) => operator.signal ?? []),
      scales: found.flatMap((operator) => operator.scale ?? []),
      selected: found.some((operator) => driven.has(operator.id)),
    };
  };

  /** @type {Record<string, Record<string, unknown[]>>} One name can stand in several groups. */
  const named = { data: {}, marks: {}, signals: {}, scales: {} };
  for (const { id, signal, scale, data = {}, params } of operators) {
    if (signal) (named.signals[signal] ??= []).push(id);
    if (scale) (named.scales[scale] ??= []).push(id);
    const joined = nodes.get(params?.pulse?.$ref)?.operator.type === "datajoin";
    for (const [name, roles] of Object.entries(/** @type {Record<string, string[]>} */ (data))) {
      if (joined) (named.marks[name] ??= []).push(id);
      else if (roles.includes("output") && !named.marks[name]) (named.data[name] ??= []).push(id);
    }
  }
  const traced = (/** @type {Record<string, unknown[]>} */ ids) =>
    Object.fromEntries(Object.entries(ids).map(([name, own]) => [name, upstream(own)]));
  return Object.fromEntries(Object.entries(named).map(([kind, ids]) => [kind, traced(ids)]));
}
