import assert from "node:assert/strict";
import { Sale, Store } from "../dsl/flows.fixture.js";
import { batch, csv } from "../index.js";
import { compile } from "./compile.js";
import { explainPlan } from "./explain.js";

/** `describe` is given two inputs and a way to write. Nothing is run, so the files need not exist. */
export function planOf(describe) {
  const jobflow = (io) =>
    void describe({
      sales: () => io.read("sales", csv(Sale), "/in/sales.csv"),
      stores: () => io.read("stores", csv(Store), "/in/stores.csv"),
      write: (name, flow, options) => io.write(name, flow, csv(flow.model), `/out/${name}.csv`, options),
    });
  return compile(batch("b", {}, (b) => b.jobflow("j", jobflow)).describe({}))[0].plan;
}

/** `expected` starts on a line of its own, indented by four. */
export function assertPrinted(plan, expected) {
  assert.equal(["", ...explainPlan(plan, 1024)].join("\n    "), expected);
}
