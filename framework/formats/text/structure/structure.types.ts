// What the type checker must take in a structure, and what it must catch: no line under a directive may compile.
import { csv, fixedWidth, model, type RecordKind, type Row, recordKind, type Section, t } from "sumida";

const Sale = model("sale", { store: t.text(), type: t.text(), yen: t.int() });
const Item = model("item", { yen: t.int() });
const Foot = model("foot", { count: t.int(), total: t.int() });

const header = recordKind(model("head", { store: t.text() }), { tag: "H" });
const sale = recordKind(Item, { tag: "S", when: { type: "sale" } });
const refund = recordKind(Item, { tag: "R", when: { type: "refund", store: "east" } });
const trailer: RecordKind<"yen"> = recordKind(Foot, { counts: { count: "details" }, totals: { total: "yen" } });
const group: Section<Row<typeof Sale>> = { header, body: [sale, refund], trailer, by: ["store"] };
csv(Sale, { structure: { body: group, trailer: [trailer, recordKind(Foot)] } });
csv(Sale, {
  structure: {
    body: recordKind(Item, { when: { type: "sale" } }),
    trailer: recordKind(Foot, { totals: { total: "yen" } }),
  },
});
fixedWidth(Sale, { recordLength: 9, structure: group });

const misspelt = recordKind(Foot, { totals: { total: "yne" } });
// @ts-expect-error a total of no property
csv(Sale, { structure: { body: sale, trailer: misspelt } });
// @ts-expect-error the same in fixed width, in a list, in a group
fixedWidth(Sale, { recordLength: 9, structure: { body: { body: sale, trailer: [trailer, misspelt] } } });
// @ts-expect-error the same in place
csv(Sale, { structure: { body: sale, trailer: recordKind(Foot, { totals: { total: "yne" } }) } });
// @ts-expect-error when names no property
csv(Sale, { structure: { body: recordKind(Item, { when: { type: "sale", stor: "east" } }) } });
// @ts-expect-error by names no property
csv(Sale, { structure: { body: { body: sale, by: ["stor"] } } });
// @ts-expect-error a section for other rows
csv(Item, { structure: group });
// @ts-expect-error a total in no property of the record
recordKind(Foot, { totals: { totl: "yen" } });
// @ts-expect-error a count in no property of the record
recordKind(Foot, { counts: { cont: "details" } });
// @ts-expect-error a property's options go in the layout
fixedWidth(Item, { recordLength: 9, fields: { yen: { numberFormat: "0" } } });
