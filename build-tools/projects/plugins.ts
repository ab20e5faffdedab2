import { existsSync } from "node:fs";
import { Build } from "../../framework/launcher/built/build.js";
import { link } from "../../framework/launcher/built/link.js";
import type { Configuration } from "../../framework/launcher/configuration/keys.js";
import type { Bundle } from "../../framework/support/bundle.js";
import { RequestError } from "../../framework/support/errors.js";
import { isFile } from "../../framework/support/file-kinds.js";
import { displayPath } from "../../framework/support/source-site.js";
import { bundlePortable } from "../bundler.js";
import { builtFolderOf } from "./find-batch.js";
import type { SourceModule } from "./sources.js";

/**
 * Those that the configuration lists or, where it has no list, those of the batch's build. One whose source is not at
 * hand, as on a server, is taken from the project's build.
 */
export async function findPlugins(configuration: Configuration, build?: Build): Promise<Bundle[]> {
  if (!configuration.plugins) return build?.plugins ?? [];
  const find = async (path: string): Promise<Bundle> => {
    const holder = build ?? (existsSync(path) ? undefined : Build.at(builtFolderOf(configuration)));
    if (holder !== build) holder?.verifyRuntime();
    return holder?.plugin(path) ?? link((await bundlePlugin(path)).portable, path);
  };
  return Promise.all(configuration.plugins.map(find));
}

export async function bundlePlugin(source: string): Promise<SourceModule> {
  if (isFile(source)) return { source, portable: await bundlePortable(source) };
  const problem = `the configuration's plugin ${displayPath(source)} is not a file`;
  const remedy = "Give the path of a module that calls registerFileSystem, from the configuration's folder.";
  throw new RequestError([{ code: "bad-configuration", problem, remedy }]);
}
