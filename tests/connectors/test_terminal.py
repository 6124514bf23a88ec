from datetime import UTC

from hexflow.connectors.terminal.chat import Chat, chat_through_pipe
from hexflow.schemas.talk import OWNER
from tests.harness import message


class DiesAfterReplying:
    """The next engine starts the items again, with the stored reply."""

    is_host = False

    def __init__(self, reply):
        self._reply = reply

    def stream(self, operation, **arguments):
        yield from [self._reply.as_dict()] * 2

    def ask(self, operation, **arguments):
        return []


async def test_a_reply_is_shown_once_if_the_engine_dies_right_after_it(hex, capsys):
    await hex.start()
    *_, reply = [event async for event in hex.engine.hub.converse(message("Hello"))]
    chat = Chat(DiesAfterReplying(reply), OWNER, OWNER, UTC)

    assert chat_through_pipe(chat, ["Hello"], patience=1)

    assert capsys.readouterr().out == "Hmph.\n"
