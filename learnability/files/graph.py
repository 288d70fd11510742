"""Read the graphs in one file, whatever its format."""

import io
import re
import tempfile
import zipfile
from os.path import getsize
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from pandas.io.common import get_handle
from scipy import sparse
from scipy.io import mminfo, mmread

from .edges import LIMITS, Graph, Rules, check_size, from_matrix
from .graph_sheet import COMMENT, from_edges, from_rows, split

MARKUP = (".graphml", ".xml", ".gml", ".gexf", ".net", ".adjlist")
OWN_DIRECTION = re.compile(r"""(<edge\s(?:[^>]*?\s)?)(?:type|directed)=["'](\w+)["']""")


def read_graphs(path: Path, rules: Rules) -> list[Graph]:
    """The file's graphs: one, unless it is a NumPy stack or GraphML with several."""
    kind = Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", path.name.lower())).suffix
    if kind in (".npy", ".npz"):
        return _from_numpy(path, rules)
    text = read_text(path, rules, "bytes of markup" if kind in MARKUP else "bytes")
    if kind == ".mtx":
        check_size(mminfo(io.StringIO(text))[2], "edges")
        return [from_matrix(mmread(io.StringIO(text), spmatrix=False), None, rules)]
    if kind not in MARKUP and not re.search(r"(?m)[ \t,;]\{('.*)?\}\s*$", text[:100_000]):
        return [from_rows(split(text), rules)]
    # In GraphML and GEXF an edge may overrule its graph's direction, which networkx refuses.
    own = [match[2] in ("directed", "true") for match in OWN_DIRECTION.finditer(text)]
    graphs = _parse(OWN_DIRECTION.sub(r"\1", text), kind)
    return [_from_networkx(graph, rules, own, kind in MARKUP) for graph in graphs]


def read_text(path: Path, rules: Rules, unit: str = "bytes") -> str:
    """The text of a file, which may be compressed, or a workbook's one sheet as CSV."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        check_size(_unpacked_size(path), unit)
        book = pd.read_excel(path, sheet_name=None, header=None, dtype=str, keep_default_na=False)
        if len(names := [name for name, sheet in book.items() if sheet.shape[1] > 1]) > 1:
            raise ValueError(f"it has the sheets {names}. Save a file for each graph.")
        return book[[*names, *book][0]].to_csv(header=False, index=False)
    with get_handle(path, "rb", compression="infer", is_text=False) as opened:
        check_size(len(data := opened.handle.read(int(LIMITS[unit]) + 1)), unit)
    return data.decode(rules.encoding).removeprefix("\ufeff")


def _unpacked_size(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _from_numpy(path: Path, rules: Rules) -> list[Graph]:
    check_size((_unpacked_size if zipfile.is_zipfile(path) else getsize)(path), "bytes of arrays")
    loaded = np.load(path, allow_pickle=False)
    if "format" in getattr(loaded, "files", ()):
        return [from_matrix(sparse.load_npz(path), None, rules)]
    arrays = [loaded] if isinstance(loaded, np.ndarray) else list(loaded.values())
    names = next((a.tolist() for a in arrays if a.ndim == 1 and a.dtype.kind == "U"), None)
    arrays = [a for a in arrays if a.ndim != 1 or a.dtype.kind != "U"]
    if len(arrays) == 1 and (stack := arrays[0]).ndim == 3:
        m, n, last = stack.shape  # MATLAB and R put the graphs on the last axis.
        first = n == last and (m != n or np.allclose(stack, stack.mT, equal_nan=True))
        arrays = list(stack if first else np.moveaxis(stack, -1, 0))
    elif len(arrays) == 1 and arrays[0].shape[1:] in ((2,), (3,)):  # It may be a list of edges.
        return [from_rows(dict(enumerate(arrays[0].astype(str).tolist())), rules)]
    return [from_matrix(array, names, rules) for array in arrays]


def _parse(text: str, kind: str) -> list[Any]:
    """The networkx graphs in a file that is not a table."""
    if kind in (".graphml", ".xml"):
        return list(nx.GraphMLReader()(string=text)) or [nx.parse_graphml(text)]
    if kind == ".gexf":  # networkx knows one spelling of each version's namespace.
        text = re.sub(r"https?://(www\.)?gexf\.net/[\w.]+", "http://www.gexf.net/1.2draft", text)
        return [nx.read_gexf(io.StringIO(text))]
    if kind == ".gml":  # Unless told, networkx refuses a repeated edge and reads 1e-05 as 1.
        text = re.sub(r"(\s[+-]?\d+)(?=[eE][+-]\d)", r"\1.0", text)
        return [nx.parse_gml(re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text), label="id")]
    text = re.sub(r"\A#.*\n(?=# GMT)", "", text)  # the command that wrote an adjacency list
    lines = [line.strip() for line in text.splitlines() if not COMMENT.match(line)]
    if kind == ".net":
        return [_parse_pajek("".join(f"{line}\n" for line in lines if line[0] != "%"))]
    # A weight from NumPy is written as np.float64(0.5), which networkx cannot read back.
    lines = [re.sub(r"np\.\w+\((.*?)\)", r"\1", line) for line in lines]
    if kind == ".adjlist":
        parse = nx.parse_multiline_adjlist if "}" in text else nx.parse_adjlist
        return [parse(iter(lines), comments="\0")]
    if odd := [line for line in lines if not line.endswith("}")]:
        raise ValueError(f"the line {odd[0]!r} lacks the attributes in braces that others have.")
    mark = lines[-1].split("{")[0][-1].strip(" ")
    return [nx.parse_edgelist(lines, "\0", mark or None, nx.MultiGraph)]


def _parse_pajek(text: str) -> Any:
    import igraph  # only here, since it loads matplotlib

    check_size(max(map(int, re.findall(r"(?i)\*vertices\s+(\d+)", text)), default=0), "vertices")
    # igraph refuses a relation's name, and takes the direction from the last section alone.
    text = re.sub(r"(?im)^(\*(arcs|edges|matrix)\w*).*", r"\1", text)
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "graph.net")).write_text(text, encoding="utf-8")
        graph = igraph.Graph.Read_Pajek(str(copy))
    one_way = re.search(r"(?im)^\*(arcs|matrix)\w*\n[^*]", text)
    numbered = graph.to_networkx(nx.MultiDiGraph if one_way else nx.MultiGraph)
    return nx.relabel_nodes(numbered, lambda vertex: vertex + 1)


def _from_networkx(graph: Any, rules: Rules, own: list[bool], lists_all: bool) -> Graph:
    # igraph and Gephi number the vertices as they come, and keep their names in an attribute.
    choices = [dict(graph.nodes(data=name)) for name in ("name", "label")] + [{v: v for v in graph}]
    names = next(c for c in choices if len(set(c.values()) - {None, ""}) == len(graph))
    rows = [{0: names[u], 1: names[v], **data} for u, v, data in graph.edges.data()]
    table = pd.DataFrame(rows, columns=None if rows else [0, 1], dtype=object)
    table = (
        table.fillna(graph.graph.get("edge_default", {})).fillna({"weight": 1, "value": 1}).map(str)
    )
    directed = any(own) or (graph.is_directed() and len(own) < graph.size())
    labels = list(map(str, names.values())) if lists_all else None
    return from_edges(table, rules._replace(decimal="."), labels, directed)
