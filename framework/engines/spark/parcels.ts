// What passes between the launcher and the Node processes on the executors. To Spark it is only bytes.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import type { Application } from "../../runtime/application.js";
import type { Headway, StageWork, Task, TaskResult } from "../../runtime/task.js";
import type { Surroundings } from "./surroundings.js";

/** It holds credentials, and Spark may write a broadcast to disk, so it travels sealed. */
export interface StageParcel {
  /** The same for all the stages that have the same application, which need then be described only once. */
  readonly applicationId: number;
  readonly application: Application;
  readonly surroundings: Surroundings;
  readonly work: StageWork;
}

/** Spark sends a task's own data straight to its executor, and neither stores nor shows it. So the key goes here. */
export interface TaskParcel {
  readonly key: Uint8Array;
  readonly job: number;
  readonly partition: number;
  readonly task: Task;
}

export type Printed = readonly [stream: "stdout" | "stderr", bytes: Uint8Array];

export interface Reply {
  readonly result: TaskResult;
  /** By the author's code. */
  readonly printed: readonly Printed[];
}

export interface HeadwayParcel {
  readonly job: number;
  readonly index: number;
  readonly headway: Headway;
}

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const v8 = () => process.getBuiltinModule("node:v8");
const zlib = () => process.getBuiltinModule("node:zlib");

/** As between threads, but compressed: the driver holds every task of a job, and they are mostly lists of blocks. */
export const serialize = (parcel: StageParcel | TaskParcel | HeadwayParcel | Reply): Buffer =>
  zlib().deflateRawSync(v8().serialize(parcel), { level: 1 });

export const deserialize = <T>(bytes: Buffer): T => v8().deserialize(zlib().inflateRawSync(bytes));

export const newKey = (): Buffer => randomBytes(32);

export function seal(parcel: StageParcel, key: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([nonce, cipher.update(serialize(parcel)), cipher.final(), cipher.getAuthTag()]);
}

export function unseal(sealed: Buffer, key: Uint8Array): StageParcel {
  const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  return deserialize(Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]));
}
