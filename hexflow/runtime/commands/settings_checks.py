"""What changed settings would do at her next start, found out before they are saved."""

import os
from pathlib import Path

from hexflow.errors import UsageError
from hexflow.home.settings import Settings
from hexflow.memory.household import Household
from hexflow.memory.retention import too_old_count
from hexflow.models.embedded.catalogue import resolve
from hexflow.runtime.engine import Engine
from hexflow.schemas.names import account_key, name_in
from hexflow.schemas.talk import OWNER, named_account


def check_settings(engine: Engine, saved: Settings, coming: Settings) -> None:
    """Refuse what would keep her from starting, or would make the owner of someone else."""
    if (coming.api.host, coming.api.port) != (saved.api.host, saved.api.port):
        from hexflow.api.server import listener

        is_her_own = (engine.url or "").endswith(f":{coming.api.port}")
        listener(coming.api.model_copy(update={"port": 0}) if is_her_own else coming.api).close()
    for setting, was, folder in (
        ("backup.folder", saved.backup.folder, coming.backup.folder),
        ("analytics.archive", saved.analytics.archive, coming.analytics.archive),
    ):
        if folder and folder != was and not _can_be_a_folder(engine.home.path, folder):
            raise UsageError(f"{setting} is no path at which she could keep a folder.")
    has_server_variable = bool(os.environ.get("HEXFLOW_LLM__BASE_URL"))
    is_another = (coming.llm.base_url, coming.llm.model) != (saved.llm.base_url, saved.llm.model)
    if is_another and coming.llm.model and not (coming.llm.base_url or has_server_variable):
        resolve(coming.llm.model)
    before = _owners_accounts(saved)
    for setting, account in _owners_accounts(coming).items():
        if account != before.get(setting):
            _check_is_nobody_else(engine, setting, account)


def retention_question(engine: Engine, saved: Settings, coming: Settings) -> str | None:
    """For a retention period that is new or shorter."""
    days, before = coming.memory.retention_days, saved.memory.retention_days
    if days is None or (before is not None and days >= before):
        return None
    count = too_old_count(engine.store, engine.hub.now(), days)
    period = "1 day" if days == 1 else f"{days:,} days"
    return (
        f"At her next start this erases {count:,} of {engine.store.message_count():,} messages for "
        f"good, with her replies to them: all that are older than {period} and not pinned. Later "
        "ones go as they reach that age. What she learned from them stays. Save it?"
    )


def _can_be_a_folder(home: Path, folder: str) -> bool:
    try:
        os.scandir(home / Path(folder).expanduser()).close()
    except FileNotFoundError:
        return True
    except (OSError, ValueError, RuntimeError):  # The last is for `~` with an unknown user.
        return False
    return True


def _owners_accounts(settings: Settings) -> dict[str, str]:
    accounts = {"owner.name": named_account(settings.owner.name)}
    for service, bot in settings.bots.items():
        if bot.owner_id:
            accounts[f"{service}.owner_id"] = f"{service}:{bot.owner_id}"
    return accounts


def _check_is_nobody_else(engine: Engine, setting: str, account: str) -> None:
    household = Household(engine.store)
    people = household.people
    spoken = engine.store.column("SELECT account FROM names")
    for known in (*household.roles, *people.links, *spoken):
        if account_key(known) != account_key(account) or people.person(known) == OWNER:
            continue
        # An id that is only known to have written is most likely the owner's, who tried the bot.
        if household.has_profile(known) or any(map(name_in, people.accounts(known))):
            raise UsageError(
                f"{setting} would make you and {known} one person, with each other's memories. If "
                f'that is you, first run `hexflow link "{known}" owner`.'
            )
