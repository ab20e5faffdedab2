import type { S3 } from "@aws-sdk/client-s3";
import { quote } from "../../support/wording.js";
import { type Entry, type StoreContext, storageError } from "../filesystem.js";
import { isPlainKey } from "../paths.js";
import { type Attempt, type RequestOptions, Requests } from "../remote/requests.js";
import { Setback } from "../remote/setbacks.js";
import { type Connection, connect } from "./connection.js";
import { failureOf, regionIn } from "./failures.js";
import type { S3Options } from "./options.js";
import { type CallOptions, Transport } from "./transport.js";

const LONGEST_KEY = 1024;

/** The SDK, during one try. `via` is the second argument of each of its methods. */
export interface Call {
  readonly s3: S3;
  readonly via: CallOptions;
  readonly region: string;
}

/** What a listing, a HEAD and a GET all tell of an object. */
export interface Stamp {
  readonly ETag?: string;
  readonly LastModified?: Date;
}

/** An ETag alone stays the same when the same bytes are written again. Only listings tell fractions of a second. */
export const versionOf = ({ ETag = "", LastModified }: Stamp): string =>
  `${ETag.replaceAll('"', "")}@${Math.floor(Number(LastModified) / 1000)}`;

export const etagIn = (version: string): string => `"${version.slice(0, version.lastIndexOf("@"))}"`;

/** One bucket: its names, and the way to it. */
export class Bucket {
  readonly name: string;
  readonly options: S3Options;
  readonly show: (path: string) => string;
  readonly requests: Requests;
  private readonly transport = new Transport();
  private connecting: Promise<Connection> | undefined;
  private connection: Connection | undefined;
  private trueRegion: string | undefined;

  constructor({ authority, options, show }: StoreContext) {
    if (authority === "") {
      throw storageError("storage", `${show("/")} names no bucket`, { remedy: "Write s3://bucket/path." });
    }
    this.name = authority;
    this.options = options;
    this.show = show;
    this.requests = new Requests(this.options);
  }

  /** Known once a request has been sent. */
  get isAmazons(): boolean {
    return !this.connection?.endpoint;
  }

  /** The members that name an object in a request. */
  object(path: string): { Bucket: string; Key: string } {
    const key = path.slice(1);
    const refuse = (reason: string): Error =>
      storageError("wrong-kind", `${quote(this.show(path))} cannot name a file: ${reason}`, {
        remedy: "Choose another path.",
      });
    if (!isPlainKey(key)) throw refuse('one of its parts is empty, "." or ".."');
    if (/\p{Surrogate}/u.test(key)) throw refuse("it holds half a character");
    if (Buffer.byteLength(key) > LONGEST_KEY) throw refuse(`S3 allows ${LONGEST_KEY} bytes after the bucket`);
    return { Bucket: this.name, Key: key };
  }

  /** What the keys in a folder start with. */
  prefix(folder: string): string {
    return folder === "/" ? "" : `${this.object(folder).Key}/`;
  }

  /** A folder has no stamp. */
  entry(path: string, size = 0, stamp?: Stamp): Entry {
    const server = this.connection?.endpoint?.host.replace(/^localhost\b/, "127.0.0.1") ?? "aws";
    return {
      path,
      kind: stamp ? "file" : "folder",
      isLink: false,
      size,
      version: stamp ? versionOf(stamp) : "",
      identity: `s3:${server}/${this.name}${path}`,
    };
  }

  /** Runs `action` in the retry loop. `verb` and `path` are for its errors. */
  async send<T>(verb: string, path: string, action: (call: Call) => Promise<T>, options?: RequestOptions): Promise<T> {
    const what = await this.ready(verb, path);
    const tryOnce = async (attempt: Attempt): Promise<T> => {
      const call = await this.call(attempt);
      return action(call).catch((error) => Promise.reject(this.failure(error, call, what)));
    };
    return this.requests.send(what, tryOnce, options);
  }

  /** Loads the SDK, which must not count against a try's time. Gives the words for what is about to be done. */
  async ready(verb: string, path: string): Promise<string> {
    const what = `${verb} ${this.show(path)}`;
    const { endpoint } = await this.connected().catch((error) => Promise.reject(failureOf(error, what)));
    return endpoint ? `${what} at ${endpoint.origin}` : what;
  }

  async call(attempt: Attempt): Promise<Call> {
    const { client, region } = await this.connected();
    return { s3: client, via: { abortSignal: attempt.signal, attempt }, region };
  }

  /** What to throw for an error of the SDK's. One that names another region makes the next try go there. */
  failure(error: unknown, call: Call, what: string): unknown {
    const region = regionIn(error) ?? call.region;
    if (region === call.region) return failureOf(error, what);
    if (region !== this.trueRegion) this.connecting = undefined;
    this.trueRegion = region;
    return new Setback(`the bucket is in the region ${region}`);
  }

  private connected(): Promise<Connection> {
    if (this.connecting) return this.connecting;
    const options = { ...this.options, region: this.trueRegion ?? this.options.region };
    return (this.connecting = connect(options, this.transport).then((made) => (this.connection = made)));
  }
}
