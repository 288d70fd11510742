"""What the exact test and the dependence test return."""

import dataclasses
from collections.abc import Hashable
from typing import TYPE_CHECKING

from .._result import Result
from .._types import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class DependenceResult(Result):
    """The outcome of :func:`dependence_test`."""

    #: Small if graphs of one group differ by more than independent edges allow.
    pvalue: float
    #: Each statistic divided by its mean under independent edges, so about 1 if they are.
    dispersion: dict[str, float]

    def summary(self) -> str:
        ratios = ", ".join(f"{name} {ratio:,.2f}" for name, ratio in self.dispersion.items())
        return (
            f"Test of independent edges: p = {self.pvalue:.3g}.\n"
            f"Variation within groups (1 if independent): {ratios}."
        )


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class GraphTestResult(Result):
    """The outcome of :func:`two_sample_test`."""

    #: The p-value for "both groups have the same distribution". It is never 0.
    pvalue: float
    #: ``"graph"`` if whole graphs were relabelled, ``"edge"`` if edges were dealt out afresh.
    null: str
    #: What the p-value rests on, in words.
    assumption: str
    #: False if the test could not have rejected, or if the data contradict its assumption.
    conclusive: bool
    #: Why the result is not conclusive and what would help; empty if it is conclusive.
    note: str
    #: The level that ``conclusive`` and ``differing_vertices`` refer to.
    alpha: float
    #: The smallest p-value among the data and its resamples.
    smallest_pvalue: float
    #: Each component's own p-value, not adjusted for there being several.
    component_pvalues: dict[str, float]
    #: The vertices with ``vertex_pvalues <= alpha``, clearest first; none if not conclusive.
    differing_vertices: tuple[Hashable, ...]
    #: Unbiased estimate of ‖P − Q‖²_F, which can be negative; None if a group has one graph.
    squared_distance: float | None
    #: The check of independent edges, if it was run.
    dependence: DependenceResult | None
    #: The numbers of graphs in the two groups.
    group_sizes: tuple[int, int]
    #: The combined score; larger is more extreme.
    statistic: float
    #: The scores of the data and its resamples; ``pvalue`` is the share that reach ``statistic``.
    null_distribution: Array
    #: The vertices' labels, in the order of ``vertex_pvalues``.
    nodes: tuple[Hashable, ...]
    #: For each vertex, a p-value for "its edges have the same distribution in both groups",
    #: adjusted so that the chance of naming any vertex wrongly is at most ``alpha``.
    vertex_pvalues: Array

    def summary(self) -> str:
        if not self.conclusive:
            verdict = "Not conclusive"
        elif self.pvalue <= self.alpha:
            verdict = "The groups differ"
        else:
            verdict = "No overall difference found"
        m1, m2 = self.group_sizes
        parts = ", ".join(f"{name} {p:.3g}" for name, p in self.component_pvalues.items())
        lines = [
            f"{verdict}: p = {self.pvalue:.3g} (smallest attainable {self.smallest_pvalue:.3g}).",
            self.note,
            f"Graphs: {m1} against {m2}, on {len(self.nodes):,} vertices.",
            f"The {self.null} null assumes {self.assumption}.",
            self.dependence.summary() if self.dependence else "",
            f"Components' p-values: {parts}.",
            self._where() if self.conclusive else "",
        ]
        if self.squared_distance is not None:
            lines.append(f"Estimated squared Frobenius distance: {self.squared_distance:.4g}.")
        return "\n".join(filter(None, lines))

    def _where(self) -> str:
        names = ", ".join(map(str, self.differing_vertices[:10])) or "none found"
        more = len(self.differing_vertices) - 10
        names += f" and {more:,} more" if more > 0 else ""
        return f"Vertices that differ (family-wise error {self.alpha:g}): {names}."

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the p-values of the test, of its components and of the clearest vertices."""
        from ..plots.results import plot_graph_test

        return plot_graph_test(self, ax)
