import { build } from "esbuild";

// The browser tests build into a folder of their own.
const [outdir = "dist/console"] = process.argv.slice(2);

await build({
  entryPoints: [
    { in: "console/app/main.tsx", out: "app" },
    { in: "console/app/styles/app.css", out: "app" },
    "console/app/index.html",
    "console/app/icon.svg",
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome120", "firefox124", "safari17.4"],
  logLevel: "warning",
});
