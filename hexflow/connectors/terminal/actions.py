"""The slash commands that only the terminal has: for takes, chats, characters and files."""

import base64
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from prompt_toolkit import prompt
from prompt_toolkit.key_binding import KeyBindings

from hexflow.attachments.uploads import Upload, upload_of
from hexflow.connectors.terminal.chat import Chat
from hexflow.connectors.terminal.commands import agrees, confirmed
from hexflow.connectors.terminal.paths import paths_in
from hexflow.connectors.terminal.screen import counted, harmless, one_line
from hexflow.connectors.terminal.view import RECENT_MESSAGES, View
from hexflow.errors import UsageError
from hexflow.schemas.event import Event
from hexflow.schemas.talk import Message, Reply, arrival_id

_MOST_LISTED = 20
_USAGE = {
    "retry": "",
    "prev": "",
    "next": "",
    "continue": "",
    "stop": "",
    "rewrite": "[TEXT]",
    "edit": "[N]",
    "delete": "[N]",
    "history": "[N]",
    "copy": "",
    "raw": "",
    "attach": "PATH...",
    "detach": "",
    "chats": "[WORDS]",
    "chat": "[TITLE or N]",
    "new": "[TITLE]",
    "story": "[TITLE]",
    "rename": "TITLE",
    "characters": "",
    "character": "NAME",
    "quit": "",
}


