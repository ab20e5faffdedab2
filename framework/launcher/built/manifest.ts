import { isObject } from "../../support/options.js";

export const MANIFEST = "sumida-build.json";
export const MANIFEST_VERSION = 1;
/** It follows the id in the name of a built batch. */
export const BUILT_SUFFIX = ".batch.mjs";

/** What a build's folder holds. Paths are relative to that folder, so it can be moved together with its project. */
export interface Manifest {
  readonly version: typeof MANIFEST_VERSION;
  /** The same for the same code. */
  readonly buildId: string;
  /** The version of Sumida that built it, and that must run it. */
  readonly sumida: string;
  readonly batches: readonly BuiltBatch[];
  readonly plugins: readonly BuiltModule[];
}

export interface BuiltModule {
  /** A portable bundle. Its source map has the same name, with `.map` added. */
  readonly file: string;
  readonly digest: string;
  /** The module that it was built from. That need not be there. */
  readonly source: string;
  /** The digests of the author's files that went into it, by path. */
  readonly inputs: Readonly<Record<string, string>>;
}

export interface BuiltBatch extends BuiltModule {
  readonly id: string;
}

const isModule = (value: unknown): value is Record<string, unknown> =>
  isObject(value) &&
  [value.file, value.digest, value.source].every((text) => typeof text === "string") &&
  isObject(value.inputs);

export const isManifest = (value: unknown): value is Manifest =>
  isObject(value) &&
  value.version === MANIFEST_VERSION &&
  typeof value.sumida === "string" &&
  Array.isArray(value.batches) &&
  value.batches.every((batch) => isModule(batch) && typeof batch.id === "string") &&
  Array.isArray(value.plugins) &&
  value.plugins.every(isModule);
