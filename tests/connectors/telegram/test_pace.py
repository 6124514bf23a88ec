import asyncio
import time
from itertools import pairwise

from aiogram.methods import EditMessageText, SendMessage

from hexflow.connectors.telegram import line
from hexflow.connectors.telegram.line import Line, Pace


async def moments(chats, methods):
    """When each request went out. A slow machine can only widen the gaps."""
    sent, pace = [], Pace()

    async def bot(method):
        sent.append(time.monotonic())

    lines = [Line(bot, chat, pace) for chat in chats]
    await asyncio.gather(*(each.call(method) for each in lines for method in methods))
    return sent


async def test_no_second_holds_more_than_thirty_requests_over_all_chats():
    sent = await moments(range(1, 41), [SendMessage(chat_id=1, text="Hi")])

    assert min(later - first for first, later in zip(sent, sent[30:], strict=False)) >= 1


async def test_an_edit_waits_like_a_message_and_longer_in_a_group(monkeypatch):
    monkeypatch.setattr(line, "PRIVATE_INTERVAL", 0.1)
    monkeypatch.setattr(line, "GROUP_INTERVAL", 0.3)
    edit = EditMessageText(chat_id=1, message_id=1, text="Hi!")
    methods = [SendMessage(chat_id=1, text="Hi"), edit, edit]

    for chat, least in ((1, 0.1), (-1, 0.3)):
        assert min(b - a for a, b in pairwise(await moments([chat], methods))) >= least
