"""Planted clusters in graphs and in Gaussian mixtures: who finds them, and from which signal."""

import functools
from pathlib import Path

import networkx as nx
import numpy as np

from .. import clustering, datasets
from ..clustering import amp, belief_propagation, cluster_graph, overlap
from ..simulate import gaussian_mixture, planted_partition
from .catalogue import Experiment, Rng, Rows, grid, labelled
from .claims import Claim, Claims, find, shown
from .tables import read_table

TEXTBOOK = {
    "Bethe Hessian": "bethe-hessian",
    "non-backtracking": "non-backtracking",
    "adjacency": "adjacency",
}


@functools.cache
def trained_weights(c: float) -> tuple[float, float]:
    """The network is trained once, on four small graphs at SNR 1.5, and then used at every SNR."""
    rng = np.random.default_rng(0)
    examples = [planted_partition(2000, 2, c=c, lam=np.sqrt(1.5 / c), rng=rng) for _ in range(4)]
    return clustering.train_network(examples, rng=rng)


def graph(rng: Rng, *, n: int, c: float, snr: float) -> Rows:
    """Two groups in a sparse graph: each method's overlap."""
    lam = np.sqrt(snr / c)
    A, truth = planted_partition(n, 2, c=c, lam=lam, rng=rng)
    found = {
        "belief propagation": belief_propagation(A, 2, lam=lam, rng=rng).labels,
        "default": cluster_graph(A, 2, rng=rng),
        "network": clustering.message_passing_network(A, trained_weights(c), rng=rng) > 0,
    }
    for name, method in TEXTBOOK.items():
        found[name] = cluster_graph(A, 2, method=method, assortative=True, rng=rng)
    return labelled("method", {name: overlap(truth, labels) for name, labels in found.items()})


def exact(rng: Rng, *, n: int, a: float, b: float) -> Rows:
    """Whether the semidefinite relaxation finds every label, at logarithmic degree."""
    A, truth = planted_partition(n, 2, c=(a + b) / 2 * np.log(n), lam=(a - b) / (a + b), rng=rng)
    labels = cluster_graph(A, 2, method="sdp", assortative=True, rng=rng)
    yield {"value": overlap(truth, labels) == 1}


def real(rng: Rng, *, graph: str) -> Rows:
    """Real graphs with known groups: how many vertices each method misplaces."""
    if graph == "karate":
        club = nx.karate_club_graph()
        A = nx.to_scipy_sparse_array(club, weight=None)
        truth = np.array([club.nodes[member]["club"] for member in club])
    else:
        network = datasets.polblogs() if graph == "political blogs" else datasets.football()
        A, truth = network.adjacency, network.labels
    n, k = truth.size, np.unique(truth).size
    for name, method in ({"default": "auto"} | TEXTBOOK).items():
        wrong = (1 - overlap(truth, cluster_graph(A, k, method=method, rng=rng))) * (1 - 1 / k)
        yield {"n": n, "k": k, "method": name, "value": round(n * wrong)}


def colouring(rng: Rng, *, n: int, k: int, c: float) -> Rows:
    """Belief propagation from a random start and from the truth."""
    lam = -1 / (k - 1)
    A, truth = planted_partition(n, k, c=c, lam=lam, rng=rng)
    for name, start in {"random start": None, "planted start": truth}.items():
        beliefs = belief_propagation(A, k, lam=lam, start=start, tol=1e-5, rng=rng)
        yield {"method": name, "measure": "overlap", "value": overlap(truth, beliefs.labels)}
        yield {"method": name, "measure": "Bethe score", "value": beliefs.bethe_score}
    if k == 5:
        labels = cluster_graph(A, k, method="bethe-hessian", assortative=False, rng=rng)
        yield {"method": "Bethe Hessian", "measure": "overlap", "value": overlap(truth, labels)}


def colouring_phases(rng: Rng, *, n: int, k: int, snr: float) -> Rows:
    return colouring(rng, n=n, k=k, c=snr * (k - 1) ** 2)


