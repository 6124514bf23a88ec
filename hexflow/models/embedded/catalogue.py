"""The chat models that Hexflow can fetch by name."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hexflow.errors import UsageError
from hexflow.models.downloads import RemoteFile, models_folder

Quantisation = Literal["Q4_0", "Q8_0"]


@dataclass(frozen=True)
class Model:
    name: str
    about: str
    size: int
    """Bytes of the GGUF file, roughly."""
    memory: int
    """Bytes that it takes while it runs, context included, roughly."""
    gguf: RemoteFile | None = None
    """The makers' own."""
    source: tuple[RemoteFile, ...] = ()
    """Safetensors with their config, to convert where the hub serves no GGUF."""
    convert_to: Quantisation = "Q4_0"

    @property
    def path(self) -> Path:
        return models_folder() / f"{self.name}.gguf"

    @property
    def cached(self) -> bool:
        return self.path.is_file()

    @property
    def pending(self) -> Path:
        """A file that exists from the start of a fetch until it works, or fails for good."""
        return models_folder() / f".{self.name}.pending"

    @property
    def download_size(self) -> int:
        return self.gguf.size if self.gguf else sum(file.size for file in self.source)


def _files(repo: str, revision: str, *files: tuple[str, int, str]) -> tuple[RemoteFile, ...]:
    return tuple(RemoteFile(repo, revision, *file) for file in files)


def _smollm2(
    size: str, *, revision: str, config: str, weights: str, weights_size: int
) -> tuple[RemoteFile, ...]:
    repo = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    tokenizer = "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"
    template = "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"
    return (
        RemoteFile(repo, revision, "config.json", 900, config),
        RemoteFile(repo, revision, "tokenizer.json", 2_104_556, tokenizer),
        RemoteFile(repo, revision, "tokenizer_config.json", 3_764, template),
        RemoteFile(repo, revision, "model.safetensors", weights_size, weights),
    )


QWEN3_8B = Model(
    name="qwen3-8b",
    about="The best; needs a GPU",
    size=5_030_000_000,
    memory=7_500_000_000,
    gguf=RemoteFile("Qwen/Qwen3-8B-GGUF", "main", "Qwen3-8B-Q4_K_M.gguf", 5_030_000_000),
)
QWEN3_4B = Model(
    name="qwen3-4b",
    about="For a fast CPU or a small GPU",
    size=2_500_000_000,
    memory=5_000_000_000,
    gguf=RemoteFile("Qwen/Qwen3-4B-GGUF", "main", "Qwen3-4B-Q4_K_M.gguf", 2_500_000_000),
)
GRANITE_2B = Model(
    name="granite-3.3-2b",
    about="Runs on two cores",
    size=1_480_000_000,
    memory=4_000_000_000,
    gguf=RemoteFile(
        "ibm-granite/granite-3.3-2b-instruct-GGUF",
        "7cdf86ccd1f1bb3491c9b7017b033f2e51367397",
        "granite-3.3-2b-instruct-Q4_0.gguf",
        1_453_389_088,
        "d5da3f5bb5a6ae442f830bdde0df4fcccb7e8bd395dc9ee5d28e704db4065592",
    ),
    source=_files(
        "ibm-granite/granite-3.3-2b-instruct",
        "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
        ("config.json", 787, "9202d328d8368958aab7dad89a8e6aa35c250b3a2eedd2d8850ee0bcceca65f6"),
        (
            "tokenizer.json",
            3_476_578,
            "91168e938f05796aa6dcca7e485e4b30ab52785320c7a6391ecef86e6c84681e",
        ),
        (
            "tokenizer_config.json",
            9_930,
            "f65a6a5a911424c85f157c40cfbdf06e025814c755480ba2e998d7fba1178664",
        ),
        (
            "model-00001-of-00002.safetensors",
            4_999_999_840,
            "12880d33c0ad4726af5cf8c07406905f9b496253c58ee46f52be8bde8ccf2254",
        ),
        (
            "model-00002-of-00002.safetensors",
            67_121_712,
            "a8757c5bf7627933e7fddbd9bab0533491b4dc0962820e0617f356ca1a379ffa",
        ),
    ),
)
SMOLLM3_3B = Model(
    name="smollm3-3b",
    about="Runs on two cores, but is duller",
    size=1_850_000_000,
    memory=4_700_000_000,
    source=_files(
        "HuggingFaceTB/SmolLM3-3B",
        "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        ("config.json", 1_915, "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"),
        (
            "tokenizer.json",
            17_208_819,
            "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
        ),
        (
            "model-00001-of-00002.safetensors",
            4_966_315_264,
            "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
        ),
        (
            "model-00002-of-00002.safetensors",
            1_183_919_744,
            "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
        ),
    ),
)
SMOLLM2_1_7B = Model(
    name="smollm2-1.7b",
    about="Quicker, but often wrong",
    size=1_020_000_000,
    memory=4_500_000_000,
    source=_smollm2(
        "1.7B",
        revision="31b70e2e869a7173562077fd711b654946d38674",
        config="994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
        weights="f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
        weights_size=3_422_777_952,
    ),
)
SMOLLM2_360M = Model(
    name="smollm2-360m",
    about="Quick, but loses the thread",
    size=390_000_000,
    memory=1_000_000_000,
    source=_smollm2(
        "360M",
        revision="a10cc1512eabd3dde888204e902eca88bddb4951",
        config="224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
        weights="e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
        weights_size=723_674_912,
    ),
    convert_to="Q8_0",
)
SMOLLM2_135M = Model(
    name="smollm2-135m",
    about="For tests",
    size=145_000_000,
    memory=550_000_000,
    source=_smollm2(
        "135M",
        revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
        config="8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
        weights="5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
        weights_size=269_060_552,
    ),
    convert_to="Q8_0",
)

CATALOGUE = {
    model.name: model
    for model in (
        QWEN3_8B,
        QWEN3_4B,
        GRANITE_2B,
        SMOLLM3_3B,
        SMOLLM2_1_7B,
        SMOLLM2_360M,
        SMOLLM2_135M,
    )
}


def resolve(name: str) -> Model | Path:
    """What `llm.model` means when no server is set: a model above, or a GGUF file."""
    if name.lower() in CATALOGUE:
        return CATALOGUE[name.lower()]
    try:
        path = Path(name).expanduser().absolute()
        with path.open("rb") as file:
            is_gguf = file.read(4) == b"GGUF"
    except (OSError, ValueError, RuntimeError):
        raise UsageError(
            f"The model {name!r} is neither a readable file nor one of {', '.join(CATALOGUE)}. "
            "For a model on a server, set llm.base_url too."
        ) from None
    if not is_gguf:
        raise UsageError(f"{path} is not a GGUF file. `hexflow models` lists models to fetch.")
    return path
