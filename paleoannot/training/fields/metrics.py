"""Scores as Weber et al. define them, and the thresholds that serve each use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paleoannot.fields import FIELD_NAMES, USES

Labels = NDArray[np.bool_]
Numbers = NDArray[np.floating[Any]]
Thresholds = dict[str, list[float]]

_CUTS = np.linspace(0.04, 0.96, 47)
# Records this near a cut, in log-odds, count in part, so a rare field's cut does not hang on one of them.
_BLUR = 0.35


def f_score(precision: Any, recall: Any, beta: float) -> Any:
    return _ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def scores(truth: Labels, chosen: Labels, beta: float, per_field: bool = False) -> dict[str, Any]:
    """Macro is the f-score of mean precision and mean recall, over the fields that occur in `truth`."""
    hits, offered, wanted = (truth & chosen).sum(axis=0), chosen.sum(axis=0), truth.sum(axis=0)
    precision, recall = _ratio(hits, offered), _ratio(hits, wanted)
    macro = f_score(precision[wanted > 0].mean(), recall[wanted > 0].mean(), beta)
    micro = f_score(_ratio(hits.sum(), offered.sum()), _ratio(hits.sum(), wanted.sum()), beta)
    found: dict[str, Any] = {"macro": _rounded(macro), "micro": _rounded(micro)}
    if per_field:
        found["fields"] = {
            name: {"precision": _rounded(p), "recall": _rounded(r), "count": int(n)}
            for name, p, r, n in zip(FIELD_NAMES, precision, recall, wanted, strict=True)
        }
    return found


def scores_by_use(
    truth: Labels, probabilities: Numbers, thresholds: Thresholds, per_field: bool = False
) -> dict[str, Any]:
    return {
        use: scores(truth, probabilities >= thresholds[use], beta, per_field) for use, beta in USES.items()
    }


def choose_thresholds(truth: Labels, probabilities: Numbers, weights: Numbers) -> Thresholds:
    """For each use and field, the cut with the best weighted f-score."""
    log_odds, wanted = _log_odds(probabilities), weights @ truth
    hits, offered = [], []
    for cut in _log_odds(_CUTS):
        chosen = (1 + np.tanh((log_odds - cut) / (2 * _BLUR))) / 2
        hits.append(weights @ (chosen * truth))
        offered.append(weights @ chosen)
    precision, recall = _ratio(np.array(hits), np.array(offered)), _ratio(np.array(hits), wanted)
    best = [_CUTS[f_score(precision, recall, beta).argmax(axis=0)] for beta in USES.values()]
    # A stricter use never offers a field that a more lenient one does not.
    cuts = np.maximum.accumulate(np.where(wanted > 0, best, 0.5))
    return dict(zip(USES, cuts.round(2).tolist(), strict=True))


def _log_odds(probabilities: Numbers) -> Numbers:
    inside = np.clip(probabilities.astype(np.float64), 1e-6, 1 - 1e-6)
    return np.log(inside / (1 - inside))


def _ratio(above: Any, below: Any) -> Any:
    return above / np.maximum(below, 1e-12)


def _rounded(value: Any) -> float:
    return round(float(value), 4)
