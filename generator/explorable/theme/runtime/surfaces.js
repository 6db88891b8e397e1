/** Stored surfaces to numbers, and numbers to pixels. */
import { element } from "./page.js";

/** @typedef {{x: number[], y: number[], width: number, height: number, values: Float64Array}} Surface */

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @param {string} text */
async function inflate(text) {
  const stream = new DecompressionStream("deflate");
  const [writer, reader] = [stream.writable.getWriter(), stream.readable.getReader()];
  writer
    .write(fromBase64(text))
    .then(() => writer.close())
    .catch(() => {}); // the reader reports any error
  const parts = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) parts.push(part.value);
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** @param {string} stored @returns {Promise<(Surface | null)[]>} */
export async function decodeSurfaces(stored) {
  const bytes = await inflate(stored);
  let start = bytes.indexOf(10) + 1;
  /** @type {any[]} */
  const headers = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  return headers.map((header) => {
    if (!header) return null;
    const [height, width] = header.shape;
    const codes = new Uint32Array(width * height);
    for (let byte = 0; byte < header.bytes; byte++, start += codes.length) {
      for (let at = 0; at < codes.length; at++) {
        if (at >= width) bytes[start + at] += bytes[start + at - width];
        codes[at] |= bytes[start + at] << (8 * (header.levels ? byte : byte + 2));
      }
    }
    return { x: header.x, y: header.y, width, height, values: surfaceValues(header, codes) };
  });
}

/** @param {{range: number[], levels?: number}} header @param {Uint32Array} codes */
function surfaceValues({ range: [low, high], levels }, codes) {
  const values = new Float64Array(codes.length);
  if (levels) {
    const step = (high - low) / Math.max(levels - 1, 1);
    for (let at = 0; at < codes.length; at++) values[at] = codes[at] === levels ? NaN : low + codes[at] * step;
    return values;
  }
  const offset = Math.min(Math.max(0, low), high);
  const [fractions, scale] = [new Float32Array(codes.buffer), Math.max(high - offset, offset - low)];
  for (let at = 0; at < codes.length; at++) values[at] = Math.min(high, Math.max(low, offset + fractions[at] * scale));
  return values;
}

/** @type {CanvasRenderingContext2D | undefined} */
let easel;

/** @param {Surface} surface @param {{domain: number[], log: boolean, palette: string, colours?: Uint32Array}} source */
export function paintSurface({ width, height, values }, source) {
  const colours = (source.colours ??= new Uint32Array(fromBase64(source.palette).buffer));
  const [low, high] = source.domain;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const value = Math.min(high, Math.max(low, values[row * width + column]));
      const along = source.log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
      pixels[(height - 1 - row) * width + column] = Number.isNaN(along) ? 0 : colours[Math.round(along * 254)];
    }
  }
  const context = (easel ??= element("canvas").getContext("2d", { willReadFrequently: true }));
  if (context.canvas.width !== width || context.canvas.height !== height)
    Object.assign(context.canvas, { width, height });
  context.putImageData(image, 0, 0);
  return { src: context.canvas.toDataURL(), width, height };
}
