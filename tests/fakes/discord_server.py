"""A stand-in for Discord's gateway and REST API, on loopback and in its own thread.

with DiscordServer() as discord:
    ...  # start the bot with discord.environment(), or its token, api_url and gateway_url
    discord.wait_for(lambda: discord.connected)
    discord.say(ALICE, GENERAL, f"<@{HEX}> hello")
    discord.wait_for(lambda: discord.shown(GENERAL) == ["Hmph."])
"""

import asyncio
import itertools
import json
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from aiohttp import WSMsgType, web

from tests.fakes.discord_limits import Limits
from tests.ports import free_port

Body = dict[str, Any]

TOKEN = "stand-in.token.never-to-be-shown"
HEX, OWNER, ALICE, BOB, OTHER_BOT, APPLICATION = (10**17 + n for n in range(6))
GUILD, HER_ROLE, MODERATORS = (2 * 10**17 + n for n in range(3))
GENERAL, GAMES, STAFF, THREAD, PRIVATE_THREAD, STAFF_THREAD = (3 * 10**17 + n for n in range(6))

_NAMES = {HEX: "Hex", OWNER: "Olive", ALICE: "Alice", BOB: "Bob", OTHER_BOT: "Echo"}
_DIRECT = 4 * 10**17
_MESSAGE_CONTENT = 1 << 15
_VIEW, _SEND, _HISTORY = 1 << 10, 1 << 11, 1 << 16
_UNKNOWN_MESSAGE = {"message": "Unknown Message", "code": 10008}
_LONG_AGO = "2020-01-01T00:00:00+00:00"


def direct(user: int) -> int:
    """The channel of a person's direct messages with her."""
    return _DIRECT + user


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: Any
    query: dict[str, str] = field(default_factory=dict)


@dataclass
class Fault:
    """What happens to requests whose `METHOD /path` matches. Set `times` to 0 to end it."""

    route: str
    status: int | None = None
    code: int = 0
    times: float = 1
    after_effect: bool = False
    """The request does its work, and only its answer is lost."""
    when: Callable[[Body], object] = lambda body: True
    gate: threading.Event | None = None
    """The request waits for this."""
    hits: list[Request] = field(default_factory=list)


