import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { SlowestFirst } from "./test/kit/slowest-first.js";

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
    alias: [
      { find: /^\.\/handlers\.ts$/, replacement: resolve("test/kit/handlers-built-once.js") },
    ],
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
    // Tests often wait for a server or a clock, and the extra worker uses that time.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowestFirst },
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
