import { createHmac } from "node:crypto";
import { describe, expect, it } from "vitest";
import { maskSecrets } from "../../functions/connectors/secret-mask.ts";
import { RejoinError } from "../../functions/model/errors.ts";
import { fromBytes } from "../../functions/model/values.ts";
import { awsForFile } from "../kit/aws-for-file.js";
import { all } from "../kit/site.js";

const aws = await awsForFile();

const KEY = "a key that is long enough";
const SECRET = "{SSHA}W9/xQ+7kLm2vTz41";
const digestOf = (text) =>
  `hmac-sha256:${createHmac("sha256", KEY).update(text).digest("base64url")}`;
const DIGEST = digestOf(SECRET);
const REVEALED = new Map([[DIGEST, SECRET]]);

const entry = (value) => ({
  anchor: "1",
  attributes: { cn: ["Ann"], pin: [value], "pin;x": [value] },
});
const setting = (value) => ({ type: "modify", anchor: "1", set: { pin: [value] } });

function masked(members = {}, secretKey = KEY) {
  const connector = {
    check: async () => "fine",
    async *read() {
      const other = { anchor: "2", attributes: { pin: ["other"] } };
      yield { type: "person", entries: [entry(SECRET), other], rejects: [] };
    },
    ...members,
  };
  const spaces = [{ objectType: "person", secrets: ["pin"] }];
  return maskSecrets(connector, { name: "old", spaces, secretKey });
}

describe("a connector with secrets", () => {
  it("gives the same digest for text and bytes, in every kind of read", async () => {
    const entries = [entry(fromBytes(Buffer.from(SECRET)))];
    const fetch = async () => entries;
    async function since(checkpoint, onPage) {
      await onPage({ type: "person", entries, gone: [] });
      return { checkpoint };
    }
    const changes = { checkpoint: async () => "now", since, sweep: { fetch } };
    const connector = masked({ fetch, changes });

    const pages = await all(connector.read());
    await connector.changes.since(await connector.changes.checkpoint(), (page) => pages.push(page));
    expect([
      ...pages.map((page) => page.entries[0]),
      ...(await connector.fetch("person", [])),
      ...(await connector.changes.sweep.fetch("person", [])),
    ]).toEqual(Array(4).fill(entry(DIGEST)));
  });

  it("reveals the objects that are asked for by a read, if it cannot fetch", async () => {
    expect(await masked().reveal("person", [{ anchor: "1" }])).toEqual(REVEALED);
  });

  it("never writes a digest", async () => {
    const sent = [];
    async function write(_type, changes) {
      sent.push(...changes);
      return changes.map(() => ({ status: "done", anchor: "1" }));
    }
    const edit = { type: "modify", anchor: "1", set: {}, edits: { pin: { add: [DIGEST] } } };
    const changes = [setting(digestOf("unknown")), setting(DIGEST), edit];
    const outcomes = await masked({ write }).write("person", changes, { revealed: REVEALED });
    expect(outcomes.map(({ status }) => status)).toEqual(["refused", "done", "refused"]);
    expect(sent).toEqual([setting(SECRET)]);
  });

  it.each([
    [DIGEST, { pin: ["hashed"] }, { pin: [digestOf("hashed")] }],
    [DIGEST, { pin: [fromBytes(Buffer.from(SECRET))] }, undefined],
    ["!locked", undefined, { pin: [digestOf("!locked")] }],
  ])("says how a read will show what it wrote (%#)", async (value, respelled, expected) => {
    const write = async () => [{ status: "done", anchor: "1", respelled }];
    const [outcome] = await masked({ write }).write("person", [setting(value)], {
      revealed: REVEALED,
    });
    expect(outcome.respelled).toEqual(expected);
  });

  it.each([
    SECRET,
    `${SECRET.slice(0, 14)}...`,
    SECRET.replace(/\W/g, "\\$&").toUpperCase(),
    Buffer.from(SECRET).toString("base64"),
    Buffer.from(SECRET).toString("hex"),
  ])("withholds a message that quotes %s", async (quote) => {
    const message = `constraintViolation (19): "${quote}" is not allowed`;
    const withheld =
      "constraintViolation (19): the message is withheld, since it may quote a secret";
    const writing = (write) =>
      masked({ write }).write("person", [setting(DIGEST)], { revealed: REVEALED });
    expect(await writing(async () => [{ status: "refused", message }])).toEqual([
      { status: "refused", message: withheld },
    ]);
    const error = await writing(() => Promise.reject(new RejoinError(message))).catch((it) => it);
    expect(error).toEqual(new RejoinError(withheld));
  });

  it("passes on a message that quotes nothing", async () => {
    const outcomes = [
      { status: "refused", message: "objectClassViolation (65): 'sn' is required" },
    ];
    const connector = masked({ write: async () => outcomes });
    expect(await connector.write("person", [setting(DIGEST)], { revealed: REVEALED })).toEqual(
      outcomes,
    );
  });

  it.each(["secretsmanager://key", "ssm://key"])("takes its key from %s", async (reference) => {
    aws.setSecret("key", KEY);
    aws.setParameter("key", KEY);
    const [page] = await all(masked({}, reference).read());
    expect(page.entries[0]).toEqual(entry(DIGEST));
  });

  it.each([
    ["short", "at least 16 characters"],
    ["ssm://absent", "`secretKey` cannot be read"],
  ])("fails its check and gives no page with the key %s", async (key, cause) => {
    await expect(masked({}, key).check()).rejects.toThrow(cause);
    await expect(all(masked({}, key).read())).rejects.toThrow(cause);
  });
});
