import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { causeOf, compileCondition, compileExpression } from "../../functions/config/expression.ts";
import { Faults } from "../../functions/config/faults.ts";
import { loadLibrary } from "../../functions/config/library.ts";

export function libraryOf(file, folder = ".") {
  const faults = new Faults("rejoin.yaml");
  const library = loadLibrary(file, { folder }, faults);
  faults.throwIfAny();
  return library;
}

const EMPTY = libraryOf({});

export function expression(source, { library = EMPTY, gives = "text" } = {}) {
  try {
    return compileExpression(source, "result", gives, library);
  } catch (cause) {
    throw new Error(causeOf(cause), { cause });
  }
}

export function condition(source, { library = EMPTY } = {}) {
  return compileCondition(source, "the condition", library);
}

/** A folder that holds these texts, by path, until the test ends. */
export async function folderWith(files) {
  const folder = await mkdtemp(join(tmpdir(), "rejoin-module-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  return folder;
}

/** A library whose module is `rules.ts`. */
export async function libraryWith(rules, others) {
  return libraryOf({ module: "./rules.ts" }, await folderWith({ "rules.ts": rules, ...others }));
}
