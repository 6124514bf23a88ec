"""A connector that answers the letters in a folder, and a flow that reads one fact in German."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import hexflow


async def connect(hex: hexflow.Connection) -> None:
    folder = Path(hex.options["folder"]).expanduser()
    folder.mkdir(parents=True, exist_ok=True)

    async def send(answer: hexflow.Answer) -> None:
        (folder / f"{answer.chat}.{answer.id}.answer").write_text(answer.text, "utf-8")

    async with asyncio.TaskGroup() as group:
        group.create_task(hex.deliver(send))
        while True:
            for letter in sorted(folder.glob("*.*.letter")):
                name = letter.name.partition(".")[0]
                who = {"chat": name, "user_id": name, "user": name}
                text = letter.read_text("utf-8")
                try:
                    await hex.hear(text, id=letter.stem, is_private=True, agreed=True, **who)
                except hexflow.IdInUse:
                    letter.replace(letter.with_suffix(".refused"))
                else:
                    letter.unlink()  # Only now, when it is safe in her log.
            await asyncio.sleep(0.2)


def read_german(event: dict[str, Any], options: Mapping[str, Any]) -> Iterator[hexflow.Claim]:
    if found := re.search(r"\b[Ii]ch wohne in (\w+)", event["data"]["text"]):
        yield hexflow.Claim(
            type="location",
            text=f"lives in {found[1]}",
            slot="home",
            value=found[1].lower(),
            exclusive=True,
            confidence=0.8,
            importance=0.7,
            evidence=found[0],
        )


GERMAN = hexflow.Flow(reads=["messages", "history"], step=read_german)
