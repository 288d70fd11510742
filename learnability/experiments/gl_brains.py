"""Graph tests on brains: Ghoshdastidar and von Luxburg's EEG Tables 1 to 4, and connectomes.

Each class of EEG segments is cut into parts, and each part gives a graph of correlations.
The paper cuts ``"by row"``, which spreads each recording over all four graphs. ``"by recording"``
keeps recordings whole. ``"mixed"`` gives the two groups different recordings but cuts by row within
a group, as happens whenever the paper compares two classes.
"""

import math
from functools import cache, partial
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
from scipy import sparse

from .. import datasets, graphs
from .._types import Array
from ..graphs import published
from . import gl_shared as gl
from .catalogue import Experiment, Rng, Rows, grid, labelled
from .claims import ALPHA, Claim, Claims, Rate, rate, select
from .gl_shared import PAPER, SLIDES
from .tables import read_table

CLASS_PAIRS = list(combinations_with_replacement(range(5), 2))
#: From Tables 1 to 4: Asymp-Normal's mean -ln p between the EEG classes 1-2, 1-3, ..., 4-5.
EEG_EVIDENCE = (47.5, 63.6, 176, 37.7, 1.0, 332, 37.1, 408, 61.8, 45.5)

#: Likewise the range of Asymp-TW's rejection rates for two classes, where it is not always 1.
EEG_TW = {
    (2, 2): (0.002, 0.002),
    (3, 3): (0, 0),
    (4, 4): (0.029, 0.029),
    (5, 5): (0.049, 0.049),
    (2, 3): (0, 0.001),
    (2, 5): (0.23, 0.26),
    (3, 5): (0.23, 0.26),
    (4, 5): (0.65, 0.70),
}


@cache
def recordings() -> Array:
    """The readings, with axes class, recording, segment and time."""
    data = datasets.eeg()
    order = np.lexsort((data.recording, data.group))
    return data.X.astype(np.float32)[order].reshape(5, 100, 23, -1)


