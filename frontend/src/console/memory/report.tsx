import { useState } from "preact/hooks";
import { ask } from "../../engine";
import { save } from "../files";

const FILE = "hexflow-report.html";

/** A download, since a tab opened from here would inherit a policy that bars the report's script. */
export function Report() {
  const [said, setSaid] = useState({ text: "", kind: "" });
  const isBusy = said.kind === "quiet";
  async function download() {
    if (isBusy) return;
    setSaid({ text: "Making the report…", kind: "quiet" });
    try {
      save(FILE, new Blob(await ask("report", {}), { type: "text/html" }));
      const text = `Open ${FILE} from your downloads. It holds names and a few quotations, unencrypted.`;
      setSaid({ text, kind: "good" });
    } catch (error) {
      setSaid({ text: (error as Error).message, kind: "problem" });
    }
  }
  return (
    <>
      <button type="button" aria-busy={isBusy} onClick={download}>
        Download a report
      </button>
      <p class={`outcome ${said.kind}`} role="status">
        {said.text}
      </p>
    </>
  );
}
