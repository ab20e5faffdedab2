import { type Fault, SumidaError } from "../support/errors.js";
import { isObject } from "../support/options.js";
import { authorLine } from "../support/source-site.js";
import { figure, list, quote, showThrown } from "../support/wording.js";
import { type Entry, type FileSystem, type FileSystemDriver, type StoreContext, storageError } from "./filesystem.js";
import { intercept } from "./intercept.js";

const METHODS = [
  "stat",
  "list",
  "read",
  "create",
  "createIfAbsent",
  "stage",
  "checkTarget",
  "publish",
  "discard",
  "delete",
  "deleteFolder",
  "pruneFolder",
] as const satisfies readonly (keyof FileSystem)[];

const SECRET_NAME = /secret|pass|token|key|credential|auth/i;

export function driverFaults(driver: unknown): Fault[] {
  const fault = (problem: string, remedy: string): Fault[] => [{ code: "bad-plugin", problem, remedy }];
  if (!isObject(driver) || typeof driver.open !== "function") {
    return fault("the driver has no function open", "Give { open: (store) => fileSystem }.");
  }
  const { options = {} } = driver;
  if (isObject(options) && Object.values(options).every((rule) => typeof rule === "function")) return [];
  return fault(
    "the driver's options are not rules",
    "Give a function for each, which returns what it expected, or nothing for a good value.",
  );
}

/** An author's driver, whose mistakes become errors that name its scheme, and never a silent misread. */
export const guarded = (driver: FileSystemDriver): FileSystemDriver => ({
  options: driver.options,
  open: (store) => checkingResults(namingThrown(opened(driver, store), store), store),
});

function opened(driver: FileSystemDriver, store: StoreContext): FileSystem {
  let fileSystem: FileSystem;
  try {
    fileSystem = driver.open(store);
  } catch (error) {
    throw thrownBy(store, "open", "/", error);
  }
  if (fileSystem instanceof Promise) throw broken(store, "gave a promise from open, which must not wait");
  const missing = METHODS.filter((method) => typeof fileSystem?.[method] !== "function");
  if (missing.length > 0) throw broken(store, `lacks ${list(missing)}`);
  return fileSystem;
}

const namingThrown = (fileSystem: FileSystem, store: StoreContext): FileSystem =>
  intercept(fileSystem, { failed: (error, { method, path }) => thrownBy(store, method, path, error) });

function checkingResults(fileSystem: FileSystem, store: StoreContext): FileSystem {
  function checked(entry: Entry): Entry {
    const { path, kind, size, version, identity } = entry ?? {};
    const hasTexts = [path, version, identity].every((value) => typeof value === "string");
    if (hasTexts && path.startsWith("/") && /^(file|folder|special)$/.test(kind) && Number.isSafeInteger(size)) {
      return entry;
    }
    throw broken(store, "gave an entry that lacks an absolute path, a kind, a size, a version or an identity");
  }
  async function* allChecked(entries: AsyncIterable<Entry>): AsyncIterable<Entry> {
    for await (const entry of entries) yield checked(entry);
  }
  const listDeep = fileSystem.listDeep?.bind(fileSystem);
  return {
    ...fileSystem,
    stat: (path) => fileSystem.stat(path).then((entry) => (entry ? checked(entry) : undefined)),
    list: (folder, prefix) => allChecked(fileSystem.list(folder, prefix)),
    listDeep: listDeep && ((folder) => allChecked(listDeep(folder))),
    async *read(path, range) {
      const due = range.end - range.start;
      let given = 0;
      for await (const chunk of fileSystem.read(path, range)) {
        if (!(chunk instanceof Uint8Array))
          throw broken(store, `gave something other than bytes of ${store.show(path)}`);
        given += chunk.length;
        if (given > due) break;
        yield chunk;
      }
      if (given === due) return;
      throw broken(store, `gave ${figure(given)} bytes of ${store.show(path)} where ${figure(due)} were asked for`);
    },
  };
}

const broken = ({ scheme }: StoreContext, what: string): Error =>
  storageError("storage", `the ${quote(`${scheme}:`)} filesystem ${what}`, {
    remedy: "Test the plugin with fileSystemContract from sumida/testkit.",
  });

function thrownBy(store: StoreContext, method: string, path: string, error: unknown): SumidaError {
  if (error instanceof SumidaError) return error;
  const thrown = secretsIn(store.options).reduce((text, secret) => text.replaceAll(secret, "***"), showThrown(error));
  const problem = `the ${quote(`${store.scheme}:`)} filesystem's ${method} of ${store.show(path)} threw ${thrown}`;
  return new SumidaError({ code: "storage", source: authorLine(error), problem }, { cause: error });
}

/** A library under the plugin may well quote what it was given. */
function secretsIn(value: unknown, isSecret = false): string[] {
  if (typeof value === "string") return isSecret && value ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => secretsIn(inner, isSecret || SECRET_NAME.test(name)));
}
