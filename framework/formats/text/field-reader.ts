import type { Value } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import type { FastReader, Spelling } from "../values/spelling.js";
import { spellingFor, trimAsJava } from "../values/spelling-for.js";
import { diagnoseNull, diagnoseValue } from "./diagnoses.js";
import { unguardFormula } from "./formulas.js";
import type { TextColumn, TextSettings } from "./settings.js";

/** One field's text as its property's value. */
export class FieldReader {
  /** A way round `parse` for the commonest spelling, where no option comes between the bytes and the value. */
  readonly fast: FastReader<Value> | undefined;
  private readonly spelling: Spelling;

  constructor(
    readonly column: TextColumn,
    private readonly settings: TextSettings,
    timeZone: string,
  ) {
    const { type, values, nullFormat, trimInput, escapeFormulas } = column;
    this.spelling = spellingFor(type, values, settings.valueDialect, timeZone);
    if (type === "text")
      this.fast = trimInput || escapeFormulas || nullFormat ? undefined : settings.charset.encoding.read;
    else this.fast = nullFormat && this.spelling.parse(nullFormat) !== undefined ? undefined : this.spelling.read;
  }

  /** Whether a cell for which nothing at all stands in the file is null. */
  get isNullIfEmpty(): boolean {
    return this.column.nullable && this.column.nullFormat === "";
  }

  /** `undefined` means malformed. It gives null even for a property that is not nullable. */
  parse(field: string, isQuoted: boolean): Value | null | undefined {
    const { type, nullable, nullFormat, trimInput, escapeFormulas } = this.column;
    const { dialect, valueDialect } = this.settings;
    const text = trimInput ? trimAsJava(field) : field;
    const ignoresSpace =
      type !== "text" && (dialect === "sumida" || (valueDialect === "legacy-csv" && type !== "boolean"));
    const core = !ignoresSpace ? text : dialect === "sumida" ? text.trim() : trimAsJava(text);
    const isNullText = (text === nullFormat || core === nullFormat) && (nullable || nullFormat !== "");
    if (isNullText && !(isQuoted && dialect === "sumida")) return null;
    if (type === "text") return escapeFormulas ? unguardFormula(text) : text;
    const value = this.spelling.parse(text);
    return value === undefined && (isNullText || (ignoresSpace && core === "")) ? null : value;
  }

  /** Why the text gave no value that the property can hold. */
  diagnose(field: string, isNull: boolean): Fault {
    const text = this.column.trimInput ? trimAsJava(field) : field;
    return isNull ? diagnoseNull(text) : diagnoseValue(text, this.column, this.spelling, this.settings);
  }
}
