import { build } from "esbuild";

await build({
  entryPoints: [
    { in: "console/app/main.tsx", out: "app" },
    { in: "console/app/styles/app.css", out: "app" },
    "console/app/index.html",
    "console/app/icon.svg",
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: "dist/console",
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome120", "firefox124", "safari17.4"],
  logLevel: "warning",
});
