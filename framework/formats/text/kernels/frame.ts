import { cells, ends, firstCells, lineEnds, starts } from "./layout";

const LF: u8 = 0x0a;
const CR: u8 = 0x0d;
const CR_LF: u16 = 0x0a0d;
const QUOTE: u8 = 0x22;
const CELL: usize = 8;

/** Where the next copy of a cell goes. */
export let spare: usize = 0;
/** What `closingQuote` met: in the cell, and in the record. */
let hasDoubled = false;
let quotedLineEnds = 0;

/**
 * Frames the plain records that start from `start` up to `stop`, as numbers `record` up to `most`, and gives the next
 * number. A plain record ends by `length`, within the limits, and has `special` only as a well-placed `quote`. Where
 * a format has no `separator`, `special` or `quote`, it is -1.
 */
export function frame(
  start: usize,
  stop: usize,
  length: usize,
  record: usize,
  most: usize,
  mostCells: usize,
  mostBytes: usize,
  mostLineEnds: i32,
  separator: i32,
  special: i32,
  quote: i32,
): usize {
  // LF is sought anyway, so it can stand in for a byte that there is not.
  const separators = i8x16.splat(separator < 0 ? LF : u8(separator));
  const specials = i8x16.splat(special < 0 ? LF : u8(special));
  const lastCell = cells + 4 * mostCells;
  let cell = cells + 4 * load<usize>(firstCells + 4 * record);
  do {
    // The cell at hand starts at `at`, and `mark` follows the last that was framed.
    let at = start;
    let mark = start;
    quotedLineEnds = 0;
    while (true) {
      if (i32(load<u8>(at)) === quote) {
        mark = frameQuoted(at + 1, length, cell);
        cell += CELL;
        if (mark === 0 || cell > lastCell) return record;
        if (i32(load<u8>(mark)) !== separator) break;
        at = mark + 1;
        continue;
      }
      let stops: u64 = 0;
      for (let block = at; stops === 0; block += 64) {
        stops = stopsIn(block, specials);
        const before = (stops & -stops) - 1;
        for (let bits = matchesIn(block, separators) & before; bits !== 0; bits &= bits - 1) {
          const end = block + usize(ctz(bits));
          bound(cell, at, end);
          cell += CELL;
          at = end + 1;
        }
        if (cell >= lastCell) return record;
        mark = block + usize(ctz(stops));
      }
      if (mark === at && i32(load<u8>(mark)) === quote) continue;
      bound(cell, at, mark);
      cell += CELL;
      break;
    }

    const next = mark + 1 + usize(load<u16>(mark) === CR_LF);
    if (load<u8>(mark) !== CR && load<u8>(mark) !== LF) break;
    if (next > length || mark - start > mostBytes || quotedLineEnds > mostLineEnds) break;
    store<usize>(starts + 4 * record, start);
    store<usize>(ends + 4 * record, mark);
    store<i32>(lineEnds + 4 * record, quotedLineEnds);
    store<usize>(firstCells + 4 * ++record, (cell - cells) / 4);
    start = next;
  } while (record < most && start < stop);
  return record;
}

function bound(cell: usize, start: usize, end: usize): void {
  store<usize>(cell, start);
  store<usize>(cell, end, 4);
}

/** A bit for each of the 16 bytes at `at` that is the one sought. */
function matchesAt(at: usize, sought: v128): u64 {
  return u64(u32(i8x16.bitmask(i8x16.eq(v128.load(at), sought))));
}

/** As `matchesAt`, but also for line ends. */
function stopsAt(at: usize, sought: v128): u64 {
  const bytes = v128.load(at);
  const lineEnd = v128.or(i8x16.eq(bytes, i8x16.splat(CR)), i8x16.eq(bytes, i8x16.splat(LF)));
  return u64(u32(i8x16.bitmask(v128.or(lineEnd, i8x16.eq(bytes, sought)))));
}

function matchesIn(block: usize, sought: v128): u64 {
  const low = matchesAt(block, sought) | (matchesAt(block + 16, sought) << 16);
  return low | (matchesAt(block + 32, sought) << 32) | (matchesAt(block + 48, sought) << 48);
}

function stopsIn(block: usize, sought: v128): u64 {
  const low = stopsAt(block, sought) | (stopsAt(block + 16, sought) << 16);
  return low | (stopsAt(block + 32, sought) << 32) | (stopsAt(block + 48, sought) << 48);
}

/** For the cell whose text starts at `start`. Gives what follows its closing quote, or 0 if it has none. */
function frameQuoted(start: usize, length: usize, cell: usize): usize {
  const end = closingQuote(start, length);
  if (end === 0) return 0;
  if (hasDoubled) copyUndoubled(start, end, cell);
  else bound(cell, start, end);
  return end + 1;
}

function closingQuote(start: usize, length: usize): usize {
  hasDoubled = false;
  for (let at = start; at < length; ) {
    const stops = stopsAt(at, i8x16.splat(QUOTE));
    at += stops === 0 ? 16 : usize(ctz(stops));
    if (stops === 0 || at >= length) continue;
    if (load<u8>(at) !== QUOTE) {
      if (load<u16>(at) !== CR_LF) quotedLineEnds++;
      at++;
    } else if (load<u8>(at + 1) === QUOTE) {
      hasDoubled = true;
      at += 2;
    } else return at;
  }
  return 0;
}

/** The copy follows a quote, which is its tag. */
function copyUndoubled(start: usize, end: usize, cell: usize): void {
  const text = spare + 1;
  let to = text;
  store<u8>(spare, QUOTE);
  for (let at = start; at < end; at += load<u8>(at) === QUOTE ? 2 : 1) store<u8>(to++, load<u8>(at));
  bound(cell, text, to);
  spare = to;
}
