import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const FILES = readdirSync("test", { recursive: true })
  .filter((file) => file.endsWith(".test.js"))
  .map((file) => `test/${file}`);

/** These replace modules, or set what the AWS clients read from the environment when they load. */
const NEEDS_OWN_PROCESS = /vi\.(mock|stubEnv)\(|instance\.js|aws-for-file\.js/;
const alone = FILES.filter((file) => NEEDS_OWN_PROCESS.test(readFileSync(file, "utf8")));
/** These keep much in memory, or turn on hooks that slow every later promise in their process. */
const isHeavy = (file) => /^test\/(infra|rig|console|faults)\//.test(file);
const others = FILES.filter((file) => !alone.includes(file));

const project = (name, include, isolate) => ({
  test: {
    name,
    include,
    isolate,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    env: {
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
      LDAPNOINIT: "1",
    },
  },
});

export default defineConfig({
  test: {
    globalSetup: ["test/kit/install-servers.js", "test/kit/scratch.js"],
    // Most tests wait for a server, so one worker for each core leaves none idle.
    maxWorkers: "100%",
    // To load and warm up the source once for each file would take longer than most files do.
    projects: [
      project("heavy", others.filter(isHeavy), false),
      project(
        "light",
        others.filter((file) => !isHeavy(file)),
        false,
      ),
      project("alone", alone, true),
    ],
  },
});
