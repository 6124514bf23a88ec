import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ChatInfo } from "../../../commands";
import { IconButton } from "../../icon";
import { useLeavingGuard } from "../../leaving";
import { isTouchScreen } from "../../media";
import type { Voice } from "../call";
import { useChosenFiles } from "../files/chosen";
import { Picker } from "../files/picker";
import { Previews } from "../files/previews";
import { useRequests } from "../requests";
import "./composer.css";
import { type Draft, useDraft, useReadAhead } from "./draft";
import { useSlashMenu } from "./slash";

export function Composer(props: {
  chat: ChatInfo;
  box: RefObject<HTMLTextAreaElement | null>;
  voice: Voice;
  /** Says whether the files went too. */
  send: (draft: Draft, files: File[]) => Promise<boolean>;
  stop?: () => void;
  shortcut: (key: string) => boolean;
}) {
  const { chat, box, voice, stop } = props;
  const { attempt } = useRequests();
  const { draft, write, restore } = useDraft(chat.id);
  useReadAhead(chat.id, draft.text, Boolean(stop));
  const slash = useSlashMenu(draft.text, write);
  const chosen = useChosenFiles();
  const [isUploading, setIsUploading] = useState(false);
  useLeavingGuard(isUploading);
  const isEmpty = !draft.text.trim() && !chosen.files.length;
  useLayoutEffect(() => {
    // Someone who is going through the pages or the characters by keyboard keeps their place.
    const isPassing = document.activeElement?.matches("h1, .chat-characters *");
    if (!isTouchScreen() && !isPassing) box.current?.focus();
  }, [box]);

  async function submit() {
    if (isEmpty || isUploading) return;
    const { files } = chosen;
    write("");
    setIsUploading(files.length > 0);
    const isSent = await attempt(async () => {
      if (await props.send(draft, files)) chosen.remove(...files);
    });
    setIsUploading(false);
    if (!isSent) restore(draft);
  }

  function onKey(event: KeyboardEvent) {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    if (event.isComposing) return;
    const isPlain = !(shiftKey || altKey || ctrlKey || metaKey || event.repeat);
    if (slash.takes(event) || (isPlain && !draft.text && props.shortcut(key))) {
      event.preventDefault();
    } else if (key === "Enter" && !shiftKey && (ctrlKey || metaKey || !isTouchScreen())) {
      event.preventDefault();
      void submit();
    } else if (key === "Escape") stop?.();
  }

  const main =
    stop && isEmpty ? ({ icon: "stop", label: "Stop", onClick: stop } as const) : undefined;
  return (
    <div class="chat-composer">
      {slash.menu}
      <Previews chosen={chosen} isUploading={isUploading} />
      <Picker chosen={chosen} />
      <textarea
        ref={box}
        aria-label="Message"
        aria-autocomplete="list"
        {...slash.attributes}
        placeholder={`Write to ${chat.character}`}
        dir="auto"
        rows={1}
        value={draft.text}
        onInput={(event) => write(event.currentTarget.value)}
        onKeyDown={onKey}
        onPaste={chosen.paste}
      />
      <IconButton
        class={voice.call ? "chat-live" : ""}
        icon="microphone"
        label={voice.call ? "Hang up" : "Talk"}
        onClick={voice.toggle}
      />
      {stop && !isEmpty && <IconButton icon="stop" label="Stop" onClick={stop} />}
      {/* One button is both, so that it keeps the focus as it changes. */}
      <IconButton
        class="chat-send"
        {...(main ?? {
          icon: "send",
          label: "Send",
          onClick: submit,
          isOff: isEmpty || isUploading,
        })}
      />
    </div>
  );
}
