import type { Findings } from "../../model/findings.ts";
import { listFindings } from "../../store/records/findings.ts";
import { enterNow } from "../../store/records/journal.ts";
import type { Table } from "../../store/table.ts";
import type { Texts } from "../shapes/diff.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { DriftReport, DriftRow } from "../shapes/reports.ts";
import type { Site } from "../site.ts";
import { allRows, askFor, findingsWithId, pageOfRows, taskStateOf } from "../tasks/findings.ts";
import { contrasted } from "../texts.ts";
import type { Drift } from "./drift.ts";
import { CSV_HEADER, csvLines, MEANINGS } from "./wording.ts";

export function driftRow({ attributes, ...drift }: Drift): DriftRow {
  return {
    ...drift,
    meaning: MEANINGS[drift.kind],
    attributes: Object.entries(attributes).map(([attribute, values]) => {
      const [expected, found, note] = contrasted(values.expected, values.found);
      return { attribute, expected, found, note };
    }),
  };
}

export async function askForVerification(
  { home: { table } }: Site,
  by: string,
  start: (id: string) => Promise<void>,
): Promise<DriftReport> {
  const findings = await askFor(table, { kind: "verification", by }, start);
  await enterNow(table, { kind: "decision", by, action: "start", about: "a verification" });
  return shown(table, findings);
}

/** Newest first. */
export async function driftReports({ home: { table } }: Site): Promise<DriftReport[]> {
  return Promise.all((await listFindings(table, "verification")).map((one) => shown(table, one)));
}

export async function driftReport({ home: { table } }: Site, id: string): Promise<DriftReport> {
  return shown(table, await findingsWithId(table, "verification", id));
}

export async function driftRows(
  { home: { table } }: Site,
  id: string,
  paging: Paging,
): Promise<Page<DriftRow>> {
  return pageOfRows(table, await findingsWithId(table, "verification", id), paging);
}

/** All that is stored of a report. In CSV, a last row of the kind `cut` says if that is not all. */
export async function driftFile({ home: { table } }: Site, id: string, format: "csv" | "json") {
  const findings = await findingsWithId(table, "verification", id);
  const [report, rows] = [await shown(table, findings), await allRows<DriftRow>(table, findings)];
  if (format === "json") return JSON.stringify({ ...report, rows });
  const lines = rows.flatMap((row) =>
    csvLines(
      row,
      row.attributes.map(({ attribute, expected, found }) => [
        attribute,
        joined(expected),
        joined(found),
      ]),
    ),
  );
  const cut = report.cut
    ? csvLines({ connector: "", type: "", kind: "cut", name: report.cut }, [])
    : [];
  return [CSV_HEADER, ...lines, ...cut, ""].join("\r\n");
}

async function shown(table: Table, findings: Findings): Promise<DriftReport> {
  return { ...(await taskStateOf(table, findings)), verdict: findings.ending?.verdict };
}

function joined({ values, more }: Texts): string {
  return values.concat(more ? `(${more} more)` : []).join(" | ");
}
