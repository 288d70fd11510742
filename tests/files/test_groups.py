"""Graph files as people save them give the clean graph, or a message naming the cause."""

import gzip
import io
import re

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import mmwrite

from learnability.files.edges import LIMITS, Rules
from learnability.files.groups import read_groups

NAMES = ["ant", "bee", "cat", "dog", "eel", "fox"]
PAIRS = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (4, 5), (1, 5)]
A = nx.to_numpy_array(nx.Graph(PAIRS), nodelist=range(6), dtype=int)
W = np.where(A, 0.75, 0.25) + 0.25 * np.eye(6)
FRAME = pd.DataFrame(A, NAMES, NAMES)
GRAPH = nx.from_pandas_adjacency(FRAME)
EDGES = "".join(f"{NAMES[i]},{NAMES[j]}\n" for i, j in PAIRS)
NUMBERS = "".join(f"{i} {j}\n" for i, j in PAIRS)
WEIGHTED = EDGES.replace("\n", ",0.75\n") + "ant,fox,0.25\n"


@pytest.fixture
def read(tmp_path):
    def read(first, second=None, nodes=None, kind="txt", **rules):
        paths = [tmp_path / name for name in (f"1.{kind}", f"2.{kind}", "nodes.txt")]
        for path, text in zip(paths, (first, second or first, nodes or ""), strict=True):
            path.write_bytes(text.encode(rules.get("encoding", "utf-8")))
        return read_groups(*paths[:2], Rules(**rules), paths[2] if nodes else None)

    return read


def saved(array, **options):
    np.savetxt(text := io.StringIO(), array, **options)
    return text.getvalue()


def first(groups):
    return next(iter(groups.first.values()))


def assert_clean(groups, nodes=NAMES):
    assert [node.lower() for node in groups.nodes] == nodes
    for matrix in [*groups.first.values(), *groups.second.values()]:
        assert_array_equal(matrix.toarray(), A)


LABELLED = {
    "windows": "\ufeff" + EDGES.replace("\n", "\r\n"),
    "spaces": EDGES.replace(",", "   "),
    "stray spaces and case": EDGES.upper().replace(",", " , "),
    "comments": "# my graph\n% more\n"
    + EDGES.replace(",", " ")
    + "\n# ant fox\n#the end is here\n",
    "repeats and loops": EDGES + "bee,ant\nant,bee\ncat,cat\n",
    "header": "Source,Target\n" + EDGES,
    "numbered header": "node1,node2\n" + EDGES,
    "title": "Food web\n\nfrom,to\n" + EDGES,
    "weights": WEIGHTED,
    "named weights": "predator,prey,share\n" + WEIGHTED,
    "decimal commas": WEIGHTED.replace(",", ";").replace(".", ","),
    "pandas": nx.to_pandas_edgelist(GRAPH).to_csv(),
    "gephi": nx.to_pandas_edgelist(GRAPH).assign(Type="Undirected", Id=3).iloc[:, ::-1].to_csv(),
    "networkx": "\n".join(nx.generate_edgelist(GRAPH)),
    "networkx with commas": "\n".join(nx.generate_edgelist(GRAPH, ",")),
    "networkx with tabs": "\n".join(nx.generate_edgelist(GRAPH, "\t")),
    "networkx from NumPy": WEIGHTED.replace(",0", " {'weight': np.float64(0")
    .replace("\n", ")}\n")
    .replace(",", " "),
    "pandas' own names": "0,1\n" + EDGES,
    "pandas' own names with weights": "0,1,2\n" + EDGES.replace("\n", ",3\n"),
    "numbered rows": FRAME.set_axis(range(1, 7)).to_csv(),
    "matrix": FRAME.to_csv(),
    "matrix with a corner": FRAME.to_csv(index_label="species"),
    "matrix from R": FRAME.to_csv(sep=" ", index_label=False, quoting=2),
    "matrix in two orders": FRAME.iloc[[3, 1, 0, 5, 4, 2], ::-1].to_csv(),
    "column labels": FRAME.iloc[::-1, ::-1].to_csv(index=False),
    "row labels": FRAME.iloc[::-1, ::-1].to_csv(header=False),
    "matrix with a title": "Food web,,,,,,\n" + FRAME.to_csv(),
    "true and false": FRAME.astype(bool).to_csv(),
    "correlations": pd.DataFrame(W, NAMES, NAMES).to_csv(sep=";", decimal=","),
    "dashed diagonal": FRAME.astype(object).mask(np.eye(6, dtype=bool), "-").to_csv(),
    "triangle": FRAME.where(np.tri(6, dtype=bool)).to_csv(),
    "strict triangle": FRAME.where(np.tri(6, k=-1, dtype=bool)).to_csv(),
    "upper triangle": FRAME.mask(np.tri(6, dtype=bool)).to_csv(),
}
NUMBERED = {
    "floats": saved(PAIRS, fmt="%.1f"),
    "savetxt": saved(PAIRS),
    "padded": saved(PAIRS, fmt="%03d"),
    "any header": "left right\n" + NUMBERS,
    "pandas matrix": pd.DataFrame(A).iloc[::-1].to_csv(),
    "pandas matrix without index": pd.DataFrame(A).to_csv(index=False),
    "tabs and spaces": NUMBERS.replace(" ", "\t", 3),
    "pandas weights": pd.DataFrame([(i, j, 0.5) for i, j in PAIRS[::-1]]).to_csv(index=False),
    "R names": pd.DataFrame(A).add_prefix("X").to_csv(quoting=2),
    "pandas edges": pd.DataFrame(PAIRS).to_csv(),
}


