"""webcam.frames, screen.captures -> perception, the gaze, and what came of a look"""

from hexflow.features.vision.seeing import Seer
from hexflow.features.vision.switchboard import Switchboard
from hexflow.features.vision.workers import SightModels
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import CAPTURES, COMMANDS, FRAMES, MESSAGES
from hexflow.stream.steps import Wiring, stateful

NAME = "sight"


def sight_flow(wiring: Wiring, models: SightModels, board: Switchboard) -> None:
    shots = wiring.read_live(
        NAME,
        *(FRAMES, CAPTURES, COMMANDS, MESSAGES),
        only=lambda event: not isinstance(event.data, Message) or bool(board.live()),
    )
    wiring.write("write_perception", stateful("see", shots, Seer(models, board, wiring.pool(NAME))))
