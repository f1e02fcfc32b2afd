import { stageByStage } from "../../functions/store/table.ts";

/** A home whose store dies at its nth write, having applied only some of it. */
export function dyingAt(home, nth) {
  let writes = 0;
  const table = {
    ...home.table,
    write: stageByStage(async (items) => {
      if (++writes < nth) return home.table.write(items);
      if (writes === nth)
        await home.table.write(items.filter((_, index) => (index + nth) % 3 === 0));
      throw new Error("The store died");
    }),
  };
  return { ...home, table };
}
