import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { loginName } from "../../filesystems/webhdfs/options.js";
import { currentViewpoint, type Viewpoint } from "../../support/source-site.js";

/** What a worker thread has from its process, and so what a task on another machine must be told. */
export interface Surroundings {
  /** One that is undefined is to be removed. */
  readonly variables: Readonly<Record<string, string | undefined>>;
  readonly viewpoint: Viewpoint;
  /** By the name of each of Sumida's entry points, the URL from which the batch and its plugins import it. */
  readonly entryPoints: Readonly<Record<string, string>>;
}

const ENTRY_POINTS = ["sumida", "sumida/testkit", "sumida/build-tools"];
const OF_STORES = /^(AWS_|GOOGLE_|GCLOUD_|STORAGE_EMULATOR_HOST$|METADATA_SERVER_DETECTION$)/;
/** These say how this one machine proves who it is. A worker has its own. */
const OF_MACHINE = /^AWS_(CONTAINER_|WEB_IDENTITY_|ROLE_|\w+_FILE$)|^GOOGLE_APPLICATION_CREDENTIALS$/;

/** `names` are further variables to pass on. */
export function currentSurroundings(names: readonly string[], environment = process.env): Surroundings {
  const passed = Object.entries(environment).filter(
    ([name]) => names.includes(name) || (OF_STORES.test(name) && !OF_MACHINE.test(name)),
  );
  const { resolve } = createRequire(import.meta.url);
  return {
    variables: {
      // A worker's own token or profile must not be mixed with the launcher's key.
      ...(environment.AWS_ACCESS_KEY_ID && { AWS_SESSION_TOKEN: undefined, AWS_PROFILE: undefined }),
      ...Object.fromEntries(passed),
      HADOOP_USER_NAME: environment.HADOOP_USER_NAME || loginName(),
      TZ: environment.TZ ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
    },
    viewpoint: currentViewpoint(),
    entryPoints: Object.fromEntries(ENTRY_POINTS.map((name) => [name, pathToFileURL(resolve(name)).href])),
  };
}
