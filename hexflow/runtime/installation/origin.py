"""How this Hexflow was installed, as its installer noted in `direct_url.json`."""

import json
import re
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.requirements import Requirement

import hexflow
from hexflow.errors import HexflowError, UsageError
from hexflow.runtime.installation.programs import output_of, succeeds

KEPT_URL = "hexflow_origin.json"
"""A kept wheel's copy of `direct_url.json`, which would otherwise name only that wheel."""

Installer = Literal["pip", "uv", "uv tool"]


@dataclass(frozen=True)
class Origin:
    version: str
    installer: Installer
    extras: tuple[str, ...]
    url: str
    """Empty if nothing was noted."""
    editable: bool = False
    revision: str = ""
    """The branch, tag or commit that was asked for, with a git URL."""
    commit: str = ""

    @property
    def label(self) -> str:
        return f"{self.version} ({self.commit[:8]})" if self.commit else self.version

    @property
    def folder(self) -> Path | None:
        """The source folder, if it came from one."""
        return path if (path := _path(self.url)) and path.is_dir() else None

    @property
    def clone(self) -> Path | None:
        return self.folder if self.folder and (self.folder / ".git").exists() else None

    def next_source(self, given: str | None) -> str:
        """Always an address. Hexflow is in no index, and a package of its name is a stranger's."""
        if self.editable and (given or not self.clone):
            remedy = "leave out --from" if self.clone else "it is no git clone: update it yourself"
            raise UsageError(f"This Hexflow runs from {self.folder}, so {remedy}.")
        if given:
            return _address(given)
        if not self.url or self.url.endswith(".whl") or (_path(self.url) and not self.folder):
            raise UsageError(
                "This Hexflow came from a file, which has no newer version. Name one: "
                "`hexflow upgrade --from` a wheel or a git+https:// address."
            )
        repository, mark, fragment = self.url.partition("#")
        return f"{repository}{self.revision and f'@{self.revision}'}{mark}{fragment}"


def installed() -> metadata.Distribution:
    try:
        return metadata.distribution("hexflow")
    except metadata.PackageNotFoundError:
        raise HexflowError("This Hexflow was not installed, so it cannot be upgraded.") from None


def noted_url(package: metadata.Distribution) -> str:
    return package.read_text(KEPT_URL) or package.read_text("direct_url.json") or "{}"


def find_origin() -> Origin:
    package = installed()
    noted = json.loads(noted_url(package))
    url, git = noted.get("url", ""), noted.get("vcs_info", {})
    editable, commit = noted.get("dir_info", {}).get("editable", False), git.get("commit_id", "")
    if git:
        url = f"{git['vcs']}+{url}"
    if subdirectory := noted.get("subdirectory"):
        url += f"#subdirectory={subdirectory}"
    if editable and (folder := _path(url)) and succeeds("git", "-C", folder, "rev-parse", "HEAD"):
        commit = output_of("git", "-C", folder, "rev-parse", "HEAD")
    revision = git.get("requested_revision", "")
    root = _path(url) if editable else Path(str(package.locate_file("")))
    if not (root and Path(hexflow.__file__).resolve().is_relative_to(root.resolve())):
        raise HexflowError(f"This is not the Hexflow that is installed in {root}. Run that one.")
    return Origin(
        package.version, _installer(package), _extras(package), url, editable, revision, commit
    )


def _installer(package: metadata.Distribution) -> Installer:
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return "uv tool"
    return "uv" if (package.read_text("INSTALLER") or "").strip() == "uv" else "pip"


def _extras(package: metadata.Distribution) -> tuple[str, ...]:
    """No installer notes them, so an extra counts as chosen if all that it needs is there."""
    needs = [Requirement(line) for line in package.requires or ()]

    def is_whole(extra: str) -> bool:
        wanted = (n for n in needs if n.marker and n.marker.evaluate({"extra": extra}))
        return all(any(metadata.distributions(name=need.name)) for need in wanted)

    return tuple(filter(is_whole, package.metadata.get_all("Provides-Extra", [])))


def _address(given: str) -> str:
    if re.fullmatch(r"(git\+(https?|ssh|file)|https?|file)://\S+", given):
        return given
    if (path := Path(given).expanduser()).exists():
        return path.resolve().as_uri()
    raise UsageError(f"{given} is neither a file, nor a folder, nor a git+https:// address.")


def _path(url: str) -> Path | None:
    parts = urlsplit(url)
    return Path(url2pathname(parts.path)) if parts.scheme == "file" else None
