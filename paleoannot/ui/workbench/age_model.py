"""An age model as ages against depth, with its dates and its 95% band."""

import numpy as np

from paleoannot.columns.age_depth import AgeDepth, age_depth
from paleoannot.lipd import Dataset
from paleoannot.lipd.age_models import age_models
from paleoannot.ui.content import ERROR, INK, MUTED, RULE, WARNING, Lines, joined, wrapped
from paleoannot.ui.plot import Trace, plot


def curves_of(dataset: Dataset) -> list[tuple[str, AgeDepth]]:
    """Each with its title. Slow, since it parses the ensembles."""
    found = ((model.method, age_depth(model)) for model in age_models(dataset))
    return [("Age model" + f" by {method}" * bool(method), curve) for method, curve in found if curve]


def age_depth_plot(curve: AgeDepth, width: int, height: int) -> Lines:
    traces = {
        "95% band": Trace(curve.depths, curve.low, "band", RULE, curve.high, "⣿"),
        "model": Trace(curve.depths, curve.ages, "line", INK, sign="─"),
    }
    kinds = ("dates", False, WARNING, "●"), ("uncalibrated 14C", True, ERROR, "○")
    for name, is_radiocarbon, style, sign in kinds:
        dates = [date for date in curve.dates if date.is_radiocarbon == is_radiocarbon]
        traces[name] = Trace([d.depth for d in dates], [d.age for d in dates], "marks", style, sign=sign)
    key = [(f"{each.sign} {name}", each.style) for name, each in traces.items() if np.size(each.ys)]
    legend = wrapped(joined([(f"age, {curve.age_units}", MUTED), *key], "  "), width, 2)
    return [*legend, *plot([*traces.values()], width, height - len(legend), f"depth, {curve.depth_units}")]