class DiscordServer:
    def __init__(self) -> None:
        self.port = free_port()
        self.token = TOKEN
        self.message_content = True
        self.team_owner: int | None = None
        self.connected = False
        self.logins: list[int] = []
        """The intents that each login asked for."""
        self.resumes = 0
        self.requests: list[Request] = []
        self.channels: defaultdict[int, list[Body]] = defaultdict(list)
        self.typing: set[int] = set()
        self.pings: list[str] = []
        self.uploads: dict[str, bytes] = {}
        self.commands: list[Body] = []
        self.answers: defaultdict[int, list[Body]] = defaultdict(list)
        """What each interaction was answered with."""
        self.callbacks: dict[int, Body] = {}
        """The first response to each interaction."""
        self.nonces: dict[str, Body] = {}
        """Clear it to let the few minutes pass for which Discord knows a nonce."""
        self.routes: list[Callable[..., Any]] = []
        """Asked first: `await route([method, *path], request, http)` gives a response, or None."""
        self.opcodes: dict[int, Callable[..., Any]] = {}
        """For further gateway packets: `await handler(data)`."""
        self.guild = _guild()
        self.guilds = [self.guild]
        self.application: Body = {}
        """Fields that replace those of the application."""
        self.webhooks: dict[str, Body] = {}
        """`discord_webhooks.py` serves them."""
        self.limits: Limits | None = None
        """Set it to enforce Discord's rate limits."""
        self._places: dict[str, tuple[Body, Body]] = {}
        self.files: dict[str, bytes | None] = {}
        self._faults: list[Fault] = []
        self._events: list[Body] = []
        self._socket: web.WebSocketResponse | None = None
        self._serial = itertools.count()
        self._loop: asyncio.AbstractEventLoop | None = None

    @property
    def api_url(self) -> str:
        return f"http://127.0.0.1:{self.port}/api/v10"

    @property
    def gateway_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/gateway"

    def environment(self) -> dict[str, str]:
        return {
            "HEXFLOW_DISCORD__TOKEN": TOKEN,
            "HEXFLOW_DISCORD__OWNER_ID": str(OWNER),
            "HEXFLOW_DISCORD__BURST_SECONDS": "0",
            "HEXFLOW_DISCORD__API_URL": self.api_url,
            "HEXFLOW_DISCORD__GATEWAY_URL": self.gateway_url,
        }

    def start(self) -> None:
        """After `stop`, it comes back on the same port."""
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._call(self._listen())

    def stop(self) -> None:
        if loop := self._loop:
            self.drop(1001)
            self._call(self._shut_down())
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join()
            loop.close()
            self._loop = None

    def __enter__(self) -> "DiscordServer":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def wait_for(self, condition: Callable[[], Any], timeout: float = 30) -> Any:
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            if time.monotonic() > deadline:
                shown = {channel: self.shown(channel) for channel in list(self.channels)}
                raise TimeoutError(f"What the test waits for never happened. She wrote: {shown}")
            time.sleep(0.005)
        return result

    def hers(self, channel: int) -> list[Body]:
        """The bot's own posts, and those of its webhooks."""
        return [m for m in list(self.channels[channel]) if _is_hers(m)]

    def add_guild(self, channels: int = 3) -> Body:
        """A further server, of text channels that are open to all. Add it before the bot starts."""
        number = len(self.guilds)
        guild, first = _guild(), GENERAL + 1000 * number
        text, everyone = guild["channels"][0], guild["roles"][0]
        guild |= {"id": str(GUILD + 1000 * number), "name": f"Server {number}", "threads": []}
        guild["roles"] = [everyone | {"id": guild["id"]}]
        guild["channels"] = [
            text | {"id": str(first + n), "name": f"room-{n}"} for n in range(channels)
        ]
        self.guilds.append(guild)
        self._places |= {each["id"]: (guild, each) for each in guild["channels"]}
        return guild

    def add_thread(self, channel: int) -> int:
        """A public one, in a channel of a further server."""
        guild, number = self.guild_of(channel), channel + 500
        thread = _guild()["threads"][0] | {"id": str(number), "parent_id": str(channel)}
        guild["threads"].append(thread)
        self._places[thread["id"]] = guild, thread
        return number

    def guild_of(self, channel: int | str) -> Body:
        return self._places.get(str(channel), (self.guild,))[0]

    def place(self, channel: int | str) -> Body:
        """A server's channel or thread. Empty for any other."""
        guild = self.guild_of(channel)
        places = (*guild["channels"], *guild["threads"])
        return next((place for place in places if place["id"] == str(channel)), {})

    def shown(self, channel: int) -> list[str]:
        """Her messages in a channel, as they read now."""
        return [message["content"] for message in self.hers(channel)]

    def sent(self, route: str) -> list[Request]:
        return [r for r in list(self.requests) if re.fullmatch(route, f"{r.method} {r.path}")]

    def inject(self, route: str, status: int | None = None, **how: Any) -> Fault:
        self._faults.append(fault := Fault(route, status, **how))
        return fault

    def say(
        self, user: int, channel: int, text: str, *, reply_to: Body | None = None, **fields: Any
    ) -> int:
        message = self._message(user, channel, text) | fields
        if reply_to:
            reference = {"message_id": reply_to["id"], "channel_id": str(channel)}
            message |= {"type": 19, "message_reference": reference, "referenced_message": reply_to}
        self._call(self._post(message))
        return int(message["id"])

    def command(self, user: int, channel: int, name: str, **options: bool | int | str) -> int:
        given = [
            {"name": option, "type": {bool: 5, int: 4, str: 3}[type(value)], "value": value}
            for option, value in options.items()
        ]
        data = {"id": "9", "name": name, "type": 1, "options": given}
        return self._interact(user, channel, type=2, data=data)

    def press(self, user: int, message: Body, label: str) -> int:
        buttons = {b["label"]: b for row in message["components"] for b in row["components"]}
        data = {"component_type": 2, "custom_id": buttons[label]["custom_id"]}
        return self._interact(user, int(message["channel_id"]), type=3, data=data, message=message)

    def fill_in(self, user: int, message: Body, form: Body, text: str) -> int:
        """Submit the modal, of one labelled field, that a button of this message opened."""
        (label,) = form["components"]
        field = {"type": 4, "custom_id": label["component"]["custom_id"], "value": text}
        data = {"custom_id": form["custom_id"], "components": [{"type": 18, "component": field}]}
        return self._interact(user, int(message["channel_id"]), type=5, data=data, message=message)

    def labels(self, message: Body) -> list[str]:
        return [button["label"] for row in message["components"] for button in row["components"]]

    def emit(self, name: str, data: Body) -> None:
        self._call(self._dispatch(name, data))

    def drop(self, code: int = 4000) -> None:
        """Close the gateway connection. What happens meanwhile is replayed on a resume."""
        if (socket := self._socket) is not None:
            self._socket, self.connected = None, False
            self._call(socket.close(code=code))

    def _call(self, work: Coroutine[Any, Any, Any]) -> None:
        assert self._loop
        asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _listen(self) -> None:
        app = web.Application()
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/files/{number}", self._file)
        app.router.add_route("*", "/api/v10{path:/.*}", self._rest)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()

    async def _file(self, http: web.Request) -> web.Response:
        content = self.files[http.match_info["number"]]
        return web.Response(body=content, status=404 if content is None else 200)

    async def _shut_down(self) -> None:
        await self._runner.cleanup()
        held = asyncio.all_tasks() - {asyncio.current_task()}
        for task in held:
            task.cancel()
        await asyncio.gather(*held, return_exceptions=True)

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            packet = frame.json() if frame.type == WSMsgType.TEXT else {"op": None}
            if packet["op"] == 1:
                await socket.send_json({"op": 11})
            elif packet["op"] in (2, 6) and packet["d"]["token"] != self.token:
                await socket.close(code=4004)
            elif packet["op"] == 2:
                await self._identify(socket, packet["d"]["intents"])
            elif packet["op"] == 6:
                await self._resume(socket, packet["d"])
            elif packet["op"] in self.opcodes:
                await self.opcodes[packet["op"]](packet["d"])
        if self._socket is socket:
            self._socket, self.connected = None, False
        return socket

    async def _identify(self, socket: web.WebSocketResponse, intents: int) -> None:
        self.logins.append(intents)
        if intents & _MESSAGE_CONTENT and not self.message_content:
            await socket.close(code=4014)
            return
        self._socket, self._events = socket, []
        ready = {
            "user": _user(HEX),
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in self.guilds],
            "session_id": str(len(self.logins)),
            "resume_gateway_url": self.gateway_url,
        }
        await self._dispatch("READY", ready)
        for guild in self.guilds:
            await self._dispatch("GUILD_CREATE", guild)
        self.connected = True

    async def _resume(self, socket: web.WebSocketResponse, resume: Body) -> None:
        if resume["session_id"] != str(len(self.logins)):
            await socket.send_json({"op": 9, "d": False})
            return
        self.resumes += 1
        for event in self._events[resume["seq"] :]:
            await socket.send_json(event)
        self._socket = socket
        await self._dispatch("RESUMED", {})
        self.connected = True

    async def _dispatch(self, name: str, data: Body) -> None:
        self._events.append(event := {"op": 0, "t": name, "s": len(self._events) + 1, "d": data})
        if self._socket is not None and not self._socket.closed:
            await self._socket.send_json(event)

    async def _post(self, message: Body) -> None:
        channel = int(message["channel_id"])
        self.channels[channel].append(message)
        self.place(channel)["last_message_id"] = message["id"]
        seen = dict(message)
        if channel < _DIRECT:
            guild = self.guild_of(channel)
            member = guild["members"][0] if message["author"]["id"] == str(HEX) else _member()
            seen["guild_id"] = guild["id"]
            seen |= {} if "webhook_id" in message else {"member": member}
            is_for_her = _user(HEX) in [message["author"], *message["mentions"]]
            if not (is_for_her or (self.logins and self.logins[-1] & _MESSAGE_CONTENT)):
                seen["content"] = ""
        await self._dispatch("MESSAGE_CREATE", seen)

    def _interact(self, user: int, channel: int, **fields: Any) -> int:
        number = self._snowflake()
        fields |= {"id": str(number), "token": str(number), "application_id": str(APPLICATION)}
        fields |= {"version": 1, "attachment_size_limit": 10 << 20}
        if channel < _DIRECT:
            fields["guild_id"] = self.guild_of(channel)["id"]
            fields["member"] = _member() | {"user": _user(user)}
            fields["channel"] = {"id": str(channel), "type": 0} | self.place(channel)
        else:
            fields |= {"user": _user(user), "channel": {"id": str(channel), "type": 1}}
        self._call(self._dispatch("INTERACTION_CREATE", fields))
        return number

    async def _rest(self, http: web.Request) -> web.Response:
        if http.content_type == "multipart/form-data":
            form = dict(await http.post())
            body = json.loads(form.pop("payload_json"))
            self.uploads |= {part.filename: part.file.read() for part in form.values()}
        else:
            body = await http.json() if http.can_read_body else None
        request = Request(http.method, http.match_info["path"], body, dict(http.query))
        self.requests.append(request)
        if self.limits is None:
            return await self._answer(request, http)
        webhook = re.match(r"/webhooks/(\d+)/", request.path)
        headers, refusal = self.limits.check(
            request.method,
            request.path,
            token=http.headers.get("Authorization", ""),
            webhook_channel=self.webhooks.get(webhook and webhook[1], {}).get("channel_id", ""),
        )
        response = _json(refusal, 429) if refusal else await self._answer(request, http)
        response.headers.update(headers)
        return response

    async def _answer(self, request: Request, http: web.Request) -> web.Response:
        fault = self._fault_for(request)
        while fault and fault.gate and not fault.gate.is_set():
            await asyncio.sleep(0.005)
        if not (fault and fault.status):
            return await self._serve(request, http)
        if fault.after_effect:
            await self._serve(request, http)
        return _json({"message": "No.", "code": fault.code, "retry_after": 0.05}, fault.status)

    def _fault_for(self, request: Request) -> Fault | None:
        for fault in self._faults:
            matches = re.fullmatch(fault.route, f"{request.method} {request.path}")
            if fault.times > 0 and matches and fault.when(request.body):
                fault.times -= 1
                fault.hits.append(request)
                return fault
        return None

    async def _serve(self, request: Request, http: web.Request) -> web.Response:
        route, body = [request.method, *request.path.split("/")[1:]], request.body
        is_open = route[1] in ("interactions", "webhooks")
        if not (is_open or http.headers.get("Authorization") == f"Bot {self.token}"):
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if isinstance(body, dict) and "content" in body and not _is_acceptable(body):
            return _json({"message": "Invalid Form Body", "code": 50035}, 400)
        for other in self.routes:
            if (response := await other(route, request, http)) is not None:
                return response
        match route:
            case ["GET", "users", "@me"]:
                return _json(_user(HEX))
            case ["GET", "oauth2", "applications", "@me"]:
                return _json(self._application())
            case ["PUT", "applications", application, "commands"]:
                self.commands = body
                stored = {"id": "9", "application_id": application, "version": "1"}
                return _json([command | stored for command in body])
            case ["POST", "interactions", number, _, "callback"]:
                if int(number) in self.callbacks:
                    return _json({"message": "Already acknowledged", "code": 40060}, 400)
                self.callbacks[int(number)] = body
                if body["type"] == 4:
                    self.answers[int(number)].append(body["data"])
                return _json({"interaction": {"id": number, "type": 2}})
            case ["POST", "webhooks", _, token] if int(token) in self.callbacks:
                answer = self._message(HEX, GENERAL, body["content"]) | body
                self.answers[int(token)].append(answer)
                return _json(answer)
            case ["POST", "channels", channel, "typing"]:
                self.typing.add(int(channel))
                return web.Response(status=204)
            case ["POST", "channels", channel, "messages"]:
                return _json(await self._create(int(channel), body))
            case ["GET", "channels", channel, "messages"]:
                return _json(self._history(int(channel), http))
            case ["GET", "channels", channel, "messages", number]:
                found = [m for m in self.channels[int(channel)] if m["id"] == number]
                return _json(found[0]) if found else _json(_UNKNOWN_MESSAGE, 404)
            case ["GET", "channels", channel] if place := self.place(channel):
                return _json(place | {"guild_id": self.guild_of(channel)["id"]})
            case ["GET", "users", "@me", "guilds"]:
                after = int(request.query.get("after", 0))
                listed = [{"id": g["id"], "name": g["name"]} for g in self.guilds]
                return _json([each for each in listed if int(each["id"]) > after][:200])
            case ["GET", "guilds", number, *part]:
                guild = next(each for each in self.guilds if each["id"] == number)
                if not part:
                    listed = ("channels", "threads", "members")
                    return _json({key: guild[key] for key in guild if key not in listed})
                if part == ["channels"]:
                    return _json(guild["channels"])
                if part == ["members", str(HEX)]:
                    return _json(guild["members"][0])
            case ["PATCH" | "DELETE", "channels", channel, "messages", number]:
                return await self._change(int(channel), number, body)
        return _json({"message": "404: Not Found", "code": 0}, 404)

    async def _create(self, channel: int, body: Body) -> Body:
        if body.get("enforce_nonce") and body["nonce"] in self.nonces:
            return self.nonces[body["nonce"]]
        message = self._message(HEX, channel, body["content"].strip())
        message["components"] = body.get("components", [])
        if reference := body.get("message_reference"):
            ids = {key: str(reference[key]) for key in ("message_id", "channel_id")}
            message |= {"type": 19, "message_reference": ids}
        self.nonces[body.get("nonce", "")] = message
        self._note_pings(body)
        self.typing.discard(channel)
        await self._post(message)
        return message

    async def _change(
        self, channel: int, number: str, edit: Body | None, webhook_id: str | None = None
    ) -> web.Response:
        message = next((m for m in self.hers(channel) if m["id"] == number), None)
        if message is None:
            return _json(_UNKNOWN_MESSAGE, 404)
        if message.get("webhook_id") != webhook_id:
            return _json({"message": "Authored by another user", "code": 50005}, 403)
        if edit is None:
            self.channels[channel].remove(message)
            await self._dispatch("MESSAGE_DELETE", {"id": number, "channel_id": str(channel)})
            return web.Response(status=204)
        if "content" in edit:
            self._note_pings(edit)
            message["content"] = edit["content"].strip()
        message["components"] = edit.get("components", message["components"])
        return _json(message)

    def _history(self, channel: int, http: web.Request) -> list[Body]:
        after, before = int(http.query.get("after", 0)), int(http.query.get("before", 2**63))
        limit = int(http.query.get("limit", 50))
        found = [m for m in self.channels[channel] if after < int(m["id"]) < before]
        return (found[:limit] if after else found[-limit:])[::-1]

    def _note_pings(self, body: Body) -> None:
        everything = {"parse": ["users", "roles", "everyone"], "replied_user": True}
        allowed = body.get("allowed_mentions", everything)
        patterns = {"users": r"<@!?\d+>", "roles": r"<@&\d+>", "everyone": "@everyone|@here"}
        for kind in allowed.get("parse", ()):
            self.pings += re.findall(patterns[kind], body["content"])
        self.pings += [*allowed.get("users", ()), *allowed.get("roles", ())]
        if "message_reference" in body and allowed.get("replied_user"):
            self.pings.append("the author")

    def _application(self) -> Body:
        team = {"id": "7", "name": "Team", "icon": None, "members": []}
        return {
            **{"id": str(APPLICATION), "name": "Hexflow", "description": "", "icon": None},
            **{"bot_public": False, "bot_require_code_grant": False, "verify_key": ""},
            "owner": _user(OWNER),
            "team": team | {"owner_user_id": str(self.team_owner)} if self.team_owner else None,
            "flags": 1 << 19 if self.message_content else 0,
            **self.application,
        }

    def _message(self, author: int, channel: int, text: str) -> Body:
        mentioned = {int(number) for number in re.findall(r"<@!?(\d+)>", text)}
        return {
            **{"id": str(self._snowflake()), "channel_id": str(channel), "type": 0},
            **{"author": _user(author), "content": text, "attachments": [], "embeds": []},
            **{"timestamp": _LONG_AGO, "edited_timestamp": None, "tts": False, "pinned": False},
            **{"mention_everyone": "@everyone" in text, "mention_roles": [], "components": []},
            "mentions": [_user(user) for user in mentioned if user in _NAMES],
        }

    def _snowflake(self) -> int:
        return (int(time.time() * 1000) - 1_420_070_400_000) << 22 | next(self._serial)


