import { expect } from "vitest";
import { Verification } from "../../functions/operations/verify/verify.ts";
import { all } from "./site.js";

/** Runs, and gives the report with the `writes` that were sent to any connector. */
export async function recordedRun(site, request) {
  const writes = [];
  const wrap = (connector) => ({
    write(type, changes, options) {
      writes.push(...changes);
      return connector.write(type, changes, options);
    },
  });
  return { ...(await site.run({ ...request, wrap })), writes };
}

/** Expects that a plain run and a full one send no write, and that a verification finds no drift. */
export async function expectAtRest(site, status = "ok") {
  for (const mode of ["delta", "full"]) {
    expect(await recordedRun(site, { mode }), mode).toMatchObject({ status, writes: [] });
  }
  expect(await all(new Verification(site).drift())).toEqual([]);
}

/** Runs, and expects that this one run has left nothing to do. */
export async function runToRest(site, status = "ok") {
  const report = await site.run();
  expect(report.status, report.error ?? JSON.stringify(await site.inbox())).toBe(status);
  await expectAtRest(site, status);
  return report;
}
