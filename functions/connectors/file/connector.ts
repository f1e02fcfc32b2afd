import { createHash, type Hash } from "node:crypto";
import type { CsvSettings } from "../../config/kinds/csv.ts";
import type { LdifSettings } from "../../config/kinds/ldif.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import type { Change, Entry, Outcome } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import type { ChangeSearch, Connector, Mark, Page } from "../contract.ts";
import { applyEdits } from "./edits.ts";
import type { FileFormat } from "./format.ts";
import { type Lines, readLines } from "./lines.ts";
import { changedWhile, type StoredFile, UnsettledWrite } from "./stored-file.ts";

type FilePlan = ConnectorPlan<CsvSettings | LdifSettings>;

const ABSENT = "absent";

/** A text file as a connected system. Its checkpoint is a fixed version, or else a digest. */
export class FileConnector implements Connector {
  readonly #plan: FilePlan;
  readonly #file: StoredFile;
  readonly #format: FileFormat;
  /** The checkpoint that the next read must match, since it will be stored as that read's. */
  #promised: string | undefined;

  constructor(plan: FilePlan, file: StoredFile, format: FileFormat) {
    this.#plan = plan;
    this.#file = file;
    this.#format = format;
  }

  readonly changes: ChangeSearch = {
    checkpoint: async () => {
      this.#promised = await this.#checkpoint();
      return this.#promised;
    },
    since: async (checkpoint) => {
      this.#promised = undefined;
      return (await this.#checkpoint()) === checkpoint ? { checkpoint } : {};
    },
  };

  async check(): Promise<string> {
    const { location } = this.#file;
    if (this.#plan.spaces.some((space) => space.outbound.flows.length > 0)) this.#requireUtf8();
    if ((await this.#version()) === undefined) return `${location} is created by the first write`;
    let count = 0;
    let unusable = 0;
    let example = "";
    for await (const { entries, rejects } of this.read()) {
      count += entries.length;
      unusable += rejects.length;
      example ||= rejects[0] ?? "";
    }
    const found = `${count} ${count === 1 ? "object" : "objects"} in ${location}`;
    return unusable === 0 ? found : `${found}, and ${unusable} that cannot be used: ${example}`;
  }

  async *read(): AsyncIterable<Page> {
    const promised = this.#promised;
    this.#promised = undefined;
    const version = await this.#version();
    const hash = this.#file.hasFixedVersions ? undefined : createHash("sha256");
    yield* this.#format.read(this.#lines(this.#bytes(version, hash)));
    const found = hash?.digest("hex") ?? version ?? ABSENT;
    if (promised !== undefined && promised !== found)
      throw changedWhile("read", this.#file.location);
  }

  /** It costs a pass over the whole file, however few the marks. */
  async fetch(type: string, marks: readonly Mark[]): Promise<Entry[]> {
    const wanted = new Set(marks.map(({ anchor }) => anchor));
    const found: Entry[] = [];
    for await (const page of this.#format.read(this.#lines(this.#bytes(await this.#version())))) {
      if (page.type !== type) continue;
      // A copy, since a slice of text would keep its whole chunk of the file in memory.
      for (const entry of page.entries) {
        if (wanted.has(entry.anchor)) found.push(structuredClone(entry));
      }
    }
    return found;
  }

  /** One pass decides every change and a second copies the file, so neither holds it in memory. */
  async write(type: string, changes: readonly Change[]): Promise<Outcome[]> {
    this.#requireUtf8();
    this.#promised = undefined;
    const version = await this.#version();
    const current = this.#lines(this.#bytes(version));
    const { edits, outcomes } = await this.#format.revise(current, type, changes);
    if (edits.length === 0) return outcomes;
    const original = this.#lines(this.#bytes(version), { keepBom: true });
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

  /** Only a pure target may be missing: an absent source would say that everyone has left. */
  async #version(): Promise<string | undefined> {
    const version = await this.#file.version();
    const { spaces } = this.#plan;
    const isSource = spaces.some((space) => space.project || space.inbound.flows.length > 0);
    if (version !== undefined || (!isSource && spaces.some((space) => space.provision))) {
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

  #lines(bytes: AsyncIterable<Uint8Array>, { keepBom = false } = {}): Lines {
    const { location } = this.#file;
    const { encoding } = this.#plan.settings;
    const { maxLineLength } = this.#format;
    return readLines(bytes, { location, encoding, maxLineLength, keepBom });
  }

  #requireUtf8(): void {
    if (new TextDecoder(this.#plan.settings.encoding).encoding === "utf-8") return;
    throw new RejoinError(
      `${this.#file.location} cannot be a target, because only UTF-8 is written. Save it as UTF-8 and remove \`encoding\`.`,
    );
  }
}
