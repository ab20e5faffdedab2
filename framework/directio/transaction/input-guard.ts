import { posix } from "node:path";
import { storageError } from "../../filesystems/filesystem.js";
import { isLocal, showPath } from "../../filesystems/store.js";
import { mapAtOnce } from "../../support/at-once.js";
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import type { FoundInput } from "../input-files.js";
import type { Changes } from "./changes.js";

interface ReadFile {
  readonly input: string;
  readonly version: string;
}

/** Refuses changes to the files that the jobflow reads, unless they are meant, and the files are still as they were read. */
export class InputGuard {
  private readonly byIdentity = new Map<string, ReadFile>();
  /** A file that was renamed over the one that was read has another identity. */
  private readonly byPlace = new Map<string, ReadFile>();
  private readonly names = new Set<string>();

  constructor(inputs: readonly FoundInput[]) {
    for (const { input, files } of inputs) {
      for (const { identity, path, version } of files) {
        const file = { input: input.name, version };
        this.byIdentity.set(identity, file);
        this.byPlace.set(showPath(input.location.store, path), file);
        this.names.add(posix.basename(path));
      }
    }
  }

  async check({ label, store, files = [], triggers = [], stale = [], mayTouchInputs }: Changes): Promise<void> {
    // Only a link gives one file two names, so elsewhere most targets need no call.
    const suspects = [...files, ...triggers].filter(
      ({ target }) => isLocal(store.address) || this.names.has(posix.basename(target)),
    );
    const replaced = await mapAtOnce(suspects, ({ target }) => store.fileSystem.stat(target));
    for (const { identity, path, version } of [...replaced.filter((entry) => entry !== undefined), ...stale]) {
      const place = showPath(store.address, path);
      const read = this.byIdentity.get(identity) ?? this.byPlace.get(place);
      if (!read || (mayTouchInputs && read.version === version)) continue;
      const problem = `${label} would replace or delete ${place}, which the input ${quote(read.input)} reads`;
      throw mayTouchInputs
        ? storageError("changed", `${problem}, and it has changed since`, {
            remedy: "Run again, to use it as it is now.",
          })
        : new SumidaError({
            code: "replaces-input",
            problem,
            remedy: "Write somewhere else, or write with { replacesInput: true } if that is meant.",
          });
    }
  }
}
