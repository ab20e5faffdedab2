// How spark-submit is found and called.
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { RequestError, SumidaError } from "../../support/errors.js";
import { isExecutable } from "../../support/file-kinds.js";
import { quote } from "../../support/wording.js";
import type { SparkOptions } from "./options.js";

/** The settings that Spark hides on its pages. They are kept off the command line. */
const SECRET_SETTING = /secret|password|token|access[.]?key/i;
/** Node reads these only as it starts, so they cannot come with a stage as the other variables do. */
const READ_AT_START = new Set(["NODE_OPTIONS", "NODE_EXTRA_CA_CERTS", "LANG", "LC_ALL"]);
const CONNECT_MS = 10_000;
/** To a master this begins a message, so it waits in silence. The server of its web page refuses it at once. */
const GREETING = Buffer.from("\0\0\0\0\0\0\r\n");
const SILENCE_MS = 300;

export function findSparkSubmit({ SPARK_HOME, PATH = "" }: NodeJS.ProcessEnv): string {
  const folders = SPARK_HOME ? [join(SPARK_HOME, "bin")] : PATH.split(delimiter).filter(Boolean);
  const found = folders.map((folder) => join(folder, "spark-submit")).find(isExecutable);
  if (found) return found;
  const where = SPARK_HOME ? `in ${folders[0]}, where SPARK_HOME leads` : "on the PATH";
  const remedy = "Install Spark 4 and set SPARK_HOME to its folder, or run with --engine local.";
  throw new RequestError([{ code: "no-spark", problem: `there is no spark-submit ${where}`, remedy }]);
}

/** Spark itself would keep trying a standalone master for a minute. One of several that answers is enough. */
export async function checkMaster(master: string | undefined): Promise<void> {
  if (!master?.startsWith("spark://")) return;
  const addresses = master.slice("spark://".length).split(",");
  const urls = addresses.map((address) => URL.parse(`spark://${address}`)).filter((url) => url?.port) as URL[];
  if (urls.length < addresses.length) {
    const problem = `the master ${quote(master)} must have a host and a port, as in spark://master:7077`;
    throw new RequestError([{ code: "bad-option", problem }]);
  }
  await Promise.any(urls.map(knock)).catch(({ errors: [first] }: AggregateError) => {
    throw new SumidaError({
      code: "no-master",
      problem: `cannot reach the Spark master ${master}: ${first.code ?? first.message}`,
      remedy: "Check that it is running, and that the URL is the one at the top of its web page.",
    });
  });
}

function knock({ hostname, port }: URL): Promise<void> {
  const { connect } = process.getBuiltinModule("node:net");
  return new Promise((resolve, reject) => {
    const socket = connect({ host: hostname.replace(/^\[|\]$/g, ""), port: Number(port), timeout: CONNECT_MS });
    socket.on("timeout", () => socket.destroy(socket.connecting ? new Error("it does not answer") : undefined));
    socket.on("connect", () => socket.setTimeout(SILENCE_MS).write(GREETING));
    socket.on("data", (answer) =>
      socket.destroy(answer.includes("HTTP/") ? new Error("that is a web server's port") : undefined),
    );
    socket.on("error", reject).on("close", () => resolve());
  });
}

/** Spark's own Java compiler runs the driver from its source. `spark-internal` stands where a jar would. */
export function submitArguments({ name, master, conf, submit, node, log, environment }: SparkOptions): string[] {
  const runtime = createRequire(import.meta.url).resolve("#executor");
  const driver = join(dirname(runtime), "spark-driver");
  const usual = { "spark.app.name": name, ...(log === undefined && { "spark.log.level": "WARN" }) };
  const early = Object.entries(process.env)
    .filter(([variable]) => READ_AT_START.has(variable) && environment.includes(variable))
    .map(([variable, value]) => [`spark.executorEnv.${variable}`, value] as const);
  const settings = Object.entries({ ...usual, ...Object.fromEntries(early), ...conf }).filter(
    ([key]) => !SECRET_SETTING.test(key),
  );
  return [
    ...settings.flatMap(([key, value]) => ["--conf", `${key}=${value}`]),
    ...submit,
    ...(master === undefined ? [] : ["--master", master]),
    ...["--deploy-mode", "client", "--class", "org.codehaus.janino.SimpleCompiler", "spark-internal"],
    ...[join(driver, "Bootstrap.java"), "Bootstrap", driver, runtime, node],
  ];
}

/** In the C locale, as under cron, Java can open no path that is not ASCII. */
export function submitEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG || "C";
  return ["C", "POSIX"].includes(locale) ? { ...env, LC_ALL: "C.UTF-8" } : env;
}

export const secretSettings = ({ conf }: SparkOptions): [string, string][] =>
  Object.entries(conf).filter(([key]) => SECRET_SETTING.test(key));
