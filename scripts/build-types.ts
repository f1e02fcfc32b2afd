import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const TSC = fileURLToPath(new URL("../node_modules/typescript/bin/tsc", import.meta.url));
// These declarations need no other file of ours, and `npm run typecheck` does the checking.
const PUBLIC = [
  "infra/rejoin.ts",
  "functions/index.ts",
  "functions/model/found-changes.ts",
  "functions/config/module/types.ts",
  "functions/connectors/module/api.ts",
  "functions/testing/index.ts",
  "functions/testing/types.ts",
];
const ONLY_DECLARATIONS = ["--declaration", "--emitDeclarationOnly", "--noCheck", "--noResolve"];

const words = [TSC, "--ignoreConfig", ...PUBLIC, "--rootDir", ".", "--outDir", "dist/types"];
execFileSync(process.execPath, [...words, ...ONLY_DECLARATIONS], { stdio: "inherit" });
