import type { ConnectorOverview, Overview, Pipeline } from "../../api/types.ts";

export interface Branch {
  readonly connector: ConnectorOverview;
  readonly pipelines: readonly Pipeline[];
}

/** Sources go left and targets right. What is both goes where there is more room. */
export function sidesOf({ connectors, pipelines }: Overview): { left: Branch[]; right: Branch[] } {
  const branches = connectors.map((connector) => ({
    connector,
    pipelines: pipelines.filter((pipeline) => pipeline.connector === connector.name),
  }));
  const onlyGoes = (way: Pipeline["direction"]) => (branch: Branch) =>
    branch.pipelines.every(({ direction }) => direction === way);

  const left = branches.filter(onlyGoes("import"));
  const right = branches.filter((branch) => !left.includes(branch)).filter(onlyGoes("export"));
  for (const branch of branches.filter((one) => !left.includes(one) && !right.includes(one))) {
    (heightOf(left) <= heightOf(right) ? left : right).push(branch);
  }
  return { left, right };
}

function heightOf(side: readonly Branch[]): number {
  return side.flatMap(({ pipelines }) => pipelines).length;
}
