"""The product's network, in a form that can be trained."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from distilling.teacher import OUTPUTS, SIZE
from hexflow.language.emotion.network import Floats, Network

VECTOR = 128
FILTERS = 160


class Student(nn.Module):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        # A shared projection moves every word, even those that training never meets.
        self.pretrained = nn.Buffer((vectors - vectors.mean(0)) / vectors.std())
        self.project = nn.Linear(SIZE, VECTOR, bias=False)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(vectors), VECTOR), freeze=False)
        self.convolutions = nn.ModuleList(
            nn.Linear(3 * size, FILTERS) for size in (VECTOR, FILTERS)
        )
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(3 * FILTERS, OUTPUTS)
        nn.init.constant_(self.head.bias, -3.0)

    def forward(self, numbers: Tensor) -> Tensor:
        present = (numbers > 0)[..., None]
        state = self.dropout(self._vectors(numbers)) * present
        pooled = []
        for depth, convolution in enumerate(self.convolutions):
            reach = 2**depth
            padded = nn.functional.pad(state, (0, 0, reach, reach))
            windows = torch.cat([padded[:, : -2 * reach], state, padded[:, 2 * reach :]], 2)
            state = convolution(windows).relu() * present
            pooled.append(state.amax(1))
        pooled.append(state.sum(1) / present.sum(1).clamp(min=1))
        return self.head(torch.cat(pooled, 1))

    @torch.no_grad()
    def export(self, pieces: Sequence[str], thresholds: Floats) -> Network:
        vectors = self._vectors(torch.arange(len(pieces))).cpu().numpy()
        scales = np.abs(vectors).max(axis=1) / 127
        return Network(
            pieces=pieces,
            vectors=np.round(vectors / scales[:, None]).astype(np.int8),
            scales=scales,
            convolutions=tuple(_matrix(layer) for layer in self.convolutions),
            head=_matrix(self.head),
            thresholds=thresholds,
        )

    def _vectors(self, numbers: Tensor) -> Tensor:
        return self.project(self.pretrained[numbers]) + self.own(numbers)


def _matrix(layer: nn.Linear) -> Floats:
    return torch.cat([layer.weight.T, layer.bias[None]]).cpu().numpy()
