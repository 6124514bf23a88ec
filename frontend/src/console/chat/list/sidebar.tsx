import { useEffect, useState } from "preact/hooks";
import type { ChatInfo } from "../../../commands";
import { ask, newId } from "../../../engine";
import { Icon } from "../../icon";
import { Shown } from "../../loading";
import { openChat } from "../address";
import { useRequests } from "../requests";
import { Characters } from "./characters";
import { Chats } from "./chats";
import { Found } from "./found";
import "./list.css";
import type { Listing } from "./listing";

const TYPING_MILLISECONDS = 200;

export function Sidebar(props: { open?: ChatInfo; chats: Listing; chosen: () => void }) {
  const { open, chats, chosen } = props;
  const { attempt } = useRequests();
  const [typed, setTyped] = useState("");
  const [words, setWords] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setWords(typed.trim()), TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [typed]);

  const begin = (story: boolean) =>
    attempt(async () => {
      const [begun] = await ask("chat_new", { id: newId(), character: open?.character, story });
      if (begun) openChat(begun.id);
      setTyped("");
      chosen();
    });
  return (
    <nav class="chat-list" aria-label="Characters and chats">
      <input
        type="search"
        aria-label="Search the chats"
        placeholder="Search"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Characters open={open?.character_id} words={words} picked={() => setTyped("")} />
      <div class="chat-new">
        <button type="button" onClick={() => begin(false)}>
          <Icon name="add" />
          New chat
        </button>
        <button type="button" onClick={() => begin(true)}>
          <Icon name="story" />
          New story
        </button>
      </div>
      {words ? (
        <Found
          key={chats.erased}
          words={words}
          open={open?.id}
          chosen={chosen}
          changed={chats.reload}
        />
      ) : (
        <Shown of={chats}>
          {(items) => (
            <Chats
              key={open?.character_id}
              chats={items}
              more={chats.more}
              open={open?.id}
              chosen={chosen}
              changed={chats.reload}
            />
          )}
        </Shown>
      )}
    </nav>
  );
}
