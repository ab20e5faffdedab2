import { posix } from "node:path";
import { hasOwnName } from "../../../framework/directio/own-names.js";
import { isWithin } from "../../../framework/directio/plain-paths.js";
import { notRegularFile, storageError } from "../../../framework/filesystems/filesystem.js";
import { foldersAbove } from "../../../framework/filesystems/paths.js";
import type { Store } from "../../../framework/filesystems/store.js";
import { quote } from "../../../framework/support/wording.js";
import {
  descendants,
  distinct,
  type Found,
  invalid,
  type Operand,
  type Operands,
  outermost,
  type Place,
  shown,
} from "./operands.js";
import { isFolder } from "./remove.js";
import { forSeveral } from "./several.js";

export type Verb = "copy" | "move";

export interface Transfer {
  readonly from: Found;
  readonly to: Place;
}

export interface CopyPlan {
  readonly files: readonly Transfer[];
  /** Those that the files are taken from, where a whole folder is taken. */
  readonly folders: readonly Found[];
  /** A folder that all targets are under. */
  readonly base: Place;
}

/** A match, with the name that it gets in a folder. */
interface Named extends Found {
  readonly name: string;
}

/** Finds all that is wrong with a copy before a byte is written. The last path is the destination. */
export async function planCopy(
  verb: Verb,
  operands: Operands,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<CopyPlan> {
  const given = paths.map((path) => operands.parse(path));
  const destination = given.pop() as Operand;
  const { store } = destination;
  const isIntoFolder = await isFolderMeant(operands, destination);
  const named: Named[][] = [];
  for (const operand of given) named.push(await sourcesOf(verb, operands, operand));
  const sources = distinct(named.flat());
  if (sources.length > 1 && !isIntoFolder) {
    const problem = `cannot ${verb} ${sources.length} paths to the one name ${shown(destination)}`;
    throw invalid(problem, "End it with / if it is to be a folder.");
  }
  const transfers: Transfer[][] = [];
  for (const from of sources) {
    const path = isIntoFolder ? posix.join(destination.path, from.name) : destination.path;
    transfers.push(await expanded(verb, { from, to: { store, path } }));
  }
  const files = transfers.flat().filter(({ from }) => !isFolder(from));
  refuseClashes(files);
  await checkTargets(verb, files, operands.flags.overwrite, signal);
  const base = isIntoFolder || isFolder(sources[0]) ? destination.path : posix.dirname(destination.path);
  const folders = transfers.flatMap((group) => group.map(({ from }) => from).filter(isFolder));
  return { files, folders, base: { store, path: base } };
}

async function isFolderMeant(operands: Operands, destination: Operand): Promise<boolean> {
  const { text, pattern, store, path } = destination;
  if (pattern) throw invalid(`the destination ${quote(text)} is a pattern`, "If it is a name, give --literal.");
  if (/(^|\/)\.?$/.test(text) || operands.isRoot(destination)) return true;
  return (await store.fileSystem.stat(path))?.kind === "folder";
}

async function sourcesOf(verb: Verb, operands: Operands, operand: Operand): Promise<Named[]> {
  const matches = await operands.matches(operand, { entersLinks: verb === "copy" });
  const taken =
    verb === "move" || operands.flags.recursive
      ? outermost(matches)
      : operands.filesAmong(matches, operand, "Give -r to copy folders.");
  if (verb === "move") for (const found of taken) operands.refuseRoot(verb, found);
  // A mount goes by the name that was typed. As with cp, "." stands for what is in the folder.
  const typed = operand.path === "/" ? "." : posix.basename(operand.text).replace(/^\.\.$/, ".");
  return taken.map((found) => ({ ...found, name: operand.pattern ? posix.basename(found.path) : typed }));
}

/** A folder with all that is in it. */
async function expanded(verb: Verb, { from, to }: Transfer): Promise<Transfer[]> {
  if (isFolder(from) && from.store === to.store && isWithin(to.path, from.path)) {
    throw invalid(`cannot ${verb} ${shown(from)} into itself`);
  }
  const all = [from, ...(isFolder(from) ? await descendants(from) : [])];
  for (const found of all) {
    if (found.entry.kind === "special") throw notRegularFile(found.path);
    if (isFolder(found) && found.entry.isLink && (found !== from || verb === "move")) {
      throw invalid(`cannot ${verb} ${shown(found)}: it is a link to a folder`, "Name the files in it, as in link/*.");
    }
  }
  return all.map((found) => ({
    from: found,
    to: { store: to.store, path: posix.join(to.path, posix.relative(from.path, found.path)) },
  }));
}

function refuseClashes(files: readonly Transfer[]): void {
  const byTarget = new Map(files.map((file) => [file.to.path, file]));
  for (const file of files) {
    const { from, to } = file;
    const rivals = [to.path, ...foldersAbove(to.path)].map((path) => byTarget.get(path));
    const rival = rivals.find((other) => other && other !== file);
    if (rival) throw invalid(`${shown(from)} and ${shown(rival.from)} both need the name ${shown(rival.to)}`);
    if (hasOwnName(to.path)) throw invalid(`cannot write ${shown(to)}: .sumida-* names are Sumida's own`);
  }
}

async function checkTargets(verb: Verb, files: readonly Transfer[], overwrite = false, signal: AbortSignal) {
  const sources = new Set(files.map(({ from }) => from.entry.identity));
  await forSeveral(files, signal, async ({ from, to }) => {
    const old = await to.store.fileSystem.stat(to.path);
    if (old?.kind === "folder") throw storageError("wrong-kind", `cannot write ${shown(to)}: it is a folder`);
    // Two data sources may spell one server's address in two ways.
    const seemsSame = old?.version === from.entry.version && to.path === from.path && isAlike(from.store, to.store);
    if (old && (sources.has(old.identity) || (seemsSame && verb === "move"))) {
      throw invalid(`cannot ${verb} ${shown(from)} to ${shown(to)}, which is itself a file to ${verb}`);
    }
    if (old && !overwrite) {
      throw storageError("exists", `${shown(to)} already exists`, { remedy: "Give -w to replace it." });
    }
    await to.store.fileSystem.checkTarget(to.path);
  });
}

const isAlike = ({ address: a }: Store, { address: b }: Store): boolean =>
  a.scheme === b.scheme && a.authority === b.authority;
