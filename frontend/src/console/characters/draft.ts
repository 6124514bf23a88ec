import { useState } from "preact/hooks";

/** Unsaved text, with the digest of the file that it began as. */
export interface Draft {
  text: string;
  basedOn: string;
}

const keyOf = (character: string) => `persona-draft/${character}`;

export const dropDraft = (character: string) => sessionStorage.removeItem(keyOf(character));

/** It outlasts a reload and a visit to another page, in this tab alone. */
export function useDraft(character: string) {
  const key = keyOf(character);
  const [draft, setDraft] = useState<Draft | null>(() =>
    JSON.parse(sessionStorage.getItem(key) ?? "null"),
  );
  function keep(next: Draft | null) {
    setDraft(next);
    if (next) sessionStorage.setItem(key, JSON.stringify(next));
    else sessionStorage.removeItem(key);
  }
  return [draft, keep] as const;
}
