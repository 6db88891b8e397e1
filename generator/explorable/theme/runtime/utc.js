/** The clock that Vega is given in place of the machine's, so that a date looks the same in every time zone. */

const TIME = String.raw`\d\d?:\d\d(:\d\d(\.\d+)?)?`;
const ISO_DAY = /^\d{4}(-\d\d){0,2}$/;
const ISO_INSTANT = new RegExp(String.raw`^(\d{4}-\d\d-\d\d)[T ](${TIME})(?<zone>Z|[+-]\d\d:\d\d)?$`);
const NAMES_A_ZONE = new RegExp(String.raw`${TIME}\s*(Z|[+-]\d\d(:?\d\d)?)$|\b(GMT|UTC?|[ECMP][SD]T)\b`);
const PARTS = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"];

export class UtcDate extends Date {
  /** @param {...any} parts */
  constructor(...parts) {
    const [first, ...rest] = parts;
    if (!parts.length) super();
    else if (rest.length) super(Date.UTC(first, ...rest));
    else super(typeof first === "string" ? UtcDate.parse(first) : first);
  }

  /** @param {unknown} written */
  static parse(written) {
    const text = String(written).trim();
    const iso = ISO_INSTANT.exec(text);
    if (iso) return Date.parse(`${iso[1]}T${iso[2].replace(/^\d:/, "0$&")}${iso.groups?.zone ?? "Z"}`);
    return Date.parse(ISO_DAY.test(text) || NAMES_A_ZONE.test(text) ? text : `${text} UTC`);
  }

  getTimezoneOffset() {
    return 0;
  }

  toString() {
    return this.toJSON() ?? "Invalid Date";
  }
}

for (const part of PARTS) {
  const [ours, native] = /** @type {any[]} */ ([UtcDate.prototype, Date.prototype]);
  for (const verb of ["get", "set"]) ours[verb + part] = native[`${verb}UTC${part}`];
}
