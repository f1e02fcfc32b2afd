import { rm } from "node:fs/promises";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { REQUIRE_BANNER, writeConsole, writeHandlers } from "../infra/handlers.ts";
import { writeOnDemand } from "../infra/on-demand.ts";

const ENTRY = "infra/rejoin.ts";
const FOLDER = "dist/cdk";

const withPrebuiltHandlers: Plugin = {
  name: "with-prebuilt-handlers",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/handlers\.ts$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, "prebuilt-handlers.ts"),
    }));
  },
};

await rm(FOLDER, { recursive: true, force: true });
writeHandlers(join(process.cwd(), FOLDER, "handlers"));
writeConsole(join(process.cwd(), FOLDER, "console"));
writeOnDemand(join(process.cwd(), FOLDER));
await build({
  entryPoints: [ENTRY],
  outdir: FOLDER,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  // The app's own copies, or its constructs and ours would not know each other.
  external: ["aws-cdk-lib", "constructs"],
  plugins: [withPrebuiltHandlers],
  banner: { js: REQUIRE_BANNER },
  logLevel: "warning",
});
