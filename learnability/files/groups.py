"""Read two groups of graphs from files or folders, on one list of vertices."""

import re
import shlex
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..graphs.inputs import align_vertices
from .edges import Graph, Rules, check_size, key, naming, natural_order, tidy
from .graph import read_graphs, read_text
from .graph_sheet import split

HIDDEN = re.compile(r"(?i)[.~].*|.*~|thumbs\.db|desktop\.ini")
DOCUMENT = re.compile(
    r"(?i)(readme|licen.e|notes)(\.\w+)?|.*\.(md|rst|pdf|png|jpg|svg|docx|log|py|r|ipynb)"
)
HEADER = re.compile(r"(?i)vertices|((node|vertex|id|name|label|gene|protein|region|roi)s?[ _.]?)+")
LIST = "If that is right, list all the vertices with --nodes."


class Groups(NamedTuple):
    first: dict[str, Any]  # symmetric 0/1 matrices, by the name of their file
    second: dict[str, Any]
    nodes: list[str]
    notes: dict[str, list[str]]  # what was done, and to which files


def read_groups(first: Path, second: Path, rules: Rules, nodes_file: Path | None = None) -> Groups:
    """Read both groups. ``nodes_file`` lists every vertex, the isolated ones too."""
    notes: dict[str, list[str]] = {}
    groups = [_read_group(path, rules, nodes_file, notes) for path in (first, second)]
    graphs = groups[0] | groups[1]
    listed = _read_nodes(nodes_file, rules, graphs) if nodes_file else []
    _unify_spellings(graphs, listed)
    if not listed:
        _check_shared(groups)
    drop = {key(v) for text in rules.drop for v in text.split(",")}
    blank = {g.labels[i] for g in graphs.values() if g.labels for i in _blank(g.matrix)}
    drop |= set(map(key, blank.difference(listed or blank)))  # --nodes may omit a blank vertex.
    unlisted = {v for g in graphs.values() for v in g.labels or () if key(v) in drop} - set(listed)
    vertices, matrices = align_vertices(
        {name: (graph.matrix, graph.labels) for name, graph in graphs.items()},
        listed + sorted(unlisted) if listed else None,
        edge_lists=[name for name, graph in graphs.items() if graph.is_edge_list],
        order=natural_order,
    )
    nodes, matrices = _without(drop, np.array(vertices, dtype=str), matrices, notes)
    if not any(matrix.nnz for matrix in matrices.values()):
        raise ValueError("No graph has an edge with a weight above the threshold.")
    a, b = ({name: matrices[name] + matrices[name].T > 0 for name in group} for group in groups)
    return Groups(a, b, nodes.tolist(), notes)


def _without(drop: set[str], nodes: Any, matrices: Any, notes: Any) -> tuple[Any, Any]:
    """The vertices and matrices less those in ``drop``. No missing weight may remain."""
    if unknown := drop.difference(map(key, nodes)):
        raise ValueError(f"No graph has the vertex {min(unknown)!r}, which --drop names.")
    if (gone := np.array([key(node) in drop for node in nodes], dtype=bool)).any():
        notes["vertices left out"] = nodes[gone].tolist()
    nodes, matrices = nodes[~gone], {k: m.tocsr()[~gone][:, ~gone] for k, m in matrices.items()}
    if gaps := {name: found for name, m in matrices.items() if (found := _blank(m))}:
        names = shlex.quote(",".join(nodes[sorted(set().union(*gaps.values()))]))
        raise ValueError(f"{min(gaps)} has missing weights. Fill them in, or add --drop {names}")
    return nodes, matrices


