import { RejoinError } from "../../model/errors.ts";
import type { Undo } from "../../model/reversal.ts";
import type { RunRequest } from "../../model/run.ts";
import { getManifest } from "../../store/records/manifest.ts";
import { parseRequest } from "../../workflow/run/request.ts";
import type { Site } from "../site.ts";
import { runDetail } from "./history.ts";

// Nobody waits for these runs, so what is wrong with a wish must be found before it is started.

export async function runRequest(
  { topology, home }: Site,
  wish: Partial<RunRequest>,
  by: string,
): Promise<RunRequest> {
  await getManifest(home.table);
  return parseRequest({ ...wish, by }, topology);
}

export async function undoRequest(site: Site, undo: Undo): Promise<RunRequest> {
  await getManifest(site.home.table);
  const { refusal } = (await runDetail(site, undo.run, async () => false)).undo;
  if (refusal) throw new RejoinError(`The run ${undo.run} cannot be undone. ${refusal}`);
  return parseRequest({ undo }, site.topology);
}
