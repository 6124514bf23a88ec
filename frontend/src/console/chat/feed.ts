import { useEffect, useRef, useState } from "preact/hooks";
import { ask, type Item, Refused, stream } from "../../engine";
import { useIsSeen } from "../polling";
import { noteOpened } from "./address";
import { after, type Line, type Talk } from "./talk";

const RETRY_MILLISECONDS = 2000;

/** How far back a chat has been read. */
interface Reach {
  chat: string;
  /** Null once it has been read to its beginning. */
  next: Talk["next"];
}

/** A chat as it goes on. A hidden page lets go, so nothing unseen counts as delivered. */
export function useTalk(chat: string | null) {
  const [talk, setTalk] = useState<Talk>();
  const [trouble, setTrouble] = useState("");
  const isSeen = useIsSeen();
  const furthest = useRef<Reach>(undefined);
  useEffect(() => {
    const stop = new AbortController();
    let hasOpened = false;
    async function follow() {
      hasOpened = false;
      for await (const given of stream("chat_feed", { chat }, stop.signal)) {
        let item = given as Line | Talk;
        if ("events" in item) item = await asFarBack(item, furthest.current);
        if (stop.signal.aborted) return;
        setTrouble("");
        setTalk((last) => ("events" in item ? item : last && after(last, item)));
        if ("events" in item) noteOpened(chat, item.chat.id);
        hasOpened = true;
        const replies = ("events" in item ? item.events : [item]).filter((e) => e.type === "reply");
        if (replies.length) await ask("chat_shown", { reply_ids: replies.map(({ id }) => id) });
      }
    }
    function fail(error: Error) {
      if (stop.signal.aborted) return;
      const isRefused = error instanceof Refused && [200, 400].includes(error.status);
      if (isRefused && !hasOpened) setTalk(undefined);
      const reason = error instanceof TypeError ? "The connection was lost." : error.message;
      setTrouble(isRefused ? reason : `${reason} Trying again…`);
    }
    async function keepFollowing() {
      while (!stop.signal.aborted) {
        await follow().catch(fail);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
    if (isSeen) void keepFollowing();
    return () => stop.abort();
  }, [chat, isSeen]);

  async function earlier() {
    if (!talk?.next) return;
    const [page] = await ask("chat_page", { chat: talk.chat.id, before: talk.next });
    if (!page) return;
    furthest.current = { chat: talk.chat.id, next: page.next };
    setTalk((last) => (last && last.next === talk.next ? withEarlier(last, page) : last));
  }
  return { talk, trouble, earlier };
}

/** A chat that is opened anew keeps the earlier pages that someone is reading or editing. */
async function asFarBack(opening: Talk, reach?: Reach): Promise<Talk> {
  let talk = opening;
  while (
    talk.next &&
    reach?.chat === talk.chat.id &&
    talk.next[0] > (reach.next?.[0] ?? -Infinity)
  ) {
    const [page] = await ask("chat_page", { chat: talk.chat.id, before: talk.next });
    if (!page) break;
    talk = withEarlier(talk, page);
  }
  return talk;
}

function withEarlier(talk: Talk, page: Item<"chat_page">): Talk {
  const known = new Set(talk.events.map(({ id }) => id));
  const older = page.events.filter(({ id }) => !known.has(id)) as Line[];
  const counting = [...page.counting.filter((id) => !known.has(id)), ...talk.counting];
  return { ...talk, events: [...older, ...talk.events], counting, next: page.next };
}
