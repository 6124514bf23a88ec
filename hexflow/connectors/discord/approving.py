"""The buttons under a change that she has made to herself."""

import asyncio
import re

import discord

from hexflow.connectors.discord.interactions import answer_privately
from hexflow.connectors.discord.names import account_of
from hexflow.connectors.discord.stage import Stage
from hexflow.features.skills.growing.review import REVIEW_MARK, short
from hexflow.schemas.event import Event, derive_id
from hexflow.schemas.talk import Reply

_BUTTON = re.compile("change:(approve|reject):([0-9a-f]+)")


def offer_approval(stage: Stage) -> None:
    """A button's id holds the whole hash, so it outlasts a restart and fits no other code."""

    async def offer(channel: discord.PartialMessageable, reply: Event[Reply]) -> None:
        if REVIEW_MARK not in reply.data.text:
            return
        change = await asyncio.to_thread(stage.reception.review().shown_in, reply.data.text)
        if change is None:
            return
        view = discord.ui.View(timeout=None)
        for verb in ("approve", "reject"):
            custom_id = f"change:{verb}:{change.hash}"
            view.add_item(discord.ui.Button(label=verb.title(), custom_id=custom_id))
        # Or the library would keep it for ever, to route presses that `pressed` takes.
        view.stop()
        words = f"For my owner: `{change.name}`, `{short(change)}`."
        await channel.send(words, view=view, nonce=derive_id(reply.id, "review"))

    def pressed(interaction: discord.Interaction) -> None:
        if found := _BUTTON.fullmatch(str(dict(interaction.data or {}).get("custom_id"))):
            decide, account = stage.reception.review().decide, account_of(interaction.user.id)
            work = asyncio.to_thread(decide, account, found[2], approved=found[1] == "approve")
            stage.tasks.start(answer_privately(interaction, work))

    stage.courier.postscripts.append(offer)
    stage.client.on("interaction", pressed)
