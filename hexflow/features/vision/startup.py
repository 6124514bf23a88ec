"""What vision adds to the engine: its flows, a look when she is asked, and what she sees."""

from functools import partial

from hexflow.features.vision.flows import merge_senses, see
from hexflow.features.vision.replies import look_if_asked, sight_lines
from hexflow.features.vision.sight import Sight
from hexflow.reply.hooks import ReplyHooks
from hexflow.runtime.engine import Engine
from hexflow.runtime.extension import Extension, Sensors
from hexflow.runtime.sharing import Share
from hexflow.schemas.sight import SENSES
from hexflow.stream.wiring import Wiring


def start(engine: Engine) -> Extension:
    store, log = engine.store, engine.log
    sight = Sight(engine.home, engine.settings, engine.hub, engine.say)

    def flows(wiring: Wiring, share: Share) -> None:
        sight.load()
        if share.leads("sight"):
            see(wiring.flow("see"), sight.models, sight.states)
            merge_senses(wiring.flow("merge_senses"), store, engine.inner.nature)

    # On Kafka, the camera may be here and the flow on another worker.
    captures = "sight" in engine.parts or engine.settings.kafka.bootstrap
    switch_off = partial(sight.switch, *SENSES, on=False)
    return Extension(
        parts={Sight: sight, Sensors: Sensors(sight.states.live, switch_off)},
        flows=flows,
        reply=ReplyHooks(
            prepare=partial(look_if_asked, store, log), note=partial(sight_lines, store, log)
        ),
        tasks=[partial(sight.keep_capturing, engine.attended)] if captures else [],
        health=lambda: sight.states.troubles,
        close=sight.close,
    )
