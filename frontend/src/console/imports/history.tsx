import type { Item } from "../../engine";
import { type Loaded, Shown, useAsk } from "../loading";
import { useActing } from "../panels/acting";
import { Card, day, Entries, when } from "../panels/parts";

type Import = Item<"imports">;

const some = (count: number, thing: string) =>
  `${count.toLocaleString()} ${thing}${count === 1 ? "" : "s"}`;

function extent({ messages, conversations, since, until, people, people_count, linked }: Import) {
  const parts = [`${some(messages, "message")} in ${some(conversations, "conversation")}`];
  const others = people_count - people.length;
  if (since && until) parts.push([...new Set([day(since), day(until)])].join(" to "));
  if (people.length) {
    parts.push(`by ${people.join(", ")}${others ? ` and ${some(others, "other")}` : ""}`);
  }
  return `${parts.join(", ")}.${linked.length ? ` Taken to be you: ${linked.join(", ")}.` : ""}`;
}

export function Learned({ id }: { id: string }) {
  const { items, error } = useAsk("learned_from_import", { import_id: id });
  const learned = items?.[0];
  if (error) return <p class="problem">{error}</p>;
  if (!learned) return <p class="quiet">She is reading it, and goes on if you leave this page.</p>;
  const { facts, fact_count: count } = learned;
  return (
    <>
      <p>{extent(learned)}</p>
      <p>
        {count
          ? `She learned ${some(count, "fact")}${count > facts.length ? ", among them" : ""}:`
          : "She learned no facts from it."}
      </p>
      <Entries of={facts}>{(fact) => fact}</Entries>
      {learned.people.length > 0 && !learned.has_owner && (
        <p class="quiet">If one of them is you, import it again with your name.</p>
      )}
      {learned.has_owner && learned.people_count > 1 && (
        <p class="quiet">What others wrote does not come up in your own chat. Memory shows it.</p>
      )}
    </>
  );
}

export function History(props: { of: Loaded<Import>; undone: () => void }) {
  const [act, outcome] = useActing(props.undone);

  function undo(each: Import) {
    const question = `${extent(each)}\n\nErase that, what she learned from it, and her replies that drew on it? The files can be imported again.`;
    if (!confirm(question)) return;
    act(
      "undo_import",
      { import_id: each.id },
      ({ summary, unreached }) =>
        unreached.length
          ? `${summary} Out of her reach, and may still hold it: ${unreached.join("; ")}.`
          : summary,
      "Erasing…",
    );
  }

  return (
    <Card title="Earlier imports">
      {outcome}
      <Shown of={props.of} empty="There are none.">
        {(imports) => (
          <Entries of={imports}>
            {(each) => (
              <div class="row">
                <p class="grows">
                  <b>{when(each.time)}</b>{" "}
                  {each.sources.length > 0 && <span class="tag">{each.sources.join(", ")}</span>}{" "}
                  {extent(each)}
                </p>
                <button
                  type="button"
                  aria-label={`Undo the import of ${when(each.time)}`}
                  onClick={() => undo(each)}
                >
                  Undo
                </button>
              </div>
            )}
          </Entries>
        )}
      </Shown>
    </Card>
  );
}
