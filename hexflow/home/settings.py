"""Every setting, with its default and meaning. `scripts/references.py` makes the docs of them."""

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

from hexflow.chat_services import CHAT_SERVICES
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
    language_code,
    on_this_machine,
    visible_name,
)
from hexflow.schemas.inner import System


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class OwnerSettings(Section):
    name: Annotated[str, AfterValidator(visible_name)] = "owner"
    """What she calls you. That name in `chat --user`, HTTP or a transcript is you."""
    timezone: Annotated[str, AfterValidator(known_zone)] | None = None
    """An IANA zone. Unset: the machine's."""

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
    """An OpenAI-compatible server, usually ending in `/v1`. Unset: the embedded model."""
    model: str | None = None
    """A model's name, or a GGUF file. Unset: the best for the machine, or the server's first."""
    api_key: Secret | None = None
    """The server's key, sent as a bearer token."""
    context: int | None = Field(default=None, ge=512)
    """Tokens of context. Unset: 8,192 embedded, or what the server says, up to 16,384."""
    max_tokens: int = Field(default=1024, ge=16)
    """The longest reply, and at most 30% of the context."""
    temperature: float = Field(default=0.6, ge=0, le=2)
    """For her talk. A reply that gives a memory or a plain fact is sampled at 0."""
    top_p: float | None = Field(default=None, gt=0, le=1)
    """Unset: the server's, or 0.95 embedded."""
    top_k: int | None = Field(default=None, ge=0)
    """Unset: the server's, or 40 embedded."""
    min_p: float | None = Field(default=None, ge=0, le=1)
    """Unset: the server's, or 0.1 embedded."""
    repeat_penalty: float | None = Field(default=None, gt=0, le=2)
    """Unset: the server's, or no penalty embedded."""
    presence_penalty: float | None = Field(default=None, ge=-2, le=2)
    """Unset: the server's, or no penalty embedded."""
    frequency_penalty: float | None = Field(default=None, ge=-2, le=2)
    """Unset: the server's, or no penalty embedded."""
    timeout: float = Field(default=120, gt=0)
    """Seconds to wait for each token before a retry."""
    parallel: int = Field(default=4, ge=1)
    """Replies asked of a server at once. Others take turns, by server and then by person."""
    vision: bool = False
    """Whether the server's model can see. It is then sent the pictures that people send her."""

    @property
    def sees(self) -> bool:
        return self.vision and bool(self.base_url)


class RoleSettings(Section):
    """A model for one job. What is unset is as under `llm`."""

    base_url: WebAddress | None = None
    """Unset: as under `llm`."""
    model: str | None = None
    """Unset: as under `llm`, or the first of the server named here."""
    api_key: Secret | None = None
    """Unset: as under `llm`, unless a server is named here."""

    def over(self, llm: LlmSettings) -> LlmSettings:
        # The voice's key, model and context mean nothing to another server.
        fresh = dict.fromkeys(["api_key", "model"]) if self.base_url else {}
        changes = fresh | {name: value for name, value in self if value is not None}
        return llm.model_copy(update=changes | {"context": None}) if changes else llm


class BudgetSettings(Section):
    paid: Literal["auto", "yes", "no"] = "auto"
    """Whether the model server costs money. `auto`: unless its address is a private one."""
    replies: int | None = Field(default=None, ge=1)
    """Replies a day in all. Unset: 1,000 if it is paid, and else no limit."""
    tokens: int | None = Field(default=None, ge=1)
    """Tokens a day in all, read and written. Unset: 2,000,000 if it is paid."""
    server_replies: int | None = Field(default=None, ge=1)
    """For each Discord server or Telegram group. Unset: 400 if it is paid."""
    server_tokens: int | None = Field(default=None, ge=1)
    """For each Discord server or Telegram group. Unset: 800,000 if it is paid."""
    person_replies: int | None = Field(default=None, ge=1)
    """For each person but you. Unset: 100 if it is paid."""
    person_tokens: int | None = Field(default=None, ge=1)
    """For each person but you. Unset: 300,000 if it is paid."""


class AgencySettings(Section):
    plan: Literal["cued", "questions", "never"] = "cued"
    """Which messages become tasks."""
    rounds: int = Field(default=12, ge=1, le=12)
    """The most tool calls in a task."""
    seconds: float = Field(default=180, gt=0)
    """The most time for a task."""
    refine: bool = False
    """Whether one more call checks the results against the request."""
    growing_seconds: float = Field(default=900, gt=0)
    """How long she may take to write a change to herself."""


def _as_variable(value: object) -> object:
    """`PORT = 8080` and `DEBUG = true`, as people write them."""
    return str(value).lower() if isinstance(value, int | float) else value


