import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask, type Given } from "../../engine";
import { Shown, useAsk } from "../loading";

/** Given what was done, or nothing if the person thought better of it. */
export type Closed = (outcome: string) => void;
export type Planner = "plan_erasure" | "plan_forgetting";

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
      onCancel={(event) => isBusy && event.preventDefault()}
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
  const act = async () => (await ask("correct_fact", { id, text })).join("");
  return (
    <Dialog title="Edit a fact" verb="Replace" act={act} closed={closed}>
      <p>
        She holds: <strong>{was}</strong>
      </p>
      <label class="field">
        What is right? Give the name, place or date alone, or a whole sentence.
        <input value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </label>
      <p class="quiet">Old messages keep their words, but she goes by the correction.</p>
    </Dialog>
  );
}

export function Forget<N extends Planner>(props: { planner: N; given: Given<N>; closed: Closed }) {
  const planned = useAsk<Planner>(props.planner, props.given);
  const plan = planned.items?.[0];
  async function act() {
    const [done] = plan ? await ask("erase", { erasure: plan.erasure }) : [];
    const copies = done?.unreached.join("; ");
    const left = copies ? ` Out of her reach, and may still hold it: ${copies}.` : "";
    return `Forgotten: ${plan?.summary}.${left}`;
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
                This erases <strong>{plan.summary}</strong>, and cannot be undone. It goes from her
                backups too.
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
