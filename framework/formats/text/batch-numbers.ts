// Numbers and dates in their commonest spellings are read by a kernel, a column of the batch at a time. The loop over
// the records then only makes objects of its words, which leaves V8 little to compile and nothing to call.
import { Decimal } from "../../model/decimal.js";
import { PlainDate } from "../../model/plain-date.js";
import { PlainDateTime } from "../../model/plain-date-time.js";
import type { ValueType } from "../../model/value-types.js";
import { type Code, js } from "../../support/code.js";
import { fastReaders } from "../values/fast-readers.js";
import type { FieldReader } from "./field-reader.js";
import type { NumberKernel } from "./window.js";

/** The second word of a cell that the kernel has left. */
const UNREAD = -(2 ** 31);

interface Reading {
  readonly kernel: NumberKernel;
  /** For a value that not all words give, though the kernel has taken the cell. */
  readonly holds?: (cell: Code) => Code;
  /** Of the words at `cell` in `numbers`. */
  readonly value: (cell: Code) => Code;
}

const INTEGER: Reading = {
  kernel: "readIntegers",
  holds: (cell) => js`numbers[${cell} + 1] === numbers[${cell}] >> 31`,
  value: (cell) => js`numbers[${cell}]`,
};

const dateOf = (cell: Code): Code => js`PlainDate.ofEpochDay(numbers[${cell}])`;

const READINGS: { readonly [T in ValueType]?: Reading } = {
  int: INTEGER,
  int32: INTEGER,
  long: { kernel: "readIntegers", value: (cell) => js`longs[(${cell}) >> 1]` },
  decimal: {
    kernel: "readDecimals",
    value: (cell) => js`Decimal.ofSafeUnits(numbers[${cell}], numbers[${cell} + 1])`,
  },
  date: { kernel: "readDates", value: dateOf },
  datetime: {
    kernel: "readDateTimes",
    value: (cell) => js`PlainDateTime.atSecond(${dateOf(cell)}, numbers[${cell} + 1])`,
  },
};

/** What the templates expect in scope, beside the window's arrays and `kernels`. */
export const NUMBER_BINDINGS = { Decimal, PlainDate, PlainDateTime };

const readingOf = ({ column: { type }, fast }: FieldReader): Reading | undefined =>
  fast === fastReaders[type] ? READINGS[type] : undefined;

export const isReadByKernel = (field: FieldReader): boolean => readingOf(field) !== undefined;

/** Has the kernel read the field's column of the first `count` records, if it has one. */
export function columnSource(field: FieldReader, position: number): Code {
  const reading = readingOf(field);
  return reading ? js`kernels[${reading.kernel}](count, ${position});` : js``;
}

/** The value that the kernel found for the entry `cell` of the window's `cells`, or else `fast`. */
export function numberSource(field: FieldReader, cell: Code, fast: Code): Code {
  const reading = readingOf(field);
  if (!reading) return fast;
  const holds = reading.holds?.(cell) ?? js`numbers[${cell} + 1] !== ${UNREAD}`;
  return js`${holds} ? ${reading.value(cell)} : ${fast}`;
}
