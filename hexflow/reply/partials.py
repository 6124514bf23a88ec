"""Tells whoever watches how far a reply has come."""

from hexflow.log.interface import Log
from hexflow.reply.call import Call
from hexflow.schemas.event import derive_id
from hexflow.schemas.talk import Notice, Partial


def show_text(log: Log, call: Call, text: str, distinction: str, *, last: bool = False) -> None:
    partial = Partial(
        reply_id=call.reply_id,
        source=call.last.data.source,
        text=text,
        emotion=next(iter(call.speech.emotions), ""),
        aloud=call.is_spoken,
        last=last,
    )
    _publish(log, call, partial, distinction)


def show_progress(log: Log, call: Call, doing: str) -> None:
    partial = Partial(reply_id=call.reply_id, source=call.last.data.source, text="", doing=doing)
    _publish(log, call, partial, f"{call.seconds}")


def show_delay(log: Log, call: Call, text: str, reason: str) -> None:
    notice = Notice(reply_id=call.reply_id, source=call.last.data.source, text=text, reason=reason)
    _publish(log, call, notice, call.last.id)


def _publish(log: Log, call: Call, data: Partial | Notice, distinction: str) -> None:
    log.append([call.event(derive_id(data.TYPE, call.reply_id, distinction), data)])
