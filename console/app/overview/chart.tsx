import { useState } from "preact/hooks";
import { sumOf } from "../text/numbers.ts";
import { clockTime } from "../text/times.ts";
import { type Line, Plot, type Shape } from "./plot.tsx";

interface Props {
  title: string;
  shape: Shape;
  times: readonly string[];
  lines: readonly Line[];
  format(value: number): string;
  unitFor?(highest: number): number;
}

/** Its caption sums it up, or gives the values at the time that is pointed to. */
export function Chart({ title, shape, times, lines, format, unitFor }: Props) {
  const [pointed, point] = useState<number>();
  const last = times.length - 1;
  const readings = (index?: number) =>
    lines.map((line) => `${format(readingOf(line, shape, index))} ${line.name}`);
  const timeAt = (index: number) => clockTime(times[index] ?? times[last] ?? "");
  return (
    <figure class="chart">
      <figcaption>
        <strong>{title}</strong>
        {pointed !== undefined && <span>from {timeAt(pointed)}</span>}
        {readings(pointed).map((reading, index) => (
          <span key={index} class={`legend series-${index}`}>
            {reading}
          </span>
        ))}
      </figcaption>
      <div class="plot">
        <Plot
          shape={shape}
          times={times}
          lines={lines}
          format={format}
          unitFor={unitFor}
          pointed={pointed}
        />
        {/* Unseen, it gives the chart to keyboards, fingers and screen readers. */}
        <input
          type="range"
          max={last}
          value={pointed ?? last}
          aria-label={`${title} over time`}
          aria-valuetext={`From ${timeAt(pointed ?? last)}: ${readings(pointed ?? last).join(", ")}`}
          onInput={({ currentTarget }) => point(currentTarget.valueAsNumber)}
          onPointerMove={({ offsetX, currentTarget }) =>
            point(
              Math.max(
                0,
                Math.min(last, Math.floor((offsetX / currentTarget.clientWidth) * times.length)),
              ),
            )
          }
          onPointerLeave={() => point(undefined)}
          onBlur={() => point(undefined)}
        />
      </div>
    </figure>
  );
}

function readingOf({ values }: Line, shape: Shape, index: number | undefined): number {
  if (index !== undefined) return values[index] ?? 0;
  const known = values.filter((value) => value !== undefined);
  return shape === "bars" ? sumOf(known) : Math.max(0, ...known);
}