def mixture(rng: Rng, *, n: int, d: int, rho: float) -> Rows:
    """Two Gaussian clusters in high dimension: each method's overlap."""
    X, truth, _ = gaussian_mixture(n, d, 2, rho=rho, rng=rng)
    K = clustering.exponential_kernel(X)
    spectral = clustering.kernel_spectral(K, 2, rng=rng)
    found = {
        "AMP": amp(X, 2, rho=rho, rng=rng).argmax(axis=1),
        "PCA": clustering.cluster_points(X, 2, method="pca", rng=rng),
        "kernel spectral": spectral,
        "autoencoder": clustering.cluster_points(X, 2, method="autoencoder", rng=rng),
        "kernel k-means, spectral start": clustering.kernel_kmeans(K, 2, start=spectral),
        "kernel k-means, random start": clustering.kernel_kmeans(
            K, 2, start=rng.integers(2, size=n)
        ),
    }
    return labelled("method", {name: overlap(truth, labels) for name, labels in found.items()})


def mixture_phases(rng: Rng, *, n: int, d: int, k: int, snr: float) -> Rows:
    rho = k * np.sqrt(snr * d / n)
    X, truth, _ = gaussian_mixture(n, d, k, rho=rho, rng=rng)
    for name, start in {"random start": None, "planted start": truth}.items():
        beliefs = amp(X, k, rho=rho, start=start, iterations=60, rng=rng)
        yield {"method": name, "value": overlap(truth, beliefs.argmax(axis=1))}


def graph_statistics(rng: Rng, snr: float) -> dict[str, float]:
    A = planted_partition(2000, 2, c=3, lam=np.sqrt(snr / 3), rng=rng).adjacency
    return {
        "Bethe Hessian": clustering.bethe_statistic(A, assortative=True, rng=rng),
        "triangles": (A @ A * A).sum() / 6 + rng.random(),  # the noise breaks ties
    }


def point_statistics(rng: Rng, snr: float) -> dict[str, float]:
    X = gaussian_mixture(400, 200, 2, rho=np.sqrt(2 * snr), rng=rng).X
    eigenvalues = np.linalg.eigvalsh(np.cov(X.T, bias=True))
    return {
        "top eigenvalue": eigenvalues[-1],
        "all eigenvalues": clustering.spectrum_statistic(eigenvalues, snr=0.5, gamma=2),
    }


def detection(rng: Rng, *, model: str, signals: tuple[float, ...], draws: int) -> Rows:
    """Are there clusters? The power of each statistic against its simulated 5% point."""
    statistics = {"graph": graph_statistics, "points": point_statistics}[model]
    null = [statistics(rng, 0) for _ in range(59)]
    critical = {name: sorted(draw[name] for draw in null)[-3] for name in null[0]}  # 3/60 = 5%
    for snr in signals:
        seen = [statistics(rng, snr) for _ in range(draws)]
        for name, value in critical.items():
            yield {"snr": snr, "method": name, "value": np.mean([s[name] > value for s in seen])}


