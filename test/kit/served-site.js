import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { listen } from "../../console/listen.ts";
import { consoleSettings } from "../../functions/config/schema/console.ts";
import { consoleOf } from "./api.js";
import { needsDana } from "./approvals.js";
import { employee, hrToDirectory } from "./company.js";
import { CLIENT, startOpenId } from "./openid.js";
import { openDirectory, openSite } from "./site.js";
import { account } from "./slapd.js";

const ASSETS = fileURLToPath(new URL("../../dist/console", import.meta.url));
const TEAM = { dana: ["approvers"], vi: ["auditors"] };

export const ann = employee(1, "Ann", "Lee");
export const bo = employee(2, "Bo", "Roy");
const cy = employee(3, "Cy", "Kim");
const di = employee(4, "Di", "Diaz");

/** An HR file and a phone list feed a real directory, where a printer belongs to nobody. No run yet. */
export async function servedSite(rows = [ann, bo]) {
  const directory = await openDirectory(account("printer"));
  const file = hrToDirectory(directory, {
    accounts: {
      brake: { deleted: 0 },
      export: { uid: { expr: '"u" + employeeId' } },
      rules: [needsDana("export", 'event() == "modify" && title == "Chief"')],
    },
  });
  const person = { anchor: "Id", join: [{ employeeId: "Id" }], import: { title: "Title" } };
  file.connectors.phones = { kind: "csv", path: "phones.csv", objects: { person } };
  const site = await openSite(file);
  // The console goes by the real time. The topology is parsed once, as under `serve`.
  Object.defineProperties(site, { clock: { get: Date.now }, topology: { value: site.topology } });
  await site.csv(rows);
  await site.csv([{ Id: "1", Title: "Intern" }], "phones.csv");
  const api = consoleOf(site);

  async function serve(audience = { person: "dana" }) {
    const parts = { desk: api.desk, assets: ASSETS, log: console.error };
    const server = await listen({ host: "127.0.0.1", port: 0, audience, ...parts });
    onTestFinished(server.close);
    return server;
  }

  /** Behind a real provider, at which this person is signing in. */
  async function serveTo(login) {
    const openId = await startOpenId({ [login]: { nickname: login, groups: TEAM[login] } });
    onTestFinished(openId.stop);
    const roles = { approver: "approvers", viewer: "auditors" };
    const signIn = { issuer: openId.issuer, ...CLIENT, nameClaim: "nickname", roles };
    const server = await serve({ team: consoleSettings.parse({ signIn }) });
    openId.register(server.origin);
    openId.atKeyboard = login;
    return { ...server, issuer: openId.issuer };
  }

  return { site, directory, api, serve, serveTo, accounts: () => directory.by("uid") };
}

/** Ann's title awaits approval, Di's deletion is held, Cy matches two accounts, and two adds fail. */
export async function troubledSite() {
  const served = await servedSite([ann, bo, di]);
  const { site, directory } = served;
  await site.run();
  await directory.write(
    account("kim1", { mail: cy.Email, title: "Clerk" }) +
      account("kim2", { mail: cy.Email, title: "Cook" }),
  );
  const refused = [5, 6].map((id) =>
    employee(id, "Zoe", `No${id}`, { Email: `zoë${id}@example.test` }),
  );
  await site.csv([{ ...ann, Title: "Chief" }, bo, cy, ...refused]);
  return { ...served, report: await site.run() };
}

/** One of each kind of page, with something on it. */
export async function routesOf({ api, report }) {
  const [person] = await api.list("/identities?text=Ann");
  const [{ space, anchor }] = await api.list("/objects?space=directory/person&text=printer");
  const { id } = await api.ask("/previews", {});
  await api.ask("/drift", {});
  await api.ended();
  return [
    ...["overview", "runs", `runs/${report.run}`, `previews/${id}`, "identities?text=o"],
    ...[`identities/${person.id}`, "spaces", `spaces?space=${space}`],
    ...[`object?space=${space}&anchor=${anchor}`, "inbox?kind=all", "drift"],
    `rules?identity=${person.id}&expression=sn`,
  ];
}
