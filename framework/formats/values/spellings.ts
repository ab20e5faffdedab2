// The spellings of the `sumida` dialect where no option says otherwise.
import { Decimal } from "../../model/decimal.js";
import { Instant } from "../../model/instant.js";
import { accept, forEveryInt, type ValueOf, type ValueType } from "../../model/value-types.js";
import type { Moment } from "../patterns/date-pattern.js";
import { narrow } from "../patterns/folding.js";
import { parseDouble, parseSingle, spellDouble, spellSingle } from "./floating.js";
import { readUsualTime } from "./usual-times.js";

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
    const time = parseMoment(text);
    return time?.wallClock.secondOfDay === 0 && time.nanosecond === 0 ? time.wallClock.date : undefined;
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

function parseMoment(text: string): Moment | undefined {
  const moment = readUsualTime(text);
  return "cause" in moment ? undefined : moment;
}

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
