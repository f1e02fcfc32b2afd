import { randomUUID } from "node:crypto";
import { parse } from "csv-parse/sync";
import { afterEach, describe, expect, it } from "vitest";
import { openFile } from "../../functions/connectors/file/open-file.ts";
import { awsForFile } from "../kit/aws-for-file.js";
import { connectorContract } from "../kit/connector-contract.js";
import { PEOPLE } from "../kit/slapd.js";
import { copies, objectSite } from "./file-site.js";

const { s3 } = await awsForFile();
afterEach(() => s3.interfere(undefined));

const BUCKET = "acme";
const MIB = 1024 * 1024;
const DENIED = { status: 403, code: "AccessDenied" };
const TARGET = {
  anchor: "uid",
  provision: true,
  deprovision: "delete",
  join: [copies("uid")],
  export: copies("uid"),
};
const add = (uid) => ({ type: "add", set: { uid: [uid] } });

async function site(content, person = TARGET, kind = "csv") {
  const key = `in/Zoë + ${randomUUID()}`;
  const path = `s3://${BUCKET}/${key}`;
  const put = (text) => s3.putObject(BUCKET, key, text);
  const text = () => s3.getObject(BUCKET, key);
  await (content === undefined ? s3.createBucket(BUCKET) : put(content));
  return {
    ...(await objectSite({ kind, path, objects: { person } })),
    file: await openFile(path),
    path,
    put,
    text,
    append: async (more) => put((await text()) + more),
    remove: () => s3.deleteObject(BUCKET, key),
  };
}

async function actionsOf(action) {
  const before = s3.requests.length;
  await action();
  return s3.requests.slice(before).map((request) => request.action);
}

const FIVE = { export: copies("uid", "cn", "sn", "title", "mail") };

connectorContract("csv in S3", async () => {
  const { connector, append, text } = await site("uid,cn,sn,description,title,mail\n", {
    ...TARGET,
    ...FIVE,
    multiValued: { mail: ";" },
  });
  return {
    connector,
    plant: ({ uid, cn, sn, description }) => append(`${uid},${cn},${sn},${description},,\n`),
    descriptionOf: async (uid) =>
      parse(await text(), { columns: true }).find((row) => row.uid === uid)?.description,
  };
});

connectorContract("ldif in S3", async () => {
  const placed = { base: PEOPLE, objectClass: "inetOrgPerson", provision: { rdn: "uid" } };
  const { connector, append, text } = await site(
    "",
    { ...TARGET, ...FIVE, ...placed, anchor: undefined },
    "ldif",
  );
  return {
    connector,
    base: PEOPLE,
    plant: ({ uid, cn, sn, description }) =>
      append(
        `dn: uid=${uid},${PEOPLE}\nobjectClass: inetOrgPerson\nuid: ${uid}\ncn: ${cn}\nsn: ${sn}\ndescription: ${description}\n\n`,
      ),
    descriptionOf: async (uid) => {
      const entry = (await text()).split("\n\n").find((each) => each.includes(`dn: uid=${uid},`));
      return /^description: (.*)/m.exec(entry)?.[1];
    },
  };
});

describe("reading an object", () => {
  it("takes one HEAD to see that it is unchanged, or that it has changed", async () => {
    const { connector, put } = await site("uid\n1\n");
    const checkpoint = await connector.changes.checkpoint();
    const actions = await actionsOf(async () => {
      expect(await connector.changes.since(checkpoint)).toEqual({ checkpoint });
      await put("uid\n2\n");
      expect(await connector.changes.since(checkpoint)).toEqual({});
    });
    expect(actions).toEqual(["HeadObject", "HeadObject"]);
  });

  it("fails if it is replaced after its checkpoint was taken", async () => {
    const { connector, put, read, path } = await site("uid\n1\n");
    await connector.changes.checkpoint();
    await put("uid\n2\n");
    await expect(read()).rejects.toThrow(`${path} changed while it was being read`);
  });

  it("fails if it is replaced between the look at its version and the download", async () => {
    const { put, read, path } = await site("uid\n1\n");
    s3.interfere(({ action }) => (action === "GetObject" ? put("uid\n2\n") : undefined));
    await expect(read()).rejects.toThrow(`${path} changed while it was being read`);
  });

  it("names a source that is missing", async () => {
    const { read, path } = await site(undefined, { ...TARGET, project: true });
    await expect(read()).rejects.toThrow(`${path} does not exist`);
  });

  it("sees a missing target as empty, and the first write creates it", async () => {
    const { read, write, text } = await site();
    expect((await read()).entries).toEqual([]);
    await write(add("1"));
    expect(await text()).toBe("uid\n1\n");
  });

  it("does not see a missing bucket as an empty target", async () => {
    const { read } = await objectSite({
      kind: "csv",
      path: "s3://nowhere/a",
      objects: { person: TARGET },
    });
    await expect(read()).rejects.toThrow("Cannot read s3://nowhere/a. Its bucket does not exist");
  });

  it.each([
    [DENIED, /Access is denied.*s3:GetObject.*s3:ListBucket/],
    [{ status: 400, code: "ExpiredToken" }, /refused the credentials.*Sign in/],
  ])("does not see %j as an empty target", async (fault, message) => {
    const { read } = await site("uid\n1\n");
    s3.interfere(() => fault);
    await expect(read()).rejects.toThrow(message);
  });
});

