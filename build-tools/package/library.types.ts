// What a user's library might export with no annotation. `--declaration` must find a public name for each type.
import {
  arg,
  type BatchBuilder,
  batch,
  counter,
  csv,
  DataError,
  type DirectIo,
  type Flow,
  fixedWidth,
  formatPlugin,
  gzip,
  json,
  lines,
  type MasterOptions,
  model,
  type ReadOptions,
  type Row,
  recordKind,
  storageError,
  type TextOptions,
  t,
  type WriteOptions,
} from "sumida";
import { loadDmdl } from "sumida/build-tools";
import {
  type BatchTest,
  decode,
  encode,
  given,
  loadRows,
  memoryFileSystem,
  type Rules,
  randomFaults,
  type StorageCall,
  startFaultProxy,
  startGcsServer,
  startWebHdfsServer,
  testBatch,
  testFlow,
  testJobflow,
  withFaults,
} from "sumida/testkit";

export const Sale = model("sale", { store: t.text(), amount: t.decimal(), day: t.date().nullable() });
export const Store = model("store", { store: t.text(), name: t.text() });
type Sale = Row<typeof Sale>;
type Store = Row<typeof Store>;

export const textOptions = { compression: gzip(), fields: { amount: { name: "金額" } } } satisfies TextOptions<Sale>;
export const sales = csv(Sale, textOptions);
export const notes = lines(model("note", { text: t.text() }), { charset: "utf-8" });
export const open = json(model("open", { rest: t.dynamic() }), { types: { qty: "int" } });
export const trailer = recordKind(model("trailer", { count: t.int() }), { tag: "T", counts: { count: "details" } });
export const stores = fixedWidth(Store, {
  recordLength: 24,
  layout: [
    { property: "store", width: 4 },
    { property: "name", width: 20 },
  ],
});

export const reading = { pathFilter: (file) => file.path.endsWith(".csv") } satisfies ReadOptions;
export const writing = { ifEmpty: "noFile" } satisfies WriteOptions<Sale>;
export const joining = { on: ["store"] } satisfies MasterOptions<Sale, Store>;
export const args = { day: arg.date().optional() };
export const refunds = counter("refunds");

export const read = (io: DirectIo) => io.read("sales", sales, "sales.csv", reading);
export const checked = (flow: Flow<Sale>) => flow.check((sale) => sale.store !== "" || "it has no store");
export const named = (flow: Flow<Sale>, master: Flow<Store>) => flow.leftJoin(master, { ...joining, take: ["name"] });
export const totals = (flow: Flow<Sale>) => flow.summarize(["store"], (a) => ({ amount: a.sum("amount") }));
export const copy = (b: BatchBuilder) =>
  b.jobflow("copy", { after: [] }, (io) => io.write("out", read(io), sales, "out.csv", writing));
export const nightly = batch("nightly", args, { lockBy: ["day"] }, (b) => void copy(b));

export const gone = (path: string) => storageError("not-found", path);
export const malformed = (problem: string) => new DataError({ problem });
export const plugin = formatPlugin({ name: "none", formatter: () => ({ add() {} }) });

export const decoded = (bytes: Uint8Array) => decode(sales, bytes);
export const rejected = async (bytes: Uint8Array) => (await decoded(bytes)).rejects;
export const encoded = () => encode(sales, []);
export const loaded = () => loadRows(Sale, "sales.xlsx#in", { base: import.meta.url });
export const rules = { key: ["store"], properties: { day: "today", store: (a, b) => a === b } } satisfies Rules<Sale>;
export const batchTest = { base: import.meta.url, files: { "a.csv": { copy: "b.csv" } } } satisfies BatchTest;

export const flowResult = () => testFlow({ out: checked(given(Sale, [])) });
export const jobflowResult = () => testJobflow(nightly, "copy");
export const batchResult = () => testBatch(nightly, batchTest);
export const traced = async () => ({ ...(await flowResult()).traces.check });
export const seen = async () => ({ ...(await jobflowResult()) });

export const hooks = { before: ({ method }: StorageCall) => method };
export const flaky = withFaults(memoryFileSystem(), hooks);
export const faults = randomFaults({ seed: 1 });
export const gcs = () => startGcsServer({ buckets: ["sales"], faults });
export const hdfs = () => startWebHdfsServer({ nameNodes: 2 });
export const proxy = (url: string) => startFaultProxy(url, { faults });
export const dmdl = (path: string) => loadDmdl(path);
