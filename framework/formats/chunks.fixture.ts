import fc from "fast-check";

/** The sizes of a stream's chunks, used in turn. */
export const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 5 });

/** Like a file, it reuses one buffer, so a reader that keeps a chunk for too long sees other bytes. */
export async function* inChunks(bytes, sizes = [1 << 16]) {
  const buffer = Buffer.alloc(Math.max(...sizes));
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const chunk = bytes.subarray(at, at + sizes[turn % sizes.length]);
    at += chunk.length;
    buffer.set(chunk);
    yield buffer.subarray(0, chunk.length);
    buffer.fill(0xaa);
  }
}

export async function joined(chunks) {
  const copies = [];
  for await (const chunk of chunks) copies.push(Buffer.from(chunk));
  return Buffer.concat(copies);
}

export const bytesOfHex = (hex) => Buffer.from(hex.replaceAll(" ", ""), "hex");
