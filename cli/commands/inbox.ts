import { userInfo } from "node:os";
import type { Decision } from "../../functions/model/inbox.ts";
import { decide, listInbox } from "../../functions/operations/inbox.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { printJson, printLines } from "../terminal.ts";
import { decisionLine, inboxLines } from "../views/inbox.ts";

export function inboxCommand(options: GlobalOptions & { all?: boolean }): Promise<void> {
  return withSite(options, (site) => {
    const items = listInbox(site, options.all);
    return options.json ? printJson({ items }) : printLines(inboxLines(items));
  });
}

export function decideCommand(
  id: string,
  answer: Decision["answer"],
  options: GlobalOptions & { with?: string },
): Promise<void> {
  return withSite(options, async (site) => {
    const item = await decide(site, id, answer, userInfo().username, options.with);
    await (options.json ? printJson({ item }) : printLines([decisionLine(item, answer)]));
  });
}
