import { useEffect, useState } from "preact/hooks";
import { ask, Refused, stream } from "../../engine";
import { useIsSeen } from "../polling";
import { noteOpened } from "./address";
import { after, type Line, type Talk } from "./talk";

const RETRY_MILLISECONDS = 2000;

/** A chat as it goes on. A hidden page lets go, so nothing unseen counts as delivered. */
export function useTalk(chat: string | null) {
  const [talk, setTalk] = useState<Talk>();
  const [trouble, setTrouble] = useState("");
  const isSeen = useIsSeen();
  useEffect(() => {
    const stop = new AbortController();
    let hasOpened = false;
    async function follow() {
      hasOpened = false;
      for await (const given of stream("chat_feed", { chat }, stop.signal)) {
        if (stop.signal.aborted) return;
        const item = given as Line | Talk;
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
    setTalk((last) => {
      if (!page || last?.next !== talk.next) return last;
      const known = new Set(last.events.map(({ id }) => id));
      const older = page.events.filter(({ id }) => !known.has(id)) as Line[];
      const counting = [...page.counting.filter((id) => !known.has(id)), ...last.counting];
      return { ...last, events: [...older, ...last.events], counting, next: page.next };
    });
  }
  return { talk, trouble, earlier };
}
