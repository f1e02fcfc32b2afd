import type { ConnectorReport, Report } from "../../functions/model/run.ts";
import { paint, plain } from "../terminal.ts";

const NO_CHANGE = "no change";

const OUTCOMES = {
  ok: paint("green", "done"),
  attention: paint("yellow", "done, and needs a person"),
  failed: paint("red", "failed"),
};

export function summaryLines(report: Report, kind: "run" | "plan"): string[] {
  const { projected, joined, reverseJoined, deleted } = report.identities;
  const identities = listed({
    new: projected,
    joined,
    "with an adopted account": reverseJoined,
    departed: deleted,
  });
  const written = kind === "run" ? "wrote" : "would write";
  const rows = [
    ["identities", identities || NO_CHANGE],
    ...Object.entries(report.connectors).map(([name, connector]) => [
      name,
      describe(connector, written),
    ]),
  ];
  const open = openItemsIn(report.inbox);
  if (open) rows.push(["inbox", kind === "run" ? `${open}; see rejoin inbox` : open]);

  if (report.plan) {
    const { digest, changes, refused } = report.plan;
    rows.push(["plan", `${digest}: ${listed({ planned: changes, refused }) || NO_CHANGE}`]);
  }

  const title = kind === "run" ? `Run ${report.run}` : "Plan (nothing was changed)";
  return [`${paint("bold", title)}: ${OUTCOMES[report.status]}`, ...aligned(rows)];
}

/** Rows of a name and a text, with the texts in one column. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const width = Math.max(...rows.map(([name = ""]) => name.length));
  return rows.map(([name = "", text]) => `  ${name.padEnd(width)}  ${text}`);
}

/** A run in one line of a log, unless it found nothing to say. */
export function oneLine({ run, connectors, inbox }: Report): string | undefined {
  const busy = Object.entries(connectors)
    .map(([name, connector]) => [name, describe(connector, "wrote")])
    .filter(([, text]) => text !== NO_CHANGE);
  if (busy.length === 0) return undefined;
  const open = openItemsIn(inbox);
  const parts = [...busy, ...(open ? [["inbox", open]] : [])];
  return `${run}  ${parts.map((part) => part.join(": ")).join("  ")}`;
}

export function openItemsIn({ ambiguous, held, approval, error }: Report["inbox"]): string {
  return listed({ ambiguous, held, "to approve": approval, failed: error });
}

export function failureLines({ connectors, error, announcement }: Report): string[] {
  const lines = Object.entries(connectors).flatMap(([name, connector]) =>
    connector.error ? `${name} failed: ${plain(connector.error)}` : [],
  );
  if (announcement?.error)
    lines.push(`Waiting items were not announced: ${plain(announcement.error)}`);
  return error ? [...lines, `The run stopped: ${plain(error)}`] : lines;
}

function describe(connector: ConnectorReport, written: string): string {
  const clause = (verb: string, text = "") => (text ? `${verb} ${text}` : []);
  const clauses = [
    clause("read", listed(connector.imported)),
    clause(written, listed(connector.exported)),
    clause("provisional accounts:", listed(connector.provisional ?? {})),
    clause("read in full:", connector.readInFull && plain(connector.readInFull)),
    clause("skipped:", connector.skipped),
    clause("some accounts wait:", connector.waiting),
    connector.error ? paint("red", "failed") : [],
  ];
  return clauses.flat().join("; ") || NO_CHANGE;
}

export function listed(counts: Record<string, number>): string {
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${count.toLocaleString("en")} ${what}`)
    .join(", ");
}