@pytest.mark.parametrize("way", LABELLED)
def test_ways_of_saving_named_vertices(read, way):
    assert_clean(read(LABELLED[way], EDGES, threshold=0.5))


@pytest.mark.parametrize("way", NUMBERED)
def test_ways_of_saving_numbered_vertices(read, way):
    assert_clean(read(NUMBERED[way], NUMBERS, threshold=0.3), list("012345"))


REFUSED = {
    "could be a matrix or edges": ("0 1\n1 0\n", None),
    "Add --format matrix or": ("0 1 1\n1 0 0\n1 0 0\n", None),
    "weights from 0.25 to 0.75.*--threshold": (WEIGHTED, None),
    "row 1 has '0.7S'": (WEIGHTED.replace("0.75", "0.7S", 1), None),
    "row 2 has '0.7S'": (WEIGHTED.replace("t,0.75", "t,0.7S", 1), None),
    "row 8 lacks a vertex": (EDGES + "ant\n", None),
    "row 8 has 'cat'": (EDGES + "ant,bee,cat\n", None),
    "'ant' twice, or spelt two ways": (EDGES + "Ant ,dog\n", None),
    "'predator', 'prey'.*--header": ("predator,prey\n" + EDGES, EDGES),
    "the vertex '1O'": (NUMBERS + "2 1O\n", None),
    "'ant', 'fox'. is joined one way only": (FRAME.assign(fox=1).to_csv(), None),
    "missing weights.*--drop 0,1": (saved(A, fmt="%d").replace("1", "NA", 1), None),
    "one row for each column, such as 'fox'": (FRAME.rename(index={"fox": "cow"}).to_csv(), None),
    "Delete the totals": (
        FRAME.rename(index={"fox": "Sum"}, columns={"fox": "Sum"}).to_csv(),
        None,
    ),
    "lacks 'fox'": (FRAME.iloc[:5, :5].to_csv(), EDGES),
    "no vertex labels but other graphs do": (saved(A), EDGES),
    "5 vertices, not 6": (saved(A), saved(A[:5, :5])),
    "6 rows and 5 columns": (saved(A[:, :5]), None),
    "triangle with no diagonal": (
        FRAME.where(np.tri(6, k=-1, dtype=bool)).to_csv(header=False, index=False),
        None,
    ),
    "share only 0 of 12": (EDGES, EDGES.replace(",", "s,").replace("\n", "s\n")),
    "from 0, one from 1": tuple(saved([(i, i + 1) for i in range(k, k + 12)]) for k in (0, 1)),
    "row 1 lacks a vertex": ("gnu,hen\n" + WEIGHTED, None),
    "no square matrix, nor edges": ("0 3 4 5\n" + NUMBERS, None),
    "if row 1 holds labels": (pd.DataFrame(A).to_csv(index_label="0"), None),
    "'bee' twice": (EDGES + "#bee,fox\n", None),
    "quotation mark is not closed": (EDGES.replace("cat,", '"cat,'), None),
    "1,250 could be read two ways": (EDGES.replace(",", ";").replace("\n", ";1,250\n"), None),
    "8 rows and 7 columns": (FRAME.to_csv() + "Total,2,3,3,2,2,2\n", None),
    "nor edges between columns": ("source,weight\n" + "ant,0.5\n" * 5, None),
    "is empty": ("\n", EDGES),
}


