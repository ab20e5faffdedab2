import type { ViewContents } from "../../dsl/scope.js";
import { kindOf } from "../../model/field.js";
import { columnNamed, namesOf } from "../../model/model.js";
import { type AnyRow, accept, type Column, expectedOf } from "../../model/value-types.js";
import { plural, quote, show } from "../../support/wording.js";
import { keyFinder } from "../records/key-finder.js";
import type { BroadcastTable } from "./table.js";

/** What `view.get` and a loop over a view read. */
export function viewContents(table: BroadcastTable): ViewContents {
  const { columns, group } = table.exchange;
  // The arguments are encoded as a row whose properties are "0", "1" and so on. Any may be null, or a wider integer.
  const parts = group.map(
    ({ name }, index): Column => ({
      name: String(index),
      type: kindOf(columnNamed(columns, name).type),
      nullable: true,
    }),
  );
  const find = keyFinder(table.keys, parts, namesOf(parts));
  let all: readonly AnyRow[] | undefined;

  function accepted(value: unknown, index: number): unknown {
    const part = value === null ? null : accept[parts[index].type](value);
    if (part !== undefined) return part;
    throw new TypeError(
      `the view's key ${quote(group[index].name)} must be ${expectedOf(parts[index])}, not ${show(value)}`,
    );
  }

  return {
    get(key) {
      if (key.length !== group.length) {
        throw new TypeError(
          `the view takes ${plural(group.length, "key")} (${namesOf(group).join(", ")}), not ${key.length}`,
        );
      }
      return table.rowsOf(find(key.map(accepted) as unknown as AnyRow));
    },
    all: () => (all ??= table.all()),
  };
}
