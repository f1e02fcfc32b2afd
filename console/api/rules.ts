import * as z from "zod";
import { statedRules } from "../../functions/operations/rules/stated-rules.ts";
import { trial } from "../../functions/operations/rules/trial.ts";
import { ROLES } from "../access/user.ts";
import type { Desk } from "./desk.ts";
import { bodyOf, exactText, identityId, text } from "./input.ts";
import type { Routes } from "./routes.ts";

const trialWish = z.strictObject({
  expression: text,
  on: z.union(
    [z.strictObject({ identity: identityId }), z.strictObject({ space: text, anchor: exactText })],
    "Give an `identity` by its id, or a `space` and an `anchor`",
  ),
});

export function ruleRoutes(routes: Routes, desk: Desk): void {
  routes.read("/rules", async () => ({ items: statedRules(desk.site().topology) }));

  // It changes nothing, and shows nothing that a viewer cannot see.
  routes.act("/rules/try", ROLES, async (context) => {
    const { expression, on } = await bodyOf(context, trialWish);
    return trial(desk.site(), expression, on);
  });
}
