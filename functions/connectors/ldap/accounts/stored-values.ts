// What is sent to Active Directory for the values that a change gives.
import { ObjectError } from "../../../model/errors.ts";
import type { Attributes, Value } from "../../../model/values.ts";
import { activeDirectoryReading } from "../active-directory.ts";
import type { Scope } from "../scope.ts";
import { withoutDuplicates } from "../syntaxes.ts";
import { isFlag, numbersBehind, withFlags } from "./flags.ts";

/** A normal account that is disabled. Left to itself, the server adds "password not required". */
const NEW_USER = "514";
/** A global security group. */
const NEW_GROUP = "-2147483646";
const LONGEST_LOGIN = 20;
const NOT_IN_LOGIN = /["/\\[\]:;|=,+*?<>\p{Cc}]/u;

/** Whether entries of these classes are people's accounts. */
export function areUsers(classes: readonly string[]): boolean {
  const names = classes.map((name) => name.toLowerCase());
  return (
    ["user", "inetorgperson"].some((name) => names.includes(name)) && !names.includes("computer")
  );
}

/** Flags are left out, unless their whole number is given too. Throws `ObjectError`. */
export function storedValues(set: Attributes, scope: Scope): Attributes {
  const isUser = areUsers(set.objectclass ?? scope.classes);
  const numbers = numbersBehind(set);
  const stored: Record<string, readonly Value[]> = {};
  for (const [key, values] of Object.entries(set)) {
    if (isFlag(key)) continue;
    checkWritable(key, values, scope);
    if (key === "samaccountname") for (const login of values) checkLogin(login, isUser);
    stored[key] = numbers.includes(key)
      ? values.map((number) => withFlags(key, number, set))
      : encoded(key, values, scope);
  }
  return stored;
}

/** The same for a new entry, whose flags start from the usual numbers. */
export function storedValuesOfNew(set: Attributes, scope: Scope): Attributes {
  const usual: Record<string, readonly Value[]> = {};
  if (areUsers(set.objectclass ?? scope.classes)) usual.useraccountcontrol = [NEW_USER];
  if (set.securityenabled) usual.grouptype = [NEW_GROUP];
  const whole = { ...usual, ...set };
  const lacking = numbersBehind(set).find((attribute) => !whole[attribute]);
  if (lacking) throw new ObjectError(`A flag of ${lacking} is exported, so export that too.`);
  return storedValues(whole, scope);
}

function encoded(key: string, values: readonly Value[], { fields }: Scope): readonly Value[] {
  // A mirror copies what no rule names just as it is stored.
  const reading = fields.find(key)?.readings.has(key) ? activeDirectoryReading(key) : undefined;
  if (!reading) return values;
  if (values.length === 0) return reading.none === undefined ? values : [reading.none];
  return values.map((value) => {
    const stored = reading.encode?.(value);
    if (stored !== undefined) return stored;
    const example = "an instant with an offset, such as 2031-05-06T07:08:09Z";
    throw new ObjectError(`${reading.attribute} takes ${example}, and not "${value}".`);
  });
}

function checkWritable(key: string, values: readonly Value[], { fields }: Scope): void {
  if (key === "name") {
    throw new ObjectError("`name` follows the entry's RDN. Export that instead, as `cn` or `ou`.");
  }
  const type = values.length > 1 ? fields.find(key)?.type : undefined;
  if (type?.isSingleValued && withoutDuplicates(type, values).length > 1) {
    throw new ObjectError(
      `${type.names[0]} holds one value in Active Directory, and is given ${values.length}. ` +
        "Choose one, or join them, with an expression.",
    );
  }
}

/** Samba takes some that Windows does not, and with which nobody could sign in there. */
function checkLogin(login: Value, isUser: boolean): void {
  const fault = faultOf(login, isUser);
  if (!fault) return;
  throw new ObjectError(
    `The sAMAccountName ${JSON.stringify(login)} ${fault}. ` +
      "In an expression, samAccountName() makes a valid one.",
  );
}

function faultOf(login: Value, isUser: boolean): string | undefined {
  const [forbidden] = NOT_IN_LOGIN.exec(login) ?? [];
  if (forbidden) return `may not hold ${JSON.stringify(forbidden)}`;
  if (login.endsWith(".")) return "may not end in a full stop";
  if (isUser && login.length > LONGEST_LOGIN) return `has over ${LONGEST_LOGIN} characters`;
  return undefined;
}
