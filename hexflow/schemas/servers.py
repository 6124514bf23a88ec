"""What is kept about places on Discord. The key is the server or the conversation."""

from pydantic import Field

from hexflow.schemas.event import Payload


class HouseRules(Payload):
    """The last one for a server holds."""

    TYPE = "house-rules"

    server: str
    channels: tuple[str, ...] = Field(default=(), description="Where she talks; none means all.")
    listens: tuple[str, ...] = Field(default=(), description="Where all talk is stored.")
    roles: tuple[str, ...] = Field(default=(), description="Who may talk to her; none means all.")
    per_minute: int = Field(default=30, ge=1, description="What one person may ask of her.")
    chime: int = Field(default=0, ge=0, le=100, description="How often she joins in, in percent.")


class Bookmark(Payload):
    """Catching up never goes back before this. With the key `discord`, it holds everywhere."""

    TYPE = "bookmark"

    after: int = Field(description="A Discord id, which tells a time.")
