import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "../../engine";

interface Change {
  name: string;
  given: object;
  done: string;
}

/** Makes changes, asks for the owner's PIN when the engine wants it, and says how it went. */
export function useActing(after: () => void) {
  const [said, setSaid] = useState({ text: "", failed: false });
  const [held, setHeld] = useState<Change>();
  const isBusy = useRef(false);

  async function attempt(change: Change, pin?: string) {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      await ask(change.name, { ...change.given, pin });
      setSaid({ text: change.done, failed: false });
      setHeld(undefined);
      after();
    } catch (error) {
      const text = (error as Error).message;
      setSaid({ text, failed: true });
      setHeld(/owner's PIN|wrong PINs/.test(text) ? change : undefined);
    } finally {
      isBusy.current = false;
    }
  }

  const outcome = held ? (
    <PinDialog
      why={said.text}
      give={(pin) => attempt(held, pin)}
      close={() => setHeld(undefined)}
    />
  ) : (
    <p class={`outcome ${said.failed ? "problem" : "good"}`} role="status">
      {said.text}
    </p>
  );
  const act = (name: string, given: object, done: string) => attempt({ name, given, done });
  return [act, outcome] as const;
}

function PinDialog(props: { why: string; give: (pin: string) => void; close: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card pin" aria-label="Confirm the change" onClose={props.close}>
      <form
        class="panel"
        onSubmit={(event) => {
          event.preventDefault();
          props.give(String(new FormData(event.currentTarget).get("pin")));
          event.currentTarget.reset();
        }}
      >
        <p role="alert">{props.why}</p>
        <label class="field">
          Owner's PIN
          <input name="pin" type="password" autocomplete="off" required />
        </label>
        <div class="row">
          <button type="submit" class="primary">
            Confirm
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}