EXPERIMENTS = {
    "planted-graph": Experiment(
        "Two groups in a sparse graph, across the Kesten-Stigum threshold",
        graph,
        quick=grid(trials=2, n=[2000], c=[3], snr=[0.7, 1.5, 2]),
        published=grid(
            trials=20, n=[10_000], c=[3], snr=[2.5, 2, 1.75, 1.5, 1.25, 1.1, 1, 0.7, 0.4]
        ),
    ),
    "planted-exact": Experiment(
        "Exact recovery by the semidefinite relaxation",
        exact,
        quick=grid(trials=2, n=[60], a=[9, 3], b=[1]),
        published=grid(trials=6, n=[150], a=[14, 11.5, 9, 6.5, 4], b=[0.25, 1, 2, 3]),
    ),
    "planted-real": Experiment(
        "Misplaced vertices in real graphs with known groups",
        real,
        quick=grid(trials=2, graph=["karate"]),
        published=grid(trials=10, graph=["karate", "political blogs", "football"]),
        needs_data=True,
    ),
    "planted-colouring": Experiment(
        "The hard phase of planted 5-colouring",
        colouring,
        quick=grid(trials=1, n=[3000], k=[5], c=[12, 14, 18]),
        published=grid(
            trials=10, n=[10_000], k=[5], c=[11, 12, 12.5, 13, 13.5, 14, 15, 16, 17, 18]
        ),
    ),
    "planted-graph-phases": Experiment(
        "Impossible, hard and easy: planted colouring",
        colouring_phases,
        quick=grid(trials=1, n=[2000], k=[3, 6], snr=[0.45, 0.8, 1.25]),
        published=grid(trials=1, n=[10_000], k=range(3, 9), snr=[0.45, 0.6, 0.75, 0.9, 1.1, 1.25]),
    ),
    "planted-mixture": Experiment(
        "Two Gaussian clusters, across the spectral threshold",
        mixture,
        quick=grid(trials=2, n=[400], d=[200], rho=[1, 2, 3]),
        published=grid(trials=8, n=[2000], d=[1000], rho=[4, 3, 2.5, 2, 1.7, 1.4, 1, 0.5]),
    ),
    "planted-mixture-phases": Experiment(
        "Impossible, hard and easy: the Gaussian mixture",
        mixture_phases,
        quick=grid(trials=1, n=[1000], d=[500], k=[2, 20], snr=[0.4, 0.8, 1.4]),
        published=[
            {"n": 2 * d, "d": d, "k": k, "snr": snr, "trials": 1}
            for k, d in {2: 1000, 5: 2000, 10: 2000, 20: 4000, 30: 4000}.items()
            for snr in (0.4, 0.65, 0.8, 1.2)
        ],
    ),
    "planted-detection": Experiment(
        "The power of tests for clusters",
        detection,
        quick=grid(trials=1, model=["points", "graph"], signals=[(0, 2)], draws=[10]),
        published=grid(trials=25, model=["points"], signals=[(0, 0.5, 1, 1.5, 2, 3, 4)], draws=[20])
        + grid(trials=25, model=["graph"], signals=[(0, 0.5, 1, 1.5, 2, 3)], draws=[20]),
    ),
}

#: For each family that the slides name: its table, its method, and a setting on each side.
FAMILIES = {
    "Spectral algorithms": ("planted-graph", "Bethe Hessian", "snr", 0.4, 2),
    "Kernel methods": ("planted-mixture", "kernel spectral", "rho", 0.5, 3),
    "Neural networks": ("planted-graph", "network", "snr", 0.4, 2),
}


def slide_claims(results: Path) -> Claims:
    """What the slides say. They give no numbers, so the rules are ours."""
    source = "Ghoshdastidar, slides on planted clustering"
    power = read_table(results / "planted-detection.csv")
    weak, strong = (find(power, "Bethe Hessian", snr=snr) for snr in (0.5, 2))
    yield Claim(
        source,
        "Whether we can say that there are clusters has a limit.",
        "no value given",
        f"power {shown(weak)} at SNR 0.5 and {shown(strong)} at SNR 2",
        weak["mean"] < 0.2 and strong["mean"] > 0.95,
        "For two groups in a sparse graph, the Bethe Hessian test must have power under 0.2 below "
        "the threshold and over 0.95 above it. That no test is reliable below it is a theorem.",
    )
    for family, (name, method, signal, low, high) in FAMILIES.items():
        table = read_table(results / f"{name}.csv")
        below, above = (find(table, method, **{signal: value}) for value in (low, high))
        yield Claim(
            source,
            f"{family} find planted clusters, but only above a limit.",
            "no value given",
            f"overlap {shown(below)} below the threshold and {shown(above)} above it",
            below["mean"] < 0.1 and above["mean"] > 0.5,
            f'In {name}, "{method}" must have an overlap under 0.1 at {signal} = {low} and over '
            f"0.5 at {signal} = {high}.",
        )
    table = read_table(results / "planted-colouring.csv")
    blind = find(table, "random start", c=14, measure="overlap")
    told = find(table, "planted start", c=14, measure="overlap")
    score = find(table, "planted start", c=14, measure="Bethe score")
    yield Claim(
        source,
        "The information limit differs from the computational limit.",
        "no value given",
        f"overlap {shown(blind)} from a random start and {shown(told)} from the truth, with Bethe "
        f"score {shown(score)}",
        blind["mean"] < 0.2 and told["mean"] > 0.8 and score["mean"] > 3 * score["se"],
        "In planted 5-colouring at mean degree 14, belief propagation must fail from a random "
        "start while the informative fixed point scores three standard errors above 0. That every "
        "fast algorithm fails there is a conjecture, which no simulation can check.",
    )


JUDGES = [slide_claims]