@pytest.mark.parametrize("message", REFUSED)
def test_the_cause_is_named(read, message):
    with pytest.raises(ValueError, match=message):
        read(*REFUSED[message])


def test_options_settle_what_is_ambiguous(read):
    text = "0 1 1\n1 0 0\n1 0 0\n"
    assert first(read(text, layout="matrix")).nnz == 4
    assert first(read(text, layout="edges", symmetrise=True)).nnz == 2
    assert_clean(read("predator,prey\n" + EDGES, header=True))
    assert len(read("predator,prey\n" + EDGES, header=False).nodes) == 8
    assert_clean(read(EDGES + "Ant,bee\n", nodes="\n".join(NAMES)))
    assert first(read(EDGES + "Ant,bee\n", nodes="\n".join([*NAMES, "Ant"])))[6, 1]
    assert first(read(FRAME.assign(fox=1).to_csv(), symmetrise=True))[5, 0]
    two = "source,target,length,flow\n" + WEIGHTED.replace(",0.", ",9,0.")
    with pytest.raises(ValueError, match="--weight"):
        read(two, threshold=0.5)
    assert_clean(read(two, threshold=0.5, weight="Flow"))
    with pytest.raises(ValueError, match="both sides of the threshold"):
        read(WEIGHTED + "bee,ant,0.1\n", threshold=0.5)


def test_a_weight_at_the_threshold_is_no_edge(read):
    assert_clean(read(WEIGHTED, threshold=0.25))


def test_a_first_edge_that_stands_alone_is_not_a_header(read):
    assert len(read("node1 node2\nnode3 node4\nnode4 node5\n").nodes) == 5
    assert len(read(EDGES + "head,tail\n").nodes) == 8
    assert len(read("roi1,roi2,r\nroi3,roi4,1\n").nodes) == 2
    assert len(read("7 8\n" + NUMBERS).nodes) == 8
    assert len(read("gnu,hen\n" + EDGES, EDGES + "gnu,ant\n").nodes) == 8


def test_a_first_row_of_0_1_is_not_guessed_at_silently(read):
    text = pd.DataFrame(PAIRS[1:]).to_csv(index=False)
    assert any("--header" in note for note in read(text).notes)
    for header in True, False:
        assert first(read(text, header=header))[0, 1] != header


def test_labels_that_only_look_wrong(read):
    names = [f"left {name}" for name in NAMES]
    as_r_writes = pd.DataFrame(A, names, [name.replace(" ", ".") for name in names])
    assert_clean(read(as_r_writes.to_csv(quoting=2)), names)
    assert_clean(read(NUMBERS.replace("5", "X")), list("01234x"))


def test_nodes_adds_isolated_vertices_and_names_bare_matrices(read):
    groups = read(EDGES, nodes="\n".join(["name", "sea lion", *NAMES]))
    assert groups.nodes == ["sea lion", *NAMES]
    assert_array_equal(first(groups).toarray(), np.pad(A, (1, 0)))
    assert_clean(read(saved(A), EDGES, nodes="\n".join(NAMES)))
    with pytest.raises(ValueError, match="'fox', which is not in nodes"):
        read(EDGES, nodes="\n".join(NAMES[:5]))


def test_a_folder_of_many_formats(tmp_path):
    (folder := tmp_path / "group").mkdir()
    nx.write_graphml(GRAPH, folder / "g1.graphml")
    nx.write_gml(GRAPH, folder / "g2.gml")
    numbered = nx.convert_node_labels_to_integers(GRAPH, 0, "increasing degree", "name")
    nx.write_graphml(numbered, folder / "g3.graphml")
    FRAME.to_excel(folder / "g4.xlsx")
    (folder / "g5.csv.gz").write_bytes(gzip.compress(EDGES.encode()))
    mmwrite(folder / "g6.mtx", sparse.coo_array(A))
    sparse.save_npz(folder / "g7.npz", sparse.csr_array(W))
    nx.write_gexf(GRAPH, folder / "g8.gexf")
    nx.write_pajek(GRAPH, folder / "g8.net")
    nx.write_adjlist(GRAPH, folder / "g8.adjlist")
    nx.write_multiline_adjlist(GRAPH, folder / "g9.adjlist")
    np.save(folder / "g10.npy", np.triu(A))
    for stray in ".DS_Store", "._g1.graphml", "~$g4.xlsx", "Thumbs.db", "README.txt", "figure.png":
        (folder / stray).write_bytes(b"\0\xff")
    (folder / "labels.csv").write_text("id,legs\n" + "".join(f"{name},4\n" for name in NAMES))
    np.save(tmp_path / "stack.npy", np.stack([W] * 3))
    groups = read_groups(folder, tmp_path / "stack.npy", Rules(0.5), folder / "labels.csv")
    assert_clean(groups)
    assert (len(groups.first), len(groups.second)) == (12, 3)
    assert list(groups.first)[-1].endswith("g10.npy")
    assert len(groups.notes["not a graph file, so skipped"]) == 2