class McpServer(Section):
    command: str = ""
    """A program that speaks MCP on standard input and output."""
    args: tuple[str, ...] = ()
    """The program's arguments."""
    env: dict[str, Annotated[SecretStr, BeforeValidator(_as_variable)]] = Field(
        default_factory=dict
    )
    """The program's variables. Of yours it gets only the likes of `PATH` and `HOME`."""
    url: Annotated[str, AfterValidator(exact_address)] | None = None
    """In place of `command`, an address that speaks Streamable HTTP. There is no OAuth."""
    headers: dict[str, Secret] = Field(default_factory=dict)
    """Sent with each request to `url`."""
    keywords: Annotated[tuple[str, ...], BeforeValidator(as_phrases)] = ()
    """Words or phrases that call on the server, as its name does."""
    always_ask: bool = False
    """Ask before every tool, even one that is marked read-only."""
    shared: bool = False
    """Open the tools that need no yes to other people and to rooms, but not to children."""
    timeout: float = Field(default=30, gt=0)
    """Seconds to connect, and for each call."""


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
    """The servers that she may use, a table each. In a variable, JSON."""


class ResearchSettings(Section):
    enabled: bool = False
    """Whether she may search the web and read pages."""
    who: Literal["owner", "everyone"] = "owner"
    """Who may ask for it. It is never used in kid mode."""
    searxng_url: WebAddress | None = None
    """Your SearXNG server, in place of DuckDuckGo. It needs `json` in its `search.formats`."""
    pages: int = Field(default=4, ge=1, le=8)
    """How many she reads at once."""
    browser: bool = False
    """Whether a page with scripts and hardly any text is opened in headless Chromium."""
    chromium: str | None = None
    """The browser's program. Unset: found on `PATH`."""


class SkillsSettings(Section):
    level: int | None = Field(default=None, ge=0, le=6)
    """The highest level at which she may change herself. Unset: by your relationship."""
    seconds: float = Field(default=3, gt=0, le=60)
    """The time for one run of a skill."""
    megabytes: int = Field(default=64, ge=8, le=1024)
    """The memory for one run of a skill."""


class FactsSettings(Section):
    enabled: bool = True
    """Whether she learns facts. What is said while it is off is learned only by `reread`."""
    llm_share: float = Field(default=1, ge=0, le=1)
    """Of the statements that the rules cannot read, the share that the model reads later."""


class RecallSettings(Section):
    embedder: str | None = None
    """A model at `base_url`, or a folder with `model.onnx` and `tokenizer.json`. Unset: MiniLM."""
    base_url: WebAddress | None = None
    """An OpenAI-compatible server. It is sent the text of every memory and query."""
    api_key: Secret | None = None
    """That server's key."""
    query_prefix: str = ""
    """What the model wants in front of a query."""
    memory_prefix: str = ""
    """What the model wants in front of a memory."""
    rerank: bool = False
    """Whether a cross-encoder orders the best matches. Replies do without it."""
    index: Literal["builtin", "milvus"] = "builtin"
    """The vector index. `milvus` is Milvus Lite, in `milvus.db` in the home."""
    milvus_url: Annotated[WebAddress, AfterValidator(on_this_machine)] | None = None
    """A Milvus server instead. It must be on this machine; reach another through a tunnel."""
    milvus_token: Secret | None = None
    """That server's token."""


class MemorySettings(Section):
    summaries: bool = True
    """Whether old talk is summed up in the background."""
    retention_days: int | None = Field(default=None, ge=1, le=100_000)
    """Erase messages older than this. Unset: they stay for good."""


class MindSettings(Section):
    enabled: bool = True
    """Off, it turns off all of her inner life."""
    mood: bool = True
    """A mood, which messages move."""
    relationships: bool = True
    """A score, inside jokes and milestones for each person."""
    opinions: bool = True
    """Views on topics."""
    style: bool = True
    """A sense of how each person writes."""
    initiative: bool = True
    """Reminders, follow-ups, birthdays and remarks on what she sees."""
    associations: bool = False
    """What the people in one room have in common."""
    self_awareness: bool = True
    """Her age and her numbers, in `hexflow stats` and when asked."""
    monologue: bool = True
    """A narrator, and a self that it moves. It costs a model call in each pause."""
    beliefs: bool = True
    """Beliefs that arguments move. It costs a model call for each argument."""
    persona_history: bool = True
    """A git history of her persona."""
    quiet_from: int = Field(default=22, ge=0, le=23)
    """The hour, in the person's zone, from which she says nothing unasked."""
    quiet_until: int = Field(default=8, ge=0, le=23)
    """The hour at which that ends. Equal hours mean no quiet."""
    daily_cap: int = Field(default=2, ge=0)
    """The most unasked messages for one person in a day."""

    @property
    def keeps_persona_history(self) -> bool:
        return self.enabled and self.persona_history

    @property
    def systems(self) -> list[System]:
        return [system for system in get_args(System) if self.enabled and getattr(self, system)]


