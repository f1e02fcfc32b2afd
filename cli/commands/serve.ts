import { once } from "node:events";
import { watchFile } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { localDesk } from "../../console/api/local-desk.ts";
import { loadTopology } from "../../functions/config/load.ts";
import { messageOf, RejoinError } from "../../functions/model/errors.ts";
import type { Report } from "../../functions/model/run.ts";
import { Background } from "../../functions/operations/background.ts";
import { type ServeOptions, serve } from "../../functions/operations/serve.ts";
import type { Site } from "../../functions/operations/site.ts";
import type { StackSite } from "../../functions/operations/stack/site.ts";
import { actorOf } from "../actor.ts";
import { type ConsoleFlags, withConsole } from "../console.ts";
import { secondsIn } from "../duration.ts";
import { DEFAULT_CONFIG, type GlobalOptions, withSite } from "../site.ts";
import { plain, printError } from "../terminal.ts";
import { failureLines, oneLine } from "../views/summary.ts";
import { closingLine } from "../views/verify.ts";

interface ServeFlags extends GlobalOptions, ConsoleFlags {
  readonly verifyEvery?: string;
}

const log = (message: string) => printError(`${new Date().toISOString()} ${message}`);

const LISTENERS: Omit<ServeOptions, "signal" | "verifySeconds"> = {
  onRun(report: Report) {
    const line = oneLine(report);
    if (line) log(line);
    for (const failure of failureLines(report)) log(failure);
  },
  onVerdict: (verdict) => log(closingLine(verdict)),
  onFault: (subject, message) =>
    log(message ? `${subject} failed: ${plain(message)}` : `${subject} is back.`),
};

export function serveCommand(flags: ServeFlags): Promise<void> {
  if (!/^\d{1,5}$/.test(flags.port)) throw new RejoinError("--port takes a number.");
  if (flags.stack !== undefined && flags.verifyEvery !== undefined) {
    throw new RejoinError("A stack verifies on its own schedule. Leave out --verify-every.");
  }
  const verifySeconds = secondsIn("--verify-every", flags.verifyEvery ?? "24h");
  return withSite(
    flags,
    (site) =>
      "deployment" in site ? serveStack(site, flags) : serveHere(site, flags, verifySeconds),
    { createsState: true },
  );
}

async function serveHere(opened: Site, flags: ServeFlags, verifySeconds: number): Promise<void> {
  const file = flags.config ?? DEFAULT_CONFIG;
  let site = opened;
  let restart = new AbortController();
  const stop = stopSignal();
  watchFile(file, { interval: 500, persistent: false }, async () => {
    try {
      site = { ...site, topology: await loadTopology(file), hasRefusedEdit: false };
      log(`Taking up the changed ${file}.`);
      if (!isDeepStrictEqual(site.topology.console, opened.topology.console)) {
        log('The change under "console" takes effect when serve is started again.');
      }
      restart.abort();
    } catch (error) {
      site = { ...site, hasRefusedEdit: true };
      log(`Going on under the topology as it was:\n${messageOf(error)}`);
    }
  });

  const background = new Background({ ...LISTENERS, site: () => site, signal: stop });
  const team = site.topology.console;
  const audience = team ? { team } : { person: await actorOf(site) };
  await withConsole(flags, { desk: localDesk(() => site, background), audience, log }, async () => {
    for (; !stop.aborted; restart = new AbortController()) {
      const signal = AbortSignal.any([stop, restart.signal]);
      await serve(site, { ...LISTENERS, signal, verifySeconds });
    }
  }).finally(() => background.ended());
}

/** A stack polls by itself. Previews and verifications are done here, as the commands do them. */
async function serveStack(site: StackSite, flags: ServeFlags): Promise<void> {
  const { stackDesk } = await import("../../console/api/stack-desk.ts");
  const audience = { person: await actorOf(site) };
  const stop = stopSignal();
  const stopped = once(stop, "abort");
  const background = new Background({ ...LISTENERS, site: () => site, signal: stop });
  const desk = stackDesk(site, site.deployment.stateMachineArn, async (id) =>
    background.startTask(id),
  );
  await withConsole(flags, { desk, audience, log }, () => stopped).finally(() =>
    background.ended(),
  );
}

/** A second signal of the same kind ends the process at once, which loses nothing either. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  return stop.signal;
}
