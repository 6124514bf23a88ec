import { useEffect, useState } from "preact/hooks";
import { useAsk } from "../loading";
import { useWidth } from "./parts";

interface Pulse {
  topic: string;
  rate: number;
  lag: number;
}

const [ROW, BOX] = [34, 28];
const READS = /^topic\.(\S+?)\(.* --> hexflow\.for_(\w+)$/gm;

/** Which flow reads which topic, from the running dataflow's own drawing. */
export function Graph({ mermaid }: { mermaid: string }) {
  const [ref, width] = useWidth();
  const [chosen, choose] = useState("");
  const pulse = useAsk<Pulse>("pulse");
  useEffect(() => {
    const next = setTimeout(pulse.reload, pulse.error ? 3000 : 0);
    if (!pulse.items && !pulse.error) clearTimeout(next);
    return () => clearTimeout(next);
  }, [pulse.items, pulse.error]);

  const edges = [...mermaid.matchAll(READS)].map(([, topic = "", flow = ""]) => ({ topic, flow }));
  const topics = [...new Set([...edges, ...(pulse.items ?? [])].map(({ topic }) => topic))];
  const flows = [...new Set(edges.map(({ flow }) => flow))];
  const of = (topic: string) => pulse.items?.find((each) => each.topic === topic);
  const height = Math.max(topics.length, flows.length) * ROW;
  const y = (names: string[], name: string) =>
    ((names.indexOf(name) + 0.5) * height) / names.length;
  const [left, right] = [Math.min(230, width * 0.56), width - Math.min(150, width * 0.27)];
  const middle = (left + right) / 2;
  const pointing = (name: string) => ({
    tabindex: 0,
    onMouseEnter: () => choose(name),
    onMouseLeave: () => choose(""),
    onFocus: () => choose(name),
    onBlur: () => choose(""),
  });
  return (
    <div ref={ref}>
      {pulse.error && (
        <p class="problem" role="alert">
          {pulse.error}{" "}
          <button type="button" onClick={pulse.reload}>
            Try again
          </button>
        </p>
      )}
      <svg class="drawing" height={height} aria-label="Topics, and the flows that read them">
        {edges.map(({ topic, flow }) => {
          const isChosen = chosen === `topic ${topic}` || chosen === `flow ${flow}`;
          const [from, to] = [y(topics, topic), y(flows, flow)];
          return (
            <path
              key={`${topic} ${flow}`}
              class={`edge ${isChosen ? "chosen" : ""} ${of(topic)?.rate ? "busy" : ""}`}
              d={`M${left},${from} C${middle},${from} ${middle},${to} ${right},${to}`}
            />
          );
        })}
        {topics.map((topic) => {
          const { rate = 0, lag = 0 } = of(topic) ?? {};
          return (
            <g
              key={topic}
              class={`node ${lag ? "behind" : rate ? "busy" : ""}`}
              transform={`translate(1,${y(topics, topic)})`}
              {...pointing(`topic ${topic}`)}
            >
              <rect y={-BOX / 2} width={left} height={BOX} rx={BOX / 2} />
              <text x="10" y="4">
                {topic}
              </text>
              <text class="faint" x={left - 8} y="4" text-anchor="end">
                {of(topic) ? `${Math.round(rate)}/s · lag ${lag}` : "…"}
              </text>
            </g>
          );
        })}
        {flows.map((flow) => (
          <g
            key={flow}
            class="node"
            transform={`translate(${right},${y(flows, flow)})`}
            {...pointing(`flow ${flow}`)}
          >
            <rect y={-BOX / 2} width={width - right - 1} height={BOX} rx="6" />
            <text x="8" y="4">
              {width < 500 ? flow.split("_").at(-1) : flow.replaceAll("_", " ")}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}
