import { useLayoutEffect, useMemo } from "preact/hooks";

const LAST_OPEN = "chat";
const BARE = /^(#\/chat\/?)?$/;

export const addressOf = (chat: string) => `#/chat/${encodeURI(chat)}`;

export function openChat(chat: string): void {
  location.hash = addressOf(chat);
}

/** Go to the default character's main chat. */
export function leaveChat(): void {
  sessionStorage.removeItem(LAST_OPEN);
  location.replace("#/chat/");
}

/** A bare address, or that of an imported chat, gives way to the address of what it opened. */
export function noteOpened(asked: string | null, opened: string): void {
  const isStillThere = asked ? location.hash === addressOf(asked) : BARE.test(location.hash);
  if (isStillThere) history.replaceState(null, "", addressOf(opened));
}

/** The chat that an address names. A bare `#/chat` leads back to the one that was last open. */
export function useAddressed(rest: string): string | null {
  const chat = useMemo(() => decoded(rest) || sessionStorage.getItem(LAST_OPEN), [rest]);
  useLayoutEffect(() => {
    if (!chat) return;
    sessionStorage.setItem(LAST_OPEN, chat);
    if (!rest) location.replace(addressOf(chat));
  }, [chat, rest]);
  return chat;
}

export function decoded(rest: string): string {
  try {
    return decodeURI(rest);
  } catch {
    return rest;
  }
}
