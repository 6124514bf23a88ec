"""The home's characters: listing, adding and removing them, and who shares what they are told."""

import asyncio
import base64
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from hexflow.commands import cards
from hexflow.commands.context import Context, id_of
from hexflow.commands.declaration import CONSOLE, Question, Who, command
from hexflow.commands.erasure import erase
from hexflow.errors import UsageError
from hexflow.memory.forgetting import plan_character
from hexflow.schemas.control import Sharing, removal_mark
from hexflow.schemas.places import FIRST

# A card's largest size, as base64.
_MOST_MEGABYTES = 100


class Character(TypedDict):
    id: str
    name: str
    default: bool
    first: bool
    """The home began with this one, who cannot be removed."""
    shares: bool


class AddedCharacter(TypedDict):
    id: str
    name: str
    remarks: list[str]


@command("characters", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def characters(context: Context, /) -> list[Character]:
    """List the characters."""
    names = await asyncio.to_thread(context.characters.names)
    default, sharing = context.characters.default(), context.store.people().sharing
    return [
        {
            "id": each,
            "name": name,
            "default": each == default,
            "first": each == FIRST,
            "shares": each in sharing,
        }
        for each, name in names.items()
    ]


@command("character_picture", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def character_picture(context: Context, /, name: str) -> str | None:
    """Give a small copy of her card's picture as a data URL, if she has one."""
    character = await id_of(context, name)
    persona = await asyncio.to_thread(context.characters.persona, character)
    picture = await asyncio.to_thread(cards.thumbnail, context.home, character, persona)
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}" if picture else None


@command("character_add", who=Who.OWNER_WITH_PIN, doors=CONSOLE, most_megabytes=_MOST_MEGABYTES)
async def character_add(
    context: Context, /, content: str, filename: str = "", force: bool = False
) -> AddedCharacter:
    """Add a character from a card or a persona file, given as base64."""
    try:
        file = base64.b64decode(content, validate=True)
    except ValueError:
        raise UsageError("content: give the file as base64.") from None
    remarks: list[str] = []
    added = await asyncio.to_thread(
        cards.add_character, context.home, file, filename, remarks.append, force=force
    )
    return {"id": added, "name": context.characters.name(added), "remarks": remarks}


@command("character_new", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def character_new(
    context: Context, /, name: Annotated[str, Field(max_length=200)], description: str = ""
) -> AddedCharacter:
    """Begin a character from a name and some words on who she is."""
    remarks: list[str] = []
    added = await asyncio.to_thread(
        cards.write_character, context.home, name, description, remarks.append
    )
    return {"id": added, "name": context.characters.name(added), "remarks": remarks}


@command("character_use", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def character_use(context: Context, /, name: str) -> None:
    """Make a character the default one."""
    await asyncio.to_thread(context.characters.use, await id_of(context, name))


@command("character_share", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def character_share(context: Context, /, names: list[str]) -> None:
    """Have these characters, and no others, recall what any of them was told."""
    group = sorted({await id_of(context, name) for name in names})
    await context.hub.submit_command(Sharing(characters=tuple(group)), key=Sharing.TYPE)


@command("character_remove", who=Who.OWNER_WITH_PIN, doors=CONSOLE)
async def character_remove(context: Context, /, name: str, agreed: bool = False) -> str | Question:
    """Erase a character: what she was told, her chats, her mind and her files."""
    character, store = await id_of(context, name), context.store
    name = context.characters.name(character)
    if character == FIRST:
        raise UsageError(
            f"{name} is this home's first character, and cannot be removed. Make another the "
            "default with `hexflow characters use`, or change her with `hexflow persona import`."
        )
    await context.settle()
    if not agreed:
        plan = await asyncio.to_thread(plan_character, store, character)
        told = f" and {summary}" if (summary := plan.summary()) else ""
        return Question(f"Erase {name}, her files{told} for good?", "Remove")
    if context.characters.default() == character:
        context.characters.use(FIRST)
    # From the first erasure on, the store drops all that names her. The second takes what came
    # in while the first was planned.
    for _ in range(2):
        erasure = (await asyncio.to_thread(plan_character, store, character)).erasure()
        marks = (*erasure.likenesses, removal_mark(character))
        done = await erase(context, erasure.model_copy(update={"likenesses": marks}))
    await asyncio.to_thread(context.characters.delete, character)
    copies = (f"Out of reach, and may still hold her talk: {copy}" for copy in done["unreached"])
    return "\n".join([f"{name} is gone.", *copies])
