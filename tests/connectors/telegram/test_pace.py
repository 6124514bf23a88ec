import asyncio
import time
from itertools import pairwise

from aiogram.methods import EditMessageText, SendMessage

from hexflow.connectors.telegram import rate_limit
from hexflow.connectors.telegram.rate_limit import RateLimiter


async def moments(chats, methods):
    """When each request went out. A slow machine can only widen the gaps."""
    sent = []

    async def bot(method):
        sent.append(time.monotonic())

    limiter = RateLimiter(bot)
    await asyncio.gather(*(limiter.call(chat, method) for chat in chats for method in methods))
    return sent


async def test_no_second_holds_more_than_thirty_requests_over_all_chats():
    sent = await moments(range(1, 41), [SendMessage(chat_id=1, text="Hi")])

    assert min(later - first for first, later in zip(sent, sent[30:], strict=False)) >= 1


async def test_an_edit_waits_like_a_message_and_longer_in_a_group(monkeypatch):
    monkeypatch.setattr(rate_limit, "PRIVATE_INTERVAL", 0.1)
    monkeypatch.setattr(rate_limit, "GROUP_INTERVAL", 0.3)
    edit = EditMessageText(chat_id=1, message_id=1, text="Hi!")
    methods = [SendMessage(chat_id=1, text="Hi"), edit, edit]

    for chat, least in ((1, 0.1), (-1, 0.3)):
        assert min(b - a for a, b in pairwise(await moments([chat], methods))) >= least
