/** Words that agree with a number, written `# tree|# trees`. frames/plurals.py does the same in Python. */

const PLURAL_BAR = /(?!^\|[<>=^])\|/;
const PLURAL_CASE = /^((?:[\d.*]|\[(?:\d-\d|\d)+\])+)=(.*)$/s;

/** @param {string} spec @returns {[string, string]} The number's format and the plural. Either may be empty. */
export function splitPlural(spec) {
  if (!PLURAL_BAR.test(spec)) return [spec, ""];
  const colon = spec.indexOf(":");
  return colon < 0 ? ["", spec] : [spec.slice(0, colon), spec.slice(colon + 1)];
}

/** @param {string} number As it is printed. @param {string} plural @returns {string} The first form that suits. */
export function inflect(number, plural) {
  if (!plural) return number;
  const forms = plural.split("|");
  const unsigned = number.replace(/^[ +-]+|[ +-]+$/g, "");
  const cases = forms.slice(0, -1).map((form) => PLURAL_CASE.exec(form)?.slice(1) ?? ["1", form]);
  const suited = cases.find(([pattern]) => digitsMatch(unsigned, pattern));
  return (suited?.[1] ?? forms[forms.length - 1]).replaceAll("#", () => number);
}

/** @param {string} number @param {string} unit A plain suffix, unless it is a plural that places the number. */
export function withUnit(number, unit) {
  return unit.includes("#") && unit.includes("|") ? inflect(number, unit) : number + unit;
}

/** @param {string} digits @param {string} pattern Such as `*[2-4]`. */
function digitsMatch(digits, pattern) {
  return new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`, "s").test(digits);
}
