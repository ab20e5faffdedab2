/**
 * One 64-bit value seen three ways. V8 compiles these loads and stores inline, whereas `BigInt(number)` and
 * `Number(bigint)` call into its runtime. The low half is first, as on every machine that Sumida supports.
 */
export const wide = new BigInt64Array(1);
export const halves = new Int32Array(wide.buffer);
export const double = new Float64Array(wide.buffer);

/** For a bigint of 64 bits. Beyond the safe integers the result is rounded. */
export function numberOf(value: bigint): number {
  wide[0] = value;
  return halves[1] * 2 ** 32 + (halves[0] >>> 0);
}
