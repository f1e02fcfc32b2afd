import { dnKey, isWithin, splitDn } from "../../../model/dn.ts";
import {
  and,
  atLeast,
  atMost,
  equal,
  type Filter,
  not,
  or,
  present,
} from "../../../model/filter.ts";
import { awaitsBase } from "../parents.ts";
import { describeResult, RESULT } from "../protocol.ts";
import { type Facts, factsAt, firstOf } from "../search.ts";
import { MALFORMED, parseMark } from "./checkpoint.ts";
import { SAME_SECOND, TOUCH_ATTRIBUTES, touchOf } from "./dated-entry.ts";
import { secondOf, timeOf } from "./generalized-time.ts";
import type { Mechanism, Session, Tracker } from "./mechanism.ts";
import { Overlap, position } from "./overlap.ts";
import type { Sighting } from "./sightings.ts";
import { inWindows } from "./windows.ts";

const TIMES = ["modifyTimestamp", "createTimestamp"];
const LIMITS = [
  "Timestamps do not show deletes, objects that left the scope, or changes that arrived late.",
  "Timestamps do not tell a rename, or an object that entered the scope, from a modify.",
  SAME_SECOND,
];
/** 2100 */
const FAR_FUTURE = 4_102_444_800;
/** What a search that finds nothing may take beyond the reading of one entry, given an index. */
const INDEXED_WITHIN_MS = 10;

export const timestamp: Mechanism = {
  name: "timestamp",
  async open(session) {
    const { connection, settings } = session;
    const asked = [...TIMES, "entryCSN", "modifiersName"];
    const bases = await basesOf(session);
    const tops = await Promise.all(bases.map((dn) => factsAt(connection, dn, asked)));
    const shows = (name: string) => tops.every((facts) => facts && firstOf(facts, name));
    if (!TIMES.some(shows)) return { unusable: "`base` shows `bindDn` no modifyTimestamp" };
    if (settings.ignoreModifiers && !shows("modifiersName")) {
      return { unusable: "`ignoreModifiers` needs modifiersName, which `bindDn` is not shown" };
    }
    const known = TIMES.filter((name) => session.server.schema.attribute(name));
    return trackerFor(session, bases, shows("entryCSN") ? ["entryCSN"] : known);
  },
};

function trackerFor(
  session: Session,
  bases: readonly string[],
  stamps: readonly string[],
): Tracker {
  const { connection, server, settings } = session;
  const heeded = heededOf(session);
  const search = {
    attributes: [server.anchor, "modifyTimestamp", "entryCSN", ...TOUCH_ATTRIBUTES],
    binary: server.isActiveDirectory ? [server.anchor.toLowerCase()] : [],
    filter: (from: number, to?: number) => and(changedIn(from, to), ...(heeded ? [heeded] : [])),
    sighting: sightingOf,
  };
  async function* scan(from: number, to?: number) {
    for (const base of bases) yield* inWindows(session, { ...search, base })(from, to);
  }
  const overlap = new Overlap(scan, settings.overlap);
  return {
    why: "entries show when they were last changed",
    identity: connection.url,
    stamps,
    heeded,
    mark: async () => JSON.stringify(await overlap.present()),
    async since(mark, touch) {
      const before = parseMark(position, mark);
      if (!before) return MALFORMED;
      const after = await overlap.advance(before, (news) => {
        for (const { facts } of news) {
          touch(touchOf(facts, firstOf(facts, server.anchor), before.latest));
        }
      });
      return { mark: JSON.stringify(after), sweep: "regularly", limits: LIMITS };
    },
    warnings: () => indexWarnings(session, bases),
  };
}

/** Without those that lie under another. One that is yet to be made is watched from its parent. */
async function basesOf({ connection, scopes }: Session): Promise<string[]> {
  const watched = await Promise.all(
    scopes.map(async (scope) =>
      (await awaitsBase(connection, scope)) ? splitDn(scope.base).parent : scope.base,
    ),
  );
  const bases = [...new Map(watched.map((base) => [dnKey(base), base])).values()];
  return bases.filter((base) => !bases.some((other) => other !== base && isWithin(base, other)));
}

/** Our own writes are never left out: one may come on top of a change that we have not seen. */
function heededOf({ settings }: Session): Filter | undefined {
  const ignored = settings.ignoreModifiers?.filter((dn) => dnKey(dn) !== dnKey(settings.bindDn));
  if (!ignored?.length) return undefined;
  return not(or(...ignored.map((dn) => equal("modifiersName", dn))));
}

/** Some servers give an entry no modifyTimestamp until it is first modified. */
function changedIn(from: number, to?: number): Filter {
  const within = (attribute: string) => [
    atLeast(attribute, timeOf(from)),
    ...(to === undefined ? [] : [atMost(attribute, timeOf(to, "999999"))]),
  ];
  return or(
    and(...within("modifyTimestamp")),
    and(...within("createTimestamp"), not(present("modifyTimestamp"))),
  );
}

function sightingOf(facts: Facts): Sighting & { facts: Facts } {
  const time = firstOf(facts, "modifyTimestamp") ?? firstOf(facts, "createTimestamp");
  const csn = firstOf(facts, "entryCSN");
  return { facts, tick: secondOf(time) ?? 0, key: `${csn ?? time} ${facts.dn}`, isCoarse: !csn };
}

/** No server shows its indexes to an ordinary account, so this goes by how it behaves. */
async function indexWarnings(session: Session, bases: readonly string[]): Promise<string[]> {
  const warnings = [];
  for (const base of bases) {
    const one = await timeSearch(session, base, "base");
    const all = await timeSearch(session, base, "sub");
    const excessMs = Math.round(all.ms - one.ms);
    const sign = all.refusal ?? (excessMs > INDEXED_WITHIN_MS && `${excessMs} ms to find nothing`);
    if (!sign) continue;
    warnings.push(
      `the timestamp search under ${base} looks unindexed (${sign}): index ${TIMES.join(" and ")}`,
    );
  }
  return warnings;
}

/** The best of three, as any one may be held up by chance. */
async function timeSearch({ connection }: Session, dn: string, scope: "base" | "sub") {
  const filter = changedIn(FAR_FUTURE);
  let ms = Number.POSITIVE_INFINITY;
  for (let tries = 0; tries < 3; tries++) {
    const start = performance.now();
    const answer = await connection.send({
      type: "search",
      dn,
      scope,
      filter,
      attributes: ["1.1"],
    });
    ms = Math.min(ms, performance.now() - start);
    if (answer.code !== RESULT.success) return { ms, refusal: describeResult(answer) };
  }
  return { ms };
}
