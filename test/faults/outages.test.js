import { describe, expect, onTestFinished, test } from "vitest";
import { expectAtRest } from "../kit/at-rest.js";
import { commandIn } from "../kit/command.js";
import { isThorough } from "../kit/extent.js";
import { startFaultProxy } from "../kit/fault-proxy.js";
import { dnOf, group, numbered, people, twoTrees } from "../kit/groups.js";
import { hasSlapd } from "../kit/slapd.js";
import { remove } from "../kit/story.js";

const EVERYONE = numbered(60);
const [FIRST, JOINERS] = [EVERYONE.slice(0, 30), EVERYONE.slice(30)];
const [LEAVER, ...STAFF] = EVERYONE;

/** Any page of people but the first: a cookie makes its paging control longer. */
const MID_READ = /ou=people.*1\.2\.840\.113556\.1\.4\.319.{18}/s;
const MID_WRITE = /uid=u45,ou=people/;
const [LOST, SILENT] = [/Lost the connection to|Cannot connect to/, /did not answer for 1 s/];

/** Each strikes, and gives the function that ends it. */
const FAULTS = {
  "is cut off"({ proxy }) {
    proxy.dropAfter(100);
    return proxy.heal;
  },
  "is killed and restarted"({ server }) {
    server.signal("SIGKILL");
    const restarted = server.stop().then(server.start);
    return () => restarted;
  },
  // Once awake, it carries out writes that we have given up on.
  hangs({ server }) {
    server.signal("SIGSTOP");
    return () => server.signal("SIGCONT");
  },
};

const CASES = [
  ["source", "read", MID_READ],
  ["target", "read", MID_READ],
  ["target", "write", MID_WRITE],
].flatMap(([role, work, moment], row) =>
  Object.keys(FAULTS)
    .filter((_, column) => isThorough || column === row)
    .map((fault) => [role, fault, work, moment]),
);

describe.skipIf(!hasSlapd)("an outage", () => {
  test.each(CASES)(
    "of a %s that %s in mid-%s is named, and the next run makes it good",
    async (role, fault, _, moment) => {
      const servers = { source: {}, target: {} };
      const trees = await twoTrees({ servers, accounts: { join: [] } });
      const { site, source, target } = trees;
      const proxy = await startFaultProxy(trees[role].url);
      onTestFinished(() => proxy.close());
      Object.assign(site.file.connectors[role], { url: proxy.url, pageSize: 10 });
      await trees.sync(people(FIRST));
      const { [LEAVER]: _leaver, ...stayers } = await target.by("uid");
      await source.write(remove(dnOf(LEAVER)) + people(JOINERS) + group("All", STAFF));

      let end;
      proxy.onSending(moment, () => {
        end ??= FAULTS[fault]({ proxy, server: trees[role] });
      });
      const impatient = structuredClone(site.file);
      if (fault === "hangs") impatient.connectors[role].timeout = 1;
      await site.write("rejoin.yaml", JSON.stringify(impatient));
      const { status, stderr } = await commandIn(site.folder)("run", "--full");
      await end();

      expect(status).toBe(1);
      expect(stderr).toMatch(fault === "hangs" ? SILENT : LOST);
      expect(stderr).toMatch(new RegExp(`^${role} failed: .*${proxy.url}`));
      const meanwhile = await target.by("uid");
      expect(meanwhile).toMatchObject(stayers);
      if (moment === MID_READ) expect(Object.keys(meanwhile).sort()).toEqual(FIRST.toSorted());

      expect(await site.run()).toMatchObject({ status: "ok" });
      const accounts = await target.by("uid");
      expect(Object.keys(accounts).sort()).toEqual(STAFF.toSorted());
      expect(accounts).toMatchObject(stayers);
      expect(await trees.groups()).toEqual({ All: STAFF.toSorted() });
      await expectAtRest(site);
    },
  );
});
