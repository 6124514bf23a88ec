import { useState } from "preact/hooks";
import { request } from "../../engine";
import { CharacterSelect } from "../characters/select";
import { FileDrop } from "../panels/drop";
import { Card } from "../panels/parts";

export function Body({ of }: { of: string }) {
  const [said, setSaid] = useState({ text: "", kind: "" });
  const [character, setCharacter] = useState(of);
  function change(init: RequestInit, text: string) {
    setSaid({ text: "Working…", kind: "quiet" });
    request(`/api/avatar/model?${new URLSearchParams(character ? { character } : {})}`, init).then(
      () => setSaid({ text, kind: "good" }),
      (error: Error) => setSaid({ text: error.message, kind: "problem" }),
    );
  }
  return (
    <Card title="Her body">
      <CharacterSelect value={character} set={setCharacter} />
      <FileDrop
        label="A VRM file"
        hint="VRM 0.x or 1.0, such as one from VRoid Studio"
        accept=".vrm"
        take={([file]) =>
          file &&
          change(
            { method: "PUT", body: file },
            `${file.name} is ${character ? `${character}'s` : "her"} body now.`,
          )
        }
      />
      <div class="row">
        <button
          type="button"
          onClick={() =>
            confirm("Remove the uploaded body?") &&
            change({ method: "DELETE" }, "The uploaded body is removed.")
          }
        >
          Remove the uploaded body
        </button>
      </div>
      <p class={`outcome ${said.kind}`} role="status">
        {said.text}
      </p>
    </Card>
  );
}
