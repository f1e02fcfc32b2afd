// The order is the safeguard. The server first accepts the account and its password, the hook then
// takes the password, and only then is the account enabled. What stops short is deleted and made anew.
import type { FirstPassword } from "../../../config/kinds/ldap.ts";
import type { Change, Outcome } from "../../../model/change.ts";
import { ObjectError } from "../../../model/errors.ts";
import { or } from "../../../model/filter.ts";
import { type Attributes, fromBytes, NO_VALUES } from "../../../model/values.ts";
import { describeResult, type Modification, RESULT } from "../protocol.ts";
import { confirmed, outcomeOf, type Target, writeChange } from "../write.ts";
import { flagChanges, readNumbers, withFlags } from "./flags.ts";
import { type PasswordHook, valuesToSend } from "./password-hook.ts";
import { randomPassword } from "./random-password.ts";
import { discard, MARK, UNFINISHED, unfinishedLike } from "./unfinished.ts";

type Add = Extract<Change, { type: "add" }>;

export interface Issuer extends FirstPassword {
  readonly hook: PasswordHook;
}

const NAMES = ["samaccountname", "displayname", "cn"];
const MARK_KEY = MARK.attribute.toLowerCase();
const UNSEEN =
  "The new account was not kept, since `bindDn` cannot read its " +
  `${MARK.attribute}, pwdLastSet or userAccountControl.`;

/** Makes an account with a first password. Whatever goes wrong with it is its outcome. */
export async function addWithPassword(target: Target, add: Add, issuer: Issuer): Promise<Outcome> {
  const { connection, scope } = target;
  const { dn = "", set } = add;
  try {
    issuer.hook.requireUp();
    const disabled = { accountdisabled: [endsDisabled(set) ? "TRUE" : "FALSE"] };
    const names = NAMES.flatMap((key) => set[key] ?? []);
    const password = randomPassword(issuer.length, names);
    for (const left of await unfinishedLike(connection, scope.base, dn, set)) {
      await discard(connection, left);
    }
    const begun = await begin(target, add, password);
    if (begun.status !== "done") return begun;
    const [account] = await unfinishedLike(connection, scope.base, dn);
    if (!account) {
      // A read would show it, and a rule might then enable it.
      await discard(connection, dn);
      throw new ObjectError(UNSEEN);
    }

    try {
      await rehearse(target, account);
      await issuer.hook.deliver(dn, password, await valuesToSend(connection, dn, issuer.send));
      await finish(target, account, disabled, set);
    } catch (error) {
      // If this fails too, the next attempt says so.
      if (error instanceof ObjectError) await discard(connection, account).catch(() => {});
      throw error;
    }
    return await confirmed(target, add, dn);
  } catch (error) {
    return outcomeOf(error);
  }
}

/** It is enabled, unless the rules say otherwise. */
function endsDisabled(set: Attributes): boolean {
  const [number = "0"] = set.useraccountcontrol ?? NO_VALUES;
  return (Number(withFlags("useraccountcontrol", number, set)) & 2) !== 0;
}

function begin(target: Target, add: Add, password: string): Promise<Outcome> {
  const set = {
    ...add.set,
    accountdisabled: ["TRUE"],
    unicodepwd: [fromBytes(Buffer.from(`"${password}"`, "utf16le"))],
    pwdlastset: ["0"],
    [MARK_KEY]: [MARK.value],
  };
  const scope = { ...target.scope, filter: or(target.scope.filter, UNFINISHED) };
  return writeChange({ ...target, scope }, { ...add, set });
}

/** Writes what `finish` will, so that a right that is lacking shows before anything is delivered. */
async function rehearse(target: Target, account: string): Promise<void> {
  const held = await readNumbers(target.connection, account, { accountdisabled: NO_VALUES });
  await modify(target, account, [
    ...Object.entries(held).flatMap(([attribute, number]): Modification[] => [
      [attribute, [number], "delete"],
      [attribute, [number], "add"],
    ]),
    [MARK.attribute, [MARK.value], "replace"],
  ]);
}

async function finish(target: Target, account: string, flags: Attributes, set: Attributes) {
  await modify(target, account, [
    ...flagChanges(flags, await readNumbers(target.connection, account, flags)),
    [MARK.attribute, set[MARK_KEY] ?? NO_VALUES, "replace"],
  ]);
}

async function modify({ connection }: Target, dn: string, attributes: Modification[]) {
  const answer = await connection.send({ type: "modify", dn, attributes });
  if (answer.code === RESULT.success) return;
  throw new ObjectError(
    `The new account cannot be enabled, so it was not kept: ${describeResult(answer)}. ` +
      `\`bindDn\` must be able to write userAccountControl and ${MARK.attribute}.`,
  );
}
