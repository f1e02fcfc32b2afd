import { expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { define, memorySystem, SOURCE, STAND_IN } from "../kit/own-connector.js";
import { counts, openSite } from "../kit/site.js";

const own = (person) => ({ kind: "module", module: STAND_IN.pathname, objects: { person } });
const loginsIn = async (site) =>
  (await site.dump()).map(({ attributes }) => attributes.login[0]).sort();

async function siteReading(choose) {
  const system = memorySystem();
  const person = choose(system.operations);
  define({ objects: { person } });
  for (const Login of ["ana", "bo", "cy"]) system.add({ Login });
  const site = await openSite({ name: "own", connectors: { own: own(SOURCE) } });
  await runToRest(site);
  return { site, system, person };
}

async function siteWriting(operations) {
  define({ objects: { person: operations } });
  const person = { anchor: "Login", project: true, import: { login: "Login" } };
  const target = {
    join: [{ login: "Login" }],
    provision: true,
    deprovision: "delete",
    export: { Login: "login" },
  };
  const connectors = { hr: { kind: "csv", path: "hr.csv", objects: { person } }, own: own(target) };
  return openSite({ name: "own", connectors });
}

it("follows a module's changes, however large, and sweeps for the deletes that it cannot see", async () => {
  const { site, system } = await siteReading(({ changes, ...others }) => {
    const since = (...operands) => ({ ...changes.since(...operands), deleted: undefined });
    return { ...others, changes: { ...changes, since } };
  });
  system.add({ Login: "di", Mail: Array.from({ length: 12_000 }, (_, n) => `di${n}@x.test`) });
  system.operations.delete({}, "2");

  await site.run();
  await site.run();

  expect(await loginsIn(site)).toEqual(["ana", "cy", "di"]);
});

it("lets nobody go when a module's listing breaks off", async () => {
  const { site, system, person } = await siteReading(({ anchor, list }) => ({ anchor, list }));
  person.list = function* () {
    yield system.people.get("1");
    throw new Error("Reset.");
  };

  expect(JSON.stringify(await site.run())).toContain("person.list() failed: Reset.");
  expect(await loginsIn(site)).toEqual(["ana", "bo", "cy"]);
});

it("makes no second account when the answer to a module's create is lost", async () => {
  const system = memorySystem();
  function create(_, values) {
    system.add(values);
    throw new Error("Reset.");
  }
  const site = await siteWriting({ ...system.operations, create });
  await site.csv([{ Login: "ana" }]);

  expect(JSON.stringify(await site.run())).toContain("person.create() failed: Reset.");
  await site.run();

  expect((await site.run()).connectors.own.exported).toEqual(counts());
  expect([...system.people.values()]).toEqual([{ Id: 1, Login: "ana" }]);
});

it("puts an object that always trips a module in the inbox, and still deletes a leaver", async () => {
  const system = memorySystem();
  function create(_, values) {
    if (values.Login === "cy") throw new Error("Status 500.");
    return system.add(values);
  }
  const site = await siteWriting({ ...system.operations, create });
  await site.csv([{ Login: "ana" }, { Login: "bo" }]);
  await site.run();
  await site.csv([{ Login: "ana" }, { Login: "cy" }]);

  expect(await site.run()).toMatchObject({ status: "attention" });
  expect(await site.inbox()).toMatchObject([{ summary: expect.stringMatching(/cy.*Status 500/) }]);
  expect([...system.people.values()]).toMatchObject([{ Login: "ana" }]);
});
