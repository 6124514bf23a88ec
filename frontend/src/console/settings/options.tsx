import { useState } from "preact/hooks";
import type { Setting, SettingsSection } from "../../commands";
import { useLeavingGuard } from "../leaving";
import { Shown, useAsk } from "../loading";
import { useActing } from "../panels/acting";
import { Card } from "../panels/parts";
import { Field, plain } from "./field";
import { Restart } from "./restart";

/** It outlasts a visit to another page. It may hold secrets, so it is not in the browser's storage. */
let unsaved: Record<string, string> = {};

export function Options() {
  const form = useAsk("settings", {});
  const [changes, setChanges] = useState(unsaved);
  unsaved = changes;
  const [wanted, setWanted] = useState<string[]>([]);
  const [act, outcome] = useActing(() => {
    // What was typed while it saved is still to be saved.
    const isLater = ([name, value]: [string, string]) => changes[name] !== value;
    unsaved = Object.fromEntries(Object.entries(unsaved).filter(isLater));
    setChanges(unsaved);
    form.reload();
  });
  const count = Object.keys(changes).length;
  useLeavingGuard(count > 0);

  function change(of: Setting, value: string | undefined) {
    const isAsSaved = value === undefined || (value === of.value && of.control !== "secret");
    setChanges(({ [of.name]: _, ...others }) =>
      isAsSaved ? others : { ...others, [of.name]: value },
    );
  }
  function found(section: SettingsSection) {
    const settings = section.settings.filter(({ name, title, help }) =>
      wanted.every((word) =>
        `${section.title} ${name} ${title} ${help}`.toLowerCase().includes(word),
      ),
    );
    return settings.length ? [{ ...section, settings }] : [];
  }

  return (
    <Card title="All settings">
      <input
        type="search"
        aria-label="Find a setting"
        placeholder="Find a setting"
        onInput={(event) => setWanted(event.currentTarget.value.toLowerCase().match(/\S+/g) ?? [])}
      />
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (count) act("change_settings", { changes }, "Saved.");
        }}
        // A browser cannot point at a wrong value in a section that is closed.
        onInvalidCapture={(event) =>
          (event.target as Element).closest("details")?.setAttribute("open", "")
        }
      >
        <Shown
          of={{ ...form, items: form.items?.flatMap(found) }}
          empty="No setting mentions that."
        >
          {(sections) =>
            sections.map(({ name, title, help, settings }) => (
              <details key={name} class="section" open={wanted.length > 0 || name === "owner"}>
                <summary>
                  <b>{title}</b>{" "}
                  <small class="quiet">
                    {name === "owner" ? "" : plain(help.replace(/ See docs.*/, ""))}
                  </small>
                </summary>
                {settings.map((each) => (
                  <Field
                    key={each.name}
                    of={each}
                    typed={changes[each.name]}
                    set={(value) => change(each, value)}
                  />
                ))}
              </details>
            ))
          }
        </Shown>
        <div class="panel saving">
          <div class="row">
            <button type="submit" class="primary" aria-disabled={!count}>
              Save settings{count > 0 && ` (${count})`}
            </button>
            <button type="button" aria-disabled={!count} onClick={() => setChanges({})}>
              Discard
            </button>
            {outcome}
          </div>
          <Restart
            waiting={(form.items ?? []).flatMap(({ settings }) =>
              settings.filter((each) => each.waiting),
            )}
            restarted={form.reload}
          />
        </div>
      </form>
    </Card>
  );
}
