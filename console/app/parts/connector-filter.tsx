import { refine, useRoute } from "../state/route.ts";
import { useSite } from "../state/session.ts";
import { Select } from "./fields.tsx";

/** Keeps its choice in the address, as `connector`. */
export function ConnectorFilter() {
  const connectors = useSite().data?.connectors ?? [];
  return (
    <Select
      label="Connector"
      value={useRoute().query.connector}
      options={[
        { value: undefined, label: "All connectors" },
        ...connectors.map(({ name }) => ({ value: name, label: name })),
      ]}
      onChange={(connector) => refine({ connector })}
    />
  );
}
