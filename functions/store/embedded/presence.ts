import { randomUUID } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Presence } from "../home.ts";
import { cannotWrite } from "./commits.ts";
import { type Database, EMPTY_BYTES, filesOf, openDatabase } from "./database.ts";

export interface OpenPresence extends Presence {
  close(): Promise<void>;
}

/** A process cannot probe its own file locks: closing the probe would release them. */
const openHere = new Set<string>();
const MARKER = /^presence-([\da-f-]{36})$/;
/** A younger marker may be one whose process is just about to open its reader. */
const SETTLED_MS = 3_600_000;

/**
 * Each id is an empty lmdb file with one reader. lmdb backs a reader with a file lock, which the
 * kernel drops as its process dies, so neither a zombie nor a reused pid looks alive.
 */
export function openPresence(folder: string): OpenPresence {
  const id = randomUUID();
  const fileOf = (owner: string) => join(folder, `presence-${owner}`);
  let withdraw: (() => Promise<void>) | undefined;

  /** A process that is killed while it holds no lease leaves a marker that nobody asks about. */
  function clearAwayTheDead(): void {
    for (const name of readdirSync(folder)) {
      const [, other] = MARKER.exec(name) ?? [];
      if (other && !openHere.has(other) && isSettled(fileOf(other))) probe(fileOf(other));
    }
  }

  return {
    // Announced on first use, so that a command that takes no lease leaves no file if it is killed.
    get id() {
      if (withdraw) return id;
      try {
        clearAwayTheDead();
        withdraw = announce(id, fileOf(id));
        return id;
      } catch (cause) {
        throw cannotWrite(cause);
      }
    },

    isAlive(other) {
      if (openHere.has(other)) return true;
      return readdirSync(folder).includes(`presence-${other}`) && probe(fileOf(other));
    },

    async close() {
      if (openHere.delete(id)) await withdraw?.();
    },
  };
}

function announce(id: string, file: string): () => Promise<void> {
  const database = openMarker(file);
  const reader = database.useReadTransaction();
  openHere.add(id);
  return async () => {
    reader.done();
    await database.close();
    removeMarker(file);
  };
}

/** Whether the file's reader lives. If not, the file is cleared away. */
function probe(file: string): boolean {
  const database = openMarker(file);
  database.readerCheck();
  // The list is prose, in which only a reader's line starts with a number: its pid.
  const alive = /^\s*\d/m.test(database.readerList());
  // With nothing written, lmdb closes before it returns.
  void database.close();
  if (!alive) removeMarker(file);
  return alive;
}

function isSettled(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  // One that was cut short by its making cannot be opened.
  return (
    stats !== undefined && stats.size >= EMPTY_BYTES && stats.mtimeMs < Date.now() - SETTLED_MS
  );
}

function openMarker(file: string): Database {
  return openDatabase(file, { noSync: true });
}

function removeMarker(file: string): void {
  for (const part of filesOf(file)) rmSync(part, { force: true });
}
