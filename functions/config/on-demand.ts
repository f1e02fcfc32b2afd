import { createRequire } from "node:module";

// These libraries are large, most topologies need none, and rules cannot wait for an `import()`.
// So each is a file of its own in `on-demand/`, a folder that every build puts beside its bundle.

interface Libraries {
  "any-ascii": typeof import("any-ascii");
  re2js: typeof import("re2js");
  sucrase: typeof import("sucrase");
}

const load = createRequire(import.meta.url);
const loaded: Partial<Libraries> = {};

export function onDemand<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  const library: Libraries[Name] = loaded[name] ?? load(`./on-demand/${name}.cjs`);
  loaded[name] = library;
  return library;
}
