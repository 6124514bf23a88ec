import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { MemoryEntry } from "../../commands";
import { Shown, useAsk } from "../loading";
import { day, when } from "../panels/parts";

/** Each character's name, by her id. */
type Names = Map<string, string>;

/** A conversation's id is `private:ACCOUNT`, `private/CHARACTER/CHAT:ACCOUNT`, or a room's. */
function placeOf(conversation: string, names: Names): string {
  const [, kind, character, chat, id] =
    conversation.match(/^(private|room)(?:\/([\w-]*)(?:\/([\w-]+))?)?:(.*)/) ?? [];
  if (!kind) return conversation;
  const where = chat?.startsWith("story-") ? "in a story" : kind === "private" ? "in private" : id;
  return character ? `${where} with ${names.get(character) ?? character}` : `${where}`;
}

/** Its children are what can be done with it. */
export function Entry(props: { of: MemoryEntry; names: Names; children: ComponentChildren }) {
  const { of, names, children } = props;
  const { id, kind, text, time, user, conversation, pinned, until, successor } = of;
  const [isOpen, setIsOpen] = useState(false);
  const place = placeOf(conversation ?? "", names);
  const notes = [day(time), user, place, place && kind !== "message" && kind, pinned && "pinned"];
  return (
    <li class={until ? "card memory-past" : "card"}>
      <div>
        <p>{until ? <s>{text}</s> : text}</p>
        <small class="quiet">
          {notes.filter(Boolean).join(" · ")}
          {until && ` · ${successor ? `replaced by “${successor}”` : "ended"} on ${day(until)}`}
        </small>
      </div>
      <div class="row">
        <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {kind === "message" ? "Context" : "Source"}
        </button>
        {children}
      </div>
      {isOpen && <Surroundings id={id} />}
    </li>
  );
}

function Surroundings({ id }: { id: string }) {
  return (
    <section class="memory-talk" aria-label="The talk around it">
      <Shown
        of={useAsk("memory_surroundings", { id })}
        empty="She no longer keeps a message that it came from."
      >
        {(lines) =>
          lines.map(({ id, user, text, time, is_source }) => (
            <p key={id} aria-current={is_source} title={when(time)}>
              <b>{user}</b> {text}
            </p>
          ))
        }
      </Shown>
    </section>
  );
}
