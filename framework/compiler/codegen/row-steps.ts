import type { SpecOf } from "../../dsl/spec.js";
import { type Code, js } from "../../support/code.js";
import { call, changer, checkedRow, requireRecord, rowOf } from "./rows.js";
import type { StepContext } from "./step-context.js";

/** A step that calls the operator's function with the row, and then does `after` with its `result`. */
function calling({ id }: StepContext, after: Code, setUp: Code = js``): Code {
  return js`
    const body = host.functionOf(${id}, "body");
    ${setUp}
    return function (row) {
      ${call(id, js`result`, js`body`, [js`seal(row)`])}
      ${after}
    };`;
}

export function filterStep(step: StepContext): Code {
  return calling(
    step,
    js`
    if (result === true) { ${step.send(0, js`row`)} }
    else if (result !== false) host.wrongResult(${step.id}, result, "true or false", row);`,
  );
}

export const branchStep = (step: StepContext): Code => calling(step, route(step));

/** Sends `row` to the port that `result` names. */
export function route({ id, outputs, send }: StepContext): Code {
  return js`
    switch (result) {
      ${outputs.map(({ name }, port) => js`case ${name}: ${send(port, js`row`)} break;`)}
      default: host.wrongPort(${id}, result, row);
    }`;
}

export function updateStep(step: StepContext): Code {
  const [{ columns, live }] = step.outputs;
  return calling(step, step.send(0, js`change(row, result)`), js`const change = ${changer(step.id, columns, live)};`);
}

export function extendStep(step: StepContext<SpecOf<"extend">>): Code {
  const { id, spec, outputs, send } = step;
  const added = outputs[0].columns.filter(({ name }) => spec.added.includes(name));
  const extended = checkedRow(id, added, outputs[0].live, ({ name }) => js`result[${name}]`);
  // Any other property would be dropped, which is harmless only if it repeats the row's own.
  return calling(
    step,
    js`
    ${requireRecord(id, js`result`, "an object with the new properties")}
    for (const name in result) {
      ${spec.added.map((name) => js`if (name === ${name}) continue;`)}
      if (!(name in row && Object.is(result[name], row[name]))) host.wrongProperty(${id}, name, row);
    }
    ${extended.checks}
    ${send(0, extended.row)}`,
  );
}

export function convertStep(step: StepContext): Code {
  const [{ columns, live }] = step.outputs;
  const converted = checkedRow(step.id, columns, live, ({ name }) => js`result[${name}]`);
  return calling(
    step,
    js`
    ${requireRecord(step.id, js`result`, "a row")}
    ${converted.checks}
    ${step.send(0, converted.row)}`,
  );
}

export function loggingStep(step: StepContext<SpecOf<"logging">>): Code {
  return calling(
    step,
    js`
    if (typeof result !== "string") host.wrongResult(${step.id}, result, "a string", row);
    host.report(${step.spec.level}, result);
    ${step.send(0, js`row`)}`,
  );
}

export function checkStep(step: StepContext): Code {
  return calling(
    step,
    js`
    if (result !== true) host.failedCheck(${step.id}, result, row);
    ${step.send(0, js`row`)}`,
  );
}

export function reshapeStep({ spec, outputs, send }: StepContext<SpecOf<"reshape">>): Code {
  const reshaped = rowOf(outputs[0].live, ({ name }) => {
    const copy = spec.copies.find(({ to }) => to === name);
    return copy ? js`row[${copy.from}]` : js`null`;
  });
  return js`return function (row) { ${send(0, reshaped)} };`;
}

export function numberStep({ spec, outputs, send }: StepContext<SpecOf<"number">>): Code {
  const numbered = rowOf(outputs[0].live, ({ name }) => (name === spec.property ? js`number` : js`row[${name}]`));
  return js`return function (row, number) { ${send(0, numbered)} };`;
}
