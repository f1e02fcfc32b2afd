import { appendFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { element, integer, TAG } from "../../functions/connectors/ldap/ber.ts";
import { formatCarried, parseCarried } from "../../functions/operations/carried-checkpoint.ts";
import { copies, fileSite } from "../connectors/file-site.js";
import { connectorTo, SERVICE } from "../kit/ldap-connector.js";
import { connectorWith } from "../kit/own-connector.js";
import { startScriptedServer } from "../kit/scripted-ldap.js";
import { openDirectory } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { damaged, holds, timeout } from "./cases.js";
import { keepsItsCheckpoint } from "./mechanism.js";

describe("the checkpoint that a caller carries", { timeout }, () => {
  const byConnector = fc.dictionary(
    fc.stringMatching(/^[a-z]{1,9}$/),
    fc.string({ unit: "binary" }),
    { maxKeys: 3, noNullPrototype: true },
  );

  it("reads back as it was written", () =>
    holds(
      200,
      byConnector,
      (parts) => void expect(parseCarried(formatCarried(parts))).toEqual(parts),
    ));

  it("is refused with any slip in it, since that could be a later position", () => {
    const slipped = byConnector
      .map(formatCarried)
      .chain((text) => fc.tuple(fc.constant(text), damaged(fc.constant(text), "aAzZ09-_=")));
    return holds(500, slipped, ([text, other]) => {
      fc.pre(other !== text);
      expect(() => parseCarried(other)).toThrow("not a checkpoint");
    });
  });
});

async function scripted(changes, root, answer, others) {
  const server = await startScriptedServer(answer, {
    "": {
      subschemaSubentry: ["CN=Aggregate"],
      supportedCapabilities: ["1.2.840.113556.1.4.800"],
      namingContexts: ["DC=test"],
      ...root,
    },
    ...others,
  });
  onTestFinished(() => server.close());
  const objects = { group: { base: "DC=test", objectClass: "group", attributes: ["cn"] } };
  return { connector: connectorTo(server, { ...SERVICE, changes, objects }) };
}

describe("on a scripted server,", () => {
  const DIRSYNC = "1.2.840.113556.1.4.841";
  const root = {
    supportedControl: [DIRSYNC],
    dsServiceName: ["CN=Agent"],
    configurationNamingContext: ["CN=Configuration"],
    schemaNamingContext: ["CN=Schema"],
    highestCommittedUSN: ["100"],
    currentTime: ["20300101120000.0Z"],
  };
  const value = element(
    TAG.sequence,
    integer(0),
    integer(0),
    element(TAG.octets, Buffer.from("cookie")),
  );
  const answer = ({ bytes }) =>
    bytes.includes(DIRSYNC) ? { control: { oid: DIRSYNC, value } } : {};
  for (const name of ["dirsync", "usn"]) {
    keepsItsCheckpoint(name, () =>
      scripted(name, root, answer, { "CN=Agent": { invocationId: ["first"] } }),
    );
  }

  const log = { changelog: ["cn=changelog"], firstChangeNumber: ["1"], lastChangeNumber: ["1"] };
  const record = {
    dn: "changenumber=1,cn=changelog",
    changeNumber: ["1"],
    changeTime: ["20300101120000Z"],
    changeType: ["delete"],
    targetDn: ["cn=a,DC=test"],
  };
  const names = ["cn", "objectGUID", "createTimestamp", "modifyTimestamp"];
  const schema = {
    attributeTypes: names.map((name, index) => `( 1.1.${index} NAME '${name}' )`),
    objectClasses: ["( 1.2.3 NAME 'group' )"],
  };
  const records = ({ base }) => ({ entries: base === "cn=changelog" ? [record] : [] });
  keepsItsCheckpoint("changelog", () =>
    scripted("changelog", log, records, { "CN=Aggregate": schema }),
  );
});

describe.runIf(hasSlapd)("on OpenLDAP,", () => {
  const servers = { timestamp: {}, syncrepl: { sessionLog: 100 }, accesslog: { accessLog: true } };
  for (const [changes, options] of Object.entries(servers)) {
    keepsItsCheckpoint(changes, async () => {
      const directory = await openDirectory("", options);
      return {
        connector: connectorTo(directory, { changes }),
        change: () => directory.write(account("ana")),
      };
    });
  }
});

keepsItsCheckpoint("an LDIF feed", () => {
  const person = {
    base: PEOPLE,
    objectClass: "inetOrgPerson",
    project: true,
    import: copies("uid"),
  };
  const { connector, path } = fileSite(
    { kind: "ldif", feed: true, objects: { person } },
    account("bo"),
  );
  return { connector, change: () => appendFileSync(path, account("ana")) };
});

keepsItsCheckpoint("a file", () => {
  const person = { anchor: "id", project: true, import: copies("id") };
  return fileSite({ kind: "csv", objects: { person } }, "id\n1\n");
});

keepsItsCheckpoint("a module", () => {
  const changes = {
    checkpoint: () => "1",
    since: () => ({ changed: [], deleted: [], checkpoint: "2" }),
  };
  return { connector: connectorWith({ list: () => [], changes }) };
});
