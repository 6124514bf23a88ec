"""The audit trail of skills. It is also the record of which code may run."""

from pydantic import Field

from hexflow.schemas.event import Payload
from hexflow.schemas.talk import Text

KEY = "skills"


class SkillChange(Payload):
    """A step in a skill's audit trail. These events decide what may run."""

    TYPE = "skill.change"

    action: Text = Field(description="Such as proposed, approved, rolled back or switched off.")
    name: Text
    hash: Text = Field(description="The SHA-256 of the code.")
    author: Text = Field(description="Who took this step: owner, hex or engine.")
    source: Text = Field(default="", description="The code, in a proposal.")
    results: tuple[Text, ...] = Field(default=(), description="How its tests went.")
