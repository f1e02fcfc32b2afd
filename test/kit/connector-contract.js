import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { editContract } from "./edit-contract.js";

/**
 * What `setUp` gives, afresh for every test: a connector over a system that holds nobody yet. The
 * test closes the connector; `setUp` frees anything else with vitest's `onTestFinished`.
 *
 * The connector has one type, `person`, with `provision`. Its rules name the attributes `uid`, `cn`,
 * `sn`, `title` and `mail`, and do not name `description`. Where there are DNs the class is
 * inetOrgPerson and the RDN is `uid`; elsewhere `uid` is the anchor. `mail` takes several values.
 *
 * @typedef {object} Subject
 * @property {import("../../functions/connectors/contract.ts").Connector} connector
 * @property {string} [base] The DN that people go under. Absent where objects have no DN.
 * @property {(person: Stranger) => Promise<void>} plant Adds a person without the connector.
 * @property {(uid: string) => Promise<string | undefined>} descriptionOf Reads without the connector.
 * @property {number} [many] More people than one page holds; 2,500 if unset.
 *
 * @typedef {{ uid: string, cn: string, sn: string, description: string }} Stranger Plain ASCII.
 */

const TYPE = "person";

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

/**
 * The behaviour that every connector shares.
 *
 * @param {string} name
 * @param {() => Promise<Subject>} setUp
 */
