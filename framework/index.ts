export type { MatchedFile } from "./directio/input-files.js";
export type { BasedPath, FilePath, Path } from "./directio/paths.js";
export { type Arg, arg } from "./dsl/arg.js";
export { type Batch, type BatchBuilder, batch, type Jobflow } from "./dsl/batch.js";
export type { Command } from "./dsl/command.js";
export type { DirectIo, Input, ReadOptions, WriteOptions } from "./dsl/direct-io.js";
export { coGroup, confluent, empty } from "./dsl/edge.js";
export type {
  Aggregate,
  Aggregates,
  Changes,
  Emit,
  Emitters,
  Flow,
  Flows,
  Grouped,
  Grouping,
  MasterOptions,
  Options,
  Order,
  View,
} from "./dsl/flow.js";
export { type Counter, counter, type ExecutionIds, executionIds, report } from "./dsl/scope.js";
export {
  type Entry,
  type FileSystem,
  type FileSystemDriver,
  type FileWriter,
  type ReadRange,
  type StagedFile,
  type StorageFailure,
  type StoreContext,
  storageError,
} from "./filesystems/filesystem.js";
export { registerFileSystem } from "./filesystems/registry.js";
export type { Member } from "./formats/compression/compression.js";
export { gzip, zstd } from "./formats/compression/compressions.js";
export type { FileColumn, FileHeader } from "./formats/dynamic/contract.js";
export type { Format, Policy } from "./formats/format.js";
export { json } from "./formats/json/json.js";
export type { JsonFieldOptions, JsonOptions } from "./formats/json/options.js";
export { parquet } from "./formats/parquet/parquet.js";
export {
  type CompressionChoice,
  type CompressionContext,
  type CompressionFunction,
  type CompressionPlugin,
  compressionPlugin,
} from "./formats/plugins/compression-plugin.js";
export type {
  ByteSink,
  FormatColumn,
  FormatContext,
  FormatPlugin,
  FormatSettings,
  Formatter,
  HeaderContext,
  ParseContext,
  ParsedBatch,
} from "./formats/plugins/contract.js";
export { DataError, type Problem } from "./formats/plugins/data-error.js";
export { type FormatFunction, formatPlugin } from "./formats/plugins/format-plugin.js";
export type { InputFile } from "./formats/plugins/input-file.js";
export { parseLines } from "./formats/plugins/line-decoder.js";
export { type LineEncoder, lineEncoder } from "./formats/plugins/line-encoder.js";
export { type Option, option } from "./formats/plugins/option.js";
export { type ValueText, valueOptions, valueText } from "./formats/plugins/value-text.js";
export { type ColumnVisitor, visitColumns } from "./formats/plugins/visitor.js";
export { Reject } from "./formats/reject.js";
export { csv, lines, tabular } from "./formats/text/delimited.js";
export { fixedWidth } from "./formats/text/fixed-width/fixed-width.js";
export type { FixedWidthOptions, LayoutPart, TextFieldOptions, TextOptions } from "./formats/text/options.js";
export { type RecordKind, recordKind, type Section } from "./formats/text/structure/record-kind.js";
export { xlsx } from "./formats/xlsx/xlsx.js";
export { zip } from "./formats/zip/zip.js";
export { Decimal, type DecimalLike, type Rounding } from "./model/decimal.js";
export { differences } from "./model/differences.js";
export { Dynamic } from "./model/dynamic.js";
export { type Field, type Fields, t } from "./model/field.js";
export { Instant } from "./model/instant.js";
export { type JoinedModel, joinedModel } from "./model/joined-model.js";
export { type Key, type Model, model, type Row } from "./model/model.js";
export { PlainDate } from "./model/plain-date.js";
export { PlainDateTime } from "./model/plain-date-time.js";
export { type SummarizedModel, summarizedModel } from "./model/summarized-model.js";
