import { useEffect, useState } from "preact/hooks";
import { useAsk } from "../../loading";
import type { Talk } from "../talk";

const PAGE = 50;

export type Listing = ReturnType<typeof useListing>;

/** The newest chats with the open chat's character, or with anyone while none is open. */
export function useListing(talk?: Talk) {
  const [most, setMost] = useState(PAGE);
  const loaded = useAsk("chats", { character: talk?.chat.character, limit: most + 1 });
  const lastMessage = talk?.events.findLast(({ type }) => type === "message");
  useEffect(() => talk && loaded.reload(), [talk?.chat, lastMessage?.id]);
  const hers = loaded.items?.filter(
    (each) => !talk || each.character_id === talk.chat.character_id,
  );
  const more = hers && hers.length > most ? () => setMost(most + 2 * PAGE) : undefined;
  return { ...loaded, items: hers?.slice(0, most), more, erased: talk?.erased };
}
