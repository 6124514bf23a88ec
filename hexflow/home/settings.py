"""Every setting, with its default. docs/settings.md says what each means."""

import hashlib
import re
from datetime import UTC, tzinfo
from typing import Annotated, Any, Literal, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
)

from hexflow.home.values import (
    Secret,
    WebAddress,
    address,
    as_list,
    as_phrases,
    as_table,
    broker,
    country,
    exact_address,
    known_zone,
    on_this_machine,
    visible_name,
)
from hexflow.schemas.inner import System


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class OwnerSettings(Section):
    name: Annotated[str, AfterValidator(visible_name)] = "owner"
    timezone: Annotated[str, AfterValidator(known_zone)] | None = None

    @property
    def zone(self) -> tzinfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        import tzlocal

        try:
            return tzlocal.get_localzone()
        except (ZoneInfoNotFoundError, ValueError):
            return UTC

    @property
    def zone_name(self) -> str:
        """A machine's zone may have no IANA name, and then counts as UTC."""
        try:
            return ZoneInfo(str(self.zone)).key
        except (KeyError, ValueError, OSError):
            return "UTC"


class LlmSettings(Section):
    base_url: WebAddress | None = None
    model: str | None = None
    api_key: Secret | None = None
    context: int | None = Field(default=None, ge=512)
    max_tokens: int = Field(default=1024, ge=16)
    temperature: float = Field(default=0.6, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    top_k: int | None = Field(default=None, ge=0)
    min_p: float | None = Field(default=None, ge=0, le=1)
    repeat_penalty: float | None = Field(default=None, gt=0, le=2)
    presence_penalty: float | None = Field(default=None, ge=-2, le=2)
    frequency_penalty: float | None = Field(default=None, ge=-2, le=2)
    timeout: float = Field(default=120, gt=0)
    parallel: int = Field(default=4, ge=1)
    vision: bool = False

    @property
    def sees(self) -> bool:
        return self.vision and bool(self.base_url)


class RoleSettings(Section):
    """A model for one job. What is unset is as under `llm`."""

    base_url: WebAddress | None = None
    model: str | None = None
    api_key: Secret | None = None

    def over(self, llm: LlmSettings) -> LlmSettings:
        # The voice's key, model and context mean nothing to another server.
        fresh = dict.fromkeys(["api_key", "model"]) if self.base_url else {}
        changes = fresh | {name: value for name, value in self if value is not None}
        return llm.model_copy(update=changes | {"context": None}) if changes else llm


class AgencySettings(Section):
    plan: Literal["cued", "questions", "never"] = "cued"
    rounds: int = Field(default=12, ge=1, le=12)
    seconds: float = Field(default=180, gt=0)
    refine: bool = False
    growing_seconds: float = Field(default=900, gt=0)


class McpServer(Section):
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, SecretStr] = Field(default_factory=dict)
    url: Annotated[str, AfterValidator(exact_address)] | None = None
    headers: dict[str, Secret] = Field(default_factory=dict)
    keywords: Annotated[tuple[str, ...], BeforeValidator(as_phrases)] = ()
    always_ask: bool = False
    shared: bool = False
    timeout: float = Field(default=30, gt=0)


def _mcp_servers(value: object) -> object:
    """Each is checked by itself, so that an error can name the server and its key."""
    tables = as_table(value)
    for name, table in tables.items() if isinstance(tables, dict) else ():
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_-]{0,23}", name):
            raise ValueError(f"the name {name!r} must be up to 24 letters, digits, - or _")
        try:
            server = McpServer.model_validate(table)
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, (name, *problem["loc"])))
            raise ValueError(f"{place}: {problem['msg'].removeprefix('Value error, ')}") from None
        if bool(server.command) == bool(server.url):
            raise ValueError(f"{name} needs either a command or a url")
    return tables


class McpSettings(Section):
    servers: Annotated[dict[str, McpServer], BeforeValidator(_mcp_servers)] = {}


class ResearchSettings(Section):
    enabled: bool = False
    who: Literal["owner", "everyone"] = "owner"
    searxng_url: WebAddress | None = None
    pages: int = Field(default=4, ge=1, le=8)
    browser: bool = False
    chromium: str | None = None


class SkillsSettings(Section):
    level: int | None = Field(default=None, ge=0, le=6)
    seconds: float = Field(default=3, gt=0, le=60)
    megabytes: int = Field(default=64, ge=8, le=1024)


class FactsSettings(Section):
    enabled: bool = True
    llm_share: float = Field(default=0.3, ge=0, le=1)


class RecallSettings(Section):
    embedder: str | None = None
    base_url: WebAddress | None = None
    api_key: Secret | None = None
    query_prefix: str = ""
    memory_prefix: str = ""
    rerank: bool = False
    index: Literal["builtin", "milvus"] = "builtin"
    milvus_url: Annotated[WebAddress, AfterValidator(on_this_machine)] | None = None
    milvus_token: Secret | None = None


class MemorySettings(Section):
    summaries: bool = True
    retention_days: int | None = Field(default=None, ge=1, le=100_000)


