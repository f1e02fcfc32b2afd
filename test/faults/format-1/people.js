const PEOPLE = [
  ["1", "Ann", "Lee"],
  ["2", "Al", "Lee", "1"],
  ["3", "Bo", "Roy", "1"],
  ["4", "Cy", "Kim"],
  ["5", "Di", "Diaz", "3", "2027-01-20"],
  ["6", "Eve", "Fox"],
  ["7", "Flo", "Ray"],
  ["8", "Gus", "Orr"],
  ["9", "Hal", "Poe"],
];
export const IVY = ["10", "Ivy", "Sun", "1"];
export const JO = ["20", "Jo", "Gone"];

export function hrFile({ without = [], titles = {}, more = [] } = {}) {
  const rows = [...PEOPLE, ...more]
    .filter(([, first]) => !without.includes(first))
    .map(([id, first, last, manager, lastDay]) => [
      id,
      first,
      last,
      titles[first] ?? "Clerk",
      manager,
      lastDay,
    ]);
  return `Id,First,Last,Title,Manager,LastDay\n${rows.map((row) => `${row.join()}\n`).join("")}`;
}

function person(uid, suffix, more = "") {
  const names = `uid: ${uid}\ncn: ${uid}\nsn: ${uid}\n`;
  return `dn: uid=${uid},ou=people,${suffix}\nobjectClass: inetOrgPerson\n${names}${more}\n`;
}

/** Enough members for a memo, with names long enough for chunks. */
const GUESTS = Array.from({ length: 500 }, (_, index) => `${"guest".repeat(40)}${index}`);
const members = ["1", "3", ...GUESTS].map((uid) => `member: uid=${uid},ou=people,dc=teams\n`);
const everyone = `dn: cn=All,ou=groups,dc=teams\nobjectClass: groupOfNames\ncn: All\n${members.join("")}\n`;
const numbered = (uid, number) => person(uid, "dc=example", `employeeNumber: ${number}\n`);

/** No write to it gets an answer, or has any effect. */
const DOORS = `import { defineConnector } from "rejoin";

function hangUp() {
  throw new Error("The line went dead");
}

export default defineConnector({
  objects: {
    person: { anchor: "id", list: () => [], create: hangUp, update: hangUp, delete: hangUp },
  },
});
`;

/** Bo has an account already. Eve and Flo each seem to have two. */
export const FILES = {
  "hr.csv": hrFile(),
  "teams.ldif":
    person("1", "dc=teams", "roomNumber: 101\n") +
    person("3", "dc=teams") +
    person("7", "dc=teams") +
    everyone,
  "changes.ldif": "",
  "directory.ldif": [
    numbered("bo", 3),
    ...["eve1", "eve2"].map((uid) => numbered(uid, 6)),
    ...["flo1", "flo2"].map((uid) => numbered(uid, 7)),
    ...["printer", "scanner"].map((uid) => person(uid, "dc=example")),
  ].join(""),
  "badges.csv": "Holder,Name\n",
  "canteen.csv": "Id,Diet\n1,vegan\n,kosher\n",
  "doors.mjs": DOORS,
};

const annMovesTo = (room) => `dn: uid=1,ou=people,dc=teams
changetype: modify
replace: roomNumber
roomNumber: ${room}
-

`;

const editOfAll = (operation, uid) => `dn: cn=All,ou=groups,dc=teams
changetype: modify
${operation}: member
member: uid=${uid},ou=people,dc=teams
-

`;

export const FIRST_CHANGES = annMovesTo(150) + editOfAll("add", 7);
export const ALL_CHANGES = FIRST_CHANGES + annMovesTo(202) + editOfAll("delete", 3);
