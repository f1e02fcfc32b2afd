import { createHash } from "node:crypto";
import type { LdifSettings } from "../../../config/kinds/ldif.ts";
import { RejoinError } from "../../../model/errors.ts";
import { type Lines, readLines } from "../../file/lines.ts";
import { openFile } from "../../file/open-file.ts";
import type { Outline } from "../../file/outline.ts";
import type { StoredFile } from "../../file/stored-file.ts";
import { requireWhole } from "../../file/wholeness.ts";
import { MAX_RECORD_LENGTH } from "../blocks.ts";

/** A text file as it is at one moment. To read it fails once it has changed. */
export interface Edition {
  readonly location: string;
  readonly version: string;
  lines(): Lines;
  /** The same for as long as the content is, also if the file is copied. */
  contentId(): Promise<string>;
  /** Throws if the read that `outline` followed may have been of a file that was cut short. */
  requireWhole(outline: Outline): Promise<void>;
}

export async function presentEdition(
  path: string,
  { encoding, settle }: LdifSettings,
): Promise<Edition> {
  const file = await openFile(path);
  const { location } = file;
  const version = await file.version();
  if (version === undefined) {
    throw new RejoinError(`${location} does not exist. Put the file there, or correct its name.`);
  }
  const options = { location, encoding, maxLineLength: MAX_RECORD_LENGTH };
  return {
    location,
    version,
    lines: () => readLines(file.read(version), options),
    contentId: async () => (file.hasFixedVersions ? version : digestOf(file, version)),
    requireWhole: (outline) => requireWhole(outline, file, version, settle),
  };
}

async function digestOf(file: StoredFile, version: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of file.read(version)) hash.update(chunk);
  return hash.digest("hex");
}
