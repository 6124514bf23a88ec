"""The buttons under a change that she has made to herself."""

import asyncio
import re

import discord

from hexflow.connectors.bots.transport import Outgoing, Request
from hexflow.connectors.discord.commands import run_command
from hexflow.connectors.discord.interactions import custom_id
from hexflow.connectors.discord.session import BotSession
from hexflow.features.skills.growing.review import REVIEW_MARK, Review, short
from hexflow.schemas.event import derive_id
from hexflow.schemas.talk import Reply

_BUTTON = re.compile("change:(approve|reject):([0-9a-f]+)")


def offer_approval(session: BotSession) -> None:
    """A button's id holds the whole hash, so it outlasts a restart and fits no other code."""

    async def offer(chat: int, outgoing: Outgoing, reply: Reply) -> Request | None:
        if REVIEW_MARK not in reply.text:
            return None
        change = await asyncio.to_thread(session.context.part(Review).shown_in, reply.text)
        if change is None:
            return None
        view = discord.ui.View(timeout=None)
        for verb in ("approve", "reject"):
            custom_id = f"change:{verb}:{change.hash}"
            view.add_item(discord.ui.Button(label=verb.title(), custom_id=custom_id))
        # Or the library would keep it for ever, to route presses that `pressed` takes.
        view.stop()
        words = f"For my owner: `{change.name}`, `{short(change)}`."

        async def send() -> None:
            nonce = derive_id(outgoing.id, "review")
            await session.transport.channel(chat).send(words, view=view, nonce=nonce)

        return send

    def pressed(interaction: discord.Interaction) -> None:
        if found := _BUTTON.fullmatch(custom_id(interaction)):
            commands, arguments = session.context.commands, {"hash": found[2]}
            session.tasks.start(run_command(commands, found[1], arguments, interaction))

    session.transport.postscripts["review"] = offer
    session.client.on("interaction", pressed)
