import { createRequire } from "node:module";
import { RejoinError } from "../../../model/errors.ts";
import { detailOf } from "./portable.ts";

// No bundler follows this, and unlike `import()` it also finds a package in a Lambda layer.
const load = createRequire(import.meta.url);

/** A driver that the user installs. */
export function optionalDriver<Driver>(name: string, product: string): Driver {
  try {
    return load(name);
  } catch (error) {
    if (detailOf(error, "code") !== "MODULE_NOT_FOUND") throw error;
    throw new RejoinError(
      `${product} needs the package "${name}". Install it beside Rejoin: npm install ${name}`,
    );
  }
}
