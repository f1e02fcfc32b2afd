import { eachLine, fileContest, type Person, WIDTHS } from "./files.ts";

const COLUMNS = Object.entries(WIDTHS);

const lineOf = (person: Person) =>
  `${COLUMNS.map(([name, width]) => person[name]?.padEnd(width)).join("")}\n`;

export const contests = [
  fileContest({
    settings: { kind: "fixed-width", columns: WIDTHS },
    write: (people) => people.map(lineOf).join(""),
    async parse(path) {
      let count = 0;
      await eachLine(path, (line) => {
        const person: Person = {};
        let start = 0;
        for (const [name, width] of COLUMNS) {
          person[name] = line.slice(start, start + width).trim();
          start += width;
        }
        if (person.uid) count++;
      });
      return count;
    },
  }),
];
