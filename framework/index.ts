export type { BasedPath, FilePath, Path } from "./directio/paths.js";
export { type Arg, arg } from "./dsl/arg.js";
export { type Batch, type BatchBuilder, batch, type Jobflow } from "./dsl/batch.js";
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
  JoinOptions,
  MasterOptions,
  Options,
  Order,
  Verdict,
  View,
} from "./dsl/flow.js";
export { type Counter, counter, report } from "./dsl/scope.js";
export type { Format } from "./formats/format.js";
export { csv } from "./formats/text/csv.js";
export type { TextOptions } from "./formats/text/settings.js";
export { Decimal, type DecimalLike, type Rounding } from "./model/decimal.js";
export { differences } from "./model/differences.js";
export { type Field, type Fields, t } from "./model/field.js";
export { Instant } from "./model/instant.js";
export { type Key, type Model, model, type Row } from "./model/model.js";
export { PlainDate } from "./model/plain-date.js";
export { PlainDateTime } from "./model/plain-date-time.js";
