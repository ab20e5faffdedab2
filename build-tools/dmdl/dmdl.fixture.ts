import assert from "node:assert/strict";
import { columnsOf } from "../../framework/model/model.js";
import { RequestError } from "../../framework/support/errors.js";
import { loadDmdl } from "../index.js";

/** A model's properties in order, as in "sku:text price:decimal". */
export const shapeOf = (model) =>
  columnsOf(model)
    .map(({ name, type }) => `${name}:${type}`)
    .join(" ");

export const shapeIn = (script, name = "m") => shapeOf(loadDmdl(script).models[name]);

/** The faults of a script that must not load. */
export function faultsOf(script) {
  try {
    loadDmdl(script);
  } catch (error) {
    if (error instanceof RequestError) return error.faults;
    throw error;
  }
  assert.fail("the script loaded");
}

/** `marked` has a ‸ before each mistake. There must be an error at each and no other, and each must match its message. */
export function assertMistakes(marked, ...messages) {
  const marks = marked.split("‸").slice(0, -1);
  const places = marks.map((_, index) => {
    const lines = marks
      .slice(0, index + 1)
      .join("")
      .split(/\r\n?|\n/);
    return `script:${lines.length}:${lines.at(-1).length + 1}`;
  });
  const faults = faultsOf(marked.replaceAll("‸", ""));
  const texts = faults.map(({ problem, remedy = "" }) => `${problem}. ${remedy}`);
  assert.deepEqual(
    faults.map(({ source }) => source),
    places,
    texts.join("\n"),
  );
  assert.equal(messages.length, texts.length);
  for (const [index, text] of texts.entries()) assert.match(text, messages[index]);
}
