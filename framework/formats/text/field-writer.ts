import type { Value } from "../../model/value-types.js";
import { type Fault, SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { type CharacterRules, encodable, type Unmappable } from "../characters.js";
import type { CodecContext } from "../format.js";
import { tolerate } from "../policies.js";
import type { Spelling } from "../values/spelling.js";
import { spellingFor } from "../values/spelling-for.js";
import type { TextColumn, TextSettings } from "./settings.js";

/** One property's values as text that the charset has, and what becomes of what cannot be written. */
export class FieldWriter {
  readonly spelling: Spelling;
  private readonly characters: CharacterRules;

  constructor(
    readonly column: TextColumn,
    { charset, dialect, valueDialect, separator, quote: quoteMark, escapes }: TextSettings,
    private readonly context: CodecContext,
  ) {
    this.spelling = spellingFor(column.type, column.values, valueDialect, context.timeZone);
    const specials = [separator, quoteMark, escapes?.character].filter((mark) => mark !== undefined);
    this.characters = { charset, takesLookAlikes: dialect === "sumida", specials };
  }

  spell(value: Value): string {
    if (this.column.type === "text") return value as string;
    try {
      return this.spelling.spell(value);
    } catch (error) {
      if (!(error instanceof SumidaError)) throw error;
      throw new SumidaError({ ...error.fault, problem: `${quote(this.column.name)}: ${error.fault.problem}` });
    }
  }

  encodable(text: string): string {
    return encodable(text, this.characters, this.unmappableIn(text));
  }

  unmappableIn(text: string): Unmappable {
    return (cause, remedy) => this.unmappable(`is ${quote(text)}, and holds ${cause}`, remedy);
  }

  /** Returns only if it is tolerated. */
  unmappable(predicate: string, remedy: string): void {
    const { name, onUnmappableOutput } = this.column;
    const describe = (): Fault => ({ code: "unmappable-output", problem: `${quote(name)} ${predicate}`, remedy });
    tolerate(onUnmappableOutput, describe, this.context);
  }
}
