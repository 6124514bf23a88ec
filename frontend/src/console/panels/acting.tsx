import { useRef, useState } from "preact/hooks";
import { change } from "../pin";

/** Makes one change at a time, and says how it went. */
export function useActing(after: () => void) {
  const [said, setSaid] = useState({ text: "", failed: false });
  const isBusy = useRef(false);

  async function act(name: string, given: object, done: string) {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      await change(name, given);
      setSaid({ text: done, failed: false });
      after();
    } catch (error) {
      setSaid({ text: (error as Error).message, failed: true });
    } finally {
      isBusy.current = false;
    }
  }

  const outcome = (
    <p class={`outcome ${said.failed ? "problem" : "good"}`} role="status">
      {said.text}
    </p>
  );
  return [act, outcome] as const;
}
