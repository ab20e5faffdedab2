// The spellings of the `sumida` dialect where no option says otherwise.
import { Decimal } from "../../model/decimal.js";
import { Instant } from "../../model/instant.js";
import { PlainDateTime } from "../../model/plain-date-time.js";
import { accept, forEveryInt, type ValueOf, type ValueType } from "../../model/value-types.js";
import type { Moment } from "../patterns/date-pattern.js";
import { parseOffset } from "../patterns/date-reader.js";
import { narrow } from "../patterns/folding.js";
import { parseDouble, parseSingle, spellDouble, spellSingle } from "./floating.js";

/** Every spelling that is read for each type, given text that has been trimmed. `undefined` means malformed. */
export const parse: { readonly [T in ValueType]: (text: string) => ValueOf[T] | undefined } = {
  boolean: (text) => (/^true$/i.test(text) ? true : /^false$/i.test(text) ? false : undefined),
  int8: (text) => accept.int8(Number(parseInteger(narrow(text)))),
  int16: (text) => accept.int16(Number(parseInteger(narrow(text)))),
  int32: (text) => accept.int32(Number(parseInteger(narrow(text)))),
  int: (text) => accept.int(Number(parseInteger(narrow(text)))),
  long: (text) => accept.long(parseInteger(narrow(text))),
  float: (text) => parseSingle(narrow(text)),
  double: (text) => parseDouble(narrow(text)),
  decimal: (text) => Decimal.parse(narrow(text)),
  text: (text) => text,
  date(text) {
    const time = parse.datetime(text);
    return time?.secondOfDay === 0 ? time.toPlainDate() : undefined;
  },
  datetime(text) {
    const time = parseMoment(text);
    return time && time.offset === undefined && time.nanosecond === 0 ? time.wallClock : undefined;
  },
  timestamp(text) {
    const time = parseMoment(text);
    return time && Instant.ofEpochSecond(time.wallClock.epochSecond - (time.offset ?? 0), time.nanosecond);
  },
};

/** The one spelling that is written for each type. */
export const spell: { readonly [T in ValueType]: (value: ValueOf[T]) => string } = {
  boolean: String,
  ...forEveryInt(String),
  long: String,
  float: spellSingle,
  double: spellDouble,
  decimal: (value) => value.toString(),
  text: (value) => value,
  date: (value) => value.toString(),
  datetime: (value) => value.toString().replace("T", " "),
  timestamp: (value) => value.toString(),
};

export const parseInteger = (text: string): bigint | undefined =>
  /^[+-]?0*\d{1,19}$/.test(text) ? BigInt(text) : undefined;

/** Only dates that begin with the year: `01/04/2024` could be either of two days. */
const DATES = [
  /^(?<year>\d{4})(?<mark>[-/.])(?<month>\d\d?)\k<mark>(?<day>\d\d?)/,
  /^(?<year>\d{4})年(?<month>\d\d?)月(?<day>\d\d?)日/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)/,
];
const OFFSET = / ?(?<offset>Z|[+-]\d\d(?::?\d\d)?)/.source;
const TIMES = [
  /^$/,
  new RegExp(
    `^(?:T| +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d{1,9}))?)?(?: ?(?<half>[AP])M)?(?:${OFFSET})?$`,
    "i",
  ),
  new RegExp(`^T?(?<hour>\\d\\d)(?<minute>\\d\\d)(?<second>\\d\\d)(?:${OFFSET})?$`, "i"),
  /^ *(?<hour>\d\d?)時(?<minute>\d\d?)分(?:(?<second>\d\d?)秒)?$/,
];

export function parseMoment(spelling: string): Moment | undefined {
  const text = narrow(spelling);
  const date = firstMatch(DATES, text);
  const time = date && firstMatch(TIMES, text.slice(date[0].length));
  if (!time) return undefined;
  const { year, month, day } = date.groups ?? {};
  const { hour = "0", minute = "0", second = "0", fraction = "", half, offset } = time.groups ?? {};
  if (half && (+hour < 1 || +hour > 12)) return undefined;
  const hourOfDay = half ? (+hour % 12) + (half.toUpperCase() === "P" ? 12 : 0) : +hour;
  const wallClock = PlainDateTime.ofParts(+year, +month, +day, hourOfDay, +minute, +second);
  const ahead = offset === undefined ? undefined : parseOffset(offset);
  if (offset !== undefined && ahead === undefined) return undefined;
  return wallClock && { wallClock, nanosecond: +fraction.padEnd(9, "0"), offset: ahead };
}

function firstMatch(patterns: readonly RegExp[], text: string): RegExpExecArray | undefined {
  for (const pattern of patterns) {
    const match = pattern.exec(text);
    if (match) return match;
  }
  return undefined;
}
