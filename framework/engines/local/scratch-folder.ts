import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onDisk } from "../../filesystems/local-errors.js";
import type { Address } from "../../runtime/records/blocks.js";
import { DiskBlocks } from "../../runtime/records/disk-blocks.js";

/** A private folder under TMPDIR. On one machine it is all the shuffle needs: one task reads what another wrote. */
export class ScratchFolder {
  private exists = false;
  readonly path = join(tmpdir(), `sumida-${randomUUID()}`);

  create(): void {
    onDisk("make a scratch folder in", tmpdir(), () => mkdirSync(this.path, { mode: 0o700 }));
    this.exists = true;
  }

  release(addresses: readonly Address[]): void {
    new DiskBlocks(this.path, "").release(addresses);
  }

  remove(): void {
    if (this.exists) rmSync(this.path, { recursive: true, force: true });
  }
}

/** Lends an attempt the blocks in a scratch folder. */
export async function withBlocks<T>(
  folder: string,
  attempt: string,
  use: (blocks: DiskBlocks) => T | Promise<T>,
): Promise<T> {
  const blocks = new DiskBlocks(folder, attempt);
  try {
    return await use(blocks);
  } finally {
    blocks.close();
  }
}
