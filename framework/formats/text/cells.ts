// A cell is a pair of offsets that bound its text. The byte before the text tells how it was spelled.
import { LF, QUOTE } from "../ascii.js";

/** These stand before a cell that was copied. One that lies where it was read follows a real quote or a real mark. */
export const BARE = LF;
export const QUOTED = QUOTE;
export const NULL_SEQUENCE = 0xfe;
/** The file ends in the middle of an escape sequence. */
export const CUT_SHORT = 0xff;

export const tagAt = (bytes: Uint8Array, start: number): number => (start > 0 ? bytes[start - 1] : BARE);

export const MAX_FIELDS = 32_768;

/** How many cells a record should have. */
export interface Widths {
  readonly least: number;
  readonly most: number;
}

/** Why a record cannot be cut into cells. */
export type Flaw =
  "open-quote" | "text-after-quote" | "quoted-linefeed" | "bad-escape" | "no-line-end" | "too-long" | "too-many-fields";
