import { cpSync } from "node:fs";

// Stands in for `handlers.ts` in the package, which holds the handlers beside the construct.

export function writeHandlers(folder: string): void {
  cpSync(new URL("handlers", import.meta.url), folder, { recursive: true });
}

export function writeConsole(folder: string): void {
  cpSync(new URL("console", import.meta.url), folder, { recursive: true });
}
