import type { QueueContents } from "../../functions/operations/connectors.ts";
import type { ConnectorStatus, ShownRun, Status } from "../../functions/operations/status.ts";
import { paint, plain } from "../terminal.ts";
import { aligned, listed, openItemsIn } from "./summary.ts";

const COLOURS = {
  ok: "green",
  running: "green",
  attention: "yellow",
  failed: "red",
  interrupted: "red",
} as const;

export function statusLines({ status, lastRun, lagSeconds, inbox, verified, connectors }: Status) {
  const open = openItemsIn(inbox);
  const rows = [
    ["last run", lastRun ? describeRun(lastRun) : "none yet"],
    ["lag", `${Math.round(lagSeconds)} s`],
    ["inbox", open ? `${open}; see rejoin inbox` : "empty"],
    ["verified", verified ? `${verified.at}: ${verified.status}` : "never"],
    ...Object.entries(connectors).map(([name, connector]) => [name, describeConnector(connector)]),
  ];
  return [`${paint("bold", "Status")}: ${paint(COLOURS[status], status)}`, ...aligned(rows)];
}

export function runLines(runs: readonly ShownRun[]): string[] {
  return runs.length > 0 ? runs.map(describeRun) : ["There has been no run."];
}

export function queueLines({ waiting, deadLetters }: QueueContents): string[] {
  const lines = [
    ...waiting.map(
      ({ polledAt, messages }) => `waiting: ${messages} messages from the poll of ${polledAt}`,
    ),
    ...deadLetters.map(({ attempt, index, anchors }) =>
      anchors
        ? plain(`dead letter: message ${index} of poll ${attempt}, about ${anchors.join(", ")}`)
        : "dead letter: not a message of Rejoin's",
    ),
  ];
  return lines.length > 0 ? lines : ["Nothing is waiting, and there are no dead letters."];
}

function describeRun({ run, status, startedAt, request, report }: ShownRun): string {
  const connectors = Object.entries(report?.connectors ?? {});
  const details = [
    report ? `${request.mode}, ${report.seconds.toFixed(1)} s` : request.mode,
    ...connectors.flatMap(([name, { exported, error }]) => {
      const outcome = error ? "failed" : listed(exported);
      return outcome ? `${name}: ${outcome}` : [];
    }),
    ...(report?.announcement?.error ? [`not announced: ${report.announcement.error}`] : []),
    ...(report?.error ? [report.error] : []),
  ];
  return `${startedAt}  ${plain(run)}  ${paint(COLOURS[status], status)}  ${plain(details.join("; "))}`;
}

function describeConnector({ paused, polledAt, error, queuedMessages }: ConnectorStatus): string {
  const clauses = [
    paused && paint("yellow", "paused"),
    polledAt ? `last read ${polledAt}` : "never read",
    queuedMessages > 0 && `${queuedMessages} messages waiting`,
    error && paint("red", `failed: ${plain(error)}`),
  ];
  return clauses.filter(Boolean).join("; ");
}
