import { Button } from "../parts/button.tsx";
import { dialog } from "../state/overlays.ts";
import { useIsOperator, useSite } from "../state/session.ts";
import { RunDialog } from "./run-dialog.tsx";

export function RunButtons() {
  const site = useSite().data;
  if (!useIsOperator() || !site) return null;
  return (
    <>
      <Button icon="preview" onClick={() => dialog.set(<RunDialog site={site} isPreview />)}>
        Preview a run
      </Button>
      <Button kind="primary" icon="play" onClick={() => dialog.set(<RunDialog site={site} />)}>
        Start a run
      </Button>
    </>
  );
}
