"""Which character answers in which server or channel, and which ones a server may choose."""

import asyncio

import discord

from hexflow.connectors.discord.rules import Rulebook
from hexflow.memory.persona.characters import Characters
from hexflow.schemas.names import name_key
from hexflow.schemas.servers import Casting, HouseRules


class OfferedCharacters:
    """The owner's characters are private, but for the default one and those that they offer."""

    def __init__(self, characters: Characters, offered: tuple[str, ...]) -> None:
        self.characters = characters
        self._offered = set(map(name_key, offered))

    def choices(self, *, for_owner: bool) -> dict[str, str]:
        """Their names, by id."""
        names = self.characters.names().items()
        return {each: name for each, name in names if for_owner or self._is_offered(each)}

    def holds(self, casting: Casting) -> bool:
        is_there = self.characters.exists(casting.character)
        return is_there and (casting.by_owner or self._is_offered(casting.character))

    def character_in(self, rules: HouseRules, channel_id: int | None) -> str:
        """The channel's, or else the server's, or else the default."""
        chosen = {casting.channel: casting for casting in rules.characters}
        castings = (chosen[key] for key in (str(channel_id), "") if key in chosen)
        casting = next(filter(self.holds, castings), None)
        return casting.character if casting else self.characters.default()

    def _is_offered(self, character: str) -> bool:
        is_named = name_key(self.characters.name(character)) in self._offered
        return is_named or character == self.characters.default()


class Cast:
    def __init__(self, offered: OfferedCharacters, rulebook: Rulebook) -> None:
        self.offered = offered
        self._rulebook = rulebook
        self._choosing = asyncio.Lock()

    def of(self, channel: object) -> str:
        """The id of the character who answers there. A thread follows its channel."""
        guild: discord.Guild | None = getattr(channel, "guild", None)
        if guild is None:
            return self.offered.characters.default()
        home = channel.parent_id if isinstance(channel, discord.Thread) else None
        rules = self._rulebook.of(guild.id)
        return self.offered.character_in(rules, home or getattr(channel, "id", None))

    def name_in(self, channel: object) -> str:
        return self.offered.characters.name(self.of(channel))

    async def choose(self, guild_id: int, channel: str, casting: Casting | None) -> HouseRules:
        """None takes the choice for that channel back."""
        async with self._choosing:
            kept = [c for c in self._rulebook.of(guild_id).characters if c.channel != channel]
            return await self._rulebook.change(
                guild_id, characters=[*kept, casting] if casting else kept
            )
