import { useEffect, useRef, useState } from "preact/hooks";
import type { Character, PersonaVersions } from "../../commands";
import { useAsk } from "../loading";
import { useActing } from "../panels/acting";
import { Card } from "../panels/parts";
import { useDraft } from "./draft";
import { Preview } from "./preview";

const PAUSE_MILLISECONDS = 300;

/** The persona's text beside what it would make of her. */
export function Writing(props: { of: Character; file: PersonaVersions; changed: () => void }) {
  const { of, file, changed } = props;
  const [draft, keep] = useDraft(of.id);
  const [act, outcome] = useActing(() => {});
  const area = useRef<HTMLTextAreaElement>(null);
  const text = draft?.text ?? file.text;
  const [checked, setChecked] = useState(text);
  const preview = useAsk("persona_check", { text: checked, character: of.name });
  const error = preview.items?.[0]?.error;
  const line = Number(error?.match(/line (\d+)/)?.[1]);
  const isEdited = text !== file.text;
  const isStale = isEdited && draft?.basedOn !== file.digest;

  useEffect(() => {
    const timer = setTimeout(() => setChecked(text), PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [text]);
  // The draft goes only once the saved file is here, so that the text never jumps back.
  useEffect(() => (draft && !isEdited ? keep(null) : undefined), [file.digest]);

  async function save(based_on: string) {
    await act(
      "persona_save",
      { text, character: of.name, based_on },
      "Saved. It counts from her next reply.",
    );
    changed();
  }

  function goToLine() {
    const lines = text.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    // A browser scrolls to the caret on focus, but not to a selection.
    area.current?.setSelectionRange(start, start);
    area.current?.focus();
    area.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  }

  return (
    <div class="halves uneven">
      <Card title="Persona">
        <textarea
          ref={area}
          class="persona"
          aria-label={`${of.name}'s persona, as YAML`}
          aria-invalid={Boolean(error)}
          aria-describedby="persona-error"
          spellcheck={false}
          autocapitalize="off"
          value={text}
          onInput={({ currentTarget: { value } }) =>
            keep(
              value === file.text ? null : { text: value, basedOn: draft?.basedOn ?? file.digest },
            )
          }
          onKeyDown={(event) => {
            if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
            event.preventDefault();
            if (draft) save(draft.basedOn);
          }}
        />
        <p id="persona-error" class="outcome problem" role="alert">
          {error && (
            <>
              {error}{" "}
              {line > 0 && (
                <button type="button" class="small" onClick={goToLine}>
                  Go to line {line}
                </button>
              )}
            </>
          )}
        </p>
        {isStale && (
          <p class="problem" role="alert">
            Her file has changed since you began. History shows how, and keeps that version if you
            save over it.
          </p>
        )}
        <div class="row">
          <button
            type="button"
            class="primary"
            aria-disabled={!isEdited}
            onClick={() => draft && isEdited && save(isStale ? file.digest : draft.basedOn)}
          >
            {isStale ? "Save over it" : "Save"}
          </button>
          <button
            type="button"
            aria-disabled={!isEdited}
            onClick={() => isEdited && confirm("Discard what you have not saved?") && keep(null)}
          >
            Discard
          </button>
          {isEdited && <span class="tag">not saved</span>}
        </div>
        {outcome}
      </Card>
      <Preview of={preview} />
    </div>
  );
}
