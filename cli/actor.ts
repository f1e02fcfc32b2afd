import { userInfo } from "node:os";
import type { Site } from "../functions/operations/site.ts";

/** The login under which a person decides. It comes from the system, never from a flag or a variable. */
export async function actorOf(site: Site): Promise<string> {
  if (!("deployment" in site)) return osUser();
  const { callerArn } = await import("../functions/operations/stack/caller.ts");
  return callerArn();
}

function osUser(): string {
  try {
    return userInfo().username;
  } catch (error) {
    // A container may run under a number that has no name.
    if (!process.geteuid) throw error;
    return `uid:${process.geteuid()}`;
  }
}
