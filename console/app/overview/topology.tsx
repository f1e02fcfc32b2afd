import type { Overview } from "../../api/types.ts";
import { Card } from "../parts/card.tsx";
import { Icon } from "../parts/icon.tsx";
import { hrefOf } from "../state/route.ts";
import { counting, numeral } from "../text/numbers.ts";
import { ConnectorNode } from "./connector-node.tsx";
import { type Branch, sidesOf } from "./sides.ts";
import { Wire } from "./wire.tsx";

/** The metaverse is as tall as the diagram, so every pipeline is a straight line and none cross. */
export function Topology({ site }: { site: Overview }) {
  const { left, right } = sidesOf(site);
  const note = `${counting(site.connectors.length, "connector")}, ${counting(site.pipelines.length, "pipeline")}`;
  return (
    <Card title="Topology" note={note}>
      <div class="canvas">
        <div class="diagram">
          <a class="hub" href={hrefOf("identities")}>
            <Icon name="join" />
            <strong>Metaverse</strong>
            {site.metaverse.map(({ type, identities }) => (
              <span key={type}>
                {type} <b>{numeral(identities)}</b>
              </span>
            ))}
          </a>
          <Side name="left" branches={left} />
          <Side name="right" branches={right} />
        </div>
      </div>
    </Card>
  );
}

function Side({ name, branches }: { name: "left" | "right"; branches: readonly Branch[] }) {
  return (
    <ul class={`side side-${name}`}>
      {branches.map(({ connector, pipelines }) => (
        <li key={connector.name} class="branch">
          <ConnectorNode connector={connector} />
          <div class="wires">
            {pipelines.map((pipeline) => (
              <Wire key={pipeline.id} pipeline={pipeline} />
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
