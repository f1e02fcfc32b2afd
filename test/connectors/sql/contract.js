import { connectorContract } from "../../kit/connector-contract.js";
import { tableIn } from "../../kit/sql/database.js";

/** The contract, on a table with a child table, whose changes show in a log. */
export function keepsContract(name, open, { serial, logTriggers }) {
  connectorContract(name, async () => {
    const database = await open(`
      create table people (id varchar(40) primary key, cn text, sn text, title text, description text);
      create table mail (person varchar(40), address varchar(100), primary key (person, address),
        foreign key (person) references people (id));
      create table people_log (seq ${serial} primary key, id varchar(40)); ${logTriggers}`);
    const { connector } = tableIn(database, {
      attributes: ["cn", "sn", "title", "mail"],
      children: { mail: { table: "mail", key: "person", value: "address" } },
      changes: { table: "people_log", column: "seq" },
    });
    return {
      connector,
      names: { uid: "id", cn: "cn", sn: "sn", title: "title", mail: "mail" },
      many: 1200,
      plant: ({ uid, cn, sn, description }) =>
        database.run(`insert into people (id, cn, sn, description)
          values ('${uid}', '${cn}', '${sn}', '${description}')`),
      descriptionOf: async (uid) =>
        (await database.run(`select description from people where id = '${uid}'`))[0]?.[0],
    };
  });
}
