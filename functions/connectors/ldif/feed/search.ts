import type { LdifSettings } from "../../../config/kinds/ldif.ts";
import type { ConnectorPlan } from "../../../config/topology.ts";
import type { ChangePage, ChangeSearch, Page, Searched } from "../../contract.ts";
import { Outline, withMark } from "../../file/outline.ts";
import type { Scope } from "../scope.ts";
import { changesAfter, type Feed, readWholeFeed } from "./feed.ts";
import { type Edition, presentEdition } from "./files.ts";
import { readLog } from "./log.ts";
import { type Position, parsePosition, positionAtEnd, requireSequel } from "./position.ts";

/** Reads a feed, and follows it from a checkpoint. */
export class FeedSearch implements ChangeSearch {
  readonly #settings: LdifSettings;
  readonly #readDigest: string;
  readonly #scopes: readonly Scope[];
  /** What the next read must show, since the checkpoint will be stored as that read's. */
  #promised: Followed | undefined;

  constructor({ settings, readDigest }: ConnectorPlan<LdifSettings>, scopes: readonly Scope[]) {
    this.#settings = settings;
    this.#readDigest = readDigest;
    this.#scopes = scopes;
  }

  async checkpoint(): Promise<string> {
    this.#promised = undefined;
    this.#promised = await this.#follow(await this.#files());
    return JSON.stringify(this.#promised.position);
  }

  async since(checkpoint: string, onPage: (page: ChangePage) => Promise<void>): Promise<Searched> {
    this.#promised = undefined;
    const last = parsePosition(checkpoint);
    if (!last) return { distrust: "The checkpoint is not that of a feed." };
    const files = await this.#files();
    if (files.log.version === last.version && files.snapshotId === last.snapshot) {
      return { checkpoint };
    }
    const { feed, position } = await this.#follow(files);
    requireSequel(last, position, feed.log);
    if (position.snapshot !== last.snapshot) return { distrust: "It has a new snapshot." };
    // Only a full read reports a record, and later sees that it is finished.
    const pages =
      position.unfinished || last.unfinished ? undefined : await changesAfter(last.count, feed);
    if (!pages) return { distrust: "What cannot be used in it has changed." };
    for (const page of pages) await onPage(page);
    return { checkpoint: withMark(checkpoint, JSON.stringify(position)) };
  }

  async *read(last = ""): AsyncIterable<Page> {
    const promised = this.#promised;
    this.#promised = undefined;
    const { feed, position } = promised ?? (await this.#follow(await this.#files()));
    const before = parsePosition(last);
    if (before) requireSequel(before, position, feed.log);
    const outline = new Outline(this.#readDigest, last, true);
    yield* readWholeFeed(feed, outline);
    const checkpoint = outline.checkpointAt(JSON.stringify(position));
    const type = this.#scopes[0]?.type;
    if (type) yield { type, entries: [], rejects: [], checkpoint };
  }

  async #files(): Promise<Files> {
    const { path, snapshot: snapshotPath } = this.#settings;
    const snapshot = snapshotPath ? await presentEdition(snapshotPath, this.#settings) : undefined;
    const snapshotId = (await snapshot?.contentId()) ?? "";
    return { snapshot, snapshotId, log: await presentEdition(path, this.#settings) };
  }

  async #follow(files: Files): Promise<Followed> {
    const log = await readLog(files.log.lines(), files.log.location);
    const position = positionAtEnd(log, files.log.version, files.snapshotId);
    return { position, feed: { log, snapshot: files.snapshot, scopes: this.#scopes } };
  }
}

interface Followed {
  readonly feed: Feed;
  readonly position: Position;
}

interface Files {
  readonly log: Edition;
  readonly snapshot?: Edition;
  readonly snapshotId: string;
}
