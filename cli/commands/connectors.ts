import { pause, queueOf } from "../../functions/operations/connectors.ts";
import { actorOf } from "../actor.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { printJson, printLines } from "../terminal.ts";
import { queueLines } from "../views/status.ts";

export function pauseCommand(connector: string, paused: boolean, options: GlobalOptions) {
  const outcome = paused
    ? "is paused: it is neither read nor written"
    : "is read and written again";
  return withSite(
    options,
    async (site) => {
      await pause(site, connector, paused, await actorOf(site));
      await (options.json
        ? printJson({ connector, paused })
        : printLines([`${connector} ${outcome}.`]));
    },
    { createsState: true },
  );
}

export function queueCommand(connector: string, options: GlobalOptions): Promise<void> {
  return withSite(options, async (site) => {
    const contents = await queueOf(site, connector);
    await (options.json ? printJson(contents) : printLines(queueLines(contents)));
  });
}
