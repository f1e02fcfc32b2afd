import assert from "node:assert/strict";
import type { Case, Trial } from "../trial.ts";

const AWKWARD_TEXTS = [
  "Reyes, Ana",
  'Dwayne "Rock" O\'Neil',
  "semi;colon\ttab",
  "two\nlines",
  "two\r\nWindows lines",
  "Zoë Müller-Łukasz 李雷 🙂",
  "back\\slash (*) <a> #1 a+b=c",
  ":colon first",
  "<angle first",
  "# not a comment",
  '=HYPERLINK("x")',
  "'=quoted",
  "+1 555 0100",
  "-5",
  "007",
  "long ".repeat(200).trim(),
];

const SPACED = ["  Chief "];

export const TEXT: readonly Case[] = [
  {
    title: "reads awkward text back as it was written",
    async run(trial) {
      const name = trial.has("create") ? freeText(trial) : "sn";
      if (trial.has("create")) {
        await trial.apply(
          ...AWKWARD_TEXTS.map((text, n) => trial.adding(`p${n}`, { [name]: [text] })),
        );
      } else {
        for (const [n, text] of AWKWARD_TEXTS.entries())
          await trial.plant(`p${n}`, "Private", text);
      }
      const after = await trial.people();
      assert.deepEqual(
        AWKWARD_TEXTS.map((_, n) => after.named(`p${n}`).attributes[name]),
        AWKWARD_TEXTS.map((text) => [text]),
      );
    },
  },
  {
    title: "adds text with spaces around it as it is, or says how it respelled it",
    needs: ["create"],
    async run(trial) {
      const [outcome] = await trial.apply(trial.adding("ana", { [freeText(trial)]: SPACED }));
      await assertAsTold(trial, outcome?.respelled);
    },
  },
  {
    title: "modifies to text with spaces around it as it is, or says how it respelled it",
    needs: ["update"],
    async run(trial) {
      const ana = (await trial.add("ana")).named("ana");
      const [outcome] = await trial.apply(trial.modifying(ana, { [freeText(trial)]: SPACED }));
      await assertAsTold(trial, outcome?.respelled);
    },
  },
];

function freeText(trial: Trial): string {
  return trial.has("title") ? "title" : "sn";
}

/** Otherwise every run would write it again. */
async function assertAsTold(trial: Trial, respelled = {}): Promise<void> {
  const name = freeText(trial);
  const { attributes } = (await trial.people()).named("ana");
  assert.deepEqual(attributes[name], trial.inOurNames(respelled)[name] ?? SPACED);
}