def cut(rng: Rng, readings: Array, split: str, parts: int) -> list[Array]:
    """One class's segments in random parts. The first half of the parts is one group."""
    whole = {"by row": 1, "mixed": 2, "by recording": parts}[split]
    pools = np.array_split(rng.permutation(len(readings)), whole)
    rows = (readings[pool].reshape(-1, readings.shape[-1]) for pool in pools)
    return [
        pool[i] for pool in rows for i in np.array_split(rng.permutation(len(pool)), parts // whole)
    ]


def correlation_graph(segments: Array) -> Array:
    """Join the 10% of pairs of time points that are most correlated across the segments."""
    correlation = np.triu(np.corrcoef(segments, rowvar=False, dtype=np.float32) + 1, 1)
    edges = round(0.05 * correlation.size)
    upper = correlation >= np.sort(correlation, axis=None)[-edges]
    return upper | upper.T


def class_graphs(rng: Rng, split: str, m: int) -> Array:
    """Two groups of m graphs for each class: an array with axes class, group, graph, vertices."""
    drawn = [[correlation_graph(part) for part in cut(rng, c, split, 2 * m)] for c in recordings()]
    return np.reshape(drawn, (5, 2, m, *drawn[0][0].shape)).astype(np.float32)


def eeg(rng: Rng, *, split: str, method: str) -> Rows:
    groups = class_graphs(rng, split, 2)
    flat = groups.reshape(20, -1)
    gram = (flat @ flat.T).astype(float) / 2
    for a, b in CLASS_PAIRS:  # the first group of class a against the second group of class b
        if method == "Asymp-Normal":
            order = np.array([4 * a, 4 * a + 1, 4 * b + 2, 4 * b + 3])
            T = float(published.frobenius_statistic(gram, order))
            rejects, evidence = gl.normal_rejects(T), -published.normal_log_pvalue(T)
        else:
            A, B = (sparse.csr_array(G, dtype=float) for G in (groups[a, 0, 0], groups[b, 1, 0]))
            T = gl.clustered_tw(A, B, 10, rng)
            rejects, evidence = gl.tw_threshold() <= T, gl.tw_evidence(T)
        for measure, value in {"rejects": rejects, "-ln p": evidence}.items():
            yield {"class": a + 1, "other": b + 1, "measure": measure, "value": value}


def eeg_default(rng: Rng, *, split: str, m: int) -> Rows:
    groups = class_graphs(rng, split, m)
    for a, b in CLASS_PAIRS:
        rejects = gl.default_test(groups[a, 0], groups[b, 1], rng).pvalue <= ALPHA
        yield {"class": a + 1, "other": b + 1, "measure": "rejects", "value": rejects}


@cache
def connectomes(kept: float) -> tuple[Array, Array]:
    """Everyone's strongest correlations (or all the weights if ``kept`` is 1), and who is ill."""
    data = datasets.schizophrenia()
    if kept == 1:
        return data.correlation, data.patient
    pairs = data.correlation[:, *np.triu_indices(len(data.region), 1)]
    return data.correlation > np.quantile(pairs, 1 - kept, axis=1)[:, None, None], data.patient


def schizophrenia(rng: Rng, *, kept: float, shuffled: bool, resamples: int) -> Rows:
    """12 patients against 15 controls, in random order. ``shuffled`` makes the null true."""
    people, patient = connectomes(kept)
    patient = rng.permutation(patient) if shuffled else patient
    groups = rng.permutation(people[patient]), rng.permutation(people[~patient])
    pvalues = {"default": graphs.two_sample_test(*groups, n_resamples=resamples, rng=rng).pvalue}
    if kept < 1:
        pvalues |= {
            "Asymp-Chi2": graphs.asymp_chi2(*groups).pvalue,
            "Asymp-Normal": graphs.asymp_normal(*groups).pvalue,
            "Boot-Frobenius": graphs.boot_frobenius(*groups, rng=rng).pvalue,
        }
    for method, pvalue in pvalues.items():
        yield from labelled("measure", {"p": pvalue, "rejects": pvalue <= ALPHA}, method=method)


splits = partial(grid, split=["by row", "by recording", "mixed"])
EXPERIMENTS = {
    "gl-eeg": Experiment(
        "Asymp-Normal and Asymp-TW on graphs of EEG correlations",
        eeg,
        quick=splits(trials=3, method=["Asymp-Normal", "Asymp-TW"]),
        published=splits(trials=1000, method=["Asymp-Normal"])
        + splits(trials=200, method=["Asymp-TW"]),
        needs_data=True,
    ),
    "gl-eeg-default": Experiment(
        "The default graph test on graphs of EEG correlations",
        eeg_default,
        quick=grid(trials=1, split=["by recording"], m=[4]),
        published=splits(trials=60, m=[4]),
        needs_data=True,
    ),
    "graph-schizophrenia": Experiment(
        "Graph tests on the schizophrenia connectomes",
        schizophrenia,
        quick=grid(trials=2, kept=[0.2], shuffled=[False, True], resamples=[99]),
        published=grid(trials=20, kept=[0.1, 0.2, 0.3, 1], shuffled=[False], resamples=[999])
        + grid(trials=400, kept=[0.2], shuffled=[True], resamples=[99]),
        needs_data=True,
    ),
}


def brain_claims(results: Path) -> Claims:
    table = read_table(results / "gl-eeg.csv").rename(columns={"class": "one"})
    normal, tw = (select(table, method=method) for method in ("Asymp-Normal", "Asymp-TW"))
    ours = normal.query("split == 'by row' and measure == '-ln p' and one < other")
    allowed = 3 * math.sqrt(2) * ours["se"] + np.where(ours["mean"] > 100, 0.5, 0.05)
    yield Claim(
        f"{PAPER}, Tables 1 to 4",
        "Asymp-Normal's mean -ln p between the EEG classes 1-2, 1-3, ..., 4-5.",
        ", ".join(map(str, EEG_EVIDENCE)),
        ", ".join(f"{mean:.1f} ± {se:.1f}" for mean, se in ours[["mean", "se"]].to_numpy()),
        (np.abs(ours["mean"] - np.array(EEG_EVIDENCE)) <= allowed).all(),
        "Each must be within three standard errors of the difference, plus the paper's rounding.",
    )
    rows = select(tw, split="by row", measure="rejects")
    rates = {(row.one, row.other): Rate(row.mean, row.trials) for row in rows.itertuples()}
    shown = [(1, 1), (2, 5), (3, 5), (4, 5)]
    agree = sum(rates[pair].matches(*EEG_TW.get(pair, (1, 1))) for pair in rates)
    yield Claim(
        f"{PAPER}, Tables 1 to 4",
        "Asymp-TW's rejection rates on the EEG classes, such as 1-1, 2-5, 3-5 and 4-5.",
        "1, 0.23 to 0.26, 0.23 to 0.26, 0.65 to 0.70",
        ", ".join(str(rates[pair]) for pair in shown) + f"; {agree} of {len(rates)} rates agree",
        agree == len(rates),
        "All must be within three standard errors of the difference.",
    )
    within = normal.query("measure == 'rejects' and one == other")
    by_row = [rate(within, one=c, split="by row") for c in range(1, 6)]
    yield Claim(
        f"{PAPER}, Tables 1 to 4",
        "Asymp-Normal seldom finds a difference within an EEG class, split by row as published.",
        "at most 0.011",
        ", ".join(map(str, by_row)),
        all(level.matches(0, 0.011) for level in by_row),
        "Each class's rate must be within three standard errors of the published range.",
    )
    whole, mixed = (rate(within, one=1, split=split) for split in ("by recording", "mixed"))
    yield Claim(
        f"{PAPER}, Tables 1 to 4",
        "Asymp-Normal keeps its level within the seizure class, whatever the recordings.",
        "at most 0.011, split by row",
        f"{whole} split by recording, and {mixed} if a group's two graphs share their recordings",
        all(level.matches(0, 0.011) for level in (whole, mixed)),
        "Both rates must be within three standard errors of the published range. "
        "The paper's split by row puts each recording on both sides of the test.",
    )
    yield Claim(
        SLIDES,
        "Alzheimer's disease affects the brain network (10 patients, 10 controls, 68 regions).",
        "a conclusion, cited from Zajac et al. (2017)",
        "not measured",
        None,
        "The data is restricted. Chapter 15 uses public schizophrenia and mouse connectomes.",
    )


JUDGES = [brain_claims]
