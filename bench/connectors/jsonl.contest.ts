import { eachLine, fileContest } from "./files.ts";

export const contests = [
  fileContest({
    settings: { kind: "jsonl" },
    isOnlyRead: true,
    write: (people) => people.map((person) => `${JSON.stringify(person)}\n`).join(""),
    async parse(path) {
      let count = 0;
      await eachLine(path, (line) => {
        if (JSON.parse(line).uid) count++;
      });
      return count;
    },
  }),
];
