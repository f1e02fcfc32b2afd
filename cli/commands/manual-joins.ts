import { direct, type Wish } from "../../functions/operations/manual-joins/direct.ts";
import { listOrphans } from "../../functions/operations/manual-joins/orphans.ts";
import { listDirectives, listRulings } from "../../functions/operations/manual-joins/rulings.ts";
import { actorOf } from "../actor.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { printJson, printLines } from "../terminal.ts";
import { acceptedLines, orphanLines, rulingLines } from "../views/manual-joins.ts";

type Options = GlobalOptions & Pick<Wish, "replace" | "asIs">;

export function directCommand(wish: Wish, options: Options): Promise<void> {
  const { replace, asIs } = options;
  return withSite(options, async (site) => {
    const directive = await direct(site, { ...wish, replace, asIs }, await actorOf(site));
    await (options.json ? printJson({ directive }) : printLines(acceptedLines(directive)));
  });
}

export function rulingsCommand(connector: string | undefined, options: GlobalOptions) {
  return withSite(options, (site) => {
    const [rulings, waiting] = [listRulings(site, connector), listDirectives(site, connector)];
    return options.json
      ? printJson({ rulings, waiting })
      : printLines(rulingLines(rulings, waiting));
  });
}

export function orphansCommand(connector: string | undefined, options: GlobalOptions) {
  return withSite(options, (site) => {
    const orphans = listOrphans(site, connector);
    return options.json ? printJson({ orphans }) : printLines(orphanLines(orphans));
  });
}
