import { messageOf, RejoinError } from "../model/errors.ts";
import { readWhole } from "./file/open-file.ts";

/** The certificates to trust instead of the public ones, if the settings name any. */
export async function readAuthorities(caFile: string | undefined): Promise<Buffer | undefined> {
  if (caFile === undefined) return undefined;
  return readWhole(caFile).catch((cause) => {
    throw new RejoinError(`Cannot read \`caFile\`: ${messageOf(cause)}`);
  });
}
