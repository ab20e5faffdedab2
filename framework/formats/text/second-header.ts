// Files that were joined end to end have a header in the middle, which a model of nothing but text takes for a row.

import type { Fault } from "../../support/errors.js";
import { foldName } from "../../support/names.js";
import type { RowBatch } from "../format.js";
import { showRecord } from "./diagnoses.js";
import type { Records } from "./records.js";
import type { TextColumn } from "./settings.js";

const LOWER_CASE = 0x20;
const PRINT_BITS = 16;

/** Sums up a cell by its length and its outer bytes, whatever the case of ASCII letters. */
const printOf = (bytes: Uint8Array, start: number, end: number): number =>
  Math.imul(((end - start) << 16) | ((bytes[start] | LOWER_CASE) << 8) | bytes[end - 1] | LOWER_CASE, 0x9e3779b1) >>>
  (32 - PRINT_BITS);

/**
 * Warns of a row that names every column. It cannot be refused, since such a row can also be written as data.
 * A batch costs a glance at about one cell of each record, unless some record looks like the headings.
 */
export function watchingForHeaders(batch: RowBatch, records: Records, columns: readonly TextColumn[]): RowBatch {
  const { scanner, settings, context } = records;
  const { canEncode, encoding } = settings.charset;
  const names = columns.map(({ heading }) => foldName(heading));
  const prints = new Uint8Array(2 ** PRINT_BITS);
  for (const { heading } of columns) {
    if (!Array.from(heading).every((character) => canEncode(character.codePointAt(0) as number))) continue;
    const bytes = encoding.encode(heading);
    prints[printOf(bytes, 0, bytes.length)] = 1;
  }

  function isSuspect(record: number): boolean {
    const { bytes, cells, firstCells } = scanner;
    const first = firstCells[record];
    let others = scanner.cellCount(record) - names.length;
    // The first cell is let off if there are more, since a byte order mark may start it.
    const last = names.length > 1 ? first + 2 : first;
    for (let cell = firstCells[record + 1] - 2; cell >= last && others >= 0; cell -= 2) {
      if (prints[printOf(bytes, cells[cell], cells[cell + 1])] === 0) others--;
    }
    return others >= 0;
  }

  function namesEveryColumn(): boolean {
    const cells = Array.from({ length: records.cellCount }, (_, position) => foldName(records.looseText(position)));
    return names.every((name) => cells.includes(name));
  }

  const describe = (): Fault =>
    records.placed({
      code: "second-header",
      problem: "this line names every column, but is read as a row, and changes nothing in the order of the columns",
      remedy: "If files were joined end to end, read them apart.",
      details: showRecord(records.original),
    });

  return {
    forEach(visit, shortcut) {
      let record = 0;
      while (record < scanner.count && !isSuspect(record)) record++;
      if (record === scanner.count) return batch.forEach(visit, shortcut);
      batch.forEach((row) => {
        if (isSuspect(records.current) && namesEveryColumn()) context.warn(describe);
        visit(row);
      });
    },
  };
}
