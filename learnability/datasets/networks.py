"""Graphs, and the brain recordings from which graphs are made."""

import zipfile
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy import io, sparse

from .._checks import check_choice
from .._types import Array
from .download import fetch


class LabelledGraph(NamedTuple):
    """A sparse symmetric 0/1 ``adjacency`` matrix, and each vertex's group in ``labels``."""

    adjacency: sparse.csr_array
    labels: Array


class Oregon(NamedTuple):
    """``graphs[week]``, two sparse adjacency matrices, and each vertex's ``community``."""

    graphs: list[list[sparse.csr_array]]
    community: Array


class Recordings(NamedTuple):
    """Signals ``X``, a row each, with their ``group`` and the ``recording`` they were cut from."""

    X: Array
    group: Array
    recording: Array


class Correlations(NamedTuple):
    """A ``correlation`` matrix a person, who is a ``patient``, and the name of each ``region``."""

    correlation: Array
    patient: Array
    region: Array


class Connectomes(NamedTuple):
    """``graphs`` with each mouse's ``genotype`` and ``sex``; each vertex's place in the brain."""

    graphs: Array
    genotype: Array
    sex: Array
    block: Array
    hemisphere: Array


def mouse_connectomes(*, edges: str = "strongest") -> Connectomes:
    """Brain networks of 32 mice, 8 from each of four strains, on 332 regions. No download.

    ``edges="strongest"`` joins the fifth of pairs with the largest weights in each mouse, and
    ``edges="all"`` every pair with a positive weight. The adjacency matrices are 0/1 floats.

    Examples
    --------
    >>> mice = mouse_connectomes()
    >>> mice.graphs[mice.genotype == "BTBR"].shape
    (8, 332, 332)
    """
    check_choice("edges", edges, ("strongest", "all"))
    with np.load(Path(__file__).parent / "bundled" / "mouse_connectomes.npz") as stored:
        upper = np.triu(stored["level"] >= (2 if edges == "strongest" else 1))
        labels = [stored[name] for name in Connectomes._fields[1:]]
    return Connectomes((upper | upper.mT).astype(float), *labels)


def oregon() -> Oregon:
    """Peering between 11,806 autonomous systems of the Internet, in nine weeks of 2001.

    Each week has two graphs, Oregon-1 and Oregon-2. The 50 communities, numbered from 0, were
    fitted to the union of the graphs by Ghoshdastidar and von Luxburg; they are not ground truth.
    """
    stored = io.loadmat(fetch("oregon_networks.mat"))
    graphs = [[sparse.csr_array(A, dtype=float) for A in week] for week in stored["oregonNetworks"]]
    return Oregon(graphs, stored["commID"].ravel().astype(int) - 1)


def eeg() -> Recordings:
    """11,500 pieces of EEG, of 178 readings each: 500 recordings, each cut into 23.

    The groups are 1 (during a seizure), 2 (between seizures, in the zone where they start),
    3 (between seizures, in the other hemisphere), 4 (healthy, eyes closed) and 5 (healthy, eyes
    open). Recordings are numbered from 0. Pieces of one recording are dependent.
    """
    table = pd.read_csv(fetch("seizure.csv"), index_col=0)
    # The row "X21.V1.791" is piece 21 of the recording "V1.791".
    recording, _ = pd.factorize(table.index.str.split(".", n=1).str[1])
    return Recordings(np.array(table.iloc[:, :-1], dtype=float), np.array(table["y"]), recording)


def schizophrenia() -> Correlations:
    """Resting-state fMRI correlations of 74 regions, in 12 patients and 15 controls."""
    correlation = np.moveaxis(io.loadmat(fetch("matrices.mat"))["Mat"], -1, 0)
    patient = np.loadtxt(fetch("designMatrix.txt"))[:, 0] == 1
    return Correlations(correlation, patient, np.loadtxt(fetch("nodeLabels.txt"), dtype=str))


def polblogs(*, largest_component: bool = True) -> LabelledGraph:
    """Links between American political blogs in 2004, labelled liberal (0) or conservative (1).

    Directions, repeats and loops are dropped. The largest component has 1,222 of the 1,490 blogs.
    """
    text = fetch("polblogs.gml").read_text(encoding="utf-8")
    # The file repeats some links without declaring that it does.
    return _parse_gml(text.replace("directed 1", "directed 1 multigraph 1", 1), largest_component)


def football() -> LabelledGraph:
    """The 613 games between 115 American college teams in 2000, and their 12 conferences."""
    with zipfile.ZipFile(fetch("football.zip")) as archive:
        return _parse_gml(archive.read("football.gml").decode())


def _parse_gml(text: str, largest_component: bool = False) -> LabelledGraph:
    graph = nx.Graph(nx.parse_gml(text, label="id"))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    if largest_component:
        graph.remove_nodes_from(set(graph) - max(nx.connected_components(graph), key=len))
    labels = np.array([value for _, value in graph.nodes(data="value")])
    return LabelledGraph(nx.to_scipy_sparse_array(graph, weight=None, dtype=float), labels)
