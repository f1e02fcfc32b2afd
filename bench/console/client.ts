import { tokenAccess } from "../../console/access/token.ts";
import { localDesk } from "../../console/api/local-desk.ts";
import { consoleApp } from "../../console/server.ts";
import { Background } from "../../functions/operations/background.ts";
import type { Lab } from "../lab/lab.ts";
import type { Site } from "../lab/site.ts";

export type Client = Awaited<ReturnType<typeof openConsole>>;

const ORIGIN = "http://localhost";

/** The console's API in this process, and the means to time a request to it. */
export async function openConsole(lab: Lab, { folder, open }: Site) {
  const site = await open();
  lab.atEnd(() => site.home.close());
  const background = new Background({
    site: () => site,
    signal: new AbortController().signal,
    onRun() {},
    onFault: console.error,
  });
  lab.atEnd(() => background.ended());
  const access = tokenAccess(ORIGIN, "bench");
  const app = consoleApp({
    desk: localDesk(() => site, background),
    access,
    assets: folder,
    log: console.error,
  });
  const headers = {
    authorization: `Bearer ${new URL(access.address).searchParams.get("token")}`,
    "content-type": "application/json",
  };

  async function ask(path: string, body?: object) {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    const start = performance.now();
    const response = await app.request(`${ORIGIN}/api${path}`, { headers, ...init });
    const text = await response.text();
    const seconds = (performance.now() - start) / 1000;
    if (!response.ok) throw new Error(`${path}: ${text}`);
    return { seconds, answer: path.endsWith("=csv") ? {} : JSON.parse(text) };
  }

  return { ask, tasksEnded: () => background.ended() };
}