class MindSettings(Section):
    enabled: bool = True
    mood: bool = True
    relationships: bool = True
    opinions: bool = True
    style: bool = True
    initiative: bool = True
    associations: bool = False
    self_awareness: bool = True
    monologue: bool = True
    beliefs: bool = True
    persona_history: bool = True
    quiet_from: int = Field(default=22, ge=0, le=23)
    quiet_until: int = Field(default=8, ge=0, le=23)
    daily_cap: int = Field(default=2, ge=0)

    @property
    def keeps_persona_history(self) -> bool:
        return self.enabled and self.persona_history

    @property
    def systems(self) -> list[System]:
        return [system for system in get_args(System) if self.enabled and getattr(self, system)]


class SafetySettings(Section):
    region: Annotated[str, AfterValidator(country)] | None = None
    break_minutes: int = Field(default=45, ge=5, le=720)


class VoiceSettings(Section):
    recogniser: str | None = None
    language: str | None = "en"
    hearing_url: WebAddress | None = None
    speaker: Literal["piper", "kokoro"] = "piper"
    voice: str | None = None
    speaking_url: WebAddress | None = None
    speaking_model: str = "tts-1"
    retell: bool = False
    api_key: Secret | None = None
    input: str | None = None
    output: str | None = None
    system_audio: str | None = None
    echo_cancellation: bool = True
    push_to_talk: bool = False
    wake_by_name: bool = False


class SightSettings(Section):
    camera: int = Field(default=0, ge=0, le=99)
    skip: Annotated[tuple[str, ...], BeforeValidator(as_phrases)] = ()
    models: str | None = None
    picture_hosts: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()


class BackupSettings(Section):
    daily: bool = True
    keep: int = Field(default=7, ge=1)
    folder: str = "backups"


class UpgradeSettings(Section):
    check: bool = False


class AnalyticsSettings(Section):
    archive: str | None = None
    flink_master: str | None = Field(default=None, pattern=r"^[\w.-]+:\d{1,5}$")
    flink_folder: str | None = None


class KafkaSettings(Section):
    bootstrap: Annotated[
        tuple[Annotated[str, AfterValidator(broker)], ...], BeforeValidator(as_list)
    ] = ()
    prefix: str = Field(default="", pattern=r"^[A-Za-z0-9._-]*$", max_length=200)
    encrypt: bool = True
    replication: int | None = Field(default=None, ge=1, le=32767)
    tls: bool = False
    ca_file: str | None = None
    cert_file: str | None = None
    key_file: str | None = None
    sasl: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    username: str | None = None
    password: SecretStr | None = None


class ApiSettings(Section):
    host: str = "127.0.0.1"
    hosts: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    messages_per_minute: int = Field(default=300, ge=1)
    most_waiting: int = Field(default=10_000, ge=1)
    port: int = Field(default=8642, ge=0, le=65535)
    token: Secret | None = None


class DiscordSettings(Section):
    token: Secret | None = None
    owner_id: int | None = None
    channels: Annotated[tuple[int, ...], BeforeValidator(as_list)] = ()
    burst_seconds: float = Field(default=1, ge=0, le=30)
    catch_up_hours: float = Field(default=12, ge=0, le=23)
    api_url: WebAddress | None = None
    gateway_url: Annotated[str, address("wss", "ws")] | None = None


class TelegramSettings(Section):
    token: Secret | None = None
    owner_id: int | None = Field(default=None, ge=1)
    allowed: Annotated[tuple[int, ...], BeforeValidator(as_list)] = ()
    api_url: WebAddress | None = None

    @property
    def people(self) -> frozenset[int]:
        """All who may talk to her."""
        return frozenset(filter(None, (self.owner_id, *self.allowed)))


class PluginsSettings(Section):
    enabled: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    options: Annotated[dict[str, dict[str, Any]], BeforeValidator(as_table)] = {}


class Settings(Section):
    owner: OwnerSettings = OwnerSettings()
    llm: LlmSettings = LlmSettings()
    planner: RoleSettings = RoleSettings()
    narrator: RoleSettings = RoleSettings()
    agency: AgencySettings = AgencySettings()
    skills: SkillsSettings = SkillsSettings()
    mcp: McpSettings = McpSettings()
    research: ResearchSettings = ResearchSettings()
    facts: FactsSettings = FactsSettings()
    recall: RecallSettings = RecallSettings()
    memory: MemorySettings = MemorySettings()
    mind: MindSettings = MindSettings()
    safety: SafetySettings = SafetySettings()
    voice: VoiceSettings = VoiceSettings()
    sight: SightSettings = SightSettings()
    backup: BackupSettings = BackupSettings()
    upgrade: UpgradeSettings = UpgradeSettings()
    analytics: AnalyticsSettings = AnalyticsSettings()
    kafka: KafkaSettings = KafkaSettings()
    api: ApiSettings = ApiSettings()
    discord: DiscordSettings = DiscordSettings()
    telegram: TelegramSettings = TelegramSettings()
    plugins: PluginsSettings = PluginsSettings()

    def digest(self) -> str:
        shaping = self.model_dump_json(
            include={"owner", "llm", "facts", "recall", "mind", "safety"}
        )
        return hashlib.blake2b(shaping.encode(), digest_size=8).hexdigest()
