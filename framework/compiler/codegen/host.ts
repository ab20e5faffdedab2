import type { UserFunction } from "../../dsl/node.js";
import type { Level } from "../../dsl/spec.js";
import type { AnyRow, Column } from "../../model/value-types.js";

/** What generated code asks of the task that runs it. Operators are named by id, and `row` is the row at hand. */
export interface Host {
  /** The operator whose function is running. */
  operator: number;
  /** Whether rows are frozen before the author's functions see them. */
  readonly freezesRows: boolean;

  functionOf(operator: number, role: "body" | "select"): UserFunction;
  /** The number of rows that have left each port. */
  tallyOf(operator: number): Float64Array;
  report(level: Level, message: string): void;

  /** The error to throw for one that came out of the author's function. */
  threw(operator: number, error: unknown, row: unknown): unknown;
  /** Remembers an error that is about to pass through the author's function, which might catch it. */
  escaping(error: unknown): unknown;
  wrongResult(operator: number, result: unknown, expected: string, row: unknown): never;
  wrongValue(operator: number, column: Column, value: unknown, row: unknown): never;
  wrongProperty(operator: number, name: string, row: unknown): never;
  wrongPort(operator: number, port: unknown, row: unknown): never;
  /** A body emits its rows, so a promise or a row that it returns is a mistake. Other results are let pass. */
  returnedFromBody(operator: number, result: unknown, row: unknown): void;
  lateEmit(operator: number): void;
  failedCheck(operator: number, verdict: unknown, row: AnyRow): never;
  overflow(operator: number, column: Column, key: AnyRow): never;
}
