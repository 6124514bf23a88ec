import { useWidth, when } from "./parts";

export interface Line {
  name: string;
  points: [time: number, value: number][];
}

const [HEIGHT, LEFT, TOP, BOTTOM] = [200, 34, 10, 26];

export function Chart(props: { lines: Line[]; low: number; high: number; empty: string }) {
  const [ref, width] = useWidth();
  const { lines, low, high } = props;
  const times = lines.flatMap((line) => line.points.map(([time]) => time));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const x = (time: number) =>
    LEFT + (last > first ? (time - first) / (last - first) : 0.5) * (width - LEFT - 6);
  const y = (value: number) => TOP + ((high - value) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const date = (time: number) =>
    new Date(time).toLocaleString(
      [],
      last - first < 864e5 ? { timeStyle: "short" } : { dateStyle: "medium" },
    );
  const summary = lines.map(
    ({ name, points }) =>
      `${name} from ${points[0]?.[1].toFixed(2)} to ${points.at(-1)?.[1].toFixed(2)}`,
  );
  if (!times.length) {
    return (
      <div ref={ref}>
        <p class="empty">{props.empty}</p>
      </div>
    );
  }
  return (
    <div ref={ref}>
      <svg class="drawing" height={HEIGHT} role="img" aria-label={summary.join("; ")}>
        {[0, 0.25, 0.5, 0.75, 1]
          .map((share) => low + share * (high - low))
          .map((value) => (
            <g key={value}>
              <line class="rule" x1={LEFT} x2={width} y1={y(value)} y2={y(value)} />
              <text class="faint" x={LEFT - 6} y={y(value) + 4} text-anchor="end">
                {value}
              </text>
            </g>
          ))}
        <text class="faint" x={LEFT} y={HEIGHT - 6}>
          {date(first)}
        </text>
        <text class="faint" x={width} y={HEIGHT - 6} text-anchor="end">
          {date(last)}
        </text>
        {lines.map(({ name, points }, place) => (
          <g key={place} class={`series hue${place}`}>
            <polyline points={points.map(([time, value]) => `${x(time)},${y(value)}`).join(" ")} />
            {points.map(([time, value], at) => (
              <circle key={at} cx={x(time)} cy={y(value)} r="4">
                <title>{`${name}: ${value.toFixed(2)}, ${when(time)}`}</title>
              </circle>
            ))}
          </g>
        ))}
      </svg>
      <div class="row legend">
        {lines.map(({ name }, place) => (
          <span key={place} class={`hue${place}`}>
            {name}
          </span>
        ))}
      </div>
    </div>
  );
}
