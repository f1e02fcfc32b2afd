import { type Context, Hono } from "hono";
import { withoutDigests } from "../../functions/operations/excerpts.ts";
import { only, ROLES, type Role, type SignedIn } from "../access/user.ts";
import type { Actions, Reads } from "./types.ts";

type Handler<Path extends string, Answer> = (context: Context<SignedIn, Path>) => Promise<Answer>;

/** Adds routes that must name their roles, and give what `types.ts` says. */
export class Routes {
  readonly app = new Hono<SignedIn>();

  read<Path extends keyof Reads>(
    path: Path,
    handle: Handler<Path, Reads[Path]["gives"] | Response>,
  ): void {
    this.#add("GET", path, ROLES, handle);
  }

  act<Path extends keyof Actions>(
    path: Path,
    roles: readonly Role[],
    handle: Handler<Path, Actions[Path]["gives"]>,
  ): void {
    this.#add("POST", path, roles, handle);
  }

  #add<Path extends string>(
    method: string,
    path: Path,
    roles: readonly Role[],
    handle: Handler<Path, object>,
  ): void {
    this.app.on(method, path, only(...roles), async (context) => {
      const answer = await handle(context);
      if (answer instanceof Response) return answer;
      return context.body(withoutDigests(JSON.stringify(answer)), 200, {
        "Content-Type": "application/json",
      });
    });
  }
}
