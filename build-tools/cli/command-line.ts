import { Command, type ErrorOptions } from "commander";
import { parseDefinitions } from "../../framework/launcher/yaess/definitions.js";

const NAME = /^[\p{L}\p{N}_-]*/u;

/** Commander's refusals, with the way to give a batch its arguments, and without values, which may be secrets. */
export class CommandLine extends Command {
  override createCommand(name?: string): Command {
    return new CommandLine(name);
  }

  override error(message: string, options?: ErrorOptions): never {
    return super.error(this.reworded(message, options?.code), options);
  }

  private reworded(message: string, code: string | undefined): string {
    if (code === "commander.invalidArgument")
      return message.replace(/(?<=<name=value>' argument ').*(?=' is invalid\. )/s, withoutValue);
    if (code === "commander.excessArguments") {
      const pair = this.args.find((word) => word.includes("="));
      return message + this.argumentHint(pair && nameIn(pair));
    }
    if (code !== "commander.unknownOption") return message;
    const [, flag, suggestion = ""] = /'(.*)'(\n\(.*\))?$/s.exec(message) as RegExpExecArray;
    const isLong = flag.startsWith("--");
    const refusal = `error: unknown option '${isLong || flag.includes("=") ? withoutValue(flag) : flag}'`;
    const name = nameIn(flag).replace(/^-+/, "");
    const setting = this.has("-D") ? settingLike(name) : undefined;
    if (setting) return `${refusal}\n(Did you mean -D ${setting}?)`;
    return refusal + suggestion + this.argumentHint(isLong ? name : undefined);
  }

  private argumentHint(name: string | undefined): string {
    return this.has("-A") ? `\nAn argument of the batch is given as -A ${name || "name"}=<value>.` : "";
  }

  private has(flag: string): boolean {
    return this.options.some(({ short }) => short === flag);
  }
}

const nameIn = (word: string): string => NAME.exec(word)?.[0] ?? "";

const withoutValue = (word: string): string => (nameIn(word) === word ? word : `${nameIn(word)}...`);

const settingLike = (name: string): string | undefined =>
  Object.keys(parseDefinitions([]).definitions).find(
    (setting) => setting.toLowerCase() === name.replace(/[-_]/g, "").toLowerCase(),
  );
