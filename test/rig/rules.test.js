import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../config/language.js";
import { layersOf } from "../faults/planted.js";
import { groupsIn } from "../kit/groups.js";
import { deploy } from "../kit/rig/deploy.js";
import { synthesize } from "../kit/rig/synthesize.js";
import { openDirectory } from "../kit/site.js";
import { account, GROUPS, hasSlapd, PEOPLE, record } from "../kit/slapd.js";
import { modify } from "../kit/story.js";

const PASSWORD = "{SHA}planted+password+hash+value=";
const dnOf = (uid) => `uid=${uid},${PEOPLE}`;
/** They make the group too large for one item, and for the queue. Each costs a query, so they are long. */
const STRANGERS = Array.from({ length: 1000 }, (_, index) =>
  dnOf(`${index}`.padEnd(520, "stranger")),
);

const TOPOLOGY = `
name: rules
secretKey: secretsmanager://rejoin/key
metaverse:
  person: { owner: old }
  group:
    attributes: { members: { ref: person } }
    computed:
      teams: { of: person, by: title, import: { cn: name, members: members } }
connectors:
  old:
    kind: ldap
    url: \${OLD_URL}
    bindDn: cn=admin,dc=example,dc=test
    password: secretsmanager://rejoin/old
    objects:
      person:
        base: ${PEOPLE}
        objectClass: inetOrgPerson
        project: true
        scope: { import: { until: description } }
        import: { uid: uid, title: title, password: { from: userPassword, secret: true } }
      group:
        base: ${GROUPS}
        objectClass: groupOfNames
        project: true
        import: { cn: cn, members: member }
  new:
    kind: ldap
    url: \${NEW_URL}
    bindDn: cn=admin,dc=example,dc=test
    password: secretsmanager://rejoin/new
    objects:
      person:
        base: ${PEOPLE}
        objectClass: inetOrgPerson
        provision: { rdn: uid }
        deprovision: delete
        export: { uid: uid, cn: uid, sn: uid, userPassword: { from: password, secret: true } }
      group:
        base: ${GROUPS}
        objectClass: groupOfNames
        provision: { rdn: cn }
        deprovision: delete
        export: { cn: cn, member: members }
`;

test.skipIf(!hasSlapd)(
  "a stack passes passwords on, computes groups, follows a large one and ends periods",
  { timeout: 180_000 },
  async () => {
    const server = { sessionLog: 100, global: ["sortvals member"] };
    const [source, target] = [await openDirectory("", server), await openDirectory()];
    await source.write(
      ["ann", "bo"]
        .map((uid) => account(uid, { title: "Clerks", userPassword: PASSWORD }))
        .join("") +
        record(`cn=All,${GROUPS}`, {
          objectClass: "groupOfNames",
          cn: "All",
          member: [dnOf("ann"), ...STRANGERS],
        }),
    );
    const folder = await folderWith({ "rejoin.yaml": TOPOLOGY });
    const assembly = synthesize(join(folder, "cdk.out"), {
      topologyFile: join(folder, "rejoin.yaml"),
      variables: { OLD_URL: "ldaps://old.example.test", NEW_URL: "ldaps://new.example.test" },
    });
    const stack = await deploy(assembly, {
      variables: { OLD_URL: source.url, NEW_URL: target.url },
    });
    onTestFinished(() => stack.stop());
    stack.aws.setSecret("rejoin/key", "a planted key of more than sixteen characters");
    stack.aws.setSecret("rejoin/old", source.password);
    stack.aws.setSecret("rejoin/new", target.password);
    const stored = [];
    stack.faults.push((call, serve) => {
      if (["dynamodb", "sqs"].includes(call.service)) stored.push(JSON.stringify(call.input));
      return serve(call);
    });
    const run = async () => (await stack.execute({})).at(-1).output;

    expect(await run()).toMatchObject({ status: "ok" });
    expect((await target.by("uid")).ann.userPassword).toEqual([PASSWORD]);
    expect(groupsIn(await target.entries())).toEqual({ All: ["ann"], Clerks: ["ann", "bo"] });
    expect(stack.meter.read(), "the group lies in chunks").toHaveProperty("writeUnits/chunks");

    await source.write(
      `dn: cn=All,${GROUPS}\nchangetype: modify\nadd: member\nmember: ${dnOf("bo")}\n\n` +
        modify(dnOf("ann"), { description: "2001-01-01" }),
    );
    expect(await run()).toMatchObject({ status: "ok" });
    expect(Object.keys(await target.by("uid"))).toEqual(["bo"]);
    expect(groupsIn(await target.entries())).toEqual({ All: ["bo"], Clerks: ["bo"] });
    expect(stack.meter.read(), "there was no full read").not.toHaveProperty("writeUnits/spool");
    const told = stack.logs + stack.payloads + JSON.stringify(stack.template);
    const [layersTold, layersKept] = [told, stored.join()].map(layersOf);
    const holding = (pattern, layers) => layers.filter((layer) => pattern.test(layer)).length;
    expect(holding(RegExp(`planted|${source.password}|uid=ann`), layersTold)).toBe(0);
    expect(holding(RegExp(`planted|${source.password}`), layersKept)).toBe(0);
    expect(holding(/uid=ann/, layersKept)).toBeGreaterThan(1);
  },
);
