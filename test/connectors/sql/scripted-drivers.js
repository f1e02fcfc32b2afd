import { EventEmitter } from "node:events";

/** Records statements. The first pair whose pattern matches gives the rows, or an error to throw. */
export function script(answers) {
  const sent = [];
  return {
    sent,
    answers,
    answer(text, parameters) {
      sent.push({ text: text.replace(/\s+/g, " "), parameters });
      const rows = answers.find(([pattern]) => pattern.test(text))?.[1] ?? [];
      if (rows instanceof Error) throw rows;
      return rows;
    },
  };
}

/** As much of `tedious` as the dialect calls. */
export function tedious(server) {
  class Request extends EventEmitter {
    parameters = [];
    constructor(text, done) {
      super();
      Object.assign(this, { text, done });
    }
    addParameter(name, _type, value) {
      this.parameters[name - 1] = value;
    }
    pause() {}
    resume() {}
  }
  class Connection extends EventEmitter {
    constructor(config) {
      super();
      server.login = config;
    }
    connect = (done) => done();
    close() {}
    execSqlBatch = (request) => this.execSql(request);
    execSql = (request) =>
      setImmediate(() => {
        try {
          for (const row of server.answer(request.text, request.parameters)) {
            request.emit(
              "row",
              row.map((value) => ({ value })),
            );
          }
          request.done(null, 1);
        } catch (error) {
          request.done(error);
        }
      });
  }
  return { TYPES: { NVarChar: "nvarchar" }, Request, Connection };
}

/** As much of `oracledb` as the dialect calls. */
export function oracledb(server) {
  async function execute(text, binds, { resultSet }) {
    const rows = server.answer(text, binds);
    if (resultSet) {
      const left = [...rows];
      return { resultSet: { getRows: async (count) => left.splice(0, count), close() {} } };
    }
    if (text.startsWith("begin")) return { outBinds: rows.flat() };
    const metaData = rows.map(([name, dbTypeName]) => ({ name, dbTypeName }));
    return { rows, metaData, rowsAffected: 1 };
  }
  return {
    BIND_OUT: "out",
    async getConnection(attributes) {
      server.login = attributes;
      return { execute, break: async () => {}, close: async () => {} };
    },
  };
}