def _read_group(path: Path, rules: Rules, nodes: Path | None, notes: Any) -> dict[str, Graph]:
    """The graphs of a file, or of a folder's files in the natural order of their names."""
    group: dict[str, Graph] = {}
    for file in sorted(path.iterdir(), key=natural_order) if path.is_dir() else [path]:
        if file != path and (DOCUMENT.fullmatch(file.name) or not file.is_file()):
            notes.setdefault("not a graph file, so skipped", []).append(str(file))
        elif file == path or not (HIDDEN.fullmatch(file.name) or (nodes and nodes.samefile(file))):
            with naming(file):
                for i, graph in enumerate(found := read_graphs(file, rules)):
                    group[name := f"{file} [{i}]" if found[1:] else str(file)] = graph
                    if graph.note:
                        notes.setdefault(graph.note, []).append(name)
                check_size(sum(graph.matrix.nnz for graph in group.values()), "edges")
    if not group:
        raise ValueError(f"{path} holds no graphs; its subfolders are not searched.")
    return group


def _read_nodes(path: Path, rules: Rules, graphs: dict[str, Graph]) -> list[str]:
    """A label a line, or the first named column of a table, below an optional header."""
    with naming(path):
        marks = "\t;," if re.search(r"(?i)\.(csv|tsv|xls[xm])", path.name) else "\t"
        rows = [row for row in split(read_text(path, rules), marks).values() if any(row)]
        nodes = [tidy(row[0 if rows[0][0] else 1]) for row in rows]
    used = any(key(nodes[0]) in map(key, graph.labels or ()) for graph in graphs.values())
    return nodes[1:] if HEADER.fullmatch(nodes[0]) and not used else nodes


def _unify_spellings(graphs: dict[str, Graph], listed: list[str]) -> None:
    """Spell each label one way. Letter case counts only if a list of all vertices needs it to."""
    complete = [listed, *(g.labels or [] for g in graphs.values() if not g.is_edge_list)]
    same = key if all(len(set(map(key, labels))) == len(labels) for labels in complete) else tidy
    spelling = {same(vertex): vertex for vertex in listed}
    for name, graph in graphs.items():
        own = graph.labels or ()
        if graph.is_edge_list:  # Without a list, #ann beside ann may be an edge commented out.
            own = [] if listed else [label.lstrip("#%") for label in set(map(tidy, own))]
        if twins := [label for label, n in Counter(map(same, own)).items() if n > 1]:
            advice = LIST if graph.is_edge_list else "Rename one."
            raise ValueError(f"{name} has {twins[0]!r} twice, or spelt two ways. {advice}")
        graph.labels = graph.labels and [
            spelling.setdefault(same(v), tidy(v)) for v in graph.labels
        ]


def _check_shared(groups: list[dict[str, Graph]]) -> None:
    """Refuse labels that would be taken for more vertices, but are more likely mistakes."""
    graphs = {name: g for name, g in (groups[0] | groups[1]).items() if g.labels}
    known = {v for g in graphs.values() for v in g.labels[2 * g.lone_start :]}
    words = {v for v in known if not v.isdecimal()}
    for name, graph in graphs.items():
        if graph.lone_start and known and known.isdisjoint(graph.labels[:2]):
            raise ValueError(f"{name} begins with {graph.labels[:2]}. Add --header or --no-header.")
        if len(words) <= len(known) / 6 and (odd := words.intersection(graph.labels) - {"X", "Y"}):
            raise ValueError(f"{name} has the vertex {min(odd)!r} among numbers. {LIST}")
    a, b = ({v for graph in group.values() for v in graph.labels or ()} for group in groups)
    if len(a & b) < min(len(a), len(b)) / 2:
        raise ValueError(f"The groups share only {len(a & b)} of {len(a | b)} vertices. {LIST}")
    if len(a) == len(b) > 9 and a ^ b == {"0", str(len(a))}:
        raise ValueError(f"One group seems to number its vertices from 0, one from 1. {LIST}")


def _blank(matrix: Any) -> list[int]:
    """The vertices with the most missing weights, if any are missing."""
    entries = matrix.tocoo()
    gaps = np.bincount(np.ravel([ends[np.isnan(entries.data)] for ends in entries.coords]))
    return np.flatnonzero(gaps == gaps.max(initial=1)).tolist()