class SafetySettings(Section):
    region: Annotated[str, AfterValidator(country)] | None = None
    """The two-letter code of the country whose helplines she gives. Unset: by the time zone."""
    break_minutes: int = Field(default=45, ge=5, le=720)
    """How long a child talks before a break reminder."""


class VoiceSettings(Section):
    recogniser: str | None = None
    """`tiny`, `base`, `small`, a faster-whisper model's folder, or a server's name for one."""
    language: Annotated[str, AfterValidator(language_code)] | None = "en"
    """The language that she listens for, as a code such as `de`."""
    hearing_url: WebAddress | None = None
    """An OpenAI-compatible server that transcribes. It is sent only sound that holds speech."""
    speaker: Literal["piper", "kokoro"] = "piper"
    """What speaks, unless `speaking_url` is set. Kokoro is slower."""
    voice: str | None = None
    """A voice's name, or the full path of its file."""
    speaking_url: WebAddress | None = None
    """A server with OpenAI's `/audio/speech`. It is sent all that she says, and must give WAV."""
    speaking_model: str = "tts-1"
    """That server's model."""
    retell: bool = False
    """Whether a long answer, a list or a table is retold as spoken prose."""
    api_key: Secret | None = None
    """The key of the hearing and speaking servers."""
    input: str | None = None
    """The microphone's name, or part of it. Unset: the system's."""
    output: str | None = None
    """The speaker's name, or part of it. Unset: the system's."""
    system_audio: str | None = None
    """A second input that carries what the machine plays. It is background, and never a turn."""
    echo_cancellation: bool = True
    """Takes her voice out of the microphone's sound. With headphones, turn it off."""
    push_to_talk: bool = False
    """Space or Enter starts your turn, and a second press ends it."""
    wake_by_name: bool = False
    """Speech without her name is dropped unlogged, except within 30 s of an exchange."""


class SightSettings(Section):
    camera: int = Field(default=0, ge=0, le=99)
    """Which camera she sees through, counted from 0."""
    skip: Annotated[tuple[str, ...], BeforeValidator(as_phrases)] = ()
    """Further windows that she never sees, by words in their application or title."""
    models: str | None = None
    """A folder that holds the models for faces and hands. Unset: they are downloaded."""
    picture_hosts: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    """Model servers on other machines, by host name, that may be sent the picture of a look."""


class BackupSettings(Section):
    daily: bool = True
    """Whether she makes a backup each day."""
    keep: int = Field(default=7, ge=1)
    """How many daily backups are kept."""
    folder: str = "backups"
    """Where they go. A relative one is in the home."""


class UpgradeSettings(Section):
    check: bool = False
    """Whether `hexflow run` looks once a week for newer versions and models."""


class AnalyticsSettings(Section):
    archive: str | None = None
    """A folder in which she keeps an unencrypted archive current. A relative one is in the home."""
    flink_master: str | None = Field(default=None, pattern=r"^[\w.-]+:\d{1,5}$")
    """A Flink cluster's REST address, as `HOST:PORT`. Unset: a mini-cluster on loopback."""
    flink_folder: str | None = None
    """A folder that the cluster's workers have at the same path, and may write to by its group."""


class KafkaSettings(Section):
    bootstrap: Annotated[
        tuple[Annotated[str, AfterValidator(broker)], ...], BeforeValidator(as_list)
    ] = ()
    """Brokers as `HOST:PORT`, in a list or with commas. Unset: the embedded log."""
    prefix: str = Field(default="", pattern=r"^[A-Za-z0-9._-]*$", max_length=200)
    """Goes before each topic's and group's name, such as `hex.`"""
    encrypt: bool = True
    """Whether event bodies are encrypted. It is fixed once the topics are in use."""
    replication: int | None = Field(default=None, ge=1, le=32767)
    """The replication factor of new topics. Unset: up to three, or the brokers' default if more."""
    tls: bool = False
    """TLS, with the broker's certificate and host name checked."""
    ca_file: str | None = None
    """The certificates to trust, as PEM. Unset: the system's."""
    cert_file: str | None = None
    """A client certificate, as PEM."""
    key_file: str | None = None
    """Its key, as PEM with no passphrase."""
    sasl: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    """Without TLS, `PLAIN` sends the password in the clear."""
    username: str | None = None
    """For SASL."""
    password: SecretStr | None = None
    """For SASL."""


class ApiSettings(Section):
    host: str = "127.0.0.1"
    """Where the server listens. It has no TLS of its own."""
    hosts: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    """Host names besides `localhost` by which she may be reached, as behind a proxy."""
    messages_per_minute: int = Field(default=300, ge=1)
    """What one person may send, which is also the largest burst."""
    most_waiting: int = Field(default=10_000, ge=1)
    """Unanswered messages past which people are turned away."""
    port: int = Field(default=8642, ge=0, le=65535)
    """0 takes any free port."""
    token: Secret | None = None
    """It gives the owner's rights. Unset: one is generated, in the home's `api-token` file."""