def _is_hers(message: Body) -> bool:
    return message["author"]["id"] == str(HEX) or message.get("application_id") == str(APPLICATION)


def _is_acceptable(body: Body) -> bool:
    content = body["content"]
    ids = [each["custom_id"] for row in body.get("components", ()) for each in row["components"]]
    if len(set(ids)) < len(ids):
        return False
    return bool(content.strip()) and len(content) <= 2000 and len(body.get("nonce", "")) <= 25


def _json(data: object, status: int = 200) -> web.Response:
    # discord.py takes a 429 without `Via` for a ban, and any other content type for plain text.
    headers = {"Content-Type": "application/json", "Via": "1.1 google"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def _user(number: int) -> Body:
    name = _NAMES.get(number, f"Member{number % 1000}")
    identity = {"id": str(number), "username": name, "discriminator": "0"}
    return identity | {"avatar": None, "bot": number in (HEX, OTHER_BOT)}


def _member() -> Body:
    return {"roles": [], "joined_at": _LONG_AGO, "flags": 0, "deaf": False, "mute": False}


def _guild() -> Body:
    def channel(number: int, name: str, hidden: bool = False) -> Body:
        rules = [{"id": str(GUILD), "type": 0, "allow": "0", "deny": str(_VIEW)}] if hidden else []
        identity = {"id": str(number), "type": 0, "name": name}
        return identity | {"position": 0, "permission_overwrites": rules}

    def thread(number: int, parent: int, kind: int) -> Body:
        state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _LONG_AGO}
        return {
            **{"id": str(number), "parent_id": str(parent), "type": kind, "name": "thread"},
            **{"owner_id": str(OWNER), "message_count": 0, "member_count": 0},
            "thread_metadata": state,
        }

    return {
        **{"id": str(GUILD), "name": "The Cave", "owner_id": str(OWNER), "unavailable": False},
        "members": [_member() | {"user": _user(HEX)}],
        "roles": [
            {"id": str(GUILD), "name": "@everyone", "permissions": str(_VIEW | _SEND | _HISTORY)},
            {"id": str(HER_ROLE), "name": "Hex", "tags": {"bot_id": str(HEX)}},
            {"id": str(MODERATORS), "name": "moderators"},
        ],
        "channels": [
            channel(GENERAL, "general"),
            channel(GAMES, "games"),
            channel(STAFF, "staff", hidden=True),
        ],
        "threads": [
            thread(THREAD, GENERAL, 11),
            thread(PRIVATE_THREAD, GENERAL, 12),
            thread(STAFF_THREAD, STAFF, 11),
        ],
    }
