"""The picture that each result's ``plot`` method draws."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from ..estimator import Estimate, Forecast
from ..graphs import GraphTestResult
from ..planning import AddedValue, FeatureRanking, SharedModel
from .style import COLORS, REFERENCE


def plot_estimate(result: Estimate, ax: Axes | None = None) -> Axes:
    """Draw the nested intervals: a cut at height 0.95 gives the 95% interval."""
    ax = ax or plt.subplots()[1]
    levels = np.linspace(0, 0.999, 200)
    lows, highs = result.quantile((1 - levels) / 2), result.quantile((1 + levels) / 2)
    ax.fill_betweenx(levels, lows, highs, color=COLORS[0], alpha=0.25, linewidth=0)
    level, (low, high) = result.confidence_level, result.confidence_interval
    ax.plot([low, high], [level] * 2, "|-", color=COLORS[0], label=f"{100 * level:g}% interval")
    ax.plot(result.estimate, level, "o", color=COLORS[0], label="estimate")
    baseline = getattr(result, "baseline_error", None)
    if baseline is None:
        ax.set(xlabel="best linear $R^2$", xlim=(-0.01, 1.01))
    else:
        ax.axvline(baseline, **REFERENCE, label="commoner class")
        ax.set(xlabel="best linear classifier's error", xlim=(-0.005, 1.05 * max(baseline, high)))
    ax.set(ylabel="confidence level", ylim=(0, 1.02))
    ax.legend()
    return ax


def plot_forecast(result: Forecast, ax: Axes | None = None) -> Axes:
    """Draw the forecast learning curve, its interval and the ceiling."""
    ax = ax or plt.subplots()[1]
    order = np.argsort(result.sample_sizes)
    sizes, low, high = result.sample_sizes[order], result.low[order], result.high[order]
    band = f"{100 * result.confidence_level:g}% interval"
    ax.plot(sizes, result.estimate[order], "o-", color=COLORS[0], label="forecast")
    ax.fill_between(sizes, low, high, color=COLORS[0], alpha=0.25, label=band)
    ax.axhline(result.ceiling.estimate, **REFERENCE, label="unlimited data")
    ax.set(xscale="log", xlabel="training samples", ylabel="test $R^2$ of tuned ridge")
    ax.set_ylim(bottom=0)
    ax.legend()
    return ax


def plot_graph_test(result: GraphTestResult, ax: Axes | None = None) -> Axes:
    """Draw the p-values of the test, its components and up to ten vertices that differ."""
    ax = ax or plt.subplots(layout="constrained")[1]
    pvalue_of = dict(zip(result.nodes, result.vertex_pvalues, strict=True))
    kinds = {
        "combined test": [("overall", result.pvalue)],
        "component, unadjusted": list(result.component_pvalues.items()),
        "vertex, adjusted": [(str(v), pvalue_of[v]) for v in result.differing_vertices[:10]],
    }
    names: list[str] = []
    for (kind, points), color, marker in zip(kinds.items(), COLORS, "Dos", strict=False):
        if points:
            heights = range(len(names), len(names) + len(points))
            ax.plot([p for _, p in points], heights, marker, color=color, label=kind, markersize=6)
            names += [name if len(name) <= 30 else name[:29] + "…" for name, _ in points]
    ax.axvline(result.alpha, **REFERENCE, label=f"level {result.alpha:g}")
    ax.set_yticks(range(len(names)), names, parse_math=False, usetex=False)
    ax.set(
        xscale="log",
        xlim=(min(result.alpha, 1 / len(result.null_distribution)) / 2, 1.3),
        ylim=(len(names) - 0.5, -0.5),
        xlabel="p-value",
        title=f"{result.null.capitalize()} null{'' if result.conclusive else ': not conclusive'}",
    )
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def plot_ranking(result: FeatureRanking, ax: Axes | None = None) -> Axes:
    """Draw each set's estimate and interval, highest first."""
    rows = [(str(k), fit.estimate, *fit.confidence_interval) for k, fit in result.estimates.items()]
    return _intervals(rows, "best linear $R^2$", result.confidence_level, ax)


def plot_added_value(result: AddedValue, ax: Axes | None = None) -> Axes:
    """Draw the base set's R² and the gain."""
    rows = [
        ("base set", result.base_estimate, *result.base_interval),
        ("gain", result.estimate, *result.confidence_interval),
    ]
    return _intervals(rows, "best linear $R^2$", result.confidence_level, ax)


def plot_shared_model(result: SharedModel, ax: Axes | None = None) -> Axes:
    """Draw the similarity on its scale from opposite to equal."""
    rows = [(result.verdict, result.estimate, *result.confidence_interval)]
    ax = _intervals(rows, "similarity of the models", result.confidence_level, ax)
    ax.set_xticks(
        [-1, -0.5, 0, 0.5, 1], ["−1\nopposite", "−0.5", "0\nunrelated", "0.5", "1\nequal"]
    )
    ax.set_xlim(-1.04, 1.04)
    return ax


def _intervals(
    rows: Sequence[tuple[str, float, float, float]], what: str, level: float, ax: Axes | None
) -> Axes:
    """One line for each (name, estimate, low, high), from the top down."""
    ax = ax or plt.subplots(figsize=(6.4, 1.2 + 0.4 * len(rows)), layout="constrained")[1]
    for i, (_, estimate, low, high) in enumerate(rows):
        ax.plot([low, high], [i, i], "|-", color=COLORS[0], markersize=8)
        ax.plot(estimate, i, "o", color=COLORS[0], markersize=6)
    ax.set_yticks(range(len(rows)), [row[0] for row in rows], parse_math=False, usetex=False)
    label = f"{what}, with {100 * level:g}% interval"
    ax.set(xlabel=label, xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5))
    return ax
