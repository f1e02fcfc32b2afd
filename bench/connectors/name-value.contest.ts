import { eachLine, fileContest, NAMES, type Person } from "./files.ts";

const recordOf = (person: Person) =>
  `${NAMES.map((name) => `${name}: ${person[name]}\n`).join("")}\n`;

export const contests = [
  fileContest({
    settings: { kind: "name-value" },
    write: (people) => people.map(recordOf).join(""),
    async parse(path) {
      let count = 0;
      let person: Person = {};
      await eachLine(path, (line) => {
        if (line === "") {
          if (person.uid) count++;
          person = {};
          return;
        }
        const colon = line.indexOf(":");
        person[line.slice(0, colon).toLowerCase()] = line.slice(colon + 1).trim();
      });
      return count;
    },
  }),
];
