"""The commands and buttons. Their answers go to the person's private chat, wherever they ask."""

import asyncio
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from aiogram import Bot, types
from aiogram.methods import SendDocument

from hexflow.connectors.bots.consent import Consents
from hexflow.connectors.bots.delivery import DeliveryLoop
from hexflow.connectors.bots.desk import Desk, question_about
from hexflow.connectors.bots.personal import Personal
from hexflow.connectors.bots.reception import Reception
from hexflow.connectors.tasks import Background
from hexflow.connectors.telegram.consent import yes_or_no
from hexflow.connectors.telegram.failures import REQUEST_FAILURES
from hexflow.connectors.telegram.names import Place, account_of, message_name
from hexflow.connectors.telegram.reading import place_of
from hexflow.connectors.telegram.transport import Sending, TelegramTransport, plain
from hexflow.errors import HexflowError, UsageError
from hexflow.schemas.event import derive_id

MENU = {
    "stats": "Her age, counts and favourite topics",
    "mood": "How she feels",
    "relationship": "How close she is to you",
    "facts": "What she knows about you",
    "correct": "Replace a fact: its #tag, then what is true",
    "forget": "Erase some words, a fact's #tag, or everything",
    "remember": "Keep and pin what follows",
    "export": "All that she keeps of you, as a file",
    "consent": "Whether she remembers you: yes or no",
    "reminders": "List yours, or cancel one by its #tag",
    "timezone": "Show or set your time zone",
    "link": "Give or take a code that links your accounts",
    "approve": "For the owner: accept a change of hers by its hash",
    "reject": "For the owner: throw that change away",
    "help": "These commands",
}
HELP = "\n".join(f"/{name}: {about}" for name, about in MENU.items())
FAILED = "That did not work. Please try again later."
OPEN_A_CHAT = "I answer that in private. Start a chat with me, and ask there."
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?:\s+(.*))?", re.DOTALL)
_CONFIRM_SECONDS = 600


