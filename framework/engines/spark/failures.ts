// Spark's failures, in words that say what to do. A user's error is never one of them: it is a task's result.
import { SumidaError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";
import type { SparkOptions } from "./options.js";

/** The shell's statuses, for a program that it cannot run or cannot find. */
const [NOT_RUNNABLE, NOT_FOUND] = [126, 127];
const SEE_LOG = "The setting spark.log keeps Spark's whole log.";

const withoutTrace = (account: string): string =>
  account.split("\n")[0].replaceAll(/\b(?:[a-z]+\.)+\w*(?:Exception|Error): /g, "");

/** `account` is the Java exception with which a job failed. */
export function jobFailed(account: string, { node }: SparkOptions): SumidaError {
  const [, status, host] = /Node ended with status (\w+) on (\S+)/.exec(account) ?? [];
  if (status === undefined) {
    const remedy = `Look at the executors' logs. ${SEE_LOG}`;
    return new SumidaError({ code: "spark-failed", problem: `Spark gave up: ${withoutTrace(account)}`, remedy });
  }
  if ([NOT_RUNNABLE, NOT_FOUND].includes(Number(status))) {
    return new SumidaError({
      code: "no-node",
      problem: `the Spark worker ${host} cannot run ${quote(node)}`,
      remedy: "Install Node on every worker and put it on the PATH there, or give its path in the setting spark.node.",
    });
  }
  return new SumidaError({
    code: "worker-died",
    problem: `Node kept dying in one task, at last with status ${status} on the Spark worker ${host}`,
    remedy:
      "Check that the worker has memory to spare and the launcher's version of Node. The executor's log says more.",
  });
}

export const driverBroke = (account: string): SumidaError =>
  new SumidaError({ code: "spark-failed", problem: `Spark failed: ${withoutTrace(account)}`, remedy: SEE_LOG });

export function driverEnded(how: string, status: number | null, details: readonly string[]): SumidaError {
  if (status !== NOT_FOUND && !details.some((line) => line.includes("bin/java: No such file"))) {
    return new SumidaError({ code: "spark-failed", problem: `Spark's driver ${how}`, remedy: SEE_LOG, details });
  }
  return new SumidaError({
    code: "spark-failed",
    problem: "spark-submit could not find a program that it needs",
    remedy:
      "Check SPARK_HOME and JAVA_HOME. If Spark came with the package pyspark, activate the Python environment that holds it.",
    details,
  });
}

export const noExecutor = ({ wait }: SparkOptions): SumidaError =>
  new SumidaError({
    code: "no-executor",
    problem: `Spark has had no executor for ${wait} s`,
    remedy:
      "Check that the master has workers with free cores and spark.executor.memory to spare, and that they can reach this machine. If the cluster is only busy, raise the setting spark.wait.",
  });
