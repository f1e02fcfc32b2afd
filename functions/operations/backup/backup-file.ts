import { createReadStream, createWriteStream } from "node:fs";
import { link, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import * as z from "zod";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { checkFormat } from "../../store/records/manifest.ts";
import { checkLimits, type Item } from "../../store/table.ts";

// Gzipped JSON Lines: a header, then `[partition, sort, value]` for each item, then their count.

const ITEMS_AT_ONCE = 1000;
const CHARACTERS_AT_ONCE = 16_000_000;

const versioned = z.object({ rejoin: z.literal("backup"), format: z.int().positive() });
const header = versioned.extend({ name: z.string(), createdAt: z.string(), epoch: z.int() });
const itemLine = z.tuple([z.string().min(1), z.string().min(1), z.string()]);
const trailer = z.object({ items: z.int() });

export type Header = z.infer<typeof header>;

/** Gives the number of items. The file appears only once it is whole, and replaces no other. */
export async function writeBackupFile(file: string, head: Header, pages: AsyncIterable<Item[]>) {
  let items = 0;
  async function* lines() {
    yield `${JSON.stringify(head)}\n`;
    for await (const page of pages) {
      items += page.length;
      yield page
        .map((item) => `${JSON.stringify([item.partition, item.sort, item.value])}\n`)
        .join("");
    }
    yield `${JSON.stringify({ items })}\n`;
  }
  const draft = `${file}.${process.pid}.partial`;
  try {
    const output = createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true });
    await pipeline(lines, createGzip({ level: 1 }), output);
    await link(draft, file);
    return items;
  } catch (cause) {
    throw new RejoinError(`Cannot write the backup ${file}: ${messageOf(cause)}`, { cause });
  } finally {
    await rm(draft, { force: true });
  }
}

/** Hands over the items a page at a time. It throws at the first fault, so read it once to check it. */
export async function readBackupFile(
  file: string,
  onPage: (items: Item[]) => Promise<void>,
): Promise<Header & { items: number }> {
  let head: Header | undefined;
  let declared: number | undefined;
  let items = 0;
  let page: Item[] = [];
  let characters = 0;
  for await (const line of linesOf(file)) {
    if (!head) {
      checkFormat("The backup", parse(file, versioned, line).format);
      head = parse(file, header, line);
    } else if (line.startsWith("{")) {
      declared = parse(file, trailer, line).items;
    } else {
      const [partition, sort, value] = parse(file, itemLine, line);
      checkLimits({ partition, sort });
      items++;
      characters += value.length;
      page.push({ partition, sort, value });
      if (page.length < ITEMS_AT_ONCE && characters < CHARACTERS_AT_ONCE) continue;
      await onPage(page);
      page = [];
      characters = 0;
    }
  }
  if (!head || declared !== items) throw new RejoinError(`The backup ${file} is not whole.`);
  await onPage(page);
  return { ...head, items };
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const input = createGunzip();
  const reading = pipeline(createReadStream(file), input);
  // The same failure reaches the loop below.
  reading.catch(() => {});
  try {
    // Node's own reader keeps a thousand lines ahead, and one line may be a whole large group.
    let unfinished = "";
    for await (const text of input.setEncoding("utf8")) {
      const lines: string[] = text.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      yield* lines;
    }
    if (unfinished) yield unfinished;
    await reading;
  } catch (cause) {
    throw new RejoinError(`Cannot read the backup ${file}: ${messageOf(cause)}`, { cause });
  } finally {
    input.destroy();
  }
}

function parse<T>(file: string, schema: z.ZodType<T>, line: string): T {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    throw new RejoinError(`${file} is not a Rejoin backup, or it is damaged.`);
  }
}
