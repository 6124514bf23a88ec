import { Shown, useAsk } from "./loading";

export function Health() {
  return (
    <section class="card">
      <h2>Her parts</h2>
      <Shown of={useAsk<Record<string, string>>("health")}>
        {([parts]) => (
          <dl class="pairs">
            {Object.entries(parts ?? {}).map(([part, condition]) => (
              <div key={part}>
                <dt>{part}</dt>
                <dd class={condition === "ok" ? "good" : ""}>{condition}</dd>
              </div>
            ))}
          </dl>
        )}
      </Shown>
    </section>
  );
}
