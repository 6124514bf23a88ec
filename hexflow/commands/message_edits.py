"""What a person may do with their own messages: edit and delete."""

import asyncio

from typing_extensions import TypedDict

from hexflow.attachments.files import attached
from hexflow.character.inner.initiative import PLANS
from hexflow.commands.chat_lookup import ChatsOf, chat_hash
from hexflow.commands.console_chat import SOURCE as CONSOLE_SOURCE
from hexflow.commands.context import Context
from hexflow.commands.declaration import BUTTONS, Caller, Question, Who, command
from hexflow.commands.erasure import described, erase_and_report
from hexflow.commands.hub import Hub
from hexflow.commands.registry import NotAllowed
from hexflow.commands.takes import NoSuchLine, RequestId
from hexflow.errors import UsageError
from hexflow.language.reader import Reader
from hexflow.memory.chats.deletion import plan_message
from hexflow.memory.chats.lineage import heirs, inherited_by
from hexflow.memory.forgetting import plan_messages
from hexflow.memory.inner import plans_of
from hexflow.schemas.chats import Inherited
from hexflow.schemas.control import Pin, command_event
from hexflow.schemas.event import Event, Payload, derive_id
from hexflow.schemas.inner import Dismiss
from hexflow.schemas.places import place_of
from hexflow.schemas.reminders import Remind
from hexflow.schemas.talk import SERVICES, TERMINAL, Message, message_event
from hexflow.schemas.topics import COMMANDS, MESSAGES, STORED_TOPICS


class EditedMessage(TypedDict):
    conversation: str
    message_id: str
    branched: bool


@command("message_edit", who=Who.ANYONE, doors=BUTTONS)
async def message_edit(
    context: Context, reader: Reader, caller: Caller, /, message_id: str, id: RequestId, text: str
) -> EditedMessage:
    """Replace the last message of a chat, or begin a branch from an earlier one."""
    hub, source_id = context.hub, derive_id("edit", message_id, id)
    async with hub.changing_chats:
        if done := await _edited_before(hub, caller, source_id):
            return done
        old = await _theirs(hub, caller, message_id)
        if old.key.startswith(SERVICES):
            raise UsageError("Edit that message where you wrote it.")
        if old.data.origin != "live":
            raise UsageError("An imported message cannot be edited. It can be deleted.")
        if not (text.strip() or old.data.attachments):
            raise UsageError("The message is empty. Delete it, if that is what you mean.")
        context.attend()
        # Her answer goes to where the edit was made.
        source = CONSOLE_SOURCE if caller.door == "http" else TERMINAL
        typed = {"source": source, "source_id": source_id, "text": text}
        said = old.data.model_copy(update=typed | {"linger": 0, "manner": "", "backdrop": ""})
        (last,) = await asyncio.to_thread(hub.store.recent, old.key, 1, live=True)
        if last.id == old.id and not heirs(hub.store, old.key, old.time.timestamp()):
            new = await _replace(hub, old, said)
        else:
            new = await _branch(context, reader, old, said)
        await hub.caught_up(MESSAGES, COMMANDS)
    return {"conversation": new.key, "message_id": new.id, "branched": new.key != old.key}


@command("message_delete", who=Who.ANYONE, doors=BUTTONS)
async def message_delete(
    context: Context, caller: Caller, /, message_id: str, agreed: bool = False
) -> Question | str:
    """Erase a message, and what came of it."""
    message = await _theirs(context.hub, caller, message_id)
    plan = await asyncio.to_thread(plan_message, context.store, message)
    if agreed:
        return await erase_and_report(context, caller, plan)
    return Question(f"Erase {plan.summary()} for good?", "Erase", described(plan)["preview"])


async def _theirs(hub: Hub, caller: Caller, message_id: str) -> Event[Message]:
    await hub.caught_up(*STORED_TOPICS)
    for message in await asyncio.to_thread(hub.store.by_id, Message, "messages", [message_id]):
        if message.data.account not in hub.store.people().accounts(caller.account):
            raise NotAllowed("Only its author can change a message.")
        return message
    raise NoSuchLine("No message has that id.")


async def _edited_before(hub: Hub, caller: Caller, source_id: str) -> EditedMessage | None:
    """A request that comes again finds the old message gone, but the new one there."""
    await hub.caught_up(MESSAGES, COMMANDS)
    query = "SELECT conversation FROM chat_sizes"
    ids = [derive_id(Message.TYPE, each, source_id) for (each,) in hub.store.rows(query)]
    for new in await asyncio.to_thread(hub.store.by_id, Message, "messages", ids):
        if new.data.account in hub.store.people().accounts(caller.account):
            is_branch = place_of(new.key).chat.endswith(chat_hash(new.data.account, source_id))
            return {"conversation": new.key, "message_id": new.id, "branched": is_branch}
    return None


async def _replace(hub: Hub, old: Event[Message], said: Message) -> Event[Message]:
    """The old words go with all that they taught and set, and she answers the new ones."""
    new, files = attached(message_event(said, at=hub.now()), await hub.files_of(old))
    events: list[Event[Payload]] = [*files, new]
    if hub.store.is_pinned(old.id):
        events.append(new.causes(Pin(message_id=new.id)))
    erasure = (await asyncio.to_thread(plan_messages, hub.store, [old.id])).erasure()
    successors = {"successors": tuple(event.id for event in events)}
    await hub.erase(erasure.model_copy(update=successors), *events)
    return new


async def _branch(
    context: Context, reader: Reader, old: Event[Message], said: Message
) -> Event[Message]:
    hub, place = context.hub, place_of(old.key)
    if place.kind != "private":
        raise UsageError("In a room, only the last message can be edited.")
    cut = Inherited(conversation=old.key, before=old.id, until=old.time)
    begun = ChatsOf(context, said.account, said.user).beginning(
        place.character,
        said.source_id,
        story=place.is_story,
        inherits=(cut, *inherited_by(hub.store, old.key)),
    )
    new = message_event(said.moved_to(place_of(begun.key)), at=hub.now())
    new, files = attached(new, await hub.files_of(old))
    events: list[Event[Payload]] = [begun, *files]
    # If the new words set a reminder, it takes the place of that which the old ones set.
    if isinstance((await asyncio.to_thread(reader.read, said.text)).request, Remind):
        made = await asyncio.to_thread(plans_of, hub.store, old.id)
        pending = (plan for plan in made if plan.kind == "reminder" and not plan.is_over)
        events += [command_event(Dismiss(plan=p.subject), key=PLANS, at=new.time) for p in pending]
    await hub.submit(*events, new)
    return new
