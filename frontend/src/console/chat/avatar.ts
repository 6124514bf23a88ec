import { useEffect, useState } from "preact/hooks";
import { ask } from "../../engine";
import type { MenuItem } from "../menu";

/** Whether a character is drawn. One with no body of her own does not borrow the goblin's. */
export function useAvatar(character?: string): { isShown: boolean; menuItem: MenuItem } {
  const [isWanted, setIsWanted] = useState(localStorage.getItem("avatar") !== "hidden");
  const [bodies, setBodies] = useState(new Map<string | undefined, boolean | undefined>());
  useEffect(() => {
    if (!character) return;
    ask("has_body", { character }).then(
      ([hasBody]) => setBodies((known) => new Map(known).set(character, hasBody)),
      console.warn,
    );
  }, [character]);

  function toggle() {
    localStorage.setItem("avatar", isWanted ? "hidden" : "shown");
    setIsWanted(!isWanted);
  }
  const menuItem =
    bodies.get(character) === false
      ? {
          label: "Add an avatar",
          act: () => location.assign(`#/settings/${encodeURI(character ?? "")}`),
        }
      : { label: isWanted ? "Hide avatar" : "Show avatar", act: toggle };
  return { isShown: isWanted && bodies.get(character) === true, menuItem };
}
