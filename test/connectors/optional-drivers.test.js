import { describe, expect, it, vi } from "vitest";
import { optionalDriver } from "../../functions/connectors/sql/dialects/optional-driver.ts";
import { adding, deleting, setting, statuses, tableIn } from "../kit/sql/database.js";
import { oracledb, script, tedious } from "./sql/scripted-drivers.js";

vi.mock("../../functions/connectors/sql/dialects/optional-driver.ts", { spy: true });

const MAIL = { mail: { table: "mail", key: "id", value: "pay" } };

/** No socket is opened: the driver is a script, which shows what a server would be sent. */
function scripted(url, driver, answers, object) {
  const server = script(answers);
  vi.mocked(optionalDriver).mockReturnValue(driver(server));
  const settings = { kind: "sql", url, password: "secret" };
  const sent = (pattern) => server.sent.find(({ text }) => pattern.test(text));
  return { server, sent, ...tableIn({ settings }, { attributes: ["pay", "seen"], ...object }) };
}

it("says how to install a driver that is missing", () => {
  vi.mocked(optionalDriver).mockReset();
  expect(() => optionalDriver("absent-driver", "Oracle")).toThrow(
    'Oracle needs the package "absent-driver". Install it beside Rejoin: npm install absent-driver',
  );
});

describe("SQL Server", () => {
  const ROW = ["7", "1.50", "2024-06-01 12:00:00.0000000"];
  const open = (object, row = ROW) =>
    scripted(
      "sqlserver://me@db.example/hr",
      tedious,
      [
        [/sys\.objects/, [["dbo", "People", 1]]],
        [
          /describe_first/,
          [
            ["Id", "bigint"],
            ["Pay", "money"],
            ["Seen", "datetimeoffset(7)"],
          ],
        ],
        [/sys\.indexes/, [[1, "Id", 1]]],
        [/merge/, [["7"]]],
        [/^select cast/, [row]],
      ],
      object,
    );

  it("is read as text in one snapshot, over verified TLS", async () => {
    const { server, sent, read } = open({ attributes: ["pay", "seen", "mail"], children: MAIL }, [
      ...ROW,
      1,
      '["2.00"]',
    ]);
    expect(await read()).toEqual({
      7: { id: ["7"], pay: ["1.50"], seen: ["2024-06-01T12:00:00Z"], mail: ["2.00"] },
    });
    expect(server.login.options).toMatchObject({
      port: 1433,
      encrypt: true,
      trustServerCertificate: false,
    });
    expect(server.sent[0].text).toContain("set transaction isolation level snapshot");
    expect(sent(/^select cast/).text).toMatchInlineSnapshot(
      `"select cast(t."Id" as nvarchar(max)), convert(varchar(max), t."Pay", 2), convert(varchar(max), cast(switchoffset(t."Seen", '+00:00') as datetime2), 121), c0.n, c0.cells from "dbo"."People" t left join (select c."Id" as k0, count(*) as n, '[' + string_agg('"' + string_escape(cast(convert(varchar(max), c."Pay", 2) as nvarchar(max)), 'json') + '"', ',') + ']' as cells from "dbo"."People" c where c."Pay" is not null group by c."Id") c0 on c0.k0 = t."Id""`,
    );
  });

  it("is written with parameters, and gives generated keys", async () => {
    const { sent, write } = open();
    const changes = [
      adding({ pay: "1.5" }),
      setting("7", { pay: ROW[1], seen: "2024-06-01T14:00:00+02:00" }),
      deleting("7"),
    ];
    expect(await write(...changes)).toMatchObject(Array(3).fill({ status: "done", anchor: "7" }));
    expect([/merge/, /^update/, /^delete/].map(sent)).toMatchInlineSnapshot(`
      [
        {
          "parameters": [
            "1.5",
          ],
          "text": "declare @made table (n int, c0 nvarchar(max)); merge into "dbo"."People" using (values (0, @1)) v (n, c0) on 1 = 0 when not matched then insert ("Pay") values (v.c0) output v.n, cast(inserted."Id" as nvarchar(max)) into @made; select c0 from @made order by n",
        },
        {
          "parameters": [
            "7",
            "1.50",
            "7",
            "2024-06-01 12:00:00",
            "7",
          ],
          "text": "update t set "Pay" = case when t."Id" = @1 then @2 end, "Seen" = case when t."Id" = @3 then cast(cast(@4 as datetime2) as datetimeoffset) end from "dbo"."People" t where t."Id" in (@5)",
        },
        {
          "parameters": [
            "7",
          ],
          "text": "delete t from "dbo"."People" t where t."Id" in (@1)",
        },
      ]
    `);
  });

  it("refuses a change that breaks a constraint, and stops at a lack of rights", async () => {
    const { server, write } = open();
    server.answers.unshift([/merge/, Object.assign(new Error("duplicate"), { number: 2627 })]);
    expect(statuses(await write(adding({ pay: "1" }), deleting("7")))).toEqual(["refused", "done"]);
    server.answers.unshift([/merge/, Object.assign(new Error("denied"), { number: 229 })]);
    await expect(write(adding({ pay: "1" }))).rejects.toThrow("denied");
  });

  it("is asked for uncommitted changes by a dirty read", async () => {
    const { server, sent, connector } = open({ changes: { column: "id" } });
    server.answers.unshift([/max\(t/, [["7"]]], [/count\(\*\)/, [[0]]]);
    await connector.changes.checkpoint();
    expect([/uncommitted/, /checksum/].map(sent)).toMatchInlineSnapshot(`
      [
        {
          "parameters": [],
          "text": "set transaction isolation level read uncommitted",
        },
        {
          "parameters": [
            "7",
          ],
          "text": "select sum(cast(binary_checksum(t."Id", t."Id", t."Pay", t."Seen") as bigint)) from "dbo"."People" t where t."Id" <= @1",
        },
      ]
    `);
  });
});

describe("Oracle", () => {
  const ROW = ["7", "0.5", "2024-06-01"];
  const open = (object, row = ROW) =>
    scripted(
      "oracle://me@db.example:2484/hr",
      oracledb,
      [
        [/all_objects/, [["HR", "PEOPLE", 1]]],
        [
          /^select \*/,
          [
            ["ID", "NUMBER"],
            ["PAY", "NUMBER"],
            ["SEEN", "DATE"],
          ],
        ],
        [/all_constraints/, [["PK", "ID", 1]]],
        [/^begin/, [["7"]]],
        [/^select regexp/, [row]],
      ],
      object,
    );

  it("is read as text in one snapshot, over verified TLS", async () => {
    const { server, sent, read } = open({ attributes: ["pay", "seen", "mail"], children: MAIL }, [
      ...ROW,
      1,
      '["2"]',
    ]);
    expect(await read()).toEqual({
      7: { id: ["7"], pay: ["0.5"], seen: ["2024-06-01"], mail: ["2"] },
    });
    expect(server.login).toMatchObject({
      connectString: "tcps://db.example:2484/hr",
      sslServerDNMatch: true,
    });
    expect(server.sent[1].text).toBe("set transaction read only");
    expect(sent(/^select regexp/).text).toMatchInlineSnapshot(
      `"select regexp_replace(to_char(t."ID", 'TM9'), '^(-?)\\.', '\\10.'), regexp_replace(to_char(t."PAY", 'TM9'), '^(-?)\\.', '\\10.'), replace(to_char(t."SEEN", 'YYYY-MM-DD HH24:MI:SS'), ' 00:00:00'), c0.n, c0.cells from "HR"."PEOPLE" t left join (select c."ID" as k0, count(*) as n, json_arrayagg(regexp_replace(to_char(c."PAY", 'TM9'), '^(-?)\\.', '\\10.') null on null returning clob) as cells from "HR"."PEOPLE" c where c."PAY" is not null group by c."ID") c0 on c0.k0 = t."ID""`,
    );
  });

  it("is written with parameters, and gives generated keys", async () => {
    const { sent, write } = open();
    const changes = [
      adding({ pay: ".50" }),
      setting("7", { pay: ROW[1], seen: "2024-06-01" }),
      deleting("7"),
    ];
    expect(await write(...changes)).toMatchObject(Array(3).fill({ status: "done", anchor: "7" }));
    expect([/^begin/, /^update/, /^delete/].map(sent)).toMatchInlineSnapshot(`
      [
        {
          "parameters": [
            ".50",
            {
              "dir": "out",
              "maxSize": 4000,
              "type": undefined,
            },
          ],
          "text": "begin insert into "HR"."PEOPLE" ("PAY") values (to_number(:1)) returning regexp_replace(to_char("ID", 'TM9'), '^(-?)\\.', '\\10.') into :2; end;",
        },
        {
          "parameters": [
            "7",
            "0.5",
            "7",
            "2024-06-01 00:00:00",
            "7",
          ],
          "text": "update "HR"."PEOPLE" t set "PAY" = case when t."ID" = to_number(:1) then to_number(:2) end, "SEEN" = case when t."ID" = to_number(:3) then cast(to_timestamp(:4, 'YYYY-MM-DD HH24:MI:SS.FF9') as date) end where t."ID" in (to_number(:5))",
        },
        {
          "parameters": [
            "7",
          ],
          "text": "delete from "HR"."PEOPLE" t where t."ID" in (to_number(:1))",
        },
      ]
    `);
  });

  it("refuses a change that breaks a constraint, and leaves a lost commit unknown", async () => {
    const { server, write } = open();
    server.answers.unshift([/^begin/, Object.assign(new Error("ORA-00001"), { errorNum: 1 })]);
    expect(statuses(await write(adding({ pay: "1" }), deleting("7")))).toEqual(["refused", "done"]);
    server.answers.unshift([/^commit/, new Error("NJS-500")]);
    expect(statuses(await write(deleting("7")))).toEqual(["unknown"]);
  });
});