class BotSettings(Section):
    token: Secret | None = None
    """The bot starts when it is set."""
    owner_id: int | None = None
    """Your user id there. That account is the same person as you at the terminal."""


class DiscordSettings(BotSettings):
    owner_id: int | None = None
    """Your Discord user id. That account is the same person as you at the terminal."""
    channels: Annotated[tuple[int, ...], BeforeValidator(as_list)] = ()
    """Channels in which she also stores talk that does not address her. A thread is its own."""
    characters: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    """The names of those that any server's admins may choose, besides the default one."""
    burst_seconds: float = Field(default=1, ge=0, le=30)
    """How long she waits for a person to add to a message."""
    catch_up_hours: float = Field(default=12, ge=0, le=23)
    """The oldest missed message that she still answers, or 0 for none."""
    api_url: WebAddress | None = None
    """Another than Discord's, for a proxy. It may leave out `/api/v10`."""
    gateway_url: Annotated[str, address("wss", "ws")] | None = None
    """Another than Discord's, for a proxy."""


class TelegramSettings(BotSettings):
    owner_id: int | None = Field(default=None, ge=1)
    """Your Telegram user id. That account is the same person as you at the terminal."""
    allowed: Annotated[tuple[int, ...], BeforeValidator(as_list)] = ()
    """The user ids of the others who may talk to her."""
    api_url: WebAddress | None = None
    """Another than Telegram's, for a proxy."""

    @property
    def people(self) -> frozenset[int]:
        """All who may talk to her."""
        return frozenset(filter(None, (self.owner_id, *self.allowed)))


class PluginsSettings(Section):
    enabled: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    """The names of those that run."""
    options: Annotated[dict[str, dict[str, Any]], BeforeValidator(as_table)] = {}
    """A table of options for each."""


class Settings(Section):
    owner: OwnerSettings = OwnerSettings()
    """You."""
    llm: LlmSettings = LlmSettings()
    """The model that she talks with. See docs/models.md."""
    planner: RoleSettings = RoleSettings()
    """Another model for tasks and for writing skills. See docs/tools.md."""
    narrator: RoleSettings = RoleSettings()
    """Another model for her narrator. See docs/persona.md."""
    budget: BudgetSettings = BudgetSettings()
    """What the model may be asked in a day. See docs/budget.md."""
    agency: AgencySettings = AgencySettings()
    """How she goes about tasks. See docs/tools.md."""
    skills: SkillsSettings = SkillsSettings()
    """Small programs that she runs in a sandbox. See docs/skills.md."""
    mcp: McpSettings = McpSettings()
    """The tools of MCP servers. See docs/tools.md."""
    research: ResearchSettings = ResearchSettings()
    """Looking things up on the web. See docs/tools.md."""
    facts: FactsSettings = FactsSettings()
    """What she learns about people. See docs/memory.md."""
    recall: RecallSettings = RecallSettings()
    """How memories are searched. See docs/memory.md."""
    memory: MemorySettings = MemorySettings()
    """What is kept. See docs/memory.md."""
    mind: MindSettings = MindSettings()
    """The parts of her inner life. See docs/persona.md."""
    safety: SafetySettings = SafetySettings()
    """Helplines and kid mode. See docs/safety.md."""
    voice: VoiceSettings = VoiceSettings()
    """Hearing and speaking. See docs/voice.md."""
    sight: SightSettings = SightSettings()
    """The camera and the screen. See docs/sight.md."""
    backup: BackupSettings = BackupSettings()
    """Daily backups. See docs/backups.md."""
    upgrade: UpgradeSettings = UpgradeSettings()
    """Looking for new versions. See docs/install.md."""
    analytics: AnalyticsSettings = AnalyticsSettings()
    """The archive and Flink. See docs/analytics.md."""
    kafka: KafkaSettings = KafkaSettings()
    """The log on a Kafka cluster. See docs/kafka.md."""
    api: ApiSettings = ApiSettings()
    """The HTTP server. See docs/http.md."""
    discord: DiscordSettings = DiscordSettings()
    """The Discord bot. See docs/bots.md."""
    telegram: TelegramSettings = TelegramSettings()
    """The Telegram bot. See docs/bots.md."""
    plugins: PluginsSettings = PluginsSettings()
    """The connectors and flows of other packages. See docs/plugins.md."""

    @property
    def bots(self) -> dict[str, BotSettings]:
        return {service: getattr(self, service) for service in CHAT_SERVICES}

    def digest(self) -> str:
        shaping = self.model_dump_json(
            include={"owner", "llm", "facts", "recall", "mind", "safety"}
        )
        return hashlib.blake2b(shaping.encode(), digest_size=8).hexdigest()
