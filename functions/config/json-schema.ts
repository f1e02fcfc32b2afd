import { toJSONSchema } from "zod";
import { topologyFile } from "./schema/file.ts";

/** The text of `schema/rejoin.schema.json`, in the draft that editors support best. */
export function jsonSchemaText(): string {
  const schema = toJSONSchema(topologyFile, { io: "input", target: "draft-7" });
  return `${JSON.stringify(schema, null, 2)}\n`;
}
