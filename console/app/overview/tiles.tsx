import type { ComponentChildren } from "preact";
import type { Overview } from "../../api/types.ts";
import { StateBadge } from "../parts/badge.tsx";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../state/route.ts";
import { counting, numeral, sumOf } from "../text/numbers.ts";
import { duration } from "../text/times.ts";

export function Tiles({ site }: { site: Overview }) {
  const { lastRun, inSyncAt, verified, lagSeconds, metaverse, pipelines, connectors } = site;
  const queued = sumOf(pipelines.map(({ queueDepth }) => queueDepth));
  const hasFailed = lagSeconds > 0 && lastRun?.status === "failed";
  const idle = hasFailed ? "Since runs began to fail" : "Nothing is queued";
  return (
    <div class="tiles">
      <Tile
        title="Last run"
        href={hrefOf(lastRun ? `runs/${lastRun.run}` : "runs")}
        value={<When at={lastRun?.startedAt} />}
      >
        {lastRun ? <StateBadge state={lastRun.status} /> : "Nothing has been read yet"}
        {lastRun?.exported !== undefined && `${numeral(lastRun.exported)} exported`}
      </Tile>
      <Tile title="Last proved in sync" href={hrefOf("drift")} value={<When at={inSyncAt} />}>
        {verified ? <StateBadge state={verified.status} /> : "No verification yet"}
        {verified && verified.status !== "in sync" && <Time at={verified.at} />}
      </Tile>
      <Tile title="Lag" href={hrefOf("runs")} value={duration(lagSeconds)}>
        {queued > 0 ? `${numeral(queued)} queued` : idle}
      </Tile>
      <Tile
        title="Identities"
        href={hrefOf("identities")}
        value={numeral(sumOf(metaverse.map(({ identities }) => identities)))}
      >
        across {counting(connectors.length, "connector")}
      </Tile>
    </div>
  );
}

function When({ at }: { at: string | undefined }) {
  return at ? <Time at={at} /> : "Never";
}

interface TileProps {
  title: string;
  href: string;
  value: ComponentChildren;
  children: ComponentChildren;
}

function Tile({ title, href, value, children }: TileProps) {
  return (
    <a class="card tile" href={href}>
      <span class="muted">{title}</span>
      <strong>{value}</strong>
      <span class="row muted">{children}</span>
    </a>
  );
}
