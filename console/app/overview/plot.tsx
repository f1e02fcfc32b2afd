import { clockTime } from "../text/times.ts";

export type Shape = "bars" | "dots";

export interface Line {
  readonly name: string;
  readonly values: readonly (number | undefined)[];
}

interface Props {
  shape: Shape;
  times: readonly string[];
  lines: readonly Line[];
  format(value: number): string;
  /** What the scale is round in, for values up to this. */
  unitFor?(highest: number): number;
  pointed: number | undefined;
}

/** From a position in time and a value to the plot. All is in percent, so nothing is measured. */
interface Scale {
  x(position: number): string;
  y(value: number): string;
  height(value: number): string;
}

const TIME_LABELS = 4;

export function Plot({ shape, times, lines, format, unitFor, pointed }: Props) {
  const highest = Math.max(0, ...lines.flatMap(({ values }) => values.map((value) => value ?? 0)));
  const unit = unitFor?.(highest) ?? 1;
  const top = roundedUp(highest / unit) * unit;
  const scale: Scale = {
    x: (position) => `${(100 * position) / times.length}%`,
    y: (value) => `${100 - (100 * value) / top}%`,
    height: (value) => `${(100 * value) / top}%`,
  };
  const { x, y } = scale;
  const Marks = shape === "bars" ? Bars : Dots;
  const every = Math.ceil(times.length / TIME_LABELS);
  return (
    <svg aria-hidden="true">
      {pointed !== undefined && <rect class="pointed" x={x(pointed)} width={x(1)} height="100%" />}
      {[0, top / 2, top].map((value) => (
        <g key={value}>
          <line class="rule" x2="100%" y1={y(value)} y2={y(value)} />
          <text class="scale" x="-8" y={y(value)} dy="4">
            {highest > 0 && format(value)}
          </text>
        </g>
      ))}
      {times.map(
        (time, index) =>
          index % every === 0 && (
            <text key={time} x={x(index)} y="100%" dy="18">
              {clockTime(time)}
            </text>
          ),
      )}
      {highest === 0 && (
        <text class="quiet" x="50%" y="30%">
          No changes in this time
        </text>
      )}
      <Marks lines={lines} scale={scale} />
    </svg>
  );
}

/** Side by side within each step. Their outline keeps the smallest in sight. */
function Bars({ lines, scale: { x, y, height } }: { lines: readonly Line[]; scale: Scale }) {
  const width = 0.8 / lines.length;
  return lines.map(({ name, values }, order) => (
    <g key={name} class={`marks series-${order}`}>
      {values.map((value, index) =>
        value ? (
          <rect
            key={index}
            x={x(index + 0.1 + order * width)}
            y={y(value)}
            width={x(width * 0.7)}
            height={height(value)}
          />
        ) : null,
      )}
    </g>
  ));
}

/** Neighbours are joined, and a step without a value leaves a gap. */
function Dots({ lines, scale: { x, y } }: { lines: readonly Line[]; scale: Scale }) {
  return lines.map(({ name, values }, order) => (
    <g key={name} class={`marks series-${order}`}>
      {values.map((value, index) => {
        if (value === undefined) return null;
        const next = values[index + 1];
        return (
          <g key={index}>
            {next !== undefined && (
              <line x1={x(index + 0.5)} y1={y(value)} x2={x(index + 1.5)} y2={y(next)} />
            )}
            <circle cx={x(index + 0.5)} cy={y(value)} r="2" />
          </g>
        );
      })}
    </g>
  ));
}

/** To a number whose half is round too. */
function roundedUp(value: number): number {
  if (value <= 2) return 2;
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 4, 6, 8].find((digit) => digit * magnitude >= value) ?? 10) * magnitude;
}
