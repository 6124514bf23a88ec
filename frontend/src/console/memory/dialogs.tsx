import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Shown, useAsk } from "../loading";
import { change } from "../pin";

/** Given what was done, or nothing if the person thought better of it. */
export type Closed = (outcome: string) => void;

function Dialog(props: {
  title: string;
  verb: string;
  act?: () => Promise<string>;
  closed: Closed;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isBusy, setIsBusy] = useState(false);
  const [problem, setProblem] = useState("");
  useLayoutEffect(() => dialog.current?.showModal(), []);
  async function submit(event: Event) {
    event.preventDefault();
    setIsBusy(true);
    setProblem("");
    await props.act?.().then(props.closed, (error: Error) => setProblem(error.message));
    setIsBusy(false);
  }
  return (
    <dialog
      class="card memory-dialog"
      ref={dialog}
      aria-label={props.title}
      onClose={() => props.closed("")}
    >
      <form onSubmit={submit}>
        <h2>{props.title}</h2>
        {props.children}
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <div class="row">
          <button type="button" disabled={isBusy} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={isBusy || !props.act}>
            {isBusy ? "Working…" : props.verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function Edit({ id, was, closed }: { id: string; was: string; closed: Closed }) {
  const [text, setText] = useState("");
  const act = async () => (await change<string>("correct_fact", { id, text })).join("");
  return (
    <Dialog title="Edit a fact" verb="Replace" act={act} closed={closed}>
      <p>
        She holds: <strong>{was}</strong>
      </p>
      <label>
        What is true, as they would say it
        <input
          placeholder="I work at the museum."
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <p class="quiet">The wrong fact is erased, with the messages that taught it.</p>
    </Dialog>
  );
}

interface Plan {
  erasure: object;
  summary: string;
  preview: string;
}

export function Forget(props: { planner: string; given: object; closed: Closed }) {
  const planned = useAsk<Plan>(props.planner, props.given);
  const plan = planned.items?.[0];
  async function act() {
    await change("erase", { erasure: plan?.erasure });
    return `Forgotten: ${plan?.summary}.`;
  }
  return (
    <Dialog
      title="Forget this?"
      verb="Forget for good"
      act={plan?.summary ? act : undefined}
      closed={props.closed}
    >
      <Shown of={planned}>
        {() =>
          plan?.summary ? (
            <>
              <p>
                This erases <strong>{plan.summary}</strong>, and cannot be undone. Older backups
                keep their copy.
              </p>
              {plan.preview && <pre>{plan.preview}</pre>}
            </>
          ) : (
            <p>Nothing holds exactly that, so there is nothing to erase.</p>
          )
        }
      </Shown>
    </Dialog>
  );
}
