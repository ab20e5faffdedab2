import { rowOf } from "../../compiler/codegen/rows.js";
import type { OperatorOf } from "../../compiler/graph.js";
import { FILE_NAME } from "../../compiler/plan.js";
import { fileNamer } from "../../directio/file-namer.js";
import { outputPatternOf } from "../../directio/output-pattern.js";
import { namesOf } from "../../model/model.js";
import type { AnyRow } from "../../model/value-types.js";
import { ByteWriter, hashBytes } from "../../support/bytes.js";
import { evaluate, js } from "../../support/code.js";
import type { OperatorFaults } from "../operator-faults.js";
import { keyEncoder } from "../records/row-codec.js";
import type { SorterFeed } from "./exchange-sink.js";

/** Gives each row the name of its file, which is what the shuffle before such an output groups by. */
export function namingFeed({ id, spec }: OperatorOf<"output">, next: SorterFeed, faults: OperatorFaults): SorterFeed {
  const encode = keyEncoder(spec.columns, namesOf(spec.columns));
  const bytes = new ByteWriter();
  const nameOf = fileNamer(outputPatternOf(spec.target.location), spec.columns, (row) => {
    bytes.length = 0;
    encode(bytes, row);
    return hashBytes(bytes.view, 0, bytes.length);
  });
  const columns = [...spec.columns, { name: FILE_NAME, type: "text", nullable: false } as const];
  const named = rowOf(columns, ({ name }) => (name === FILE_NAME ? js`nameOf(row)` : js`row[${name}]`));
  const body = js`
    return function write(row) {
      let named;
      try { named = ${named}; } catch (error) { throw faults.inOutput(${id}, error); }
      next.write(named);
    };`;
  return { write: evaluate<(row: AnyRow) => void>("name-file", { nameOf, next, faults }, body) };
}
