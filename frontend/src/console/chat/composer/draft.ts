import { useEffect, useRef, useState } from "preact/hooks";
import { ask, newId } from "../../../engine";

const READ_AHEAD_MS = 700;
const KEY = "draft:";

/** The id stays until the text changes, so sending again after an error cannot double it. */
export interface Draft {
  id: string;
  text: string;
}

/** What is typed in one chat and not sent. It outlasts a reload, but not the tab or the login. */
export function useDraft(chat: string) {
  const key = KEY + chat;
  const stored = (): Draft =>
    JSON.parse(sessionStorage.getItem(key) ?? "null") ?? { id: newId(), text: "" };
  const [draft, setDraft] = useState(stored);

  function write(text: string, id = newId()) {
    setDraft({ id, text });
    if (text) sessionStorage.setItem(key, JSON.stringify({ id, text }));
    else sessionStorage.removeItem(key);
  }

  /** Bring back what could not be sent, before whatever was typed meanwhile. */
  function restore(unsent: Draft) {
    const since = stored().text;
    if (since) write(`${unsent.text}\n${since}`);
    else write(unsent.text, unsent.id);
  }
  return { draft, write, restore };
}

/** Of a chat that is gone, or of all the chats of a character who is. */
export function dropDrafts(isGone: (chat: string) => boolean): void {
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith(KEY) && isGone(key.slice(KEY.length))) sessionStorage.removeItem(key);
  }
}

/** The embedded model reads a draft as it is typed, so that she answers sooner. */
export function useReadAhead(chat: string, text: string, isAnswering: boolean): void {
  const newest = useRef(text);
  newest.current = text;
  const isTyping = Boolean(text.trim()) && !isAnswering;
  useEffect(() => {
    if (!isTyping) return;
    let passed = "";
    const timer = setInterval(() => {
      if (!newest.current || newest.current === passed) return;
      passed = newest.current;
      // Sending it will say what is wrong, if anything is.
      ask("chat_draft", { chat, text: passed }).catch(() => {});
    }, READ_AHEAD_MS);
    return () => clearInterval(timer);
  }, [chat, isTyping]);
}
