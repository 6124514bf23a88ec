import { useState } from "preact/hooks";
import { asBase64 } from "../files";
import { FileDrop } from "../panels/drop";
import { size } from "../panels/parts";

const MOST_BYTES = 70e6;
// The engine words this for the command line.
const FORCE = /import with --force/;

export interface Sent {
  content: string;
  filename: string;
  force: boolean;
}

interface Line {
  text: string;
  kind: string;
  /** Refused only as too long for her model. */
  mayForce?: File;
}

/** Sends each file in turn. `send` gives what was done, and then any remarks. */
export function Uploads(props: {
  label: string;
  hint: string;
  send: (file: Sent) => Promise<string[]>;
}) {
  const [lines, setLines] = useState<Line[]>([]);
  async function take(files: File[], force = false, said: Line[] = []) {
    for (const file of files) {
      setLines([...said, { text: `Reading ${file.name}…`, kind: "quiet" }]);
      try {
        if (file.size > MOST_BYTES) throw new Error(`It is larger than ${size(MOST_BYTES)}.`);
        const told = await props.send({
          content: await asBase64(file),
          filename: file.name,
          force,
        });
        said.push(...told.map((text, place) => ({ text, kind: place ? "quiet" : "good" })));
      } catch (error) {
        const why = (error as Error).message;
        const text = (why.includes(file.name) ? why : `${file.name}: ${why}`).replace(
          FORCE,
          "add it anyway",
        );
        said.push({ text, kind: "problem", mayForce: FORCE.test(why) ? file : undefined });
      }
    }
    setLines(said);
  }
  return (
    <>
      <FileDrop label={props.label} hint={props.hint} multiple take={take} />
      <div role="status" class="outcome">
        {lines.map(({ text, kind, mayForce }, place) => (
          <p key={place} class={kind}>
            {text}{" "}
            {mayForce && (
              <button
                type="button"
                class="small"
                onClick={() =>
                  take(
                    [mayForce],
                    true,
                    lines.filter((_, at) => at !== place),
                  )
                }
              >
                Add it anyway
              </button>
            )}
          </p>
        ))}
      </div>
    </>
  );
}
