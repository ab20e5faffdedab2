import { type Fault, formatFault, RequestError } from "../../framework/support/errors.js";

/** A place in a script. Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export const formatPosition = ({ file, line, column }: Position): string => `${file}:${line}:${column}`;

const MOST_ERRORS = 100;

type Entry = Fault & { readonly position: Position };

/** What is wrong with the scripts, gathered so that it can be shown together and in the order of the text. */
export class Diagnostics {
  private readonly errors = new Map<string, Entry>();
  private readonly cautions: Entry[] = [];
  private reported = 0;

  /** It gives `undefined`, so that a check can report and give up in one statement. */
  error(position: Position, code: string, problem: string, remedy?: string): undefined {
    const fault = { code, position, source: formatPosition(position), problem, remedy };
    this.reported++;
    // A property's mistake is met again in every model that inherits it.
    this.errors.set(formatFault(fault), fault);
    if (this.errors.size >= MOST_ERRORS) {
      const last = { code: "too-many-errors", problem: `the check stopped after ${MOST_ERRORS} errors` };
      throw new RequestError([...inOrder([...this.errors.values()]), last]);
    }
    return undefined;
  }

  warn(position: Position, problem: string, remedy?: string): void {
    this.cautions.push({ code: "warning", position, source: formatPosition(position), problem, remedy });
  }

  get warnings(): string[] {
    return inOrder(this.cautions).map(formatFault);
  }

  /** What `work` gives, if it reports no error. */
  unlessFaulty<T>(work: () => T): T | undefined {
    const before = this.reported;
    const result = work();
    return this.reported === before ? result : undefined;
  }

  throwErrors(): void {
    if (this.errors.size > 0) throw new RequestError(inOrder([...this.errors.values()]));
  }
}

function inOrder(entries: readonly Entry[]): Entry[] {
  return entries.toSorted(
    ({ position: a }, { position: b }) =>
      Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line || a.column - b.column,
  );
}
