import assert from "node:assert/strict";
import { test } from "node:test";
import { currentSurroundings } from "./surroundings.js";

test("the paths of the launcher's credential files stay behind, unless they are asked for", () => {
  const files = { AWS_SHARED_CREDENTIALS_FILE: "a", AWS_CONFIG_FILE: "b", GOOGLE_APPLICATION_CREDENTIALS: "c" };
  const { variables } = currentSurroundings(["AWS_CONFIG_FILE"], { ...files, AWS_REGION: "ap-northeast-1" });
  assert.deepEqual(Object.keys(variables), ["AWS_CONFIG_FILE", "AWS_REGION", "HADOOP_USER_NAME", "TZ"]);
});
