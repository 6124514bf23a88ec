"""`hexflow setup`: name, model, the bots and the recovery key."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from hexflow.cli.models import Multilingual, fetch_for_other_languages
from hexflow.connectors.terminal.screen import one_line, say
from hexflow.errors import HexflowError

if TYPE_CHECKING:
    from hexflow.home.folder import Home

_INTENT = (
    "The Message Content intent is off. She hears direct messages and mentions without it. For "
    "her to read along in channels that you opt in, switch it on under Bot, Privileged Gateway "
    "Intents, in the Developer Portal."
)


def setup(
    recover: Annotated[
        bool, typer.Option("--recover", help="Enter the recovery key of a home that lost its key.")
    ] = False,
    show_key: Annotated[
        bool, typer.Option("--recovery-key", help="Only print the recovery key.")
    ] = False,
    multilingual: Multilingual = False,
) -> None:
    """Choose your name, her model, Discord and Telegram, and note the recovery key."""
    from hexflow.home.folder import Home
    from hexflow.home.key import load_key, recovery_key

    home = Home.find()
    if recover:
        from hexflow.runtime.storage.opening import recover_key

        recover_key(home, _secret("Recovery key"))
        print("That is this home's key, and it is stored again.")
        return
    home.settings()
    key = recovery_key(load_key(home))
    if show_key:
        print(key)
        return
    print(f"Setting up {home.path}. Enter keeps what is in brackets.")
    print(f"\nHer memory is encrypted, and this is the recovery key:\n\n    {key}\n")
    print("Keep it away from this machine. If the key here is lost, nothing else opens her memory.")
    for step in (_name, _model, _discord, _telegram):
        print()
        _until_it_works(step, home)
    if multilingual:
        fetch_for_other_languages()
    print("\nDone. `hexflow console` opens her in a browser, and `hexflow chat` in the terminal.")


def _until_it_works(step: Callable[["Home"], None], home: "Home") -> None:
    while True:
        try:
            return step(home)
        except HexflowError as error:
            say(str(error))


def _name(home: "Home") -> None:
    from hexflow.home.config import save_settings
    from hexflow.schemas.talk import named_account

    name = _answer("What should she call you?", home.settings().owner.name)
    _refuse_a_childs(home, named_account(name))
    save_settings(home.config, {"owner.name": name})


def _refuse_a_childs(home: "Home", account: str) -> None:
    from hexflow.home.pin import read_pin
    from hexflow.schemas.names import account_key

    if account_key(account) in map(account_key, read_pin(home).children):
        raise HexflowError("That is a child's, in `hexflow household list`. Give your own.")


def _model(home: "Home") -> None:
    from hexflow.models.embedded.choice import choose_embedded
    from hexflow.models.embedded.machine import offers
    from hexflow.models.progress import size_text

    llm = home.settings().llm
    print("She can run a model of her own, or use an OpenAI-compatible server.")
    for offer in offers():
        marks = " (recommended)" if offer.recommended else ""
        marks += " (downloaded)" if offer.cached else ""
        size = size_text(offer.model.download_size)
        print(f"  {offer.model.name:<14}{size:>7}  {offer.model.about}{marks}")
    choice = _answer(
        "A model, `auto` or `server`", "server" if llm.base_url else llm.model or "auto"
    )
    if choice == "server":
        _server(home)
    else:
        choose_embedded(home.config, choice, say)


def _server(home: "Home") -> None:
    from hexflow.home.config import save_settings
    from hexflow.runtime.doctor.checks import model_in_use

    llm = home.settings().llm
    address = _answer(
        "Its address, such as http://127.0.0.1:8000/v1", "as now" if llm.base_url else ""
    )
    name = _answer("The model's name there, or `first`", (llm.base_url and llm.model) or "first")
    changes: dict[str, object] = {"llm.model": None if name == "first" else name}
    if address != "as now":
        changes |= {"llm.base_url": address, "llm.api_key": None}
    if api_key := _secret("Its API key, if it needs one"):
        changes["llm.api_key"] = api_key
    save_settings(home.config, changes)
    print(f"Found {model_in_use(home.settings().llm)}.")


def _discord(home: "Home") -> None:
    from hexflow.connectors.discord.account import check_token, invite_link
    from hexflow.home.config import save_settings

    discord = home.settings().discord
    print("For Discord, make an application at https://discord.com/developers/applications,")
    print("and copy the token from its Bot page.")
    entered = _secret(f"Bot token (Enter {'keeps it' if discord.token else 'skips Discord'})")
    token = entered or (discord.token and discord.token.get_secret_value())
    if not token:
        return
    try:
        bot = check_token(token, discord.api_url)
    except HexflowError as error:
        if entered:
            raise
        say(str(error))
        return
    print(f"The token works: she is {one_line(bot.name)}.")
    print("The Message Content intent is on." if bot.message_content else _INTENT)
    owner_id = _answer("Your own Discord user id", str(discord.owner_id or bot.owner_id))
    _refuse_a_childs(home, f"discord:{owner_id}")
    changes: dict[str, object] = {
        "discord.owner_id": int(owner_id) if owner_id.isdecimal() else owner_id
    }
    save_settings(home.config, changes | ({"discord.token": entered} if entered else {}))
    print(f"Invite her to a server with this link:\n\n    {invite_link(bot.application_id)}")


def _telegram(home: "Home") -> None:
    from hexflow.connectors.telegram.account import NO_EXTRA, check_token, has_extra
    from hexflow.home.config import save_settings

    telegram = home.settings().telegram
    print("For Telegram, send /newbot to @BotFather there, and copy the token.")
    token = _secret(f"Bot token (Enter {'keeps it' if telegram.token else 'skips Telegram'})")
    if token:
        username = one_line(check_token(token, telegram.api_url).username)
        print(f"The token works: she is at https://t.me/{username}")
    elif not telegram.token:
        return
    print("If you do not know your id, write to her while `hexflow run` is running: she tells you.")
    changes: dict[str, object] = {"telegram.token": token} if token else {}
    if owner_id := _answer("Your own Telegram user id", str(telegram.owner_id or "")):
        _refuse_a_childs(home, f"telegram:{owner_id}")
        changes["telegram.owner_id"] = int(owner_id) if owner_id.isdecimal() else owner_id
    save_settings(home.config, changes)
    if not has_extra():
        print(NO_EXTRA)


def _answer(question: str, default: str) -> str:
    try:
        return input(f"{question} [{default}]: " if default else f"{question}: ").strip() or default
    except EOFError:
        print("\nThe input ended. What was answered is saved.")
        raise typer.Exit from None


def _secret(question: str) -> str:
    if not sys.stdin.isatty():
        return _answer(question, "")
    return str(typer.prompt(question, default="", show_default=False, hide_input=True)).strip()
