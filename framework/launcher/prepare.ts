import { type CompiledJobflow, compile } from "../compiler/compile.js";
import type { DataSources } from "../directio/data-sources.js";
import type { BatchDefinition } from "../dsl/batch.js";
import { type Application, describeBatch } from "../runtime/application.js";
import type { Bundle } from "../support/bundle.js";
import { RequestError } from "../support/errors.js";
import { quote } from "../support/wording.js";
import { type GivenArguments, resolveArguments } from "./arguments.js";
import { maskAll, maskFor } from "./secrets.js";

export interface LoadedBatch {
  readonly definition: BatchDefinition;
  readonly bundle: Bundle;
  /** Changes when the code does. */
  readonly buildId: string;
}

/** A batch whose arguments and graphs have all been checked. */
export interface PreparedBatch extends LoadedBatch {
  readonly id: string;
  readonly given: GivenArguments;
  readonly application: Application;
  /** Each comes after those that it depends on. */
  readonly jobflows: readonly CompiledJobflow[];
}

/** Everything that can be found wrong without touching the data is found here, before any jobflow runs. */
export async function prepareBatch(
  loaded: LoadedBatch,
  given: GivenArguments,
  sources: DataSources,
): Promise<PreparedBatch> {
  const { definition, bundle } = loaded;
  const { id } = definition;
  sources.check();
  try {
    const args = await resolveArguments(definition, given, sources);
    const jobflows = compile(requireSome(id, describeBatch(definition, args, sources)));
    return { ...loaded, id, given, jobflows, application: { bundle, args, sources: sources.settings } };
  } catch (error) {
    throw error instanceof RequestError ? new RequestError(maskAll(error.faults, maskFor(definition, given))) : error;
  }
}

export function requireSome<T>(batchId: string, jobflows: T[]): T[] {
  if (jobflows.length > 0) return jobflows;
  const remedy = "Add one with b.jobflow(id, (io) => ...).";
  throw new RequestError([{ code: "no-jobflow", problem: `the batch ${quote(batchId)} has no jobflow`, remedy }]);
}
