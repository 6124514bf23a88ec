"""MiniLM, reading the product's own pieces, with a head for the labels."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from hexflow.language.emotion import LABELS
from hexflow.language.emotion.pieces import SHOUT, Vocabulary

OUTPUTS = len(LABELS) + 2
SIZE = 384
EMOJI = (range(0x2600, 0x27C0), range(0x1F300, 0x1F3FB), range(0x1F400, 0x1F650),
         range(0x1F910, 0x1F980))  # fmt: skip
STAND_INS = {"[pad]": "blank", SHOUT: "loud", "[name]": "john", "[religion]": "christian"}
LAYER_NAMES = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


@dataclass(frozen=True)
class Pretrained:
    vocabulary: Vocabulary
    vectors: Tensor
    ends: Tensor
    weights: dict[str, Tensor]

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Keep MiniLM's ASCII pieces. An emoji starts as the mean of the words in its name."""
        weights = {name: w.float() for name, w in load_file(folder / "model.safetensors").items()}
        table = weights["embeddings.word_embeddings.weight"]
        theirs = (folder / "vocab.txt").read_text("utf-8").split("\n")
        speller = Vocabulary(theirs)
        names = STAND_INS | {
            chr(code): unicodedata.name(chr(code)).lower() for block in EMOJI for code in block
        }
        vectors = {piece: table[speller.encode(name)].mean(0) for piece, name in names.items()}
        for number, piece in enumerate(theirs):
            if re.fullmatch(r"(##)?([a-z]+|[0-9]{1,2})|[!-~]", piece):
                vectors[piece] = table[number]
        ends = table[[theirs.index("[CLS]"), theirs.index("[SEP]")]]
        return cls(Vocabulary(list(vectors)), torch.stack(list(vectors.values())), ends, weights)


class Teacher(nn.Module):
    def __init__(self, pretrained: Pretrained) -> None:
        super().__init__()
        weights = pretrained.weights
        self.vectors = nn.Parameter(torch.cat([pretrained.vectors, pretrained.ends]))
        self.places = nn.Parameter(
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.norm = nn.LayerNorm(SIZE, eps=1e-12)
        self.norm.load_state_dict(
            {kind: weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")}
        )
        self.layers = nn.ModuleList(_layer(weights, f"encoder.layer.{n}") for n in range(6))
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(2 * SIZE, OUTPUTS)
        nn.init.constant_(self.head.bias, -3.0)

    def forward(self, numbers: Tensor) -> Tensor:
        start, end = len(self.vectors) - 2, len(self.vectors) - 1
        numbers = nn.functional.pad(nn.functional.pad(numbers, (1, 0), value=start), (0, 1))
        numbers = numbers.scatter(1, (numbers > 0).sum(1, keepdim=True), end)
        padding = numbers == 0
        state = nn.functional.embedding(numbers, self.vectors) + self.places[: numbers.shape[1]]
        state = self.dropout(self.norm(state))
        for layer in self.layers:
            state = layer(state, src_key_padding_mask=padding)
        mean = state.masked_fill(padding[..., None], 0).sum(1) / (~padding).sum(1, keepdim=True)
        return self.head(self.dropout(torch.cat([state[:, 0], mean], 1)))


def _layer(weights: dict[str, Tensor], prefix: str) -> nn.Module:
    layer = nn.TransformerEncoderLayer(
        SIZE, 12, 4 * SIZE, activation="gelu", layer_norm_eps=1e-12, batch_first=True
    )
    state = {}
    for kind in ("weight", "bias"):
        state[f"self_attn.in_proj_{kind}"] = torch.cat(
            [weights[f"{prefix}.attention.self.{n}.{kind}"] for n in ("query", "key", "value")]
        )
        for ours, theirs in LAYER_NAMES.items():
            state[f"{ours}.{kind}"] = weights[f"{prefix}.{theirs}.{kind}"]
    layer.load_state_dict(state)
    return layer