export function connectorContract(name, setUp) {
  describe(`${name} keeps the connector contract`, () => {
    /** @type {Subject} */
    let subject;
    beforeEach(async () => {
      subject = await setUp();
    });
    afterEach(() => subject?.connector.close());

    const dnOf = (uid) => subject.base && `uid=${uid},${subject.base}`;
    const write = (...changes) => subject.connector.write(TYPE, changes);
    const statuses = (outcomes) => outcomes.map((outcome) => outcome.status);
    const adding = (uid, more) => ({ type: "add", dn: dnOf(uid), set: person(uid, more) });
    const modifying = ({ anchor, dn }, set) => ({ type: "modify", anchor, dn, set });
    const deleting = ({ anchor, dn }) => ({ type: "delete", anchor, dn });
    const renaming = ({ anchor, dn }, uid) => ({ type: "rename", anchor, dn, newDn: dnOf(uid) });

    async function readPages() {
      const pages = [];
      for await (const page of subject.connector.read()) pages.push(page);
      return pages;
    }

    async function people() {
      const pages = await readPages();
      expect(pages.flatMap((page) => page.rejects)).toEqual([]);
      for (const page of pages) expect(page.type).toBe(TYPE);
      const entries = pages.flatMap((page) => page.entries);
      const byUid = Object.fromEntries(entries.map((entry) => [entry.attributes.uid[0], entry]));
      expect(Object.keys(byUid)).toHaveLength(entries.length);
      return byUid;
    }

    async function add(...uids) {
      const outcomes = await write(...uids.map((uid) => adding(uid)));
      expect(statuses(outcomes)).toEqual(uids.map(() => "done"));
      return people();
    }

    it("says in one line what its check found", async () => {
      expect(await subject.connector.check()).toMatch(/^[^\n]+$/);
    });

    it("reads nobody from an empty system", async () => {
      expect(await people()).toEqual({});
    });

    it("reads only the attributes that the rules name", async () => {
      await subject.plant({ uid: "ana", cn: "Ana Reyes", sn: "Reyes", description: "Private" });
      const { ana } = await people();
      expect(ana.attributes).toEqual({ uid: ["ana"], cn: ["Ana Reyes"], sn: ["Reyes"] });
      expect(ana.dn).toBe(dnOf("ana"));
    });

    it("gives each added object the anchor that a read then shows", async () => {
      const outcomes = await write(adding("ana", { title: ["Chief"] }), adding("bo"));
      const { ana, bo } = await people();
      expect(outcomes).toMatchObject([
        { status: "done", anchor: ana.anchor },
        { status: "done", anchor: bo.anchor },
      ]);
      expect(ana.anchor).not.toBe(bo.anchor);
      expect(ana.attributes).toEqual(person("ana", { title: ["Chief"] }));
    });

    it("fetches the present state of those of the named objects that are left", async () => {
      const { ana, bo } = await add("ana", "bo", "cy");
      await write(modifying(ana, { sn: ["Lee"] }), deleting(bo));
      expect(await subject.connector.fetch(TYPE, [ana, bo])).toEqual([(await people()).ana]);
    });

    it("answers no changes with no outcomes", async () => {
      expect(await write()).toEqual([]);
    });

    it("replaces the attributes that a modify names, and no others", async () => {
      const before = await add("ana", "bo");
      const set = { sn: ["Lee"], title: ["Chief"] };
      const outcomes = await write(modifying(before.ana, set));
      expect(outcomes).toMatchObject([{ status: "done", anchor: before.ana.anchor }]);
      const { ana, bo } = await people();
      expect(ana.attributes).toEqual(person("ana", set));
      expect(bo.attributes).toEqual(person("bo"));
    });

    it("removes an attribute that is set to no values, even one that is absent", async () => {
      await write(adding("ana", { title: ["Chief"] }));
      const outcomes = await write(modifying((await people()).ana, { title: [], mail: [] }));
      expect(statuses(outcomes)).toEqual(["done"]);
      expect((await people()).ana.attributes).toEqual(person("ana"));
    });

    editContract({ write, adding, modifying, people, person });

    it("renames an object in place, and its RDN attribute follows", async ({ skip }) => {
      skip(!subject.base, "objects have no DN");
      await subject.plant({ uid: "ana", cn: "Ana", sn: "Reyes", description: "Private" });
      const outcomes = await write(renaming((await people()).ana, "alee"));
      const { alee, ...others } = await people();
      expect(others).toEqual({});
      expect(outcomes).toMatchObject([{ status: "done", anchor: alee.anchor }]);
      expect(alee.dn).toBe(dnOf("alee"));
      expect(alee.attributes).toEqual({ uid: ["alee"], cn: ["Ana"], sn: ["Reyes"] });
      expect(await subject.descriptionOf("alee")).toBe("Private");
    });

    it("renames an object whose name changes only in case", async ({ skip }) => {
      skip(!subject.base, "objects have no DN");
      const { ana } = await add("ana");
      const outcomes = await write(renaming(ana, "Ana"));
      expect(outcomes).toMatchObject([{ status: "done", anchor: ana.anchor }]);
      expect(await people()).toMatchObject({
        Ana: { dn: dnOf("Ana"), attributes: { uid: ["Ana"] } },
      });
    });

    it("refuses a rename onto a name that is taken", async ({ skip }) => {
      skip(!subject.base, "objects have no DN");
      const before = await add("ana", "bo");
      expect(statuses(await write(renaming(before.ana, "bo")))).toEqual(["refused"]);
      expect(await people()).toEqual(before);
    });

    it("keeps a name with special characters as one RDN", async ({ skip }) => {
      skip(!subject.base, "objects have no DN");
      const set = person("Reyes, Ana+1");
      const [outcome] = await write({ type: "add", dn: dnOf("Reyes\\, Ana\\+1"), set });
      const entry = (await people())["Reyes, Ana+1"];
      expect(outcome).toMatchObject({ status: "done", anchor: entry.anchor });
      expect(entry.attributes).toEqual(set);
      expect(statuses(await write(deleting(entry)))).toEqual(["done"]);
    });

    it("deletes one object and leaves the others", async () => {
      const { ana } = await add("ana", "bo");
      const outcomes = await write(deleting(ana));
      expect(outcomes).toMatchObject([{ status: "done", anchor: ana.anchor }]);
      expect(Object.keys(await people())).toEqual(["bo"]);
    });

    it("refuses a taken name and a missing object alone, and answers in order", async () => {
      const { bo, cy } = await add("ana", "bo", "cy");
      await write(deleting(cy));
      const outcomes = await write(
        adding("ana", { title: ["Impostor"] }),
        adding("di"),
        modifying(cy, { title: ["Ghost"] }),
        modifying(bo, { title: ["Chief"] }),
      );
      expect(statuses(outcomes)).toEqual(["refused", "done", "refused", "done"]);
      expect(outcomes[0].message).toMatch(/\w/);
      expect(outcomes[0].nameTakenOutOfScope).toBeUndefined();
      const after = await people();
      expect(Object.keys(after).sort()).toEqual(["ana", "bo", "di"]);
      expect(after.ana.attributes).toEqual(person("ana"));
      expect(after.bo.attributes.title).toEqual(["Chief"]);
    });

    it("reads awkward text back as it was written", async () => {
      const changes = AWKWARD_TEXTS.map((text, index) => adding(`p${index}`, { title: [text] }));
      expect(statuses(await write(...changes))).toEqual(changes.map(() => "done"));
      const after = await people();
      const titles = AWKWARD_TEXTS.map((_, index) => after[`p${index}`].attributes.title);
      expect(titles).toEqual(AWKWARD_TEXTS.map((text) => [text]));
    });

    it("reads back text with spaces around it as written, or as it says it respelled it", async () => {
      const title = ["  Chief "];
      const [outcome] = await write(adding("ana", { title }));
      expect((await people()).ana.attributes.title).toEqual(outcome.respelled?.title ?? title);
    });

    it("reads every object once, over many pages", async () => {
      const uids = Array.from({ length: subject.many ?? 2500 }, (_, index) => `person${index}`);
      expect(Object.keys(await add(...uids)).sort()).toEqual(uids.sort());
      expect((await readPages()).length).toBeGreaterThan(1);
    });

    it("can be read again after a read was abandoned", async () => {
      await add("ana");
      for await (const _ of subject.connector.read()) break;
      expect(Object.keys(await people())).toEqual(["ana"]);
    });

    it("keeps the attributes and objects that it does not manage", async () => {
      await subject.plant({ uid: "ana", cn: "Ana", sn: "Reyes", description: "Private" });
      await subject.plant({ uid: "bo", cn: "Bo", sn: "Lee", description: "Stranger" });
      const before = await people();
      const outcomes = await write(modifying(before.ana, { sn: ["Lee"] }), adding("cy"));
      expect(statuses(outcomes)).toEqual(["done", "done"]);
      expect(await subject.descriptionOf("ana")).toBe("Private");
      expect(await subject.descriptionOf("bo")).toBe("Stranger");
      expect((await people()).bo.attributes).toEqual(before.bo.attributes);
    });

    describe("its change search", () => {
      beforeEach(({ skip }) => skip(!subject.connector.changes, "it has none"));

      async function since(checkpoint) {
        const found = { changed: [], deleted: [] };
        const { checkpoint: next } = await subject.connector.changes.since(
          checkpoint,
          async (page) => {
            found.changed.push(...page.entries.map((entry) => entry.attributes.uid[0]));
            found.deleted.push(...page.gone.map(({ anchor }) => anchor));
          },
        );
        return { next, changed: found.changed.sort(), deleted: found.deleted };
      }

      it("finds nothing, and needs no full read, when nothing changed", async () => {
        await add("ana");
        const found = await since(await subject.connector.changes.checkpoint());
        expect(found).toEqual({ next: expect.any(String), changed: [], deleted: [] });
      });

      it("finds every change, or asks for a full read", async () => {
        const { ana, bo } = await add("ana", "bo", "cy");
        const checkpoint = await subject.connector.changes.checkpoint();
        await write(modifying(ana, { sn: ["Lee"] }), deleting(bo), adding("di"));
        expect(await since(checkpoint)).toBeOneOf([
          expect.objectContaining({ next: undefined }),
          { next: expect.any(String), changed: ["ana", "di"], deleted: [bo.anchor] },
        ]);
      });

      it("asks for a full read when it does not know the checkpoint", async () => {
        expect((await since("not a checkpoint")).next).toBeUndefined();
      });
    });
  });
}

function person(uid, more) {
  return { uid: [uid], cn: [`Person ${uid}`], sn: ["Reyes"], ...more };
}
