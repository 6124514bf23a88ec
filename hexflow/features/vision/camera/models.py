"""The model files: from the owner's folder, or from their makers with a checksum."""

from dataclasses import dataclass
from pathlib import Path

from hexflow.errors import UsageError
from hexflow.models.downloads import DownloadError, RemoteFile, download, fetching, models_folder
from hexflow.models.progress import Progress, Say


def _from_google(task: str, name: str, size: int, sha256: str) -> RemoteFile:
    address = f"https://storage.googleapis.com/mediapipe-models/{task}/{Path(name).stem}/float16/1"
    return RemoteFile("mediapipe", "1", name, size, sha256, url=f"{address}/{name}")


FACE = _from_google(
    "face_detector",
    "blaze_face_short_range.tflite",
    229_746,
    "b4578f35940bf5a1a655214a1cce5cab13eba73c1297cd78e1a04c2380b0152f",
)
HANDS = _from_google(
    "hand_landmarker",
    "hand_landmarker.task",
    7_819_105,
    "fbc2a30080c3c557093b5ddfc334698132eb341044ccee322ccf8bcf3607cde1",
)
EXPRESSION = RemoteFile(
    "opencv/facial_expression_recognition",
    "main",
    "facial_expression_recognition_mobilefacenet_2022july.onnx",
    4_791_892,
    "4f61307602fc089ce20488a31d4e4614e3c9753a7d6c41578c854858b183e1a9",
)
OTHER_EXPRESSION = "expression.tflite"


@dataclass(frozen=True)
class SightModels:
    face: Path
    hands: Path
    expression: Path | None


def cache_folder() -> Path:
    return models_folder() / "sight"


def find_models(chosen: str | None, say: Say) -> SightModels:
    """Nothing is downloaded into a folder that the owner chose."""
    folder = Path(chosen).expanduser() if chosen else cache_folder()

    def find(file: RemoteFile) -> Path:
        target = folder / file.path
        if target.is_file():
            return target
        if chosen:
            raise UsageError(f"{folder} has no {file.path}. Put it there, or unset sight.models.")
        try:
            with fetching("sight", say), Progress(say) as progress:
                download(file, target, name=file.path, show=progress.show)
        except DownloadError as error:
            why = "it has the wrong checksum" if "wrong checksum" in str(error) else "no answer"
            raise DownloadError(
                f"Cannot download {file.url or file.repo}: {why}. "
                f"Try again, or save {file.path} in {folder}."
            ) from error
        return target

    face, hands = find(FACE), find(HANDS)
    other = folder / OTHER_EXPRESSION
    try:
        use_other = other.is_file() and not (folder / EXPRESSION.path).is_file()
        return SightModels(face, hands, other if use_other else find(EXPRESSION))
    except (DownloadError, UsageError) as error:
        say(f"She sees no expressions for now. {error}")
        return SightModels(face, hands, None)
