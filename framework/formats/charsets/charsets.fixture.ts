import { isUtf8 } from "node:buffer";
import { inChunks, joined } from "../chunks.fixture.js";
import { charsetNamed } from "./registry.js";

/** What lies past the end looks like the rest of a character. */
export function viewOf(bytes) {
  const padded = new Uint8Array(bytes.length + 4).fill(0xa1);
  padded.set(bytes);
  return new DataView(padded.buffer);
}

export const read = (label, bytes) => charsetNamed(label).encoding.read(viewOf(bytes), 0, bytes.length);

export function encode(label, text) {
  const { transcoding, encoding } = charsetNamed(label);
  return Buffer.from((transcoding ?? encoding).encode(text));
}

export const toUtf8 = (label, bytes, sizes) => joined(charsetNamed(label).transcoding.toUtf8(inChunks(bytes, sizes)));

/** In any charset. `undefined` if the bytes are broken. */
export async function decode(label, bytes, sizes) {
  if (!charsetNamed(label).transcoding) return read(label, bytes);
  const utf8 = await toUtf8(label, bytes, sizes);
  return isUtf8(utf8) ? utf8.toString() : undefined;
}
