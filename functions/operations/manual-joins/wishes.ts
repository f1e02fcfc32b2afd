import type { JoinOutlook, JoinWish } from "../shapes/inbox.ts";
import type { Site } from "../site.ts";
import { type Accepted, direct, type Wish, weigh } from "./direct.ts";

// Manual joins for a face that knows exactly which object and identity it means.

export async function weighJoin(site: Site, wish: JoinWish, by: string): Promise<JoinOutlook> {
  return outlookOf((await weigh(site, named(wish), by)).accepted);
}

export async function joinByHand(site: Site, wish: JoinWish, by: string): Promise<JoinOutlook> {
  return outlookOf(await direct(site, named(wish), by));
}

function named({ space, anchor, ...wish }: JoinWish): Wish {
  return { ...wish, connector: space, name: anchor };
}

function outlookOf({ about, follows }: Accepted): JoinOutlook {
  return { consequence: `The next run will ${about}.`, follows };
}
