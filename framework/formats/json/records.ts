// Whatever the row loop's hot paths decline: rare values, and the policies for faults.
import type { Value } from "../../model/value-types.js";
import type { Fault } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import { diagnoseBytes } from "../charsets/diagnose.js";
import type { Policy, ReadContext } from "../format.js";
import { isTolerant, tolerate } from "../policies.js";
import { diagnoseUnknown } from "./diagnoses.js";
import { UNKNOWN } from "./keys.js";
import type { Member, RecordScanner } from "./scanner.js";
import type { JsonColumn, JsonSettings } from "./settings.js";
import { ABSENT, NULL, OPEN_BRACKET } from "./tokens.js";
import { ValueReader } from "./values.js";

export class Records {
  readonly readers: readonly ValueReader[];
  /** Whether the record at hand has been set aside. The row loop clears it. */
  isRejected = false;

  constructor(
    private readonly scanner: RecordScanner,
    private readonly settings: JsonSettings,
    private readonly context: ReadContext,
  ) {
    this.readers = settings.fields.map((field) => new ValueReader(field, scanner.tokens, settings, context.timeZone));
  }

  /** For an irregular record, before its values are read. */
  checkKeys(): void {
    const { scanner } = this;
    const { broken } = scanner;
    const { kinds } = scanner.workspace;
    if (broken) return this.reject(broken);
    const repeated = new Set<number>();
    scanner.forEachMember((member) => {
      const { field } = member;
      if (field === UNKNOWN) this.apply(this.settings.onUnknownInput, () => this.diagnoseKey(member));
      else if (field >= 0 && kinds[field] !== ABSENT) {
        // The last one wins in Asakusa, which has looked at each by then.
        if (scanner.tokens.isAsakusa) this.value(field);
        else repeated.add(field);
      }
    });
    for (const field of repeated) {
      const { column } = this.readers[field];
      this.giveNull(column, column.onMalformedInput, () => ({
        code: "repeated-key",
        problem: `the key ${quote(column.key)} is in the object more than once`,
        remedy: "Keep one.",
      }));
      kinds[field] = NULL;
    }
  }

  value(field: number): Value | null {
    const { kinds, starts, ends } = this.scanner.workspace;
    const [reader, kind, start, end] = [this.readers[field], kinds[field], starts[field], ends[field]];
    const { column } = reader;
    if (kind === ABSENT) return this.missing(column);
    const value = reader.read(kind, start, end);
    if (value !== undefined) return value;
    return this.giveNull(column, column.onMalformedInput, () => reader.diagnose(kind, start, end));
  }

  private missing(column: JsonColumn): null {
    const { onMissingInput, onMalformedInput, nullable, key } = column;
    if (nullable && onMissingInput === "ignore") return null;
    // A record that cannot have its null is a malformed one.
    const isRejected = !nullable && isTolerant(onMissingInput) && onMalformedInput === "reject";
    return this.giveNull(column, isRejected ? "reject" : onMissingInput, () => ({
      code: "missing-input",
      problem: `the object has no key ${quote(key)}`,
      remedy: nullable ? 'Add it, or set onMissingInput: "ignore".' : "Add it, or make the field nullable().",
    }));
  }

  private giveNull(column: JsonColumn, policy: Policy, describe: () => Fault): null {
    const cannotTolerate = isTolerant(policy) && !column.nullable;
    this.apply(
      cannotTolerate ? "error" : policy,
      () => {
        const fault = describe();
        const isUnexplained = cannotTolerate && !fault.remedy?.includes("nullable");
        const remedy = isUnexplained
          ? `To read it as null under ${quote(policy)}, make the field nullable().`
          : fault.remedy;
        return { ...fault, remedy };
      },
      column.name,
    );
    return null;
  }

  private apply(policy: Policy, describe: () => Fault, field?: string): void {
    if (this.isRejected) return;
    const { file, startLine: line, count } = this.scanner;
    // A whole array is often one line.
    const details = this.settings.format === "jsonl" ? [] : [`record: ${count}`];
    const placed = (): Fault => ({ ...describe(), at: { file, line, field }, details });
    if (policy === "reject") this.reject(placed());
    else tolerate(policy, placed, this.context);
  }

  private reject(fault: Fault): void {
    const { tokens, start, at } = this.scanner;
    this.isRejected = true;
    this.context.reject(fault, tokens.show(start, at));
  }

  private diagnoseKey({ name: key, keyStart, keyEnd, start }: Member): Fault {
    const { tokens } = this.scanner;
    if (key !== undefined) return diagnoseUnknown(key, tokens.bytes[start] === OPEN_BRACKET, this.settings);
    return { code: "bad-encoding", ...diagnoseBytes(tokens.bytes.subarray(keyStart, keyEnd), this.settings.charset) };
  }
}
