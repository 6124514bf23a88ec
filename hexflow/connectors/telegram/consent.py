"""Who is remembered: asking a newcomer, and taking their answer."""

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup

from hexflow.connectors.hub import Hub
from hexflow.errors import UsageError

QUESTION = (
    "I am an AI, not a person. May I remember what you say to me? My owner's machine would store "
    "it, and they can read it. Without a yes I still answer, and delete your messages after 24 "
    "hours. /consent changes your answer."
)
TOLD = "I am an AI, not a person. /consent shows and changes whether I remember what you say."
AGREED = "I remember what you say to me. /consent no stops that."
NOT_AGREED = "I delete what you say from now on after 24 hours. /consent yes has me remember it."

BUTTONS = InlineKeyboardMarkup(
    inline_keyboard=[
        [
            InlineKeyboardButton(text="Remember me", callback_data="consent:yes"),
            InlineKeyboardButton(text="Don't remember me", callback_data="consent:no"),
        ]
    ]
)
"""They name nobody, so they outlive a restart and serve whoever presses."""


async def consent_of(hub: Hub, account: str) -> bool | None:
    """None if the person has never answered."""
    return await hub.is_owner(account) or await hub.consent(account)


async def answer(hub: Hub, account: str, word: str) -> str:
    """Record a yes or a no, if one is given, and say where the person stands."""
    if await hub.is_owner(account):
        return "You are my owner, so I always remember you."
    if (word := word.strip().lower()) in ("yes", "no"):
        await hub.set_consent(account, agreed=word == "yes")
    elif word:
        raise UsageError("Send /consent yes or /consent no.")
    return AGREED if await hub.consent(account) else NOT_AGREED
