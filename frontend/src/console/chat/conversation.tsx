import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { ask } from "../../engine";
import { plainText } from "../markdown/markdown";
import { isTouchScreen } from "../media";
import { chatActions } from "./actions";
import type { Voice } from "./call";
import { Composer } from "./composer/composer";
import type { Draft } from "./composer/draft";
import { uploadOf } from "./files/chosen";
import { LiveSenses } from "./live-senses";
import { Answer } from "./log/answer";
import { Log } from "./log/log";
import { useScrolling } from "./log/scrolling";
import { useRequests } from "./requests";
import { type Talk, turnsOf } from "./talk";

/** One open chat: what was said, and the box to say more. `children` stand above the box. */
export function Conversation(props: {
  talk: Talk;
  earlier: () => Promise<void>;
  voice: Voice;
  children: ComponentChildren;
}) {
  const { talk, voice } = props;
  const requests = useRequests();
  const turns = useMemo(() => turnsOf(talk), [talk]);
  const scrolling = useScrolling(turns[0]?.key);
  const box = useRef<HTMLTextAreaElement>(null);
  // An answer may quote what is erased later, so it is shown only until the next erasure.
  const [answered, setAnswered] = useState<{ text: string; erased?: number }>();
  const answer = (answered?.erased ?? talk.erased) === talk.erased && answered?.text;
  const [editing, setEditing] = useState("");
  const actions = chatActions(talk, requests, {
    edit: setEditing,
    refocus: () => (isTouchScreen() ? scrolling.log : box).current?.focus(),
  });

  /** Says whether it went as a message. A slash command gives an answer, or first a question. */
  async function send({ id, text }: Draft, files: File[]) {
    setAnswered(undefined);
    scrolling.toEnd();
    const given = {
      id,
      text,
      chat: talk.chat.id,
      attachments: await Promise.all(files.map(uploadOf)),
    };
    let erased: number | undefined;
    const result = await requests.agreeing<boolean | string>((agreed) => {
      // What was agreed to may itself be an erasure, and its answer quotes nothing.
      erased = agreed ? undefined : talk.erased;
      return ask("chat_send", { ...given, agreed });
    });
    if (typeof result === "string") setAnswered({ text: result, erased });
    return typeof result === "boolean";
  }

  /** The arrow keys of an empty box. Says whether the key did anything. */
  function shortcut(key: string): boolean {
    const last = turns.at(-1);
    if (key === "ArrowUp") {
      const mine = turns.findLast((turn) => "message" in turn && actions.isLive(turn.message));
      setEditing(mine?.key ?? "");
      return Boolean(mine);
    }
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!by || !last || "message" in last || !last.shown || last.isOwed) return false;
    const take = last.takes[last.takes.indexOf(last.shown) + by];
    if (take && actions.mayChange(take)) void actions.choose(take);
    else if (by > 0 && actions.mayRetry(last.shown)) void actions.retry(last.shown);
    return true;
  }

  return (
    <>
      <Log
        talk={talk}
        turns={turns}
        editing={editing}
        actions={actions}
        scrolling={scrolling}
        earlier={() => requests.attempt(props.earlier)}
      >
        {answer && (
          <Answer
            text={answer}
            dismiss={() => {
              setAnswered(undefined);
              actions.refocus();
            }}
          />
        )}
      </Log>
      <div class="chat-foot">
        {props.children}
        <LiveSenses />
        {voice.status && (
          <p class="good" role="status">
            {voice.status}
          </p>
        )}
        <Composer
          chat={talk.chat}
          box={box}
          voice={voice}
          send={send}
          stop={talk.owed.length ? actions.stop : undefined}
          shortcut={shortcut}
        />
      </div>
      <div class="unseen" aria-live="polite">
        {talk.news && <p key={talk.news.id}>{spoken(talk)}</p>}
        {answer && <p>{answer}</p>}
      </div>
    </>
  );
}

function spoken({ name, news }: Talk): string {
  const { text = "", reason = "" } = news?.data ?? {};
  return `${name}: ${plainText(text) || reason || "Stopped."}`;
}
