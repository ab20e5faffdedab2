import { columnsOf, isModel, type Model, namesOf } from "../../model/model.js";
import type { Column } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { badOption, isObject } from "../../support/options.js";
import { list, quote, suggest } from "../../support/wording.js";
import { within } from "../file-options.js";
import { defineFormat, type Format } from "../format.js";
import type { DynamicSupport, FileColumn } from "./contract.js";
import { Flattening } from "./flattening.js";
import { checkCarried, checkDynamicOptions, type DynamicOptions, divideOptions } from "./options.js";
import { DynamicReader } from "./reader.js";
import { unite } from "./union.js";
import { DynamicWriter } from "./writer.js";

const NAMELESS = badOption("this format cannot tell the names of dynamic columns", "List the file's under columns.");

const listedIn = ({ columns = [] }: DynamicOptions): FileColumn[] => columns.map((name) => ({ name }));

const dynamicFieldsOf = (model: unknown): Column[] =>
  isModel(model) ? columnsOf(model).filter(({ type }) => type === "dynamic") : [];

export const hasDynamicField = (model: unknown): boolean => dynamicFieldsOf(model).length > 0;

/** The format of any model, from one that knows only flat ones. A model with no dynamic field goes straight to that. */
export function withDynamicColumns<R, Options>(
  model: Model<R>,
  options: Options,
  typedSupport: DynamicSupport<Options>,
): Format<R> {
  const [dynamic, ...more] = dynamicFieldsOf(model);
  if (!dynamic || !isObject(options ?? {})) return typedSupport.flat(model, options) as Format<R>;

  const support = typedSupport as DynamicSupport<Record<string, unknown>>;
  const { own, others } = divideOptions(options ?? {});
  const mistakes = checkDynamicOptions(own);
  const flattening = new Flattening(model, dynamic, mistakes.length === 0 ? own : {}, others, support);
  const { codec: sample } = flattening.sample();
  const faults = [
    ...mistakes,
    ...checkAlone(dynamic, more),
    ...within(`field ${quote(dynamic.name)}`, checkCarried(flattening.commonOptions)),
    ...checkColumns(flattening),
  ];
  const declaredTypes = checkTypesAreDynamic(flattening);
  const ofSample = declaredTypes.length > 0 ? { read: declaredTypes, write: declaredTypes } : sample.faults;
  return defineFormat(model, {
    ...sample,
    description: `${sample.description} ${JSON.stringify(flattening.own)}`,
    faults: {
      read: [...faults, ...ofSample.read, ...(support.headerOf || own.columns ? [] : [NAMELESS])],
      write: [...faults, ...ofSample.write, ...checkNullable(flattening)],
    },
    dynamic: {
      property: dynamic.name,
      hasColumns: own.columns !== undefined,
      headerOf: (source, context) =>
        support.headerOf?.(source, flattening.declaredPart, context) ?? Promise.resolve({ columns: listedIn(own) }),
      unite: (headers, context) => unite(flattening, headers, context),
    },
    reader: (wanted, context) => new DynamicReader(flattening, wanted, context),
    writer: (out, context) => new DynamicWriter(flattening, out, context, "drain" in sample.writer(out, context)),
  });
}

function checkAlone(dynamic: Column, more: readonly Column[]): Fault[] {
  if (more.length === 0) return [];
  const problem = `a file has one set of dynamic columns, but the model has ${list(namesOf([dynamic, ...more]))}`;
  return [{ code: "bad-model", problem, remedy: "Keep one, or make them one with merge." }];
}

function checkColumns(flattening: Flattening): Fault[] {
  const { columns } = flattening.own;
  if (!columns) return [];
  const listed = listedIn(flattening.own);
  const twice = flattening.repeatedIn(listed);
  if (twice !== undefined) return [badOption(`columns has ${quote(twice)} more than once`)];
  const bound = flattening.bind(listed);
  if (bound.length < listed.length) return [badOption("columns has a blank name", "Give every column a name.")];
  return flattening.declared
    .filter(({ property }) => !bound.some((column) => column.property === property))
    .map(({ name }) => badOption(`columns lacks ${quote(name)}`, suggest(name, columns)));
}

function checkTypesAreDynamic(flattening: Flattening): Fault[] {
  return flattening
    .bind(flattening.typed)
    .filter(({ property }) => property !== undefined)
    .map(({ name }) => badOption(`types names ${quote(name)}, which the model declares`, "Leave it out."));
}

function checkNullable({ dynamic, own }: Flattening): Fault[] {
  if (!dynamic.nullable || own.columns) return [];
  const problem = `${quote(dynamic.name)} is nullable, so the first row may have no columns to make the header of`;
  return [badOption(problem, "List the file's columns under columns.")];
}
