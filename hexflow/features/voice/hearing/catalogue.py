"""The sizes of Whisper, which one suits the machine, and getting it into the cache."""

import os
import shutil
from pathlib import Path

from hexflow.features.voice.hearing.extra import voice_extra
from hexflow.models.downloads import (
    RemoteFile,
    bytes_missing,
    download,
    fetching,
    models_folder,
    require_room,
)
from hexflow.models.progress import Progress, Say

_TOKENIZER = "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"
_CORES_FOR_SMALL = 12


def _files(
    size: str, revision: str, weights: tuple[int, str], config: str, generation: str
) -> tuple[RemoteFile, ...]:
    repo = f"openai/whisper-{size}"
    return (
        RemoteFile(repo, revision, "config.json", 2_000, config),
        RemoteFile(repo, revision, "generation_config.json", 4_000, generation),
        RemoteFile(repo, revision, "tokenizer.json", 2_480_466, _TOKENIZER),
        RemoteFile(repo, revision, "model.safetensors", *weights),
    )


SIZES = {
    "tiny": _files(
        "tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        (151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"),
        "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
        "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
    ),
    "base": _files(
        "base",
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        (290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
        "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
        "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    ),
    "small": _files(
        "small",
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        (966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
        "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
        "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
    ),
}


def size_for(cores: int) -> str:
    """Never tiny, which gets one word in five wrong. A cached size spares a download."""
    choices = ["small", "base"] if cores >= _CORES_FOR_SMALL else ["base"]
    return next((size for size in choices if _folder(size).exists()), choices[0])


def fetch_whisper(size: str, say: Say) -> Path:
    """The folder of the converted model. This blocks, and makes no request if it is there."""
    folder = _folder(size)
    if folder.exists():
        return folder
    with voice_extra():
        from hexflow.features.voice.hearing.convert import convert

    with Progress(say) as progress, fetching(folder.name, say):
        if folder.exists():
            return folder
        source, files = folder.with_suffix(".source"), SIZES[size]
        converted = files[-1].size // 3
        require_room(converted + sum(bytes_missing(file, source / file.path) for file in files))
        for file in files:
            download(file, source / file.path, name=folder.name, show=progress.show)
        progress.say(f"Converting {folder.name}.")
        draft = source / "converted"
        convert(source, draft)
        for path in draft.iterdir():
            with path.open("r+b") as written:
                os.fsync(written.fileno())
        draft.replace(folder)
        shutil.rmtree(source)
    return folder


def _folder(size: str) -> Path:
    return models_folder() / f"whisper-{size}"
