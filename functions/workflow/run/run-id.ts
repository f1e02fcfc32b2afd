import { randomBytes } from "node:crypto";

/** Such as `20270102-094532-3fa1`: in order of time, and easy to read out. */
export function newRunId(now: number): string {
  const time = new Date(now).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${randomBytes(2).toString("hex")}`;
}
