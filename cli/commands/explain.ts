import { RejoinError } from "../../functions/model/errors.ts";
import { explain } from "../../functions/operations/explain/explain.ts";
import { search } from "../../functions/operations/search.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { printJson, printLines } from "../terminal.ts";
import { explanationLines, hitLines } from "../views/explain.ts";

export function explainCommand(query: string, options: GlobalOptions): Promise<void> {
  return withSite(options, async (site) => {
    const explanation = await explain(site, query);
    await (options.json ? printJson(explanation) : printLines(explanationLines(explanation)));
  });
}

export function searchCommand(
  query: string,
  options: GlobalOptions & { exact?: boolean; leavers?: boolean; limit: string },
): Promise<void> {
  if (!/^[1-9]\d*$/.test(options.limit)) throw new RejoinError("--limit takes a number from 1 up.");
  return withSite(options, async (site) => {
    const { hits, more } = await search(site, query, { ...options, limit: Number(options.limit) });
    await (options.json ? printJson({ identities: hits, more }) : printLines(hitLines(hits, more)));
  });
}
