import { useEffect } from "preact/hooks";

/** Has the browser ask before a reload or a closed tab loses what is not yet with the engine. */
export function useLeavingGuard(isAtStake: boolean): void {
  useEffect(() => {
    if (!isAtStake) return;
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [isAtStake]);
}
