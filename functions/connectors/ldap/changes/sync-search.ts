// The refreshOnly search of RFC 4533.
import { element, elementsOf, integer, partsOf, TAG } from "../ber.ts";
import type { Connection } from "../connection.ts";
import { entryControl } from "../ldapts-adapter.ts";
import type { Answer } from "../protocol.ts";
import { type Facts, factsOf } from "../search.ts";
import { deleteIn } from "./csn.ts";
import { MOST_OBJECTS } from "./netting.ts";

export const SYNC_OIDS = {
  request: "1.3.6.1.4.1.4203.1.9.1.1",
  state: "1.3.6.1.4.1.4203.1.9.1.2",
  done: "1.3.6.1.4.1.4203.1.9.1.3",
  info: "1.3.6.1.4.1.4203.1.9.1.4",
};
const REFRESH_ONLY = 1;
const STATE = { present: 0, delete: 3 };
const INFO = { refreshPresent: 0xa2, idSet: 0xa3 };

export interface Deletion {
  readonly id: string;
  /** Of the delete. Servers before 2.5 do not give it. */
  readonly csn?: string;
}

export interface Refresh {
  readonly answer: Answer;
  readonly changed: { readonly id: string; readonly facts: Facts }[];
  readonly deleted: Deletion[];
  /** False if the server listed the survivors instead. */
  readonly namesDeletes: boolean;
  /** Unset if nothing has changed. */
  readonly cookie?: string;
}

export async function refresh(
  connection: Connection,
  dn: string,
  attributes: readonly string[],
  cookie: string,
): Promise<Refresh> {
  const mode = integer(REFRESH_ONLY, TAG.enumerated);
  const value = element(TAG.sequence, mode, element(TAG.octets, Buffer.from(cookie)));
  const answer = await connection.send(
    { type: "search", dn, scope: "sub", attributes, sizeLimit: MOST_OBJECTS },
    { raw: [{ oid: SYNC_OIDS.request, critical: true, value }] },
  );
  const done = syncValue(answer.controls?.get(SYNC_OIDS.done));
  const infos = (answer.intermediates ?? [])
    .filter(({ oid }) => oid === SYNC_OIDS.info)
    .map(({ value }) => syncValue(value));
  const sets = infos.filter(({ tag }) => tag === INFO.idSet);
  const deleted = sets.filter(({ flag }) => flag).flatMap(deletionsIn);
  const entries = answer.entries.map(stateOf);
  const listsSurvivors =
    sets.some(({ flag }) => !flag) || infos.some(({ tag }) => tag === INFO.refreshPresent);
  return {
    answer,
    changed: entries.filter(({ state }) => state !== STATE.delete && state !== STATE.present),
    deleted: [
      ...deleted,
      ...entries.filter(({ state }) => state === STATE.delete).map(({ id }) => ({ id })),
    ],
    namesDeletes: done.flag && !listsSurvivors,
    cookie: done.cookie,
  };
}

/** Sync Done and Sync Info each hold an optional cookie, an optional flag and perhaps a set. */
function syncValue(bytes: Buffer = Buffer.alloc(0)) {
  const parts = bytes[0] === TAG.sequence || bytes[0] === INFO.idSet ? partsOf(bytes) : [];
  const part = (wanted: number) => parts.find(({ tag }) => tag === wanted)?.content;
  return {
    tag: bytes[0],
    cookie: part(TAG.octets)?.toString(),
    flag: Boolean(part(TAG.boolean)?.[0]),
    ids: part(TAG.set) ?? Buffer.alloc(0),
  };
}

function deletionsIn({ ids, cookie }: ReturnType<typeof syncValue>): Deletion[] {
  return elementsOf(ids).map(({ content }) => ({ id: uuidOf(content), csn: deleteIn(cookie) }));
}

function stateOf(bytes: Buffer) {
  const [state, uuid] = partsOf(entryControl(bytes, SYNC_OIDS.state) ?? Buffer.alloc(0));
  const id = uuidOf(uuid?.content ?? Buffer.alloc(0));
  return { state: state?.content[0], id, facts: factsOf(bytes) };
}

function uuidOf(bytes: Buffer): string {
  return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
