import type { FileSystem, FileWriter } from "./filesystem.js";

/** One call of a filesystem, or of a writer that it gave. */
export interface StorageCall {
  readonly method: keyof FileSystem | "write" | "append" | "finish" | "abort";
  /** The file or folder. For a staged file and its writer, it is the target. */
  readonly path: string;
}

export interface Interceptor {
  readonly before?: (call: StorageCall) => unknown;
  readonly after?: (call: StorageCall) => unknown;
  /** Gives the error to throw in place of the one that was met. */
  readonly failed?: (error: unknown, call: StorageCall) => unknown;
}

/** The same filesystem, with every call watched. A listing or a read is one call, from its first item to its last. */
export function intercept(inner: FileSystem, { before, after, failed = (error) => error }: Interceptor): FileSystem {
  async function call<T>(method: StorageCall["method"], path: string, action: () => Promise<T>): Promise<T> {
    const made = { method, path };
    try {
      if (before) await before(made);
      const result = await action();
      if (after) await after(made);
      return result;
    } catch (error) {
      throw failed(error, made);
    }
  }

  async function* each<T>(method: keyof FileSystem, path: string, items: () => AsyncIterable<T>): AsyncIterable<T> {
    const made = { method, path };
    try {
      if (before) await before(made);
      yield* items();
      if (after) await after(made);
    } catch (error) {
      throw failed(error, made);
    }
  }

  const writing = <T>(path: string, writer: FileWriter<T>): FileWriter<T> => ({
    write: (...args) => call("write", path, () => writer.write(...args)),
    append: (...args) => call("append", path, () => writer.append(...args)),
    absorb: writer.absorb && ((...args) => call("append", path, async () => writer.absorb?.(...args))),
    finish: () => call("finish", path, () => writer.finish()),
    abort: () => call("abort", path, () => writer.abort()),
  });

  const listDeep = inner.listDeep?.bind(inner);
  const listStaged = inner.listStaged?.bind(inner);
  return {
    stat: (...args) => call("stat", args[0], () => inner.stat(...args)),
    list: (...args) => each("list", args[0], () => inner.list(...args)),
    listDeep: listDeep && ((...args) => each("listDeep", args[0], () => listDeep(...args))),
    read: (...args) => each("read", args[0], () => inner.read(...args)),
    create: async (...args) => writing(args[0], await call("create", args[0], () => inner.create(...args))),
    createIfAbsent: (...args) => call("createIfAbsent", args[0], () => inner.createIfAbsent(...args)),
    stage: async (...args) => writing(args[0], await call("stage", args[0], () => inner.stage(...args))),
    checkTarget: (...args) => call("checkTarget", args[0], () => inner.checkTarget(...args)),
    publish: (...args) => call("publish", args[0].target, () => inner.publish(...args)),
    listStaged: listStaged && ((...args) => each("listStaged", args[0], () => listStaged(...args))),
    discard: (...args) => call("discard", args[0].target, () => inner.discard(...args)),
    delete: (...args) => call("delete", args[0], () => inner.delete(...args)),
    deleteFolder: (...args) => call("deleteFolder", args[0], () => inner.deleteFolder(...args)),
    pruneFolder: (...args) => call("pruneFolder", args[0], () => inner.pruneFolder(...args)),
  };
}
