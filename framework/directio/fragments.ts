// A fragment is one task's part of a file that the coordinator puts together. Where tasks are threads of its process, the
// bytes can reach it in memory, and be written only once.
import type { FileWriter } from "../filesystems/filesystem.js";
import { copyShared, MiB } from "../support/bytes.js";

export interface Fragment {
  readonly kind: "fragment";
  /** Its first bytes, in memory that must be given back. */
  readonly lent: readonly Uint8Array[];
  /** The working file of the others, if there are any. */
  readonly rest?: WorkingFile;
}

export interface WorkingFile {
  readonly path: string;
  readonly size: number;
  /** Whether it is on the coordinator's disk, and not on the output's store. */
  readonly isRelayed: boolean;
}

const PIECE_BYTES = MiB;
/** About two tasks' output. */
const MOST_PIECES = 20;

/** This thread's. Each has one more byte, which is 1 while the piece is lent. */
const pieces: Uint8Array[] = [];

function borrow(most: number): Uint8Array | undefined {
  if (most === 0) return undefined;
  let piece = pieces.find((one) => Atomics.load(one, PIECE_BYTES) === 0);
  if (!piece && pieces.length < most) pieces.push((piece = new Uint8Array(new SharedArrayBuffer(PIECE_BYTES + 1))));
  if (piece) Atomics.store(piece, PIECE_BYTES, 1);
  return piece;
}

/** Call it once, in any thread, when nothing will read these again. */
export function giveBack(lent: readonly Uint8Array[]): void {
  for (const { buffer } of lent) Atomics.store(new Uint8Array(buffer), PIECE_BYTES, 0);
}

/** Keeps bytes in shared memory for as long as there is some, and writes the rest to a working file. */
export class FragmentWriter {
  size = 0;
  private readonly lent: Uint8Array[] = [];
  private room = 0;
  private rest: FileWriter<void> | undefined;
  private restSize = 0;

  constructor(
    /** The bytes that this thread may have lent, in all. */
    private readonly budget: number,
    private readonly place: Omit<WorkingFile, "size">,
    private readonly create: () => Promise<FileWriter<void>>,
  ) {}

  async write(bytes: Uint8Array): Promise<void> {
    this.size += bytes.length;
    let at = 0;
    while (at < bytes.length && !this.rest) {
      if (this.room > 0 || this.addPiece()) at += this.keep(bytes.subarray(at, at + this.room));
      else this.rest = await this.create();
    }
    this.restSize += bytes.length - at;
    await this.rest?.write(bytes.subarray(at));
  }

  async finish(): Promise<Fragment> {
    const { lent, room, rest } = this;
    if (room > 0) lent.push((lent.pop() as Uint8Array).subarray(0, -room));
    await rest?.finish();
    return { kind: "fragment", lent, rest: rest && { ...this.place, size: this.restSize } };
  }

  async abort(): Promise<void> {
    giveBack(this.lent.splice(0));
    await this.rest?.abort();
  }

  private addPiece(): boolean {
    const piece = borrow(Math.min(MOST_PIECES, Math.floor(this.budget / PIECE_BYTES)));
    if (!piece) return false;
    this.lent.push(piece.subarray(0, PIECE_BYTES));
    this.room = PIECE_BYTES;
    return true;
  }

  private keep(bytes: Uint8Array): number {
    copyShared(bytes, this.lent[this.lent.length - 1], PIECE_BYTES - this.room);
    this.room -= bytes.length;
    return bytes.length;
  }
}
