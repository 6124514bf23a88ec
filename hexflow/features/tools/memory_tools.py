"""Recalling, saving knowledge, and notes. Each keeps to the audience in which it is asked."""

import asyncio
import json
import re

from hexflow.errors import HexflowError
from hexflow.memory.people import Scope
from hexflow.memory.recall.search import Recall
from hexflow.memory.store import Store
from hexflow.reply.tool import Result, Tool, Use, cue, texts
from hexflow.schemas.actions import Knowledge

_RECALLED = 6
_NOTES_READ = 20
_LONGEST = 2000
_RECALL = (
    r"\b(?:search|check|look (?:in|through)|dig (?:in|through)|go through) "
    r"(?:your memor|our (?:chats?|conversations?|history))"
    r"|\b(?:find|list) (?:everything|all|what|when) (?:that )?(?:i|we)"
    r"(?:'ve| have)? (?:ever )?(?:said|told|talked|mentioned)|\bdig (?:up|out)\b.{0,60}\b(?:i|we) "
)
_SEARCH_FOR = re.compile(r"\W*(?:search|check) your memor\w+ for (.{3,200})$", re.I)
_SAVE = (
    r"\b(?:save|store|file away|record|learn) (?:this|that|the following)\b"
    r"(?! (?:for|to) (?:later|disk))"
    r"|\bfor (?:future )?reference\b|\badd .{0,60}to your knowledge"
)
_NOTE = (
    r"\b(?:(?:take|make|add|write|save|keep) (?:a |this |that |me a )?note|note (?:down|to self)"
    r"|(?:write|jot) (?:\w+ )?down|to my notes)\b|^\W*note:|\b(?:put|add) .{1,60} (?:on|to) my list"
)
_NOTES = (
    r"\b(?:read|show|list|what(?:'?s| is| are)|check|any)\b.{0,25}\bmy notes\b|\bnotes do i have"
    r"|\bdid i (?:jot|write|note) (?:\w+ )?down"
)


def memory_tools(store: Store, recall: Recall) -> list[Tool]:
    async def search(use: Use) -> Result:
        query = use.arguments["query"]
        lines = dict(await asyncio.to_thread(use.asker.recalled, recall, query, _RECALLED))
        return Result("\n".join(lines.values()) or "Nothing.", sources=list(lines))

    async def read_notes(use: Use) -> Result:
        asker = use.asker
        accounts = store.people().accounts(asker.message.data.account)
        notes = await asyncio.to_thread(
            store.events,
            Knowledge,
            "SELECT body FROM actions WHERE account IN (SELECT value FROM json_each(:of)) "
            f"AND type = :type AND {Scope.SQL} AND body ->> '$.data.source' = '' "
            f"ORDER BY at DESC LIMIT {_NOTES_READ}",
            {"of": json.dumps(sorted(accounts)), "type": Knowledge.TYPE} | asker.scope.parameters(),
        )
        notes = [note for note in notes if asker.may_see(note.data.text)]
        lines = [f"{note.time:%Y-%m-%d}: {note.data.text}" for note in notes]
        words = (
            "\n".join(["Your notes, newest first:", *lines]) if lines else "You have no notes here."
        )
        return Result(words, sources=[note.id for note in notes], verbatim=True)

    return [
        Tool(
            "recall",
            "searches your memory of past talks",
            texts(query="What to look for"),
            search,
            cue(_RECALL),
            doing="Searching my memory",
            plain_use=lambda text: {"query": m[1]} if (m := _SEARCH_FOR.match(text)) else None,
        ),
        Tool(
            "save_knowledge",
            "keeps a piece of general knowledge, with its source",
            texts(text="The knowledge, as a sentence", source="Where it is from; may be empty"),
            _save,
            cue(_SAVE),
        ),
        Tool(
            "write_note", "adds to their personal notes", texts(text="The note"), _note, cue(_NOTE)
        ),
        Tool("read_notes", "reads their personal notes out", texts(), read_notes, cue(_NOTES)),
    ]


async def _save(use: Use) -> Result:
    said, source = use.asker.message.data, use.arguments["source"].strip()
    # A model makes sources up, so one that they did not name themselves is not taken.
    is_theirs = source and source.casefold() in said.text.casefold()
    return _kept(use, f"{source}, as told by {said.user}" if is_theirs else said.user)


async def _note(use: Use) -> Result:
    return _kept(use, "")


def _kept(use: Use, source: str) -> Result:
    if not use.asker.message.data.keep:
        raise HexflowError("Nothing was saved, since they have not agreed to be remembered.")
    if not (text := use.arguments["text"].strip()[:_LONGEST]):
        raise HexflowError("Nothing was saved, since the text was empty.")
    knowledge = Knowledge(**use.asker.place, text=text, source=source)
    return Result(f"Saved: {knowledge.words}", [use.event(knowledge)])
