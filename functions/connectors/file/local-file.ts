import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import * as fs from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { changedWhile, type StoredFile, UnsettledWrite } from "./stored-file.ts";

const OWNER_ONLY = 0o600;

export function localFile(path: string): StoredFile {
  return {
    location: path,
    hasFixedVersions: false,
    version: () => versionOf(path).catch((error) => fail("read", path, error)),
    writtenAt: () =>
      fs.stat(path).then(
        ({ mtimeMs }) => Math.floor(mtimeMs),
        (error) => fail("read", path, error),
      ),
    async *read(version) {
      try {
        yield* createReadStream(path);
        if ((await versionOf(path)) !== version) throw changedWhile("read", path);
      } catch (error) {
        fail("read", path, error);
      }
    },
    replace: (version, content) =>
      replace(path, version, content).catch((error) => fail("write", path, error)),
  };
}

async function versionOf(path: string): Promise<string | undefined> {
  const stats = await ifPresent(fs.stat(path, { bigint: true }));
  if (stats) return `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}`;
  if (await ifPresent(fs.stat(dirname(path)))) return undefined;
  throw new RejoinError(`The folder of ${path} does not exist. Create it, or correct \`path\`.`);
}

async function replace(
  path: string,
  version: string | undefined,
  content: AsyncIterable<Uint8Array>,
): Promise<void> {
  const target = await followLinks(path);
  const folder = dirname(target);
  const prefix = `.${basename(target)}.rejoin-`;
  await removeLeftovers(folder, prefix);
  const draft = join(folder, prefix + randomUUID());
  try {
    await writeDraft(draft, target, content);
    if ((await versionOf(path)) !== version) throw changedWhile("write", path);
    await fs.rename(draft, target);
  } catch (error) {
    await fs.rm(draft, { force: true });
    throw error;
  }
  await syncFolder(folder).catch((cause) => {
    throw new UnsettledWrite(`${path} may not have reached the disk: ${messageOf(cause)}`);
  });
}

/** Unlike `realpath`, this also follows a link to a file that is yet to be created. */
async function followLinks(path: string): Promise<string> {
  const stats = await ifPresent(fs.lstat(path));
  if (!stats?.isSymbolicLink()) return path;
  return followLinks(resolve(await fs.realpath(dirname(path)), await fs.readlink(path)));
}

/** A killed write leaves its draft. A rival writer whose draft goes here fails, and changes nothing. */
async function removeLeftovers(folder: string, prefix: string): Promise<void> {
  for (const name of await fs.readdir(folder)) {
    if (name.startsWith(prefix)) await fs.rm(join(folder, name), { force: true });
  }
}

async function writeDraft(
  draft: string,
  target: string,
  content: AsyncIterable<Uint8Array>,
): Promise<void> {
  const original = await ifPresent(fs.stat(target));
  // A rename would get past a read-only mode, which is someone's wish that the file be left alone.
  if (original) await fs.access(target, fs.constants.W_OK);
  const handle = await fs.open(draft, "wx", OWNER_ONLY);
  try {
    await fs.writeFile(handle, content);
    if (original) {
      // As far as we may: only root gives a file away, and others only to a group that they are in.
      await Promise.allSettled([handle.chown(original.uid, -1), handle.chown(-1, original.gid)]);
      await handle.chmod(original.mode);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
}

async function syncFolder(folder: string): Promise<void> {
  if (process.platform === "win32") return; // It cannot sync a folder.
  const handle = await fs.open(folder, "r");
  await handle.sync().finally(() => handle.close());
}

async function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return undefined;
    throw error;
  }
}

function fail(verb: "read" | "write", path: string, cause: unknown): never {
  if (cause instanceof RejoinError || cause instanceof UnsettledWrite) throw cause;
  throw new RejoinError(`Cannot ${verb} ${path}: ${messageOf(cause)}`, { cause });
}