class Commands:
    def __init__(
        self,
        reception: Reception,
        bot: Bot,
        her: types.User,
        tasks: Background,
        *,
        transport: TelegramTransport,
        delivery: DeliveryLoop[Place],
        consents: Consents,
    ) -> None:
        self._reception = reception
        self._hub = reception.hub
        self._bot = bot
        self._username = (her.username or "").lower()
        self._transport = transport
        self._delivery = delivery
        self._consents = consents
        self._tasks = tasks
        self._offers: dict[int, tuple[str, str, float]] = {}
        """Each person's last question of erasing: its button's data, what, and until when."""

    async def publish(self) -> None:
        menu = [types.BotCommand(command=name, description=about) for name, about in MENU.items()]
        try:
            await self._bot.set_my_commands(menu)
        except REQUEST_FAILURES:
            self._reception.say("Telegram: the menu of commands was not updated. They still work.")

    async def obey(self, message: types.Message, user: types.User) -> bool:
        """False if the message is no command. Forwarded words never are one."""
        found = _COMMAND.fullmatch(message.text or "")
        if not found or message.forward_origin:
            return False
        name, to = found[1].lower(), (found[2] or "").lower()
        is_hers = name in MENU or name == "start" or not place_of(message).is_group
        if to == self._username or (is_hers and not to):
            try:
                answer = await self._answer(name, (found[3] or "").strip(), user, message)
            except HexflowError as error:
                answer = _shown(error)
            self._tasks.start(self._send(answer, user, message))
        return True

    async def press(self, press: types.CallbackQuery) -> None:
        user, data = press.from_user.id, press.data or ""
        try:
            if data.startswith("consent:"):
                agreed = yes_or_no(data.partition(":")[2])
                words = await self._consents.answer(account_of(user), agreed)
            else:
                words = await self._erase(user, data)
        except HexflowError as error:
            words = _shown(error)
        self._tasks.start(self._acknowledge(press, words))

    async def _answer(
        self, name: str, rest: str, user: types.User, message: types.Message
    ) -> str | Sending:
        said_as = message_name(message.chat.id, message.message_id)
        account = account_of(user.id)
        desk, me = Desk(self._hub, account), Personal(self._hub, self._reception.nature, account)
        tag, truth = [*rest.split(maxsplit=1), "", ""][:2]
        answers: dict[str, Callable[[], Awaitable[str | Sending]]] = {
            "stats": me.stats,
            "mood": me.mood,
            "relationship": me.relationship,
            "facts": lambda: _facts(desk),
            "correct": lambda: desk.correct(tag, truth),
            "forget": lambda: self._offer(desk, user.id, rest),
            "remember": lambda: me.remember(user.full_name, rest, said_as),
            "export": lambda: _export(me, user.id),
            "consent": lambda: self._consents.answer(account, yes_or_no(rest)),
            "reminders": lambda: me.reminders(rest),
            "timezone": lambda: me.timezone(rest),
            "link": lambda: me.link(rest),
            "approve": lambda: self._decide(account, rest, approved=True),
            "reject": lambda: self._decide(account, rest, approved=False),
        }
        if name in answers:
            return await answers[name]()
        return f"I'm {self._reception.name()}, an AI. Write or speak to me, or use these:\n{HELP}"

    async def _decide(self, account: str, digest: str, *, approved: bool) -> str:
        decide = self._reception.review().decide
        return await asyncio.to_thread(decide, account, digest, approved=approved)

    async def _offer(self, desk: Desk, user: int, what: str) -> str | Sending:
        if not what:
            raise UsageError("After /forget, give some words, a fact's #tag, or: everything")
        plan = await desk.plan(what)
        if not plan.erasure().ids:
            return "Nothing of yours matches."
        data = f"erase:{secrets.token_hex(8)}"
        self._offers[user] = data, what, time.monotonic() + _CONFIRM_SECONDS
        button = types.InlineKeyboardButton(text="Erase", callback_data=data)
        return plain(
            Place(user),
            question_about(plan, "Telegram"),
            buttons=types.InlineKeyboardMarkup(inline_keyboard=[[button]]),
        )

    async def _erase(self, user: int, data: str) -> str:
        offered, what, until = self._offers.get(user, ("", "", 0.0))
        if offered != data or time.monotonic() > until:
            raise UsageError("That question has lapsed. Send /forget again.")
        del self._offers[user]
        outcome = await Desk(self._hub, account_of(user)).forget(what)
        self._delivery.to(Place(user)).tell(data, outcome)
        return ""

    async def _send(self, answer: str | Sending, user: types.User, asked: types.Message) -> None:
        origin = place_of(asked)
        place = Place(user.id) if origin.is_group else origin
        chat = self._delivery.to(place)
        methods: list[Sending] = (
            [plain(place, part) for part in chat.split(answer)]
            if isinstance(answer, str)
            else [answer]
        )
        if await chat.send(partial(self._transport.send, place, method) for method in methods):
            words = OPEN_A_CHAT if origin.is_group else FAILED
            asked_id = str(asked.message_id)
            self._delivery.to(origin).tell(derive_id("unsent", asked_id), words, answers=asked_id)

    async def _acknowledge(self, press: types.CallbackQuery, words: str) -> None:
        """Only the person who pressed sees this."""
        with suppress(*REQUEST_FAILURES):
            await self._bot.answer_callback_query(press.id, words, show_alert=bool(words))


async def _facts(desk: Desk) -> str:
    return "\n".join(await desk.listing()) or "I know nothing about you yet."


async def _export(me: Personal, user: int) -> Sending:
    file = types.BufferedInputFile(await me.export(), "my-data.json")
    return SendDocument(chat_id=user, document=file)


def _shown(error: HexflowError) -> str:
    """Other errors name paths and servers, which are the owner's business."""
    return str(error) if isinstance(error, UsageError) else FAILED
