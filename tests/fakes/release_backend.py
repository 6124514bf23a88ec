"""The build back end of a test's releases. It needs no network, and takes no time."""

import json
import zipfile
from pathlib import Path


def write_wheel(folder, name, version, files, metadata=""):
    info = f"{name}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    if name == "hexflow":
        files[f"{info}/entry_points.txt"] = "[console_scripts]\nhexflow = hexflow.cli:main\n"
    files[f"{info}/RECORD"] = "".join(f"{file},,\n" for file in [*files, f"{info}/RECORD"])
    wheel = Path(folder, f"{name}-{version}-py3-none-any.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for file, content in files.items():
            archive.writestr(file, content)
    return wheel


def build_wheel(folder, config_settings=None, metadata_directory=None):
    return _build(folder, {"hexflow/__init__.py": Path("hexflow/__init__.py").read_text()})


def build_editable(folder, config_settings=None, metadata_directory=None):
    return _build(folder, {"a_clone.pth": f"{Path.cwd()}\n"})


def _build(folder, files):
    release = json.loads(Path("release.json").read_text())
    files["libraries.pth"] = f"{release['libraries']}\n"
    return write_wheel(folder, "hexflow", release["version"], files, release["metadata"]).name
