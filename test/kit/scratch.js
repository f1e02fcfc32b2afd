import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Vitest's global set-up: a folder, `inject("scratch")`, that lasts until all tests have run. */
export default function provideScratch(project) {
  const folder = mkdtempSync(join(tmpdir(), "rejoin-scratch-"));
  project.provide("scratch", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
