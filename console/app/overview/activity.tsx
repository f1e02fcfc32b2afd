import type { Series } from "../../api/types.ts";
import { Card } from "../parts/card.tsx";
import { Select } from "../parts/fields.tsx";
import { type Route, refine, useRoute } from "../state/route.ts";
import { numeral } from "../text/numbers.ts";
import { duration, unitOf } from "../text/times.ts";
import { Chart } from "./chart.tsx";

const SPANS = [
  { value: 1, label: "Last hour" },
  { value: 6, label: "Last 6 hours" },
  { value: 24, label: "Last 24 hours" },
] as const;

export function hoursIn({ hours }: Route["query"]) {
  return SPANS.find(({ value }) => `${value}` === hours)?.value ?? 24;
}

export function Activity({ series: { points } }: { series: Series }) {
  const times = points.map(({ from }) => from);
  const span = (
    <Select
      label="Time span"
      value={hoursIn(useRoute().query)}
      options={SPANS}
      onChange={(hours) => refine({ hours })}
    />
  );
  return (
    <Card title="Activity" tools={span}>
      <div class="charts">
        <Chart
          title="Changes"
          shape="bars"
          times={times}
          lines={[
            { name: "imported", values: points.map(({ imported }) => imported) },
            { name: "exported", values: points.map(({ exported }) => exported) },
          ]}
          format={numeral}
        />
        <Chart
          title="Lag"
          shape="dots"
          times={times}
          lines={[{ name: "at most", values: points.map(({ lagSeconds }) => lagSeconds) }]}
          format={duration}
          unitFor={(seconds) => unitOf(seconds)?.seconds ?? 1}
        />
      </div>
    </Card>
  );
}
