import type { RecordName, RecordStore } from "./store.js";

/** An output of one run, which a later run with other arguments has written again. */
export interface Overwrite {
  readonly file: string;
  readonly byRun: string;
}

/** One for each commit that has any, by its receipt, as far as the records tell. `names` has the latest first. */
export function overwritesIn(store: RecordStore, names: readonly RecordName[]): Map<string, Overwrite> {
  const lastWriters = new Map<string, RecordName>();
  const overwrites = new Map<string, Overwrite>();
  for (const name of names) {
    for (const { receipt, counts } of store.read(name).record?.jobflows ?? []) {
      for (const file of counts?.outputs.flatMap(({ files }) => files) ?? []) {
        const last = lastWriters.get(file) ?? name;
        lastWriters.set(file, last);
        if (last.key !== name.key && !overwrites.has(receipt)) overwrites.set(receipt, { file, byRun: last.id });
      }
    }
  }
  return overwrites;
}
