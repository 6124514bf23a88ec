"""What vision adds to a reply: a look when she is asked, and what she sees meanwhile."""

from functools import partial

from hexflow.features.vision.looking import look_if_asked, sight_lines
from hexflow.log.interface import Log
from hexflow.memory.store import Store
from hexflow.reply.feature import Feature


def vision_feature(store: Store, log: Log) -> Feature:
    return Feature(
        prepare=partial(look_if_asked, store, log), note=partial(sight_lines, store, log)
    )
