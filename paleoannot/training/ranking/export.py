"""Several trained networks as one ONNX file."""

import copy
import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from paleoannot.ranking import layout
from paleoannot.ranking.model import NETWORK_FILE, Numbering, network_inputs
from paleoannot.training.ranking.network import Network

_LARGE = 10_000


def _as_bytes(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """The matrix as bytes, and the scale of each row."""
    scales = np.abs(matrix).max(axis=-1, keepdims=True).clip(min=1e-9) / 127
    return (matrix / scales).round().astype(np.int8), scales


class _Ensemble(nn.Module):
    """Features are most of the size, so they share one table, of bytes with a scale for each row."""

    def __init__(self, networks: Sequence[Network]) -> None:
        super().__init__()
        table, scales = _as_bytes(np.hstack([network.features.detach().numpy() for network in networks]))
        self.scales: Tensor
        self.table: Tensor
        self.register_buffer("scales", torch.from_numpy(scales))
        self.register_buffer("table", torch.from_numpy(table))
        self.members = nn.ModuleList(map(copy.deepcopy, networks))
        for member in self.members:
            del member.features

    def forward(self, features: Tensor, starts: Tensor, ends: Tensor, chain: Tensor) -> tuple[Tensor, Tensor]:
        sums = (self.table[features].float() * self.scales[features]).cumsum(0)
        pooled = (sums[ends] - sums[starts]) / (ends - starts).float().clamp(min=1).sqrt()[:, :, None]
        shares = torch.split(pooled, self.table.shape[1] // len(self.members), 2)
        scored = [member(groups, chain) for member, groups in zip(self.members, shares, strict=True)]
        rows, clue_weights = (torch.stack(each).mean(0) for each in zip(*scored, strict=True))
        return rows, clue_weights


def export(networks: Sequence[Network], numbering: Numbering, folder: Path) -> None:
    blank = numbering.encode({}, (), {})
    sample = network_inputs(numbering.batch([blank] * 2, np.ones((2, len(layout.GROUPS)), bool)))
    written = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but takes a second and keeps the LSTM as one operator.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Ensemble(networks).eval(),
            tuple(map(torch.from_numpy, sample.values())),
            written,  # type: ignore[arg-type]
            dynamo=False,
            input_names=list(sample),
            output_names=["rows", "clue_weights"],
            dynamic_axes={
                "features": {0: "n"},
                **{name: {0: "batch"} for name in ("starts", "ends", "chain", "rows", "clue_weights")},
            },
        )
    model = onnx.load_from_string(written.getvalue())
    _store_as_bytes(model.graph)
    onnx.helper.set_model_props(model, {"sizes": numbering.sizes})
    (folder / NETWORK_FILE).write_bytes(model.SerializeToString())


def _store_as_bytes(graph: onnx.GraphProto) -> None:
    """Keep each large matrix as bytes and a scale for each row. onnxruntime restores it once, on loading."""
    for stored in [each for each in graph.initializer if each.data_type == onnx.TensorProto.FLOAT]:
        matrix, name = onnx.numpy_helper.to_array(stored), stored.name
        if matrix.ndim < 2 or matrix.size < _LARGE or matrix.shape[-1] == 1:
            continue
        rounded, scales = _as_bytes(matrix)
        graph.initializer.remove(stored)
        graph.initializer.append(onnx.numpy_helper.from_array(rounded, f"{name}.bytes"))
        graph.initializer.append(onnx.numpy_helper.from_array(scales, f"{name}.scales"))
        widen = onnx.helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.wide"], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, onnx.helper.make_node("Mul", [f"{name}.wide", f"{name}.scales"], [name]))
        graph.node.insert(0, widen)
