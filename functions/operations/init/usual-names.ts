import { mayHoldSecrets } from "../../config/names.ts";
import { allMatch, type Column } from "./sample.ts";

/** For each metaverse attribute, what columns that hold it are called. The surest come first. */
const USUAL_NAMES = {
  employeeId: [
    /^(employee|emp|staff|personnel|person|worker|associate|payroll)(id|number|num|no|nr)$/,
    /^(personalnummer|personalnr|pernr|matricule)$/,
  ],
  login: [/^(login(name|id)?|username|uid|samaccountname|benutzername)$/],
  givenName: [/^(givenname|firstname|forename|fname|first|vorname|prenom)$/],
  sn: [/^(sn|surname|lastname|familyname|lname|last|nachname|nom|apellidos?)$/],
  displayName: [/^displayname$/, /^(cn|(full|employee)?name)$/],
  mail: [/^(work|business|primary)?e?mail(add?ress?e?)?$/],
  title: [/^(jobtitle|position)$/, /^title$/],
  department: [/^(department|dept|abteilung)(name)?$/, /^(department|dept)(number|no|code|id)$/],
  phone: [/^((work|office|business)?(tele)?phone(number)?|tel|telefon)$/],
  mobile: [/^(mobile|cell)(phone)?(number)?$/],
  office: [/^(office|location|physicaldeliveryofficename)$/],
  status: [/^(employee|employment)?status$/],
  employeeType: [/^(employee|employment|worker)type$/],
  startDate: [/^((hire|start|entry)date|dateofhire|eintritt(sdatum)?)$/],
  endDate: [/^((termination|end|leaving|exit)date|austritt(sdatum)?)$/],
};

const ADDRESS = /^[^\s@]+@[^\s@]+\.[^\s@]+$/;
const SENSITIVE =
  /^ssn|ssn$|socialsec|nationalid|passport|^tax|iban|^bank|salary|wage|birth|hash$|token$/;
const NOT_THEIR_OWN = /manager|supervisor|reportsto|boss|private|personal|home|emergency/;

/** The column for each usual attribute that has one, in the order above. */
export function recognise(columns: readonly Column[]): Map<string, Column> {
  const found = new Map<string, Column>();
  for (const [attribute, patterns] of Object.entries(USUAL_NAMES)) {
    const [column] = patterns.flatMap((pattern) => columns.filter((one) => isCalled(one, pattern)));
    const best = column ?? (attribute === "mail" ? columns.find(holdsOwnAddresses) : undefined);
    if (best) found.set(attribute, best);
  }
  return found;
}

/** `pattern` is tested on the name in lower case, without accents, spaces and punctuation. */
export function isCalled({ name }: Column, pattern: RegExp): boolean {
  return pattern.test(wordsOf(name).join(""));
}

/** Never proposed for anything, since what flows is kept in the state. */
export function isSensitive(column: Column): boolean {
  return isCalled(column, SENSITIVE) || mayHoldSecrets(wordsOf(column.name).join(""));
}

export function holdsAddresses(column: Column): boolean {
  return allMatch(column, ADDRESS);
}

/** A name that an expression can use as it is, if the column's has the letters for one. */
export function camelCaseOf({ name }: Column): string | undefined {
  const [first = "", ...rest] = wordsOf(name);
  const joined = first + rest.map((word) => word.replace(/./, (one) => one.toUpperCase())).join("");
  return /^[a-z]/.test(joined) ? joined : undefined;
}

function holdsOwnAddresses(column: Column): boolean {
  return holdsAddresses(column) && !isCalled(column, NOT_THEIR_OWN);
}

function wordsOf(name: string): string[] {
  const spaced = name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}
