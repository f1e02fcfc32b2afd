import { digestOf } from "../../../config/digest.ts";
import type { ChangeSearch, Searched, Sweep } from "../../contract.ts";
import type { Layout } from "../layout.ts";
import type { Tables } from "../tables.ts";
import { type Checkpoint, parseCheckpoint } from "./position.ts";
import { follow, positionNow } from "./search.ts";
import { listMarks } from "./sweep.ts";
import type { Tracked } from "./trail.ts";

const NO_KINDS = "An added row shows as a modify.";
const ONLY_ROWS =
  "A column shows no delete, and no change to a child table that leaves it as it is.";
const REPEATS = "So many rows changed within the overlap that some may be repeated.";

export function changeSearch(tables: Tables, fetch: Sweep["fetch"]): ChangeSearch {
  const { database, plan } = tables;
  const overlapMs = plan.settings.overlap * 1000;

  async function source(): Promise<string> {
    const server = await database.within("read", async ({ label }) => label);
    const objects = Object.entries(plan.settings.objects);
    const places = objects.map(([type, { table, changes }]) => [type, table, changes]);
    // A version means nothing in a column that has another type by now.
    const versions = (await tables.layouts()).map(({ trail }) => trail?.version.type);
    return digestOf([server, places, versions]);
  }

  return {
    async checkpoint() {
      const positions: Checkpoint["positions"] = {};
      for (const layout of (await tables.layouts()).filter(isTracked)) {
        positions[layout.type] = await positionNow(database, layout, overlapMs);
      }
      return JSON.stringify({ source: await source(), positions });
    },

    async since(text, onPage): Promise<Searched> {
      const checkpoint = parseCheckpoint(text);
      if (checkpoint?.source !== (await source())) {
        return { distrust: "It is malformed, or from another database or table." };
      }
      const limits = new Set([NO_KINDS]);
      let sweep: "now" | "regularly" = "regularly";
      for (const layout of await tables.layouts()) {
        const before = checkpoint.positions[layout.type];
        const followed =
          before && isTracked(layout)
            ? await follow(database, layout, { before, overlapMs }, onPage)
            : undefined;
        if (followed && "distrust" in followed) return followed;
        if (followed) checkpoint.positions[layout.type] = followed.position;
        if (followed?.repeats) limits.add(REPEATS);
        if (layout.trail?.isLog === false) limits.add(ONLY_ROWS);
        if (followed?.isComplete) continue;
        limits.add(
          `Changes to ${layout.type} are left out: they are too many, or it has no \`changes\`.`,
        );
        sweep = "now";
      }
      return { checkpoint: JSON.stringify(checkpoint), sweep, limits: [...limits] };
    },

    sweep: { list: () => tables.readEach(listMarks), fetch },
  };
}

function isTracked(layout: Layout): layout is Tracked {
  return layout.trail !== undefined;
}
