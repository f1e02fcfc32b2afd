import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { hrToDirectory } from "../../test/kit/company.js";
import { account } from "../../test/kit/slapd.js";
import { expectCount } from "../benchmark.ts";
import { openDirectory } from "./directory.ts";
import { type Lab, sharedLab } from "./lab.ts";
import { listOf, oldAccountsOf, oneIn, personAt, workforce } from "./people.ts";
import { openSite } from "./site.ts";

export type Company = Awaited<ReturnType<typeof openCompany>>;

const synced = new Map<number, Awaited<ReturnType<typeof syncAndKeep>>>();

/** An HR file, and a directory in which one in ten has an account already. Nothing has run. */
export async function openCompany(lab: Lab, size: number) {
  const rows = workforce(size);
  const directory = await openDirectory(lab);
  await directory.write(oldAccountsOf(oneIn(10, rows)));
  const site = await openSite(lab, hrToDirectory(directory));
  await site.save(rows);
  return { rows, directory, site };
}

export async function timeFirstSync({ rows, directory, site }: Company) {
  const measurement = await site.time("run");
  expectCount(
    "finished accounts",
    await directory.count("(&(manager=*)(title=*))"),
    rows.length - 1,
  );
  return measurement;
}

/** A company just after its first sync. That is done once, and each later caller finds it so again. */
export async function syncedCompany(size: number) {
  const known = synced.get(size);
  await known?.putBack();
  const company = known ?? (await syncAndKeep(size));
  synced.set(size, company);
  return company;
}

/** Gives each of so many newcomers two accounts, and so an inbox item. It returns their rows. */
export async function ambiguousNewcomers({ rows, directory }: Company, count: number) {
  const newcomers = listOf(count, (index) => personAt(rows.length + index));
  const accounts = newcomers.flatMap(({ EmployeeID, Email }) =>
    ["a", "b"].map((letter) => account(letter + EmployeeID, { mail: Email })),
  );
  await directory.write(accounts.join(""));
  return newcomers;
}

async function syncAndKeep(size: number) {
  const company = await openCompany(sharedLab, size);
  const { site, directory } = company;
  const firstSync = await timeFirstSync(company);
  const copy = join(await sharedLab.folder(), "site");
  await cp(site.folder, copy, { recursive: true, preserveTimestamps: true });
  const restoreDirectory = await directory.backUp();
  async function putBack(): Promise<void> {
    await rm(site.folder, { recursive: true });
    await cp(copy, site.folder, { recursive: true, preserveTimestamps: true });
    await restoreDirectory();
  }
  return { ...company, firstSync, putBack };
}
