import { resolve } from "node:path";
import { parseS3Path } from "./addresses.ts";
import { isPacked } from "./module/files.ts";

/** Where a path in the topology file leads. */
export function locate(path: string, folder: string): string {
  return parseS3Path(path) || isPacked(path) ? path : resolve(folder, path);
}
