import { RejoinError } from "../../model/errors.ts";

/** The bytes of one file, wherever they are kept. A failure is a `RejoinError` that names the file. */
export interface StoredFile {
  /** For messages. */
  readonly location: string;
  /** A version's content never changes, so to know the version is to know the content. */
  readonly hasFixedVersions: boolean;
  /** Differs after every change. Nothing when the file does not exist but could be created. */
  version(): Promise<string | undefined>;
  /** When it was last written to. Absent where a file can never be seen half written. */
  writtenAt?(): Promise<number | undefined>;
  /** Ending without an error is the promise that every byte was of `version`. */
  read(version: string): AsyncIterable<Uint8Array>;
  /** Takes effect whole or not at all, and only if the file is still at `version`. */
  replace(version: string | undefined, content: AsyncIterable<Uint8Array>): Promise<void>;
}

/** The write is neither done nor undone: its answer was lost, or it may not survive a power cut. */
export class UnsettledWrite extends Error {
  override name = "UnsettledWrite";
}

export function changedWhile(verb: "read" | "write", location: string): RejoinError {
  return new RejoinError(
    verb === "read"
      ? `${location} changed while it was being read. Run again once it is complete.`
      : `${location} changed while it was being written, so it was left as it is.`,
  );
}
