import type { Faults, Path } from "../faults.ts";
import { locate } from "../paths.ts";
import { assignmentsOf } from "../stated/direction.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { StatedTopology } from "../stated/topology.ts";
import type { ConnectorSettings } from "../topology.ts";

// These names go into keys of the state and into names of AWS resources.
const SAFE_NAME = /^[A-Za-z][\w-]{0,39}$/;
const OF_ONE_TYPE = ["csv", "xlsx", "jsonl", "fixed-width", "name-value"];

export function checkConnectors(stated: StatedTopology, folder: string, faults: Faults): void {
  const { file } = stated;
  const connectors = Object.entries(file.connectors);
  if (connectors.length === 0) faults.at(["connectors"], "there is no connector; add one");
  for (const [name, settings] of connectors) {
    checkSafeName(name, ["connectors", name], faults);
    checkObjects(name, settings, faults);
  }
  for (const type in file.metaverse) checkSafeName(type, ["metaverse", type], faults);
  checkComputedNames(stated, faults);
  checkSharedFiles(stated, folder, faults);
  checkOnlyRead(stated, faults);
}

function checkSafeName(name: string, path: Path, faults: Faults): void {
  if (SAFE_NAME.test(name)) return;
  const rule = "start with a letter, and use at most 40 letters, digits, - and _";
  faults.at(path, `"${name}" cannot name a connector or type; ${rule}`);
}

function checkObjects(name: string, settings: ConnectorSettings, faults: Faults): void {
  const path = ["connectors", name, "objects"];
  const types = Object.keys(settings.objects);
  for (const type of types) checkSafeName(type, [...path, type], faults);
  if (types.length === 0) faults.at(path, `"${name}" has no objects; add a type`);
  if (!OF_ONE_TYPE.includes(settings.kind)) return;
  for (const type of types.slice(1)) {
    faults.at([...path, type], `this file holds one type; give "${type}" a connector of its own`);
  }
}

/** Computed groups stand where a connector does, in links and in `precedence`. */
function checkComputedNames({ file, spaces }: StatedTopology, faults: Faults): void {
  const taken = Object.keys(file.connectors).map((name) => name.toLowerCase());
  for (const { connector, path } of spaces.filter(({ grouping }) => grouping)) {
    checkSafeName(connector, path, faults);
    if (taken.includes(connector.toLowerCase())) {
      faults.at(
        path,
        `"${connector}" already names a connector or computed groups; use another name`,
      );
    }
    taken.push(connector.toLowerCase());
  }
}

function checkSharedFiles({ file, spaces }: StatedTopology, folder: string, faults: Faults): void {
  const users = Object.entries(file.connectors).flatMap(([name, settings]) =>
    "path" in settings
      ? [
          {
            name,
            file: locate(settings.path, folder),
            writes: spaces.some((space) => space.connector === name && writes(space)),
          },
        ]
      : [],
  );
  for (const [index, user] of users.entries()) {
    const rival = users
      .slice(0, index)
      .find((other) => other.file === user.file && (other.writes || user.writes));
    if (!rival) continue;
    faults.ofValue(
      ["connectors", user.name, "path"],
      `"${rival.name}" uses this file too, and one of the two writes it; give each its own file`,
    );
  }
}

function checkOnlyRead({ spaces }: StatedTopology, faults: Faults): void {
  for (const space of spaces.filter(writes)) {
    const subject = onlyReadIn(space);
    if (!subject) continue;
    faults.at(
      space.path,
      `${subject} is only read; remove "export", "provision" and "deprovision"`,
    );
  }
}

function onlyReadIn({ settings, object }: StatedSpace): string | undefined {
  if (settings?.kind === "ldif" && settings.feed) return "a feed";
  if (settings?.kind === "sql" && object.query) return "a query";
  return settings?.kind === "xlsx" || settings?.kind === "jsonl" ? `"${settings.kind}"` : undefined;
}

function writes({ object, outbound }: StatedSpace): boolean {
  const { provision, deprovision = "keep", deleteAfter } = object;
  return Boolean(provision || deprovision !== "keep" || deleteAfter || assignmentsOf(outbound)[0]);
}
