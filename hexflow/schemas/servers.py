"""What is kept about places on Discord. The key is the server or the conversation."""

from typing import Literal

from pydantic import Field

from hexflow.schemas.event import Payload

LONGEST_TIMEOUT_MINUTES = 27 * 24 * 60
"""Discord takes up to 28 days by its own clock."""


class HouseRules(Payload):
    """The last one for a server holds."""

    TYPE = "house-rules"

    server: str
    channels: tuple[str, ...] = Field(default=(), description="Where she talks; none means all.")
    listens: tuple[str, ...] = Field(default=(), description="Where all talk is stored.")
    roles: tuple[str, ...] = Field(default=(), description="Who may talk to her; none means all.")
    per_minute: int = Field(default=30, ge=1, description="What one person may ask of her.")
    chime: int = Field(default=0, ge=0, le=100, description="How often she joins in, in percent.")
    reacts: bool = Field(default=True, description="Whether she reacts with emoji.")
    greets_in: str = Field(default="", description="Where she greets new members, if anywhere.")
    greeting: str = Field(default="", description="The admins' own words for that.")
    flags_in: str = Field(default="", description="The moderators' channel, if she flags.")
    words: tuple[str, ...] = Field(default=(), description="Flagged. A `*` opens either end.")
    links: Literal["none", "invites", "all"] = Field(default="none", description="Those flagged.")
    mentions: int = Field(default=0, ge=0, description="So many in a message are flagged.")
    repeats: int = Field(default=0, ge=0, description="So many in a minute are flagged.")
    timeout_minutes: int = Field(default=10, ge=1, le=LONGEST_TIMEOUT_MINUTES)


class Bookmark(Payload):
    """Catching up never goes back before this. With the key `discord`, it holds everywhere."""

    TYPE = "bookmark"

    after: int = Field(description="A Discord id, which tells a time.")
