import { employee } from "../../test/kit/company.js";
import { account, PEOPLE } from "../../test/kit/slapd.js";

export type Row = ReturnType<typeof employee>;

export const PROMOTED = "Promoted";
const FIRST_ID = 100_000;
const TEAM_SIZE = 8;
const NAMESAKES = 4;

export function listOf<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => itemAt(index));
}

/** The first, and then one in so many. */
export function oneIn<Item>(step: number, items: readonly Item[]): Item[] {
  return items.filter((_, index) => index % step === 0);
}

/** A row of the HR file, of someone with no namesake and no manager. */
export function personAt(index: number, more: object = {}): Row {
  const title = { Title: `Title ${index % 50}` };
  return employee(FIRST_ID + index, `Given${index % 997}`, `Family${index}`, { ...title, ...more });
}

/** Each has three namesakes, and all but the last have a manager who comes later in the file. */
export function workforce(size: number): Row[] {
  return listOf(size, (index) => {
    const manager = size - 1 - Math.floor((size - 2 - index) / TEAM_SIZE);
    return personAt(index, {
      LastName: `Family${index % Math.ceil(size / NAMESAKES)}x`,
      ManagerID: index < size - 1 ? `${FIRST_ID + manager}` : "",
    });
  });
}

/** One in a hundred gets a new title. */
export function withPromotions(rows: readonly Row[]): Row[] {
  return rows.map((row, index) => (index % 100 === 0 ? { ...row, Title: PROMOTED } : row));
}

/** The LDIF of accounts that these people had before Rejoin came. */
export function oldAccountsOf(rows: readonly Row[]): string {
  return rows.map(({ EmployeeID: id }) => account(`old${id}`, { employeeNumber: id })).join("");
}

/** The ten attributes of a person in a directory. */
export function attributesAt(index: number): Record<string, string> {
  const { EmployeeID, FirstName, LastName, Email, Title } = personAt(index);
  return {
    uid: `u${index}`,
    cn: `${FirstName} ${LastName}`,
    sn: LastName,
    givenName: FirstName,
    mail: Email,
    telephoneNumber: `+1 555 ${String(index).padStart(7, "0")}`,
    title: Title,
    departmentNumber: `D${index % 200}`,
    employeeNumber: EmployeeID,
    l: `City ${index % 30}`,
  };
}

export const dnAt = (index: number, parent = PEOPLE) => `uid=u${index},${parent}`;

export const entryAt = (index: number, parent = PEOPLE): string =>
  account(`u${index}`, attributesAt(index), parent);
