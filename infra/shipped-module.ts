import { isNode, parseDocument } from "yaml";
import { packedLocation } from "../functions/config/module/files.ts";
import { loadModule } from "../functions/config/module/load.ts";

/**
 * The topology file with the module's compiled code in the place of its path. That one file is then
 * all that the functions and `rejoin --stack` need.
 */
export function withModuleInside(text: string, location: string, folder: string): string {
  const node = parseDocument(text).get("module", true);
  if (!isNode(node) || !node.range) throw new Error("The topology file names no module");
  const [start, end] = node.range;
  const typed = text.slice(start, end).trimEnd();
  const packed = JSON.stringify(packedLocation(loadModule(location, folder).packed));
  return text.slice(0, start) + packed + text.slice(start + typed.length);
}
