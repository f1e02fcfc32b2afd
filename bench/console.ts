// What each page of the console waits for, in the company of `hr`. One in ten has an inbox item.
import { PEOPLE } from "../test/kit/slapd.js";
import type { Benchmark } from "./benchmark.ts";
import { type Client, openConsole } from "./console/client.ts";
import { type Stopwatch, stopwatchFor } from "./console/stopwatch.ts";
import { ambiguousNewcomers, type Company, syncedCompany } from "./lab/company.ts";
import { edit } from "./lab/directory.ts";
import { inLab, type Lab } from "./lab/lab.ts";
import { oneIn } from "./lab/people.ts";
import { printHead } from "./lab/table.ts";

const MOST_DRIFTED = 6000;

export const benchmark: Benchmark = {
  sizes: [200_000],
  async run({ sizes }) {
    for (const size of sizes) {
      const company = await syncedCompany(size);
      printHead([`Request, among ${size.toLocaleString("en")} people`], ["Time", "Requests"]);
      await inLab((lab) => timePages(lab, company));
    }
  },
};

async function timePages(lab: Lab, company: Company): Promise<void> {
  const { site, rows, directory } = company;
  const [{ run: firstSync }] = (await site.ask("runs")).runs;
  await site.save([...rows, ...(await ambiguousNewcomers(company, Math.ceil(rows.length / 10)))]);
  await site.time("run");

  const client = await openConsole(lab, site);
  const stopwatch = stopwatchFor(client);
  await timeRuns(stopwatch, firstSync);
  await timeIdentities(stopwatch);
  const drift = oneIn(10, rows)
    .slice(0, MOST_DRIFTED)
    .map(({ EmployeeID }) => edit(`uid=old${EmployeeID},${PEOPLE}`, "replace", "title", "Emperor"));
  await directory.write(drift.join(""));
  await timeReports(stopwatch, client);
  await timeInbox(stopwatch);
}

async function timeRuns({ time, timeToTheEnd }: Stopwatch, id: string): Promise<void> {
  await time("overview", "/overview");
  await time("runs", "/runs");
  await time("one run", `/runs/${id}`);
  await time("its writes, first page", `/runs/${id}/changes?kind=write`);
  await timeToTheEnd("its writes, every page of 200", `/runs/${id}/changes?kind=write&limit=200`);
  await timeToTheEnd("its entries of a kind that it lacks", `/runs/${id}/changes?kind=returned`);
}

async function timeIdentities({ time, timeToTheEnd }: Stopwatch): Promise<void> {
  await time("identities, first page", "/identities");
  const { items } = await time("search by a join key", "/identities?text=e100001@example.test");
  await timeToTheEnd("search by part of a name", "/identities?text=amily10x");
  await time("one identity", `/identities/${items[0].id}`);
  await time("its timeline", `/identities/${items[0].id}/timeline`);
  await time("a space, first page", "/objects?space=directory/person");
  await timeToTheEnd(
    "unlinked objects, where there are none",
    "/objects?space=hr/person&unlinked=true",
  );
  await time("rules", "/rules");
  await time("an expression", "/rules/try", {
    expression: "sn.login()",
    on: { identity: items[0].id },
  });
}

async function timeReports({ time, timeOnce }: Stopwatch, { tasksEnded }: Client): Promise<void> {
  const drift = await timeOnce("asking for a verification", "/drift", {});
  await tasksEnded();
  await time("drift reports", "/drift");
  await time("one's rows", `/drift/${drift.id}/rows`);
  await time("its CSV", `/drift/${drift.id}/download?format=csv`);
  const preview = await timeOnce("asking for a preview", "/previews", {});
  await tasksEnded();
  await time("its changes", `/previews/${preview.id}/changes`);
}

async function timeInbox({ time, timeOnce, timeToTheEnd }: Stopwatch): Promise<void> {
  const { items } = await time("inbox, first page", "/inbox");
  await timeToTheEnd("inbox, by text that no item has", "/inbox?text=nobody");
  const [{ id, seen, joins }] = items;
  const { space, anchor } = joins[0].wish;
  await time("an unlinked account", `/object?${new URLSearchParams({ space, anchor })}`);
  await time("the outlook of a manual join", "/joins/preview", joins[0].wish);
  await time("an answer", `/inbox/${id}/answer`, { answer: "approve", choice: 1, seen });
  const wish = { answer: "reject", filter: {} };
  const {
    ids,
    count,
    seen: lot,
  } = await time("the outlook of a bulk answer", "/inbox/bulk/preview", wish);
  await timeOnce("a bulk answer", "/inbox/bulk", { answer: "reject", ids, count, seen: lot });
}
