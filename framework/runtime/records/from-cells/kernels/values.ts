// The bytes of `binary-values.ts` and `decimal-keys.ts`. Each gives where its value ends, and may scribble beyond that.

const DAY_BIAS = 0x10000 + 719_162;
const TEXT_END: u8 = 1;
const ONE_BYTE: i8 = 2;
const BEFORE_JAPANESE: u32 = 0x82;
const AFTER_JAPANESE: u32 = 0xff;
const FIRST_JAPANESE: u32 = 0x3000;
const JAPANESE_UNITS: u32 = 0x7000;
const JAPANESE_BIAS = ((BEFORE_JAPANESE + 1) << 8) - FIRST_JAPANESE;

export function writeInteger(to: usize, value: i64): usize {
  const sign = value >> 63;
  const count = (71 - clz(value ^ sign)) >> 3;
  store<u8>(to, 0x80 + (count ^ sign));
  store<u64>(to, bswap<u64>(value << (64 - 8 * count)), 1);
  return to + 1 + usize(count);
}

export function writeTriple(to: usize, value: u32): usize {
  store<u32>(to, bswap<u32>(value << 8));
  return to + 3;
}

export function writeDate(to: usize, epochDay: i32): usize {
  return writeTriple(to, epochDay + DAY_BIAS);
}

/** For units of up to nine digits. */
export function writeDecimalKey(to: usize, units: i32, scale: i32): usize {
  store<u8>(to++, 2 + i32(units > 0) - i32(units < 0));
  if (units === 0) return to;
  let digits = abs(units);
  let count = 9;
  for (; digits < 100_000_000; digits *= 10) count--;
  const last = writeInteger(to, count - scale);
  store<u32>(last, bswap<u32>(digits << 1));
  if (units < 0) invert(to, last + 4);
  return last + 4;
}

/** From UTF-8. It gives 0 for bytes that are not, and for a character beyond the BMP. */
export function writeText(to: usize, start: usize, end: usize): usize {
  for (let at = start; at < end; ) {
    const bytes = v128.load(at);
    const ascii = min<usize>(end - at, ctz(i8x16.bitmask(bytes) | 0x10000));
    v128.store(to, i8x16.add(bytes, i8x16.splat(ONE_BYTE)));
    to += ascii;
    for (at += ascii; at < end && load<i8>(at) < 0; ) {
      const word = load<u32>(at);
      let unit = ((word & 0x0f) << 12) | ((word >> 2) & 0xfc0) | ((word >> 16) & 0x3f);
      if ((word & 0xc0c0f0) === 0x8080e0 && unit >= 0x800 && (unit & 0xf800) !== 0xd800) at += 3;
      else if ((word & 0xc0e0) === 0x80c0 && (unit = ((word & 0x1f) << 6) | ((word >> 8) & 0x3f)) >= 0x80) at += 2;
      else return 0;
      if (at > end) return 0;
      to = writeUnit(to, unit);
    }
  }
  store<u8>(to, TEXT_END);
  return to + 1;
}

/** For one that is neither ASCII nor a surrogate. */
function writeUnit(to: usize, unit: u32): usize {
  const isJapanese = unit - FIRST_JAPANESE < JAPANESE_UNITS;
  const lead = unit < FIRST_JAPANESE ? BEFORE_JAPANESE : AFTER_JAPANESE;
  const rank = unit < 0xe000 ? unit : unit - 0x800;
  store<u32>(to, bswap<u32>(select<u32>((unit + JAPANESE_BIAS) << 16, (lead << 24) | (rank << 8), isJapanese)));
  return to + 3 - usize(isJapanese);
}

export function invert(start: usize, end: usize): void {
  for (let at = start; at < end; at++) store<u8>(at, ~load<u8>(at));
}
