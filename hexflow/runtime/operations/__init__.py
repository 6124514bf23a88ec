"""What commands can ask of the engine. Each may be asked again if the engine ended midway."""

from hexflow.connectors.control import Operation
from hexflow.runtime.engine import Engine
from hexflow.runtime.operations.basics import Basics
from hexflow.runtime.operations.calling import Calling
from hexflow.runtime.operations.curating import Curating
from hexflow.runtime.operations.entering import Entering
from hexflow.runtime.operations.householding import Householding
from hexflow.runtime.operations.importing import Importing
from hexflow.runtime.operations.lending import Lending
from hexflow.runtime.operations.linking import Linking
from hexflow.runtime.operations.minding import Minding
from hexflow.runtime.operations.retrying import Retrying
from hexflow.runtime.operations.sensing import Sensing
from hexflow.runtime.operations.skill_keeping import SkillKeeping

_KINDS = (
    Basics,
    Curating,
    Retrying,
    Minding,
    Householding,
    Linking,
    Importing,
    Calling,
    Lending,
    Sensing,
    Entering,
    SkillKeeping,
)


def operations(engine: Engine) -> dict[str, Operation]:
    return methods_of(*(kind(engine) for kind in _KINDS))


def methods_of(*groups: object) -> dict[str, Operation]:
    """Each public method of a group is an operation of that name."""
    return {
        name: getattr(group, name)
        for group in groups
        for name in vars(type(group))
        if not name.startswith("_")
    }
