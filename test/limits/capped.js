import { truncate } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { commandIn } from "../kit/command.js";
import { openSite } from "../kit/site.js";

/**
 * The built command, which the system ends if it takes more. The time is that of the processor,
 * so a busy machine changes nothing.
 */
export function cappedCommand(folder, { heapMb = 300, memoryMb = 1024, seconds = 30 } = {}) {
  const caps = `ulimit -c 0 && ulimit -t ${seconds} && ulimit -d ${memoryMb * 1024} && exec "$@"`;
  const node = [
    process.execPath,
    `--max-old-space-size=${heapMb}`,
    join(process.cwd(), "dist/rejoin.js"),
  ];
  const rejoin = commandIn(folder, { program: ["sh", "-c", caps, "sh", ...node] });
  return async (...words) => {
    const ended = await rejoin(...words);
    expect(ended.status, `It was ended: ${ended.stderr.slice(0, 500)}`).not.toBeNull();
    return ended;
  };
}

/** A site whose runs after the first are those of a capped command. */
export async function cappedSite(connectors, caps) {
  const site = await openSite({ name: "limits", connectors });
  return Object.assign(site, {
    async cappedRun() {
      await site.write("rejoin.yaml", JSON.stringify(site.file));
      return (await cappedCommand(site.folder, caps)("run", "--json")).json();
    },
    /** Ends the file with so many NULs and no line end, which take no room on disk. */
    async writeEndless(name, start, length) {
      await site.write(name, start);
      await truncate(join(site.folder, name), start.length + length);
    },
    names: async () => (await site.dump()).map(({ attributes }) => attributes.name?.[0]).sort(),
    summaries: async () => (await site.inbox()).map(({ summary }) => summary).join("\n"),
  });
}

/** The rules of a source whose people have a name and perhaps a note. */
export function people(rules) {
  return {
    person: { anchor: "id", project: true, import: { name: "name", note: "note" }, ...rules },
  };
}
