import { useEffect, useState } from "preact/hooks";

export function useMedia(query: string): boolean {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const media = matchMedia(query);
    const note = () => setMatches(media.matches);
    media.addEventListener("change", note);
    // It may have changed since the first render.
    note();
    return () => media.removeEventListener("change", note);
  }, [query]);
  return matches;
}

/** Its keyboard is on the screen: it covers the page, and has no Shift-Enter. */
export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;
