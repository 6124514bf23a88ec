import { useRef, useState } from "preact/hooks";
import type { Character } from "../../commands";
import { dropDrafts } from "../chat/composer/draft";
import { Portrait } from "../chat/portrait";
import { useActing } from "../panels/acting";
import { Card, Entries } from "../panels/parts";
import { editorOf, mainChatOf } from "./address";
import { dropDraft } from "./draft";

const FEW = 8;

export function CharacterList({ of, changed }: { of: Character[]; changed: () => void }) {
  const [wanted, setWanted] = useState("");
  const top = useRef<HTMLDivElement>(null);
  const [act, outcome] = useActing(changed);
  // The button that had the focus is gone once it has done its work.
  const refocus = (isDone: boolean) => isDone && top.current?.focus();
  const sharing = of.filter((each) => each.shares).map((each) => each.name);

  function share({ name, shares }: Character) {
    const names = shares ? sharing.filter((other) => other !== name) : [...sharing, name];
    const said = `${name} recalls what the others with this mark were told, and they what ${name} was.`;
    act("character_share", { names }, shares ? `${name} shares nothing.` : said);
  }

  async function remove({ id, name }: Character) {
    if (!(await act("character_remove", { name }, String, "Working…"))) return;
    dropDraft(id);
    dropDrafts((chat) => chat.split(/[/:]/)[1] === id);
    refocus(true);
  }

  return (
    <Card title="Your characters">
      {of.length > FEW && (
        <input
          type="search"
          aria-label="Find a character"
          placeholder="Find a character"
          onInput={(event) => setWanted(event.currentTarget.value.trim().toLowerCase())}
        />
      )}
      <div ref={top} tabIndex={-1} class="said-here">
        {outcome}
      </div>
      <Entries
        of={of.filter(({ name }) => name.toLowerCase().includes(wanted))}
        empty="Nobody has that in their name."
      >
        {(her) => {
          const { id, name } = her;
          return (
            <div key={id} class="character">
              <Portrait name={name} />
              <div>
                <p>
                  <b>{name}</b> {her.default && <span class="tag good">default</span>}
                </p>
                <div class="row links">
                  <a href={mainChatOf(her)} aria-label={`Chat with ${name}`}>
                    Chat
                  </a>
                  <a href={editorOf(her)} aria-label={`Edit ${name}`}>
                    Edit
                  </a>
                  {of.length > 1 && (
                    <label class="row quiet">
                      <input
                        type="checkbox"
                        aria-label={`${name} shares memories`}
                        checked={her.shares}
                        onChange={() => share(her)}
                      />
                      Shares memories
                    </label>
                  )}
                </div>
              </div>
              <div class="row">
                {!her.default && (
                  <button
                    type="button"
                    aria-label={`Make default: ${name}`}
                    onClick={() =>
                      act("character_use", { name }, `${name} is the default.`).then(refocus)
                    }
                  >
                    Make default
                  </button>
                )}
                {!her.first && (
                  <button
                    type="button"
                    class="danger"
                    aria-label={`Remove ${name}`}
                    onClick={() => remove(her)}
                  >
                    Remove
                  </button>
                )}
              </div>
            </div>
          );
        }}
      </Entries>
      <small class="quiet">
        The default one answers wherever none is named, as on Discord and Telegram.
      </small>
    </Card>
  );
}
