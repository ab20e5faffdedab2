import { ends, kinds, starts, steps } from "./layout";

const QUOTE: u8 = 0x22;
const MINUS: u8 = 0x2d;
const POINT: u8 = 0x2e;
const ZERO: u8 = 0x30;
const BACKSLASH: u8 = 0x5c;
/** The words' first four letters. */
const NULL_WORD: u32 = 0x6c6c756e;
const TRUE_WORD: u32 = 0x65757274;
const FALSE_WORD: u32 = 0x736c6166;
const LETTER_E: u8 = 0x65;

/** As in `tokens.ts`, where an absent value is 0. */
const NULL: u8 = 1;
const BOOLEAN: u8 = 4;
const NUMBER: u8 = 5;
const STRING: u8 = 6;

const STEP_HEADER: usize = 8;

/** Gives the end of the record at `at`, or 0 if it does not fit the pattern. */
export function match(at: usize, fieldCount: usize): usize {
  for (let field: usize = 0; field < fieldCount; field += 16) v128.store(kinds + field, i8x16.splat(0));
  let step = steps;
  while (true) {
    const field = load<i32>(step);
    const length = load<usize>(step, 4);
    if (!areSame(at, step + STEP_HEADER, length)) return 0;
    at += length;
    if (field < 0) return at;
    store<usize>(starts + 4 * field, at);
    at = valueEnd(at, kinds + field);
    if (at === 0) return 0;
    store<usize>(ends + 4 * field, at);
    step += STEP_HEADER + length;
  }
}

function areSame(a: usize, b: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(a + at), v128.load(b + at)));
    if (differing !== 0) return at + usize(ctz(differing)) >= length;
  }
  return true;
}

/** It leaves the value's kind at `kind`. It gives 0 for an object, an array, an escape and all that is not JSON. */
function valueEnd(at: usize, kind: usize): usize {
  const word = load<u32>(at);
  if (u8(word) === QUOTE) {
    store<u8>(kind, STRING);
    return stringEnd(at + 1);
  }
  if (u8(word) < 0x40) {
    store<u8>(kind, NUMBER);
    return numberEnd(at + usize(u8(word) === MINUS));
  }
  store<u8>(kind, word === NULL_WORD ? NULL : BOOLEAN);
  if (word === NULL_WORD || word === TRUE_WORD) return at + 4;
  return word === FALSE_WORD && load<u8>(at, 4) === LETTER_E ? at + 5 : 0;
}

function stringEnd(at: usize): usize {
  while (true) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
    const stops = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(0x20))));
    at += usize(ctz(stops | 0x10000));
    if (stops !== 0) return load<u8>(at) === QUOTE ? at + 1 : 0;
  }
}

/** An exponent is left, and so is a seventeenth digit in a row. What follows the number then does not match. */
function numberEnd(first: usize): usize {
  const whole = digitsAt(first);
  if (whole === 0 || (whole > 1 && load<u8>(first) === ZERO)) return 0;
  const point = first + whole;
  if (load<u8>(point) !== POINT) return point;
  const fraction = digitsAt(point + 1);
  return fraction === 0 ? 0 : point + 1 + fraction;
}

function digitsAt(at: usize): usize {
  const values = i8x16.sub(v128.load(at), i8x16.splat(ZERO));
  return ctz(~i8x16.bitmask(i8x16.lt_u(values, i8x16.splat(10))));
}
