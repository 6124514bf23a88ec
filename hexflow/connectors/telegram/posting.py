"""One reply as a chat shows it: posted, then edited until it is the final text."""

import re
from contextlib import suppress

from aiogram.exceptions import TelegramBadRequest, TelegramMigrateToChat
from aiogram.methods import DeleteMessage, EditMessageText, SendMessage
from aiogram.types import InlineKeyboardMarkup, ReplyParameters

from hexflow.connectors.bots.splitting import split
from hexflow.connectors.hub import Hub
from hexflow.connectors.telegram.line import Line, Sending
from hexflow.connectors.telegram.names import Place
from hexflow.connectors.telegram.receipts import Receipt, receipts_of, record

LIMIT = 4096
_MENTION = re.compile(r"(https?://[\w.-]+/[\w/@.-]*)|(?<!\w)@(?=\w)", re.ASCII)


def parts_of(text: str, place: Place, *, unfinished: bool = False) -> list[str]:
    if place.is_group:
        # Telegram finds @names even in plain text. A word joiner hides them from it.
        text = _MENTION.sub(lambda found: found[1] or "@\u2060", text)
    return split(text, limit=LIMIT, unfinished=unfinished)


def plain(
    place: Place,
    text: str,
    *,
    answers: int | None = None,
    buttons: InlineKeyboardMarkup | None = None,
) -> SendMessage:
    """Without a parse mode, nothing in the text is markup."""
    quote = None
    if answers and place.is_group:
        quote = ReplyParameters(message_id=answers, allow_sending_without_reply=True)
    return SendMessage(
        chat_id=place.chat,
        message_thread_id=place.topic,
        text=text,
        reply_parameters=quote,
        reply_markup=buttons,
    )


class Posting:
    def __init__(self, hub: Hub, line: Line, place: Place, reply_id: str) -> None:
        self.text = ""
        self.answers: int | None = None
        self.finished = False
        self.is_queued = False
        self._hub = hub
        self._line = line
        self._place = place
        self._reply_id = reply_id
        self._receipts: dict[str, Receipt] = {}
        self._shown: dict[str, str] = {}

    async def recover(self) -> None:
        """Take over what an earlier run posted of this reply."""
        self._receipts |= await receipts_of(self._hub, self._reply_id)

    def has(self, part: str) -> bool:
        return part in self._receipts

    async def post(self, part: str, method: Sending) -> None:
        sent = await self._line.send(method)
        self._receipts[part] = receipt = Receipt(sent.chat.id, sent.message_id)
        await record(self._hub, self._reply_id, part, receipt)

    async def show(self) -> None:
        finished = self.finished
        texts = parts_of(self.text, self._place, unfinished=not finished)
        for number, text in enumerate(texts):
            part = str(number)
            if self._shown.get(part) == text:
                continue
            if not (self.has(part) and await self._edit(self._receipts[part], text)):
                await self.post(part, plain(self._place, text, answers=self.answers))
            self._shown[part] = text
        # The model may have started over, and written less.
        surplus = [part for part in self._receipts if part.isdecimal() and int(part) >= len(texts)]
        for part in surplus if finished else ():
            chat, message = self._receipts.pop(part)
            with suppress(TelegramBadRequest, TelegramMigrateToChat):
                await self._line.call(DeleteMessage(chat_id=chat, message_id=message))

    async def _edit(self, receipt: Receipt, text: str) -> bool:
        """False if the message stayed behind in a group that has become a supergroup."""
        try:
            await self._line.call(
                EditMessageText(chat_id=receipt.chat, message_id=receipt.message, text=text)
            )
        except TelegramMigrateToChat:
            return False
        except TelegramBadRequest as error:
            if "not modified" not in error.message:
                raise
        return True
