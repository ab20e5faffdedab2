// What the layouts of a record, delimited or of fixed width, have in common.
import type { AnyRow, Value } from "../../model/value-types.js";
import type { ByteWriter } from "../../support/bytes.js";
import type { Fault } from "../../support/errors.js";
import type { CodecContext } from "../format.js";
import type { Records } from "./records.js";
import type { TextColumn } from "./settings.js";

export interface RecordType {
  /** The properties that are fields of the record. */
  readonly columns: readonly TextColumn[];
  readonly faults: readonly Fault[];
  reader(records: Records): RecordReader;
  /** It writes one record with its line end, in `charset.encoding`. */
  writer(out: ByteWriter, context: CodecContext): (row: AnyRow) => void;
}

/** Reads the record at hand. */
export interface RecordReader {
  /** By column, of the last record that `read` accepted. */
  readonly values: readonly (Value | null)[];
  /** False if the record is an empty row, or was rejected. */
  read(): boolean;
  /** One column's value, with no policy applied. `undefined` if it is malformed, or may not be in its place. */
  peek(index: number): Value | null | undefined;
}
