import type { ChatInfo } from "../../commands";
import { ask, type Given } from "../../engine";
import { save } from "../files";
import { Menu, type MenuItem } from "../menu";
import { leaveChat } from "./address";
import { dropDrafts } from "./composer/draft";
import { useRequests } from "./requests";

const FORMATS = { markdown: "as Markdown", json: "as JSON", sillytavern: "for SillyTavern" };

/** Rename, export and delete. */
export function ChatMenu(props: {
  chat: ChatInfo;
  label: string;
  isOpen: boolean;
  changed: () => void;
  first?: MenuItem[];
}) {
  const { attempt, form, agreeing, tell } = useRequests();
  const chat = props.chat.id;

  async function rename() {
    const field = (
      <label>
        Title
        <input name="title" defaultValue={props.chat.title} required autocomplete="off" />
      </label>
    );
    const fields = await form("Rename this chat", "Rename", field);
    if (fields) await ask("chat_rename", { chat, title: String(fields.get("title")) });
    props.changed();
  }
  async function download(format: Given<"chat_export">["format"]) {
    for (const { name, text } of await ask("chat_export", { chat, format })) {
      save(name, new Blob([text]));
    }
  }
  async function remove() {
    const done = await agreeing<string>((agreed) => ask("chat_delete", { chat, agreed }));
    if (done) tell(done);
    if (done && !props.chat.main) dropDrafts((each) => each === chat);
    if (done && props.isOpen && !props.chat.main) leaveChat();
    props.changed();
  }

  const exports = Object.entries(FORMATS).map(([format, how]) => ({
    label: `Export ${how}`,
    act: () => attempt(() => download(format as keyof typeof FORMATS)),
  }));
  const items = [
    ...(props.first ?? []),
    ...(props.chat.main ? [] : [{ label: "Rename", act: () => attempt(rename) }]),
    ...exports,
    {
      label: props.chat.main ? "Clear chat" : "Delete chat",
      act: () => attempt(remove),
      isDangerous: true,
    },
  ];
  return <Menu label={props.label} items={items} />;
}
