import { RejoinError } from "../../functions/model/errors.ts";

const LOST = { status: "unknown", message: "injected: no answer came" };
const PAGE = 3;

/** One process's connector to a system, with all that can go wrong on the way. */
export function connectorFor(actor, world, system, plan) {
  const spaces = new Map(plan.spaces.map((space) => [space.objectType, space]));

  function shown({ type, anchor, dn, attributes }) {
    const named = Object.entries(attributes).filter(([name]) =>
      spaces.get(type).attributes.has(name),
    );
    return { anchor, dn, attributes: Object.fromEntries(named.map(([k, v]) => [k, [...v]])) };
  }

  function reach(action) {
    if (actor.suffers("unreachable system", 0.03)) throw new RejoinError("injected: it is busy");
    return actor.call(action);
  }

  /** It shows the system as it was when the read began, however long that takes. */
  async function* read() {
    const entries = await reach(() => [...system.entries.values()]);
    if (system.mayReadEmpty?.() && actor.suffers("empty read", 0.04)) return;
    for (let start = 0; start < entries.length; start += PAGE) {
      if (actor.suffers("partial read", 0.04)) throw new RejoinError("injected: cut off");
      const page = await actor.call(() => entries.slice(start, start + PAGE));
      for (const type of spaces.keys()) {
        yield { type, entries: page.filter((one) => one.type === type).map(shown), rejects: [] };
      }
    }
  }

  const fetch = (_type, marks) =>
    reach(() => marks.flatMap(({ anchor }) => system.entries.get(anchor) ?? []).map(shown));

  async function since(checkpoint, onPage) {
    if (actor.suffers("lost checkpoint", 0.03))
      return { distrust: "injected: the log was trimmed" };
    const { end, touched } = await reach(() => {
      const isBehind = system.mayLag && actor.suffers("stale log", 0.1);
      const last = isBehind ? Number(checkpoint) : system.tick();
      const marks = system.log.slice(Number(checkpoint), last).flat();
      const latest = marks.map((mark) => [mark.anchor, [mark, system.entries.get(mark.anchor)]]);
      return { end: last, touched: [...new Map(latest).values()] };
    });
    for (let start = 0; start < touched.length; start += PAGE) {
      if (actor.suffers("partial read", 0.04)) throw new RejoinError("injected: cut off");
      for (const type of spaces.keys()) {
        const page = touched.slice(start, start + PAGE).filter(([mark]) => mark.type === type);
        const entries = page.flatMap(([, entry]) => (entry ? shown(entry) : []));
        const gone = page.flatMap(([{ anchor }, entry]) => (entry ? [] : { anchor }));
        if (page.length > 0) await onPage({ type, entries, gone });
      }
    }
    return { checkpoint: `${end}` };
  }

  async function* list() {
    for await (const { type, entries, rejects } of read()) {
      yield { type, marks: entries.map(({ anchor, dn }) => ({ anchor, dn })), rejects };
    }
  }

  async function write(type, changes) {
    await reach(() => {});
    const isCutOff = actor.suffers("lost answer", 0.25);
    return actor.change((isDone) =>
      changes.map((change) => {
        if (!isDone() || (isCutOff && actor.chance.happens(0.3))) return LOST;
        const outcome = world.write(actor, system, type, change);
        return isCutOff && actor.chance.happens(0.7) ? LOST : outcome;
      }),
    );
  }

  const checkpoint = () => reach(() => `${system.tick()}`);
  const changes = system.keepsLog ? { checkpoint, since, sweep: { list, fetch } } : undefined;
  return { check: () => reach(() => "fine"), read, fetch, changes, write, close: async () => {} };
}
