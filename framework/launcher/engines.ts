import type { Engines } from "../engines/engine.js";
import { type Resources, ThreadEngines } from "../engines/local/thread-engine.js";
import { SparkEngines } from "../engines/spark/spark-engine.js";
import { RequestError } from "../support/errors.js";
import type { Configuration } from "./configuration/keys.js";
import type { EngineName } from "./settings.js";

const USUAL_WAIT_SECONDS = 120;

/** What the command line says, which beats the configuration. */
export interface EngineRequest {
  readonly engine?: EngineName;
  readonly master?: string;
  readonly memory?: string;
}

/** The one place where the engine is chosen. Nothing is put on disk until it is opened. */
export class EngineChoice {
  private engines: Engines | undefined;

  /**
   * The local engine starts to boot before the configuration has been read. While a batch is bundled there is time for
   * two workers to boot. Otherwise the second would only slow the first.
   */
  constructor(
    private readonly request: EngineRequest,
    private readonly resources: Resources,
    { awaitsBundler }: { awaitsBundler: boolean },
  ) {
    if (request.engine !== "spark") this.engines = new ThreadEngines(resources, awaitsBundler ? 2 : 1);
  }

  async settle({ engine = "local", spark = {} }: Configuration, batchId: string): Promise<Engines> {
    const { request, resources } = this;
    if ((request.engine ?? engine) === "local") {
      if (request.master === undefined) return this.engines as Engines;
      const problem = "--master is given, but the engine is the local one";
      throw new RequestError([{ code: "bad-option", problem, remedy: "Add --engine spark." }]);
    }
    await this.close();
    const master = request.master ?? spark.master;
    return (this.engines = await SparkEngines.check({
      name: `Sumida ${batchId}`,
      master,
      conf: spark.conf ?? {},
      submit: spark.submit ?? [],
      node: spark.node ?? (master?.startsWith("local") ? process.execPath : "node"),
      environment: spark.environment ?? [],
      taskMemory: (request.memory === undefined && spark.taskMemory) || Math.ceil(resources.memory / resources.workers),
      wait: spark.wait ?? USUAL_WAIT_SECONDS,
      log: spark.log,
    }));
  }

  async close(): Promise<void> {
    await this.engines?.close();
    this.engines = undefined;
  }
}
