import { basename } from "node:path";
import { isProgram } from "../../framework/launcher/phases/program.js";
import type { PreparedBatch } from "../../framework/launcher/prepare.js";
import { isSecret, type Mask } from "../../framework/launcher/secrets.js";
import { shellWord } from "../../framework/support/wording.js";

/**
 * The same command line with `--resume`, for a POSIX shell. A secret becomes a variable, which the shell insists on.
 * Its prefix keeps `pwd` or `path` from taking the shell's own.
 */
export function resumeCommand(
  [program, ...args]: readonly string[],
  { definition }: PreparedBatch,
  mask: Mask,
): string {
  const spell = (word: string, index: number): string => {
    const [, flag = "", name] = /^(-[AV]|--[a-z]+=)?([^=]+)=/.exec(word) ?? [];
    if (name === undefined) return mask(word) === word ? shellWord(word) : '"${SECRET:?}"';
    // Any of the configuration's variables may be a credential.
    const isVariable = [flag, args[index - 1]].some((option) => /^(-V|--variable=?)$/.test(option));
    if (!isVariable && mask(word) === word && !isSecret(definition, name)) return shellWord(word);
    return `${shellWord(`${flag}${name}=`)}"\${SECRET_${name.toUpperCase().replace(/\W/g, "_")}:?}"`;
  };
  const words = args.map(spell);
  if (!args.includes("--resume")) words.splice(args.includes("--") ? args.indexOf("--") : args.length, 0, "--resume");
  return [wayToCall(program), ...words].join(" ");
}

/** npm extends the PATH, and a scheduler's script may give a path, so the bare name need not work in a person's shell. */
function wayToCall(program: string): string {
  const { env, argv } = process;
  if (env.npm_command) return `npx ${program}`;
  return basename(argv[1]) === program && !isProgram(program, { env }) ? shellWord(argv[1]) : program;
}
