"""The ranker: an LSTM along the chain, conditioned on the evidence."""

import torch
from torch import Tensor, nn

from paleoannot.ranking import layout
from paleoannot.ranking.model import Batch, Numbering

_WIDTH = 96
_STATE = 96
_HEAD = 192


class Network(nn.Module):
    def __init__(self, numbering: Numbering, dropout: float = 0.0) -> None:
        super().__init__()
        steps, groups, ways = len(layout.CHAIN), len(layout.GROUPS), max(len(numbering.ways), 1)
        self.features = nn.Parameter(torch.randn(max(numbering.feature_count, 1), _WIDTH) * 0.02)
        self.items = nn.Parameter(torch.randn(numbering.unanswered[-1] + 1, _WIDTH) * 0.3)
        self.gains = nn.Parameter(torch.ones(steps, groups, _WIDTH))
        self.steady = nn.Linear(len(layout.STEADY_GROUPS) * _WIDTH, _WIDTH)
        self.lstm = nn.LSTM(_WIDTH, _STATE, batch_first=True)
        self.head = nn.Linear(_STATE + 2 * _WIDTH, _HEAD)
        self.terms = nn.ModuleList(nn.Linear(_HEAD + _WIDTH, count) for count in numbering.row_counts)
        self.clues = nn.Linear(_HEAD, ways)
        self.clue_bias = nn.Parameter(torch.full((steps, ways), 0.25))
        self._dropout, self._rows = dropout, torch.from_numpy(numbering.rows)
        visible = [[layout.is_visible(group, field) for group in layout.GROUPS] for field in layout.CHAIN]
        self.visible: Tensor
        self.register_buffer("visible", torch.tensor(visible, dtype=torch.float)[:, :, None])

    def _dropped(self, values: Tensor) -> Tensor:
        """Dropout from random bytes, which is several times faster than torch's own on a CPU."""
        if not self.training:
            return values
        noise = torch.empty(values.numel() // 8, dtype=torch.int64).random_(-(2**63), None).view(torch.uint8)
        return values * ((noise.view_as(values) >= 256 * self._dropout) / (1 - self._dropout))

    def forward(self, groups: Tensor, chain: Tensor) -> tuple[Tensor, Tensor]:
        """Scores for every row of every field, and the weight of each sort of clue at each step.

        `groups` is [batch, group, width], the pooled features; `chain` is [batch, step], the answer
        before each step.
        """
        groups = self._dropped(groups)
        items = self.items[chain]
        steady = self.steady(groups[:, : len(layout.STEADY_GROUPS)].flatten(1))
        states, _ = self.lstm(items + steady[:, None])
        evidence = torch.einsum("bgw,sgw->bsw", groups, self.gains * self.visible)
        so_far = items.cumsum(1) / 2
        hidden = self._dropped(torch.relu(self.head(torch.cat([states, so_far, evidence], 2))))
        # The direct path lets one feature vote for one term, as in a linear model.
        both = torch.cat([hidden, evidence + so_far], 2).unbind(1)
        scores = torch.cat([layer(step) for layer, step in zip(self.terms, both, strict=True)], 1)
        return scores, self.clues(hidden) + 4 * self.clue_bias

    def logits(self, batch: Batch) -> Tensor:
        """[example, candidate], as `RankingModel.logits` gives them."""
        features, sizes, chain, candidates, ways, strengths = map(torch.from_numpy, batch)
        pooled = nn.functional.embedding_bag(features, self.features, sizes.cumsum(0) - sizes, mode="sum")
        groups = pooled * sizes.clamp(min=1).float().rsqrt()[:, None]
        rows, clue_weights = self(groups.view(len(chain), len(layout.GROUPS), -1), chain)
        logits: Tensor = rows.index_select(1, self._rows)
        votes = clue_weights.flatten().index_select(0, ways) * strengths
        return logits.flatten().index_add(0, candidates, votes).view_as(logits)
