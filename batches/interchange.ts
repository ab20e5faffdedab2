// Three partners send their orders in Windows-31J, each in its own way. Out come one clean file and a reject report.
import { arg, batch, confluent, csv, model, Reject, type Row, recordKind, type TextOptions, t } from "sumida";

const item = { item_code: t.text(), item_name: t.text(), quantity: t.int(), amount: t.decimal() };
const Order = model("order", { ordered_on: t.date(), ...item, note: t.text().nullable() });

const lenient: TextOptions<Row<typeof Order>> = {
  charset: "Windows-31J",
  onMalformedInput: "reject",
  onMoreInput: "reject",
  onLessInput: "reject",
};

/** Saved from a spreadsheet: a title, headings in an order of their own, `1,080`, and a line of totals. */
const azuma = csv(Order, {
  ...lenient,
  skipLastLines: 1,
  fields: {
    ordered_on: { name: "注文日" },
    item_code: { name: "品番" },
    item_name: { name: "品名" },
    quantity: { name: "数量" },
    amount: { name: "金額", numberFormat: "#,##0" },
    note: { name: "備考" },
  },
});

/** Padded with spaces, with a header on some days only. A row with no note simply ends early. */
const kototoi = csv(Order, { ...lenient, header: "auto", trimInput: true, onLessInput: "ignore" });

/** A heading record has the date of all the orders, and a trailer their count and total, which must be right. */
const umaya = csv(Order, {
  ...lenient,
  structure: {
    header: recordKind(model("heading", { ordered_on: t.date() }), { tag: "H" }),
    body: recordKind(model("detail", { ...item, note: t.text().nullable() }), { tag: "D" }),
    trailer: recordKind(model("trailer", { count: t.int(), total: t.decimal() }), {
      tag: "T",
      counts: { count: "details" },
      totals: { total: "amount" },
    }),
  },
});

export default batch("example.interchange", { data: arg.text(), out: arg.text() }, (b, { data, out }) => {
  b.jobflow("receive", (io) => {
    const [first, ...others] = Object.entries({ azuma, kototoi, umaya }).map(([partner, format]) => {
      const input = io.read(partner, format, `${data}/partners/${partner}/*.csv`, { rejectLimit: { share: 0.5 } });
      return { orders: input.extend({ partner: t.text() }, () => ({ partner })), rejects: input.rejects };
    });
    const orders = confluent(first.orders, ...others.map((other) => other.orders));
    const rejects = confluent(first.rejects, ...others.map((other) => other.rejects));
    io.write("orders", orders, csv(orders.model), `${out}/orders.csv`, { order: ["ordered_on"] });
    // People open this one in a spreadsheet.
    io.write("rejects", rejects, csv(Reject, { byteOrderMark: true, escapeFormulas: true }), `${out}/rejects.csv`);
  });
});
