import type { ConnectorOverview } from "../../api/types.ts";
import { act } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { Confirmation } from "../parts/confirmation.tsx";
import { Icon } from "../parts/icon.tsx";
import { Time } from "../parts/time.tsx";
import { announce, dialog } from "../state/overlays.ts";
import { hrefOf } from "../state/route.ts";
import { useIsOperator } from "../state/session.ts";
import { counting } from "../text/numbers.ts";

export function ConnectorNode({ connector }: { connector: ConnectorOverview }) {
  const { name, kind, health, objects, polledAt, spaces } = connector;
  return (
    <div class={`node node-${health}`}>
      <div class="node-text">
        <a href={hrefOf("spaces", { space: spaces[0]?.id })}>{name}</a>
        <span>{kind} ·</span>
        <span>{counting(objects, "object")}</span>{" "}
        {polledAt && (
          <span class="node-read">
            {" "}
            read <Time at={polledAt} />
          </span>
        )}
      </div>
      {useIsOperator() && <PauseButton connector={connector} />}
    </div>
  );
}

function PauseButton({
  connector: { name, paused, consequence },
}: {
  connector: ConnectorOverview;
}) {
  const verb = paused ? "Resume" : "Pause";
  async function perform(): Promise<void> {
    await act("/connectors/:name/pause", { name }, { paused: !paused });
    announce(`${name} is ${paused ? "resumed" : "paused"}.`);
  }
  const ask = () =>
    dialog.set(
      <Confirmation
        title={`${verb} ${name}?`}
        consequence={consequence}
        deeds={[{ label: verb, perform }]}
      />,
    );
  return (
    <Button label={`${verb} ${name}`} onClick={ask}>
      <Icon name={paused ? "play" : "pause"} />
    </Button>
  );
}
