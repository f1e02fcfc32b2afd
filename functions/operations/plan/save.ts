import { createReadStream, createWriteStream, lstatSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Topology } from "../../config/topology.ts";
import { messageOf, RejoinError } from "../../model/errors.ts";
import type { SavedChange } from "../../model/plan.ts";
import type { RunRequest } from "../../model/run.ts";
import { spaceNamed } from "../../workflow/batch/batch.ts";
import { parseRequest } from "../../workflow/run/request.ts";
import { shown } from "../shown-values.ts";
import { type Line, LineDigest, PLAN_FORMAT, SIGNS } from "./file-format.ts";
import type { Plan } from "./plan.ts";

/** What a reviewer would not see, or what would change how the rest of a line looks. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const START_BYTES = 1000;

export type SavedRequest = Partial<Pick<RunRequest, "mode" | "provision" | "connectors">>;

/**
 * Gives the plan's digest, or nothing for a plan that failed: that is not saved. The file appears
 * only once it is whole, and replaces only a plan.
 */
export async function savePlan(
  topology: Topology,
  plan: Plan,
  request: SavedRequest,
  file: string,
): Promise<string | undefined> {
  if (plan.report.status === "failed") return undefined;
  const digest = new LineDigest();
  async function* texts() {
    for await (const lines of linesOf(topology, plan, request)) {
      for (const line of lines) digest.add(line);
      yield lines.map(asText).join("");
    }
    yield asText({ do: "end", digest: digest.value });
  }
  const draft = `${file}.${process.pid}.partial`;
  try {
    await requireReplaceable(file);
    await pipeline(texts, createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }));
    await rename(draft, file);
    return digest.value;
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => {});
    throw new RejoinError(`Cannot write the plan ${file}: ${messageOf(cause)}`, { cause });
  }
}

async function requireReplaceable(file: string): Promise<void> {
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (!found) return;
  const start = found.isFile()
    ? await text(createReadStream(file, { end: START_BYTES }))
    : undefined;
  if (start === "" || start?.includes('{"rejoin":"plan"')) return;
  throw new RejoinError("it exists, and is not a plan. Choose another name.");
}

async function* linesOf(
  topology: Topology,
  plan: Plan,
  request: SavedRequest,
): AsyncGenerator<Line[]> {
  const { mode, provision, connectors } = parseRequest(request, topology);
  const about = { name: topology.name, topology: topology.digest, mode, provision, connectors };
  yield [{ rejoin: "plan", format: PLAN_FORMAT, ...about }];
  for await (const { connector, name, identity, by } of plan.adopted()) {
    yield [{ do: "adopt", name, in: connector, for: identity, by }];
  }
  for await (const change of plan.savedChanges()) yield [...linesOfChange(topology, change)];
}

function* linesOfChange(topology: Topology, change: SavedChange): Generator<Line> {
  const { type, name, newName, via, space, identity, rest, sources, attributes } = change;
  yield {
    do: type,
    name,
    to: newName,
    via,
    in: space,
    identity,
    formerly: change.formerly,
    unlinked: change.unlinked,
    replaced: change.replaced,
    emptied: change.emptied,
    rest,
    sources,
  };
  const spellings = spaceNamed(topology, space).attributes;
  for (const attribute of Object.keys(attributes).sort()) {
    for (const sign of ["-", "~", "+"] as const) {
      for (const value of shown(attributes[attribute]?.[SIGNS[sign]].toSorted())) {
        yield [sign, spellings.get(attribute) ?? attribute, value];
      }
    }
  }
}

function asText(line: Line): string {
  const json = JSON.stringify(line).replace(UNSEEN, (unseen) => unseen.replace(/./gs, escaped));
  return Array.isArray(line) ? `  ${json}\n` : `${json}\n`;
}

function escaped(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
