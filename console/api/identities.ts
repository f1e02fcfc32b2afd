import * as z from "zod";
import { identityDetail } from "../../functions/operations/browse/identity.ts";
import { browseObjects, objectDetail } from "../../functions/operations/browse/objects.ts";
import { browsePeople } from "../../functions/operations/browse/people.ts";
import { timelineOf } from "../../functions/operations/journal/timeline.ts";
import { joinByHand, weighJoin } from "../../functions/operations/manual-joins/wishes.ts";
import { listSpaces } from "../../functions/operations/overview/overview.ts";
import type { Desk } from "./desk.ts";
import { bodyOf, exactText, flag, identityId, paging, queryOf, text } from "./input.ts";
import type { Routes } from "./routes.ts";

const peopleQuery = { ...paging, text: text.optional(), leavers: flag };
const objectQuery = { ...paging, space: text, text: text.optional(), unlinked: flag };
const object = { space: text, anchor: exactText };
const joinWish = z.discriminatedUnion("action", [
  z.strictObject({
    ...object,
    action: z.literal("link"),
    identity: identityId,
    replace: z.boolean().optional(),
  }),
  z.strictObject({
    ...object,
    action: z.enum(["unlink", "exclude", "include", "lift", "project"]),
  }),
]);

export function identityRoutes(routes: Routes, desk: Desk): void {
  routes.read("/identities", (context) => browsePeople(desk.site(), queryOf(context, peopleQuery)));
  routes.read("/identities/:id", ({ req }) => identityDetail(desk.site(), req.param("id")));
  routes.read("/identities/:id/timeline", (context) =>
    timelineOf(desk.site(), context.req.param("id"), queryOf(context, paging)),
  );
  routes.read("/spaces", async () => ({ items: await listSpaces(desk.site()) }));
  routes.read("/objects", (context) => browseObjects(desk.site(), queryOf(context, objectQuery)));
  routes.read("/object", (context) => {
    const { space, anchor } = queryOf(context, object);
    return objectDetail(desk.site(), space, anchor);
  });

  routes.act("/joins/preview", ["operator"], async (context) =>
    weighJoin(desk.site(), await bodyOf(context, joinWish), context.var.user.name),
  );
  routes.act("/joins", ["operator"], async (context) =>
    joinByHand(desk.site(), await bodyOf(context, joinWish), context.var.user.name),
  );
}
