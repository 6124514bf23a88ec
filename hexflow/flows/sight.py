"""webcam.frames, screen.captures -> perception, the gaze, and what came of a look"""

from hexflow.agency.sight.models import SightModels
from hexflow.agency.sight.seeing import Seer
from hexflow.agency.sight.switchboard import Switchboard
from hexflow.flows.steps import Wiring, stateful
from hexflow.schemas.talk import Message
from hexflow.schemas.topics import CAPTURES, COMMANDS, FRAMES, MESSAGES

NAME = "sight"


def sight_flow(wiring: Wiring, models: SightModels, board: Switchboard) -> None:
    shots = wiring.read_live(
        NAME,
        *(FRAMES, CAPTURES, COMMANDS, MESSAGES),
        only=lambda event: not isinstance(event.data, Message) or bool(board.live()),
    )
    wiring.write("write_perception", stateful("see", shots, Seer(models, board, wiring.pool(NAME))))
