// An account whose first password has not been delivered is unfinished. It is disabled and marked,
// and no read shows it, so to the engine an add that was cut short has not happened.
import { ObjectError } from "../../../model/errors.ts";
import { and, equal, type Filter, or } from "../../../model/filter.ts";
import type { Attributes } from "../../../model/values.ts";
import { guidText } from "../active-directory.ts";
import type { Connection } from "../connection.ts";
import { describeResult, RESULT } from "../protocol.ts";
import { factsOf, firstOf, requireComplete } from "../search.ts";

export const MARK = {
  attribute: "adminDescription",
  value: "Rejoin has not delivered the first password yet",
};

const BIT_AND = "1.2.840.113556.1.4.803";

/** One that somebody has enabled, or whose password is in use, is theirs despite the mark. */
export const UNFINISHED: Filter = and(equal(MARK.attribute, MARK.value), equal("pwdLastSet", "0"), {
  type: "extensible",
  attribute: "userAccountControl",
  rule: BIT_AND,
  inDn: false,
  value: "2",
});

/** Names that no two accounts can share. */
const EXCLUSIVE = ["samaccountname", "userprincipalname"];

/**
 * The unfinished accounts that have this DN, or a login in `set`. Each is named by its GUID, so that
 * a write which arrives late cannot reach its successor.
 */
export async function unfinishedLike(
  connection: Connection,
  base: string,
  dn: string,
  set: Attributes = {},
): Promise<string[]> {
  const logins = EXCLUSIVE.flatMap((key) => set[key]?.map((value) => equal(key, value)) ?? []);
  const answer = await connection.send({
    type: "search",
    dn: base,
    scope: "sub",
    filter: and(or(equal("distinguishedName", dn), ...logins), UNFINISHED),
    attributes: ["objectGUID"],
  });
  if (answer.code !== RESULT.noSuchObject) requireComplete(answer, connection, base);
  return answer.entries.map((bytes) => {
    const guid = firstOf(factsOf(bytes, ["objectguid"]), "objectGUID");
    return `<GUID=${guidText(guid ?? "")}>`;
  });
}

/** Throws `ObjectError`. */
export async function discard(connection: Connection, account: string): Promise<void> {
  const answer = await connection.send({ type: "delete", dn: account });
  if (answer.code === RESULT.success || answer.code === RESULT.noSuchObject) return;
  throw new ObjectError(
    `The account ${account}, which never got its password and is disabled, cannot be deleted: ` +
      `${describeResult(answer)}. Let \`bindDn\` delete users, or delete it yourself.`,
  );
}
