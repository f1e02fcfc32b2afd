import { parseDn } from "../model/dn.ts";
import { messageOf } from "../model/errors.ts";

const PASSWORD_ATTRIBUTE =
  /^(userpassword|authpassword|unicodepwd|unixuserpassword|samba(nt|lm)password|(sambapassword|password|pwd|ntpwd|lmpwd)history|ipanthash|krbprincipalkey|krb5key|ms-mcs-admpwd|mslaps-password|2\.5\.4\.35)(;|$)/;
const PASSWORD_COLUMN =
  /^((user|initial|first|temp|hashed|encrypted)[_ -]?)?(passw(or)?d|pwd)([_ -]?(hash|digest))?$/;
const NAMED_LIKE_A_SECRET =
  /(passw(or)?d|pwd|rootpw|bindpw|credentials|pwdhistory|passphrase|nthash|secret|privatekey|pkcs12|otpkey|krbmkey)(;|$)/;

/** Why a name of the user's own cannot be used, if it cannot. */
export function nameFault(name: string): string | undefined {
  if (name === "") return "a name is empty; fill it in";
  if (/\p{Cc}/u.test(name)) return `the name "${name}" holds a control character; remove it`;
  // Names become keys of plain objects, where these would find something that nobody put there.
  if (name in Object.prototype || name.toLowerCase() in Object.prototype) {
    return `the name "${name}" is reserved; use another`;
  }
  return undefined;
}

/** Why a text is no DN, if it is none. */
export function dnFault(text: string): string | undefined {
  try {
    parseDn(text);
    return undefined;
  } catch (error) {
    return `${messageOf(error)}; write it like ou=people,dc=example,dc=com`;
  }
}

export function holdsPasswords(attribute: string): boolean {
  return PASSWORD_ATTRIBUTE.test(attribute);
}

/** For systems that have no standard names. It lets through such as `must_change_password`. */
export function isPasswordColumn(name: string): boolean {
  return PASSWORD_COLUMN.test(name);
}

/** A mirror copies attributes that nobody has looked at, so it goes by the name of any schema's. */
export function mayHoldSecrets(attribute: string): boolean {
  return holdsPasswords(attribute) || NAMED_LIKE_A_SECRET.test(attribute);
}