@pytest.mark.parametrize("m", [4, 6])
def test_stacks_may_have_the_graphs_last(tmp_path, m):
    stack = np.stack([np.roll(A, k, axis=(0, 1)) for k in range(m)])
    np.savez(tmp_path / "1.npz", graphs=stack, names=NAMES)
    np.savez(tmp_path / "2.npz", graphs=np.moveaxis(stack, 0, -1), names=NAMES)
    groups = read_groups(tmp_path / "1.npz", tmp_path / "2.npz", Rules())
    for group in groups.first, groups.second:
        assert_array_equal([matrix.toarray() for matrix in group.values()], stack)


def test_a_declared_size_is_refused_before_it_is_allocated(tmp_path):
    path = tmp_path / "huge.mtx"
    path.write_text("%%MatrixMarket matrix array real general\n900000 900000\n1\n")
    with pytest.raises(ValueError, match="too large"):
        read_groups(path, path, Rules())


def test_the_size_limit_sees_through_compression(tmp_path, monkeypatch):
    (path := tmp_path / "edges.csv.gz").write_bytes(gzip.compress(EDGES.encode() * 100))
    monkeypatch.setitem(LIMITS, "bytes", 1000)
    with pytest.raises(ValueError, match="too large"):
        read_groups(path, path, Rules())


@pytest.mark.parametrize("mark", "#%")
@pytest.mark.parametrize("kind", ["csv", "tsv", "txt", "adjlist", "edgelist"])
def test_a_vertex_may_begin_like_a_comment(read, kind, mark):
    text = {
        "csv": "source,target\n" + EDGES,
        "tsv": FRAME.to_csv(sep="\t"),
        "txt": EDGES.replace(",", " "),
        "adjlist": "#draw.py\n# GMT Monday\n# \n" + "\n".join(nx.generate_adjlist(GRAPH)),
        "edgelist": "\n".join(nx.generate_edgelist(GRAPH)),
    }[kind]
    text = f"{text}\n{mark} a comment\n".replace("ant", mark + "ant").replace("cat", mark + "cat")
    names = [mark + name if name in ("ant", "cat") else name for name in NAMES]
    assert_clean(read(text, kind=kind, nodes="\n".join(names)), names)


