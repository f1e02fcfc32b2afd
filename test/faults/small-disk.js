import { spawnSync } from "node:child_process";
import { mkdtempSync, rmdirSync } from "node:fs";
import { rm, statfs, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { AS_ROOT } from "../kit/server-process.js";

const asRoot = (...words) => spawnSync(AS_ROOT[0], [...AS_ROOT.slice(1), ...words]).status === 0;

function mount() {
  const folder = mkdtempSync(join(tmpdir(), "rejoin-disk-"));
  const isMounted = asRoot("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder);
  function unmount() {
    if (isMounted) asRoot("umount", "--lazy", folder);
    rmdirSync(folder);
    return isMounted;
  }
  return { folder, unmount };
}

export const mayMount = mount().unmount();

/** A file system for one test, which can be filled up. */
export function smallDisk() {
  const { folder, unmount } = mount();
  onTestFinished(unmount);
  const filler = join(folder, "filler");
  const clear = () => rm(filler, { force: true });
  async function leave(kibibytes) {
    await clear();
    const { bavail, bsize } = await statfs(folder);
    await writeFile(filler, Buffer.alloc(bavail * bsize - kibibytes * 1024));
  }
  return { folder, leave, clear };
}
