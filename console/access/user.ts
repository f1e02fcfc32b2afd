import { createMiddleware } from "hono/factory";
import { HTTPException } from "hono/http-exception";

/** Everyone who is let in may look. Operators act on the engine, and approvers answer approvals. */
export const ROLES = ["viewer", "operator", "approver"] as const;

export type Role = (typeof ROLES)[number];

export interface User {
  /** The login under which their decisions are journaled, and which approval rules name. */
  readonly name: string;
  readonly roles: readonly Role[];
}

export interface SignedIn {
  readonly Variables: { readonly user: User };
}

/** Lets through those who have any of these roles. */
export function only(...roles: readonly Role[]) {
  return createMiddleware<SignedIn>(async (context, next) => {
    requireRole(context.var.user, ...roles);
    await next();
  });
}

function requireRole(user: User, ...roles: readonly Role[]): void {
  if (roles.some((role) => user.roles.includes(role))) return;
  throw new HTTPException(403, { message: `This takes the role of ${roles.join(" or ")}.` });
}
