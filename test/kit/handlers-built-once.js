import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import * as handlers from "../../infra/handlers.ts";

// vitest.config.js puts this between the construct and `infra/handlers.ts`. Every stack has the same
// code, and to bundle it takes longer than all the rest of a synthesis.

export const writeHandlers = builtOnce(handlers.writeHandlers);
export const writeConsole = builtOnce(handlers.writeConsole);

function builtOnce(write) {
  return (folder) => {
    const built = join(inject("scratch"), `${write.name}-${process.pid}`);
    if (!existsSync(built)) write(built);
    cpSync(built, folder, { recursive: true });
  };
}
