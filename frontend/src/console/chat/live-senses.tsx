import { ask } from "../../engine";
import { useIsSeen, usePolled } from "../polling";
import { useRequests } from "./requests";

async function liveSenses(): Promise<string> {
  const states = await ask("senses", {});
  return states.flatMap(({ sense, live }) => (live ? [sense] : [])).join(" and the ");
}

export function LiveSenses() {
  const { attempt } = useRequests();
  const live = usePolled(liveSenses, useIsSeen());
  if (!live) return null;
  return (
    <p class="chat-notice problem">
      <span role="status">● Live: the {live}.</span>
      <button type="button" onClick={() => attempt(() => ask("sense_off", {}))}>
        Switch off
      </button>
    </p>
  );
}
