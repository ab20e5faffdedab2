import { crc32cOf } from "../../../framework/filesystems/gcs/crc32c.js";
import { type Call, invalid, longParameter, Refusal } from "./call.js";

const NAME_BYTES = 1024;

/** What a writer may say about an object. */
export interface GcsProperties {
  readonly contentType?: string;
  readonly contentEncoding?: string;
  readonly metadata?: Readonly<Record<string, string>>;
  /** An object that is held can be neither replaced nor deleted. */
  readonly temporaryHold?: boolean;
}

/** What a writer sends as JSON. */
export interface Description extends GcsProperties {
  readonly name?: string;
  readonly crc32c?: string;
  readonly md5Hash?: string;
}

export interface StoredObject {
  readonly name: string;
  readonly bytes: Buffer;
  readonly generation: string;
  readonly created: number;
  readonly crc32c: string;
  /** A composed object has none. */
  readonly md5Hash: string | undefined;
  readonly properties: GcsProperties;
}

const md5Of = (bytes: Buffer): string =>
  process.getBuiltinModule("node:crypto").createHash("md5").update(bytes).digest("base64");

/** A bucket with no hierarchical namespace, which keeps no old versions. */
export class Bucket {
  private readonly objects = new Map<string, StoredObject>();
  private sorted: string[] | undefined;
  private lastGeneration = 0;

  constructor(
    readonly name: string,
    private readonly limitsWriteRate: boolean,
  ) {}

  find(name: string): StoredObject | undefined {
    return this.objects.get(name);
  }

  /** In the order of their UTF-8 bytes. */
  names(): readonly string[] {
    return (this.sorted ??= [...this.objects.keys()].sort(compareNames));
  }

  existing(name: string, generation?: string): StoredObject {
    const object = this.find(name);
    if (object && (generation ?? object.generation) === object.generation) return object;
    throw new Refusal(404, "notFound", `No such object: ${this.name}/${name}`);
  }

  /** Refuses a write that the name, the caller's permissions, the preconditions or the present object forbid. */
  checkWrite(name: string, { query, demand }: Pick<Call, "query" | "demand">): void {
    checkName(name);
    demand("storage.objects.create", name);
    const present = this.find(name);
    checkPreconditions(query, present);
    if (!present) return;
    this.checkDelete(present, demand);
    if (this.limitsWriteRate && Date.now() - present.created < 1000) {
      throw new Refusal(429, "rateLimitExceeded", `The object ${this.name}/${name} is changed too often.`);
    }
  }

  checkDelete({ name, properties }: StoredObject, demand: Call["demand"]): void {
    demand("storage.objects.delete", name);
    if (properties.temporaryHold) throw new Refusal(403, "forbidden", `Object '${this.name}/${name}' is under a hold.`);
  }

  store(name: string, bytes: Buffer, given: Description, { hasMd5 = true } = {}): StoredObject {
    const hashes = { crc32c: crc32cOf(bytes), md5Hash: hasMd5 ? md5Of(bytes) : undefined };
    for (const hash of ["crc32c", "md5Hash"] as const) {
      if (given[hash] === undefined || given[hash] === hashes[hash]) continue;
      throw invalid(`Provided ${hash} "${given[hash]}" doesn't match calculated ${hash} "${hashes[hash]}".`);
    }
    const { contentType = "application/octet-stream", contentEncoding, metadata, temporaryHold } = given;
    const properties = { contentType, contentEncoding, metadata, temporaryHold };
    const created = Date.now();
    this.lastGeneration = Math.max(this.lastGeneration + 1, created * 1000);
    const object = { name, bytes, generation: String(this.lastGeneration), created, ...hashes, properties };
    if (!this.objects.has(name)) this.sorted = undefined;
    this.objects.set(name, object);
    return object;
  }

  remove(name: string): void {
    if (this.objects.delete(name)) this.sorted = undefined;
  }

  /** The object as the API shows it, with its 64-bit numbers as text. */
  resource({ name, bytes, generation, created, crc32c, md5Hash, properties }: StoredObject): object {
    const time = new Date(created).toISOString();
    const identity = { kind: "storage#object", id: `${this.name}/${name}/${generation}`, bucket: this.name, name };
    const content = { size: String(bytes.length), crc32c, md5Hash, ...properties };
    return { ...identity, generation, metageneration: "1", ...content, timeCreated: time, updated: time };
  }
}

export const compareNames = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

export function checkName(name: string): void {
  if (name === "") throw new Refusal(400, "required", "The object's name is required.");
  if (Buffer.byteLength(name) > NAME_BYTES) throw invalid(`An object's name has at most ${NAME_BYTES} bytes.`);
  if (/[\r\n]|^\.\.?$|^\.well-known\/acme-challenge\//.test(name)) throw invalid("The object's name is not valid.");
}

/** Generation 0 stands for no object. `subject` is `Source` for the conditions on what is copied or moved. */
export function checkPreconditions(query: URLSearchParams, object: StoredObject | undefined, subject = ""): void {
  const actual = { Generation: object?.generation ?? "0", Metageneration: object && "1" };
  for (const [what, value] of Object.entries(actual)) {
    const wanted = longParameter(query, `if${subject}${what}Match`);
    if (wanted !== undefined && wanted !== value) throw conditionNotMet();
    const unwanted = longParameter(query, `if${subject}${what}NotMatch`);
    if (unwanted === undefined) continue;
    if (!object) throw conditionNotMet();
    if (unwanted === value) throw new Refusal(304, "notModified", "Not Modified");
  }
}

export const conditionNotMet = (): Refusal => new Refusal(412, "conditionNotMet", "A precondition did not hold.");
