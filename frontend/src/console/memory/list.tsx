import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { MemoryEntry } from "../../commands";
import { ask, type Given } from "../../engine";
import { Shown, useAsk } from "../loading";
import { Edit, Forget, type Planner } from "./dialogs";
import { Entry } from "./entry";

type Lister = "memory_page" | "memory_search" | "fact_page";

/** One page of a command's entries at a time, so the list is as light at any depth. */
export function List<N extends Lister>(props: {
  name: N;
  given: Given<N>;
  empty: string;
  words?: string;
}) {
  const [cursors, setCursors] = useState<unknown[]>([]);
  const [dialog, setDialog] = useState<ComponentChildren>();
  const [note, setNote] = useState({ text: "", isProblem: false });
  // What an entry has unfolded may hold the words that were just forgotten.
  const [changes, setChanges] = useState(0);
  const top = useRef<HTMLParagraphElement>(null);
  const given = { ...props.given, before: cursors.at(-1) } as Given<N>;
  const loaded = useAsk<Lister>(props.name, given);
  const names = new Map(useAsk("characters", {}).items?.map(({ id, name }) => [id, name]));
  const page = loaded.items?.[0];

  function closed(text: string) {
    setDialog(undefined);
    if (!text) return;
    setNote({ text, isProblem: false });
    setChanges(changes + 1);
    loaded.reload();
    // The button that had the focus is gone with its entry.
    setTimeout(() => top.current?.focus());
  }
  function turn(to: unknown[]) {
    setCursors(to);
    top.current?.focus();
  }
  const forget = <P extends Planner>(planner: P, what: Given<P>) =>
    setDialog(<Forget planner={planner} given={what} closed={closed} />);
  const pin = (entry: MemoryEntry) =>
    ask("pin", { message_id: entry.id, pinned: !entry.pinned }).then(
      () => {
        setNote({ text: "", isProblem: false });
        loaded.reload();
      },
      (error: Error) => {
        setNote({ text: error.message, isProblem: true });
        top.current?.focus();
      },
    );

  return (
    <section class="memory">
      <p ref={top} tabIndex={-1} role="status" class={note.isProblem ? "problem" : "good"}>
        {note.text}
      </p>
      <Shown of={{ ...loaded, items: page?.entries }} empty={props.empty}>
        {(entries) => (
          <ol key={changes} class={props.name === "fact_page" ? "memory-timeline" : ""}>
            {entries.map((entry) => (
              <Entry key={entry.id} of={entry} names={names}>
                {entry.kind === "message" && (
                  <button type="button" onClick={() => pin(entry)}>
                    {entry.pinned ? "Unpin" : "Pin"}
                  </button>
                )}
                {entry.kind === "fact" && !entry.until && (
                  <button
                    type="button"
                    onClick={() =>
                      setDialog(<Edit id={entry.id} was={entry.text} closed={closed} />)
                    }
                  >
                    Edit
                  </button>
                )}
                <button
                  type="button"
                  class="danger"
                  onClick={() =>
                    forget("plan_forgetting", { id: entry.id, is_fact: entry.kind === "fact" })
                  }
                >
                  Forget
                </button>
              </Entry>
            ))}
          </ol>
        )}
      </Shown>
      <div class="row">
        {cursors.length > 0 && (
          <button type="button" onClick={() => turn(cursors.slice(0, -1))}>
            {props.words ? "Better matches" : "Newer"}
          </button>
        )}
        {Boolean(page?.next) && (
          <button type="button" onClick={() => turn([...cursors, page?.next])}>
            {props.words ? "More matches" : "Older"}
          </button>
        )}
        {props.words && (
          <button
            type="button"
            class="danger"
            onClick={() => forget("plan_erasure", { text: props.words ?? null, user: null })}
          >
            Forget these words everywhere
          </button>
        )}
      </div>
      {dialog}
    </section>
  );
}