class Actions:
    """The method `do_NAME` is the command `/NAME`, and its docstring the help."""

    def __init__(self, chat: Chat, view_of: Callable[[Chat], View]) -> None:
        self.view = view_of(chat)
        self.files: list[Upload] = []
        """They go with the next message."""
        self._view_of = view_of
        self._listed: list[dict[str, Any]] = []

    @property
    def chat(self) -> Chat:
        return self.view.chat

    def by_name(self) -> dict[str, Callable[[str], None]]:
        return {name: getattr(self, f"do_{name}") for name in _USAGE}

    def help(self) -> Iterable[str]:
        for name, action in self.by_name().items():
            yield f"{f'/{name} {_USAGE[name]}'.strip()}: {inspect.getdoc(action)}"

    def send(self, text: str) -> None:
        # The feed may bring it only after the next line, which may be /quit.
        self.view.transcript.owed.add(self.chat.send(text, self.files))
        self.files = []

    def attach(self, paths: Iterable[Path]) -> None:
        self.files += [upload_of(path) for path in paths]
        self.view.note("It goes with your next message. Enter sends it alone; /detach drops it.")

    def switch(self, conversation: str) -> None:
        view = self._view_of(self.chat.at(conversation))
        self.view.feed.close()
        self.view = view
        view.open()

    def do_retry(self, _: str) -> None:
        """Have her write another take of her last reply."""
        self._write("take_retry")

    def do_prev(self, _: str) -> None:
        """Step to the take before."""
        self._step(-1)

    def do_next(self, _: str) -> None:
        """Step to the next take."""
        self._step(1)

    def do_continue(self, _: str) -> None:
        """Have her go on with her last reply."""
        self._write("take_continue")

    def do_stop(self, _: str) -> None:
        """Stop her reply. What she has written is kept."""
        if not (owed := self.view.transcript.owed):
            raise UsageError("She is not writing.")
        self.chat.act("chat_stop", message_ids=sorted(owed))

    def do_rewrite(self, text: str) -> None:
        """Edit her last reply."""
        take = self._last_reply()
        if text := text or self._edited(self.view.name, take.data.text):
            self.chat.act("take_edit", reply_id=take.id, id=arrival_id(), text=text)

    def do_edit(self, number: str) -> None:
        """Edit your last message, or branch from the Nth from the end."""
        message = self._message(number)
        if text := self._edited("you", message.data.text):
            (made,) = self.chat.act(
                "message_edit", message_id=message.id, id=arrival_id(), text=text
            )
            if made["branched"]:
                self.view.note("This is a branch. The chat as it was is under /chats.")
                self.switch(made["conversation"])

    def do_delete(self, number: str) -> None:
        """Erase your last message, or the Nth from the end, with her reply."""
        message = self._message(number)
        confirmed(
            lambda **yes: self.chat.act("message_delete", message_id=message.id, **yes), agrees
        )

    def do_history(self, count: str) -> None:
        """Show your last messages with their numbers, and her replies."""
        if not self.view.print_history(_number(count, RECENT_MESSAGES), numbered=True):
            self.view.note("Nothing has been said here yet.")

    def do_copy(self, _: str) -> None:
        """Copy her last reply."""
        encoded = base64.b64encode(harmless(self._last_reply().data.text).encode()).decode()
        print(f"\x1b]52;c;{encoded}\x07", end="", flush=True)
        self.view.note("Sent to the clipboard. If your terminal does not allow that, use /raw.")

    def do_raw(self, _: str) -> None:
        """Print her last reply as she wrote it, with its Markdown."""
        print(harmless(self._last_reply().data.text))

    def do_attach(self, paths: str) -> None:
        """Add files to your next message. Or drag them in."""
        if not paths:
            raise UsageError("Name a file, as in /attach ~/cat.jpg.")
        self.attach(paths_in(paths))

    def do_detach(self, _: str) -> None:
        """Drop the files that you have attached and not yet sent."""
        self.files = []

    def do_chats(self, words: str) -> None:
        """List your chats, or those that hold some words."""
        found = self.chat.act("chat_search", words=words) if words else self.chat.act("chats")
        self._listed = found[:_MOST_LISTED]
        for number, info in enumerate(self._listed, start=1):
            mark = "*" if info["id"] == self.chat.conversation else " "
            kind = "story" if info["story"] else "chat"
            count = counted(info["messages"], "message")
            about = f"{info['title']} ({kind} with {info['character']}, {count})"
            print(f"{mark}{number:2}. {one_line(about)}")
            if excerpt := info.get("found"):
                self.view.note(f"     {one_line(excerpt)}")
        if len(found) > _MOST_LISTED:
            self.view.note("There are older ones. /chats WORDS finds them.")
        self.view.note("/chat N opens one." if found else "No chat holds that.")

    def do_chat(self, name: str) -> None:
        """Open a chat that /chats lists, or else the main one."""
        if name.isdecimal() and len(name) < 3 and 1 <= int(name) <= len(self._listed):
            listed = self._listed[int(name) - 1]
            self._enter("chat_open", chat=listed["id"], character=listed["character"])
            return
        titles = (info["title"] for info in self.chat.act("chats", character=self.view.name))
        if name and name.casefold() not in map(str.casefold, titles):
            raise UsageError("No chat has that title. /chats lists them, and /new begins one.")
        self._enter("chat_open", chat=name or None, character=self.view.name)

    def do_new(self, title: str) -> None:
        """Begin another chat with her."""
        self._enter("chat_new", id=arrival_id(), character=self.view.name, title=title)

    def do_story(self, title: str) -> None:
        """Begin a story with her."""
        self._enter("chat_new", id=arrival_id(), character=self.view.name, title=title, story=True)

    def do_rename(self, title: str) -> None:
        """Give this chat another title."""
        (info,) = self.chat.act("chat_rename", chat=self.chat.conversation, title=title)
        self.view.note(one_line(f"This chat is now “{info['title']}”."))

    def do_characters(self, _: str) -> None:
        """List the characters."""
        for each in self.chat.link.ask("characters"):
            mark = "*" if each["id"] == self.view.info["character_id"] else " "
            print(f"{mark} {one_line(each['name'])}")

    def do_character(self, name: str) -> None:
        """Open your main chat with another character."""
        if not name:
            raise UsageError("Name a character. /characters lists them.")
        self._enter("chat_open", character=name)

    def do_quit(self, _: str) -> None:
        """Leave."""
        raise EOFError

    def _enter(self, command: str, **arguments: Any) -> None:
        (info,) = self.chat.act(command, **arguments)
        self.switch(info["id"])

    def _write(self, command: str) -> None:
        take = self._last_reply()
        self.chat.act(command, reply_id=take.id, id=arrival_id())
        self.view.transcript.owed.update(take.caused_by)

    def _step(self, step: int) -> None:
        take = self._last_reply()
        ids = [each.id for each in self.view.transcript.takes_beside(take)]
        if len(ids) < 2:
            raise UsageError("There is no other take. /retry asks for one.")
        self.chat.act("take_choose", reply_id=ids[(ids.index(take.id) + step) % len(ids)])

    def _last_reply(self) -> Event[Reply]:
        if self.view.transcript.owed:
            raise UsageError("She has not finished. Wait, or stop her with Ctrl-C.")
        if (take := self.view.transcript.last_reply) is None:
            raise UsageError("She has not said anything here yet.")
        return take

    def _message(self, typed: str) -> Event[Message]:
        messages, number = self.view.transcript.messages, _number(typed, 1)
        if number > len(messages):
            raise UsageError("You have no such message here. /history numbers them.")
        return messages[-number]

    def _edited(self, author: str, text: str) -> str:
        """Empty if it was left as it is."""
        self.view.note("Enter saves, Alt-Enter starts a new line, and Ctrl-C leaves it as it is.")
        try:
            edited = prompt(
                f"{author}, edited> ", default=harmless(text), key_bindings=new_line_key()
            )
        except (KeyboardInterrupt, EOFError):
            return ""
        return "" if edited.strip() == harmless(text).strip() else edited.strip()


def new_line_key() -> KeyBindings:
    bindings = KeyBindings()
    bindings.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
    return bindings


def _number(typed: str, default: int) -> int:
    if not typed:
        return default
    if not (typed.isdecimal() and len(typed) < 10 and int(typed)):
        raise UsageError("That takes a number from 1, or nothing.")
    return int(typed)
