import type { Context } from "hono";
import * as z from "zod";
import { ITEM_KINDS } from "../../functions/model/inbox.ts";
import { answerEntry, inboxEntries, inboxEntry } from "../../functions/operations/inbox/entries.ts";
import { answerLot, LARGEST_LOT, weighLot } from "../../functions/operations/inbox/lots.ts";
import type { Decider } from "../../functions/operations/inbox/offers.ts";
import type { SignedIn } from "../access/user.ts";
import type { Desk } from "./desk.ts";
import { bodyOf, exactText, flag, paging, queryOf, text } from "./input.ts";
import type { Routes } from "./routes.ts";

/** Which of them it takes depends on the item. */
const DECIDERS = ["operator", "approver"] as const;

const filter = {
  kind: z
    .enum(ITEM_KINDS)
    .transform((kind) => [kind])
    .optional(),
  connector: text.transform((name) => [name]).optional(),
  text: text.optional(),
};
const answer = z.enum(["approve", "reject"]);
const ids = z.array(text).min(1).max(LARGEST_LOT);
const oneAnswer = z.strictObject({ answer, seen: text, choice: z.int().min(1).optional() });
const lotWish = z.union(
  [
    z.strictObject({ answer, ids }),
    z.strictObject({ answer, filter: z.strictObject(filter), after: exactText.optional() }),
  ],
  "Give `answer`, and either `ids` or a `filter`",
);
const lotAnswer = z.strictObject({ answer, ids, count: z.int().min(1), seen: text });

export function inboxRoutes(routes: Routes, desk: Desk): void {
  routes.read("/inbox", (context) => {
    const { after, limit, ...wanted } = queryOf(context, { ...paging, ...filter, all: flag });
    return inboxEntries(desk.site(), deciderIn(context), wanted, { after, limit });
  });
  routes.read("/inbox/:id", (context) =>
    inboxEntry(desk.site(), deciderIn(context), context.req.param("id")),
  );

  routes.act("/inbox/:id/answer", DECIDERS, async (context) =>
    answerEntry(
      desk.site(),
      deciderIn(context),
      context.req.param("id"),
      await bodyOf(context, oneAnswer),
    ),
  );
  routes.act("/inbox/bulk/preview", DECIDERS, async (context) =>
    weighLot(desk.site(), deciderIn(context), await bodyOf(context, lotWish)),
  );
  routes.act("/inbox/bulk", DECIDERS, async (context) => ({
    answered: await answerLot(desk.site(), deciderIn(context), await bodyOf(context, lotAnswer)),
  }));
}

function deciderIn(context: Context<SignedIn>): Decider {
  const { name, roles } = context.var.user;
  return {
    name,
    barFrom(kind) {
      const role = kind === "approval" ? "approver" : "operator";
      return roles.includes(role) ? undefined : `This takes the role of ${role}.`;
    },
  };
}
