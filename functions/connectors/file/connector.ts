import { createHash, type Hash } from "node:crypto";
import type { ConnectorPlan } from "../../config/topology.ts";
import type { Change, Entry, Outcome } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import type { ChangeSearch, Connector, Mark, Page } from "../contract.ts";
import { applyEdits } from "./edits.ts";
import { type BinaryFormat, type FileFormat, refuseWrites } from "./format.ts";
import { type Lines, readLines, type TextOptions } from "./lines.ts";
import { markIn, Outline } from "./outline.ts";
import { describePages, entriesMarked } from "./pages.ts";
import { changedWhile, type StoredFile, UnsettledWrite } from "./stored-file.ts";
import { requireWhole } from "./wholeness.ts";

interface FilePlan extends Pick<ConnectorPlan, "spaces" | "readDigest"> {
  readonly settings: {
    readonly path: string;
    readonly encoding?: string;
    readonly settle?: string;
  };
}

const ABSENT = "absent";

/** A file as a connected system. Its checkpoint starts with a fixed version, or else a digest. */
export class FileConnector implements Connector {
  readonly #plan: FilePlan;
  readonly #file: StoredFile;
  readonly #format: FileFormat | BinaryFormat;
  /** The checkpoint that the next read must match, since it will be stored as that read's. */
  #promised: string | undefined;
  readonly lookUp?: Connector["lookUp"];

  constructor(plan: FilePlan, file: StoredFile, format: FileFormat | BinaryFormat) {
    this.#plan = plan;
    this.#file = file;
    this.#format = format;
    const text = this.#text;
    const lookUp = text?.lookUp;
    if (!lookUp) return;
    this.lookUp = async (type, probes) =>
      lookUp(this.#lines(this.#bytes(await this.#version()), text), type, probes);
  }

  readonly changes: ChangeSearch = {
    checkpoint: async () => {
      this.#promised = await this.#checkpoint();
      return this.#promised;
    },
    since: async (checkpoint) => {
      this.#promised = undefined;
      return (await this.#checkpoint()) === markIn(checkpoint) ? { checkpoint } : {};
    },
  };

  async check(): Promise<string> {
    const { location } = this.#file;
    if (this.#plan.spaces.some((space) => space.outbound.flows.length > 0)) this.#requireUtf8();
    if ((await this.#version()) === undefined) return `${location} is created by the first write`;
    const names = this.#text?.hasNoHeader ? this.#plan.spaces[0]?.attributes : undefined;
    return describePages(this.read(), location, names);
  }

  async *read(last?: string): AsyncIterable<Page> {
    const promised = this.#promised;
    this.#promised = undefined;
    const version = await this.#version();
    const hash = this.#file.hasFixedVersions ? undefined : createHash("sha256");
    const outline = this.#outline(last);
    for await (const page of this.#pages(this.#bytes(version, hash), outline)) {
      outline?.add(page);
      yield page;
    }
    const found = hash?.digest("hex") ?? version ?? ABSENT;
    if (promised !== undefined && promised !== found)
      throw changedWhile("read", this.#file.location);
    if (!outline) return;
    await requireWhole(outline, this.#file, version, this.#plan.settings.settle);
    const type = this.#plan.spaces[0]?.objectType;
    if (type) yield { type, entries: [], rejects: [], checkpoint: outline.checkpointAt(found) };
  }

  async fetch(type: string, marks: readonly Mark[]): Promise<Entry[]> {
    return entriesMarked(this.#pages(this.#bytes(await this.#version())), type, marks);
  }

  /** One pass decides every change and a second copies the file, so neither holds it in memory. */
  async write(type: string, changes: readonly Change[]): Promise<Outcome[]> {
    const format = this.#text ?? refuseWrites(this.#file.location);
    this.#requireUtf8();
    this.#promised = undefined;
    const version = await this.#version();
    const current = this.#lines(this.#bytes(version), format);
    const { edits, outcomes } = await format.revise(current, type, changes);
    if (edits.length === 0) return outcomes;
    const original = this.#lines(this.#bytes(version), format, { keepBom: true });
    try {
      await this.#file.replace(version, applyEdits(original, edits));
      return outcomes;
    } catch (error) {
      if (!(error instanceof UnsettledWrite)) throw error;
      const unknown: Outcome = { status: "unknown", message: error.message };
      return outcomes.map((outcome) => (outcome.status === "done" ? unknown : outcome));
    }
  }

  async close(): Promise<void> {}

  get #text(): FileFormat | undefined {
    return "readBytes" in this.#format ? undefined : this.#format;
  }

  get #isSource(): boolean {
    return this.#plan.spaces.some((space) => space.project || space.inbound.flows.length > 0);
  }

  /** Only where a file that was cut short would pass, and would make people leave. */
  #outline(last: string | undefined): Outline | undefined {
    const format = this.#text;
    if (!format || format.showsItsEnd || !this.#isSource) return undefined;
    return new Outline(this.#plan.readDigest, last, format.closesWithBlankLine);
  }

  #pages(bytes: AsyncIterable<Uint8Array>, outline?: Outline): AsyncIterable<Page> {
    const format = this.#format;
    if ("readBytes" in format) return format.readBytes(bytes);
    const { quote } = format;
    const mayLeaveOut = (part: string) => quote === undefined || !part.includes(quote);
    const lines = this.#lines(bytes, format, { mayLeaveOut });
    return format.read(outline?.following(lines) ?? lines);
  }

  /** Only a pure target may be missing: an absent source would say that everyone has left. */
  async #version(): Promise<string | undefined> {
    const version = await this.#file.version();
    const { spaces } = this.#plan;
    if (version !== undefined || (!this.#isSource && spaces.some((space) => space.provision))) {
      return version;
    }
    throw new RejoinError(
      `${this.#file.location} does not exist. Put the file there, or correct \`path\`.`,
    );
  }

  async *#bytes(version: string | undefined, hash?: Hash): AsyncIterable<Uint8Array> {
    if (version === undefined) return;
    for await (const chunk of this.#file.read(version)) {
      hash?.update(chunk);
      yield chunk;
    }
  }

  async #checkpoint(): Promise<string> {
    const version = await this.#version();
    if (this.#file.hasFixedVersions) return version ?? ABSENT;
    const hash = createHash("sha256");
    for await (const chunk of this.#bytes(version)) hash.update(chunk);
    return hash.digest("hex");
  }

  #lines(
    bytes: AsyncIterable<Uint8Array>,
    { maxLineLength }: FileFormat,
    more?: Pick<TextOptions, "keepBom" | "mayLeaveOut">,
  ): Lines {
    const { location } = this.#file;
    const { encoding = "utf-8" } = this.#plan.settings;
    return readLines(bytes, { location, encoding, maxLineLength, ...more });
  }

  #requireUtf8(): void {
    if (new TextDecoder(this.#plan.settings.encoding).encoding === "utf-8") return;
    throw new RejoinError(
      `${this.#file.location} cannot be a target, because only UTF-8 is written. Save it as UTF-8 and remove \`encoding\`.`,
    );
  }
}
