import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import type * as z from "zod";
import type { Topology } from "../../config/topology.ts";
import { messageOf, RejoinError } from "../../model/errors.ts";
import type { SavedChange } from "../../model/plan.ts";
import { fromBytes, type Value } from "../../model/values.ts";
import {
  type AccountLine,
  bodyLine,
  type Header,
  header,
  LineDigest,
  PLAN_FORMAT,
  SIGNS,
  type ValueLine,
  versioned,
} from "./file-format.ts";

const MAKE_AGAIN = "Make it again with rejoin plan --out.";

/** One line that is not blank. `data` is absent if it is not JSON. */
interface Read {
  readonly place: string;
  readonly data?: unknown;
}

/** Hands over the changes one by one. None of them can be trusted until this has returned. */
export async function readPlan(
  file: string,
  topology: Topology,
  onChange: (change: SavedChange) => Promise<void>,
): Promise<Header & { digest: string }> {
  const digest = new LineDigest();
  let head: Header | undefined;
  let declared: string | undefined;
  let open: { account: AccountLine; values: ValueLine[] } | undefined;
  for await (const read of linesOf(file)) {
    if (declared !== undefined) throw damaged(read, "there is more after the end of the plan");
    const line = head ? parse(read, bodyLine) : undefined;
    head ??= headerIn(file, read, topology);
    if (Array.isArray(line)) {
      if (!open) throw damaged(read, "this value belongs to no account");
      open.values.push(line);
    } else {
      if (open) await onChange(changeOf(open.account, open.values));
      open = line && "identity" in line ? { account: line, values: [] } : undefined;
      if (line?.do === "end") declared = line.digest;
    }
    if (declared === undefined) digest.add(line ?? head);
  }
  if (!head) throw new RejoinError(`${file} is empty. ${MAKE_AGAIN}`);
  if (declared === undefined) throw new RejoinError(`${file} is cut short. ${MAKE_AGAIN}`);
  if (declared !== digest.value) {
    throw new RejoinError(
      `${file} has been edited or damaged, as its last line shows. Change the data or the topology instead. ${MAKE_AGAIN}`,
    );
  }
  return { ...head, digest: declared };
}

function headerIn(file: string, read: Read, topology: Topology): Header {
  const format = versioned.safeParse(read.data).data?.format;
  if (format === undefined) {
    throw new RejoinError(
      `${file} is not a Rejoin plan in UTF-8. Make one with rejoin plan --out.`,
    );
  }
  if (format > PLAN_FORMAT) {
    throw new RejoinError(
      `${file} is in format ${format}, and this Rejoin reads plans up to format ${PLAN_FORMAT}. Upgrade Rejoin.`,
    );
  }
  const head = parse(read, header);
  if (head.topology === topology.digest) return head;
  const other = head.name === topology.name ? "another version of the topology" : `"${head.name}"`;
  throw new RejoinError(
    `${file} was made for ${other}, not for "${topology.name}" as it is now. ${MAKE_AGAIN}`,
  );
}

function changeOf(account: AccountLine, values: readonly ValueLine[]): SavedChange {
  const attributes = new Map<string, Record<"remove" | "add" | "via", Value[]>>();
  for (const [sign, spelling, value] of values) {
    const name = spelling.toLowerCase();
    const lists = attributes.get(name) ?? { remove: [], add: [], via: [] };
    attributes.set(name, lists);
    lists[SIGNS[sign]].push(
      typeof value === "string" ? value : fromBytes(Buffer.from(value.base64, "base64")),
    );
  }
  const { do: type, in: space, to: newName, ...rest } = account;
  return { space, type, newName, ...rest, attributes: Object.fromEntries(attributes) };
}

async function* linesOf(file: string): AsyncGenerator<Read> {
  const input = createReadStream(file);
  let number = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      number++;
      // This takes off a byte order mark too.
      const text = line.trim();
      if (text) yield { place: `${file}, line ${number}`, data: jsonIn(text) };
    }
  } catch (cause) {
    throw new RejoinError(`Cannot read the plan ${file}: ${messageOf(cause)}`, { cause });
  } finally {
    input.destroy();
  }
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parse<T>(read: Read, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(read.data);
  if (parsed.success) return parsed.data;
  throw damaged(read, "this is no line of a plan");
}

function damaged({ place }: Read, fault: string): RejoinError {
  return new RejoinError(`${place}: ${fault}. Was the file edited or merged? ${MAKE_AGAIN}`);
}