VERTICES = "*Vertices 6\n" + "".join(f'{i} "{name}"\n' for i, name in enumerate(NAMES, 1))
LINES = "".join(f"{i + 1} {j + 1}\n" for i, j in PAIRS)
NEIGHBOURS = "1 2 3\n2 1 3 6\n3 1 2 4\n4 3 5\n5 4 6\n6 2 5\n"
GML = "".join(f'node [ id {i} label "{name}" ]\n' for i, name in enumerate(NAMES))
GML = "graph [\n" + GML + "".join(f"edge [ source {i} target {j} ]\n" for i, j in PAIRS) + "]"
GEXF = "\n".join(nx.generate_gexf(GRAPH))
ARROWS = nx.DiGraph((NAMES[i], NAMES[j]) for i, j in PAIRS)
MARKUP = {
    "lists of neighbours.net": VERTICES + "*Edgeslist\n1 2 3\n2 3 6\n4 3 5\n5 6",
    "arcs both ways.net": VERTICES + "*Arcslist\n" + NEIGHBOURS,
    "matrix.net": VERTICES + "*Matrix\n" + saved(W),
    "comments.net": "*Network web\n" + VERTICES + "\n*Edges\n%1 4\n" + LINES.replace("\n", "\n\n"),
    "empty sections.net": (VERTICES + "*Edges\n" + LINES + "*Arcs\n").replace("\n", "\r\n"),
    "named relation.net": VERTICES + '*edges :1 "eats"\n' + LINES,
    "some weights.net": VERTICES + "*Edges\n" + LINES + "1 4 0.1 c Blue\n",
    "repeated edge.gml": GML[:-1] + "edge [ source 1 target 0 ] ]",
    "tiny weight.gml": GML[:-1] + "edge [ source 0 target 3 weight 1e-05 ] ]",
    "words as ids.gml": re.sub(r"(id|source|target) (\d)", r"\1 n\2", GML),
    "www.gexf": GEXF.replace("1.2draft", "1.3"),
    "no www.gexf": GEXF.replace("www.gexf.net/1.2draft", "gexf.net/1.2"),
    "undirected edges.gexf": GEXF.replace("undirected", "directed").replace(
        "<edge ", '<edge type="undirected" '
    ),
    "arcs both ways.graphml": "\n".join(nx.generate_graphml(GRAPH.to_directed())),
}
DIRECTED = {
    "arrows.graphml": "\n".join(nx.generate_graphml(ARROWS)),
    "arrows.gexf": "\n".join(nx.generate_gexf(ARROWS)),
    "one arrow.gexf": GEXF.replace("<edge ", '<edge type="directed" ', 1),
    "arrows.gml": "\n".join(nx.generate_gml(ARROWS)),
    "arrows.net": VERTICES + "*Arcs\n" + LINES + "*Edges\n",
    "gephi.csv": "Source,Target,Type,Id,Label\n" + EDGES.replace("\n", ",Directed,7,\n"),
}


@pytest.mark.parametrize("way", MARKUP)
def test_graph_formats_as_their_specifications_allow(read, way):
    assert_clean(read(MARKUP[way], kind=way, threshold=0.5))


@pytest.mark.parametrize("way", DIRECTED)
def test_a_directed_graph_needs_symmetrise(read, way):
    with pytest.raises(ValueError, match="one way only. Add --symmetrise"):
        read(DIRECTED[way], kind=way)
    assert_clean(read(DIRECTED[way], kind=way, symmetrise=True))


@pytest.mark.parametrize("labels", ["", '1 "ant"\n', re.sub("bee", "ant", VERTICES[12:])])
def test_pajek_vertices_keep_their_numbers_unless_all_have_names_of_their_own(read, labels):
    assert_clean(read(f"*Vertices 6\n{labels}*Edges\n{LINES}", kind="net"), list("123456"))


@pytest.mark.parametrize("kind", ["graphml", "gml", "net"])
def test_files_that_igraph_writes(tmp_path, kind):
    graph = igraph.Graph([*PAIRS, (0, 5)], vertex_attrs={"name": NAMES})
    graph.es["weight"] = [2.5] * len(PAIRS) + [3e-07]
    graph.write(str(path := tmp_path / f"web.{kind}"))
    assert_clean(read_groups(path, path, Rules(threshold=0.5)))


@pytest.mark.parametrize("blank", ["", "n/a", "NaN"])
@pytest.mark.parametrize("labelled", [True, False])
def test_a_blank_vertex_is_named_and_can_be_left_out(read, labelled, blank):
    names = [*NAMES[:2], "gnu", *NAMES[2:]] if labelled else list("0123456")
    whole = FRAME.reindex(index=[*NAMES[:2], "gnu", *NAMES[2:]]).T
    whole = whole.reindex(index=whole.columns)
    texts = [
        table.to_csv(header=labelled, index=labelled, na_rep=blank)
        for table in (whole, whole.fillna(1))
    ]
    with pytest.raises(ValueError, match=f"1.txt has missing weights.*--drop {names[2]}$"):
        read(*texts)
    assert_clean(read(*texts, drop=[names[2]]), names[:2] + names[3:])
    if labelled:
        assert_clean(read(*texts, nodes="\n".join(NAMES)))
    with pytest.raises(ValueError, match="No graph has the vertex 'yak'"):
        read(*texts, drop=[f"{names[2]},yak"])


def test_another_encoding_can_be_named(read, tmp_path):
    assert "fée" in read(EDGES.replace("fox", "fée"), encoding="cp1252").nodes
    with pytest.raises(ValueError, match="--encoding"):
        read_groups(tmp_path / "1.txt", tmp_path / "2.txt", Rules())