describe.each([
  ["small", 1, "PutObject"],
  ["large", 17, "CompleteMultipartUpload"],
])("replacing a %s object", (_, mebibytes, lastStep) => {
  async function* content(atTheEnd) {
    for (let index = 0; index < mebibytes; index++) yield Buffer.alloc(MIB, 97 + index);
    await atTheEnd?.();
  }

  it("stores every byte in order, and keeps its content type", async () => {
    const { file, text } = await site("old");
    const before = s3.requests.length;
    await file.replace(await file.version(), content());
    const chunks = [];
    for await (const chunk of content()) chunks.push(chunk);
    expect((await text()) === Buffer.concat(chunks).toString()).toBe(true);
    const opening = s3.requests.slice(before).find(({ action }) => action !== "HeadObject");
    expect(opening.headers["content-type"]).toBe("text/plain");
  });

  it.each([["old"], [undefined]])("gives way to someone who saves over %s", async (old) => {
    const { file, put, text } = await site(old);
    const replacing = file.replace(
      await file.version(),
      content(() => put("theirs")),
    );
    await expect(replacing).rejects.toThrow(/changed while it was being written/);
    expect(await text()).toBe("theirs");
  });

  it("does not bring back one that was deleted meanwhile", async () => {
    const { file, remove, text } = await site("old");
    const replacing = file.replace(await file.version(), content(remove));
    await expect(replacing).rejects.toThrow(/changed while it was being written/);
    expect(await text()).toBeUndefined();
  });

  it("is unsettled when the answer is lost, though the repeat is refused", async () => {
    const { file } = await site("old");
    let losses = 1;
    s3.interfere(({ action }) => (action === lastStep && losses-- > 0 ? "lose answer" : undefined));
    const replacing = file.replace(await file.version(), content());
    await expect(replacing).rejects.toMatchObject({ name: "UnsettledWrite" });
  });
});

describe("writing to an object", () => {
  it("sends each part before the next is made, and drops them all if that fails", async () => {
    const { file, text } = await site("old");
    async function* endingBadly() {
      for (let index = 0; index < 18; index++) yield Buffer.alloc(MIB);
      throw new Error("The disk is on fire");
    }
    const version = await file.version();
    const actions = await actionsOf(() =>
      expect(file.replace(version, endingBadly())).rejects.toThrow("on fire"),
    );
    expect(actions.slice(-3)).toEqual(["UploadPart", "UploadPart", "AbortMultipartUpload"]);
    expect(await text()).toBe("old");
  });

  it("calls each change unknown when the answer is lost", async () => {
    const { write, text } = await site("uid\n");
    s3.interfere(({ action }) => (action === "PutObject" ? "lose answer" : undefined));
    expect(await write(add("1"), add("2"))).toMatchObject([
      { status: "unknown" },
      { status: "unknown" },
    ]);
    expect(await text()).toBe("uid\n1\n2\n");
  });

  it("names the right that is lacking", async () => {
    const { write, path } = await site("uid\n");
    s3.interfere(({ action }) => (action === "PutObject" ? DENIED : undefined));
    await expect(write(add("1"))).rejects.toThrow(
      `Cannot write ${path}. Access is denied (AccessDenied). Allow s3:PutObject`,
    );
  });
});
