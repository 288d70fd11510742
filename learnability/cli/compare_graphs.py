"""``learnability compare-graphs``: from two sets of files to a two-sample test."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .output import INPUT, check_plot, save_plot, shared_options, show, some

if TYPE_CHECKING:
    from ..files.groups import Groups

GROUP = click.Path(exists=True, path_type=Path)


@click.command(short_help="Test whether two groups of networks differ.")
@click.argument("first", type=GROUP)
@click.argument("second", type=GROUP)
@click.option("--nodes", type=INPUT, help="A list of all the vertices, isolated ones included.")
@click.option(
    "--drop", metavar="VERTICES", multiple=True, help="Leave these out of every graph, as in v3,v7."
)
@click.option(
    "--threshold", type=click.FloatRange(0), help="A pair is an edge if its weight is above this."
)
@click.option("--weight", metavar="NAME", help="The column or attribute that holds the weights.")
@click.option(
    "--symmetrise", "--symmetrize", is_flag=True, help="Count an edge in either direction."
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["edges", "matrix"]),
    help="What the tables are, where they could be either.",
)
@click.option("--header/--no-header", default=None, help="Whether edge lists begin with a header.")
@click.option("--encoding", default="utf-8", show_default=True, help="The text files' encoding.")
@click.option(
    "--null",
    type=click.Choice(["auto", "graph", "edge"]),
    default="auto",
    show_default=True,
    help="Resample whole graphs, or single edges, which assumes that edges are independent.",
)
@click.option("--paired", is_flag=True, help="Pair the groups' graphs by their files' names.")
@click.option("--paired-in-order", is_flag=True, help="Pair them in order, whatever their names.")
@click.option("--resamples", type=click.IntRange(1), default=999, show_default=True)
@click.option(
    "--alpha",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.05,
    show_default=True,
    help="The test's level.",
)
@shared_options
def compare_graphs(
    first: Path,
    second: Path,
    nodes: Path | None,
    null: str,
    paired: bool,
    paired_in_order: bool,
    resamples: int,
    alpha: float,
    seed: int,
    as_json: bool,
    plot: Path | None,
    overwrite: bool,
    **rules: Any,
) -> None:
    """Test whether two groups of networks on the same vertices differ, and say where.

    FIRST and SECOND are each a file or a folder of files: edge lists, adjacency matrices, GraphML,
    GML, GEXF, Pajek, Matrix Market or NumPy stacks. Vertices are matched by their labels.
    """
    check_plot(plot, overwrite)
    from ..files.edges import Rules
    from ..files.groups import read_groups
    from ..graphs import two_sample_test

    by_name = paired and not paired_in_order and first.is_dir() and second.is_dir()
    paired = paired or paired_in_order
    try:
        groups = read_groups(first, second, Rules(**rules), nodes)
        if by_name:
            groups = groups._replace(second=_paired_by_name(groups.first, groups.second))
        result = two_sample_test(
            list(groups.first.values()),
            list(groups.second.values()),
            nodes=groups.nodes,
            null=null,
            paired=paired,
            n_resamples=resamples,
            alpha=alpha,
            rng=seed,
        )
    except ValueError as error:
        raise ValueError(_as_options(str(error))) from None
    save_plot(result, plot)

    if copies := _copies(groups.first | groups.second):
        groups.notes["the same edges as an earlier graph, so perhaps a copy"] = copies
    used = {
        "first": _edge_counts(groups.first),
        "second": _edge_counts(groups.second),
        "threshold": rules["threshold"],
        "notes": groups.notes,
    }
    summary = result.summary().replace(result.note, _as_options(result.note))
    lines = [summary, "", *_describe(groups, used, paired)]
    show(result.to_dict() | {"used": used}, lines, as_json)


def _paired_by_name(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """The second group, in the order of its partners in the first."""
    ours, theirs = _subjects(list(first)), _subjects(list(second))
    alone = [name for name, subject in ours.items() if list(theirs.values()).count(subject) != 1]
    alone += [name for name, subject in theirs.items() if list(ours.values()).count(subject) != 1]
    if alone:
        raise ValueError(
            f"These have no partner by name: {some(alone)}. Remove or rename them, or use "
            "--paired-in-order."
        )
    partner = {subject: name for name, subject in theirs.items()}
    return {partner[subject]: second[partner[subject]] for subject in ours.values()}


def _subjects(names: list[str]) -> dict[str, tuple[str, ...]]:
    """The words and numbers that tell each file of a group from the others.

    >>> _subjects(["pre/sub01_ses1.csv", "pre/sub02_ses1.tsv.gz"])
    {'pre/sub01_ses1.csv': ('1',), 'pre/sub02_ses1.tsv.gz': ('2',)}
    """
    stems = [re.sub(r"(\.[a-z]\w*){1,2}$", "", Path(name).name.casefold()) for name in names]
    parts = [[p.lstrip("0") or "0" for p in re.findall(r"\d+|[^\W\d_]+", stem)] for stem in stems]
    varying = [column for column in zip_longest(*parts, fillvalue="") if len(set(column)) > 1]
    return {name: tuple(column[i] for column in varying) for i, name in enumerate(names)}


def _copies(graphs: dict[str, Any]) -> list[str]:
    patterns = {name: (m.indptr.tobytes(), m.indices.tobytes()) for name, m in graphs.items()}
    earliest = {pattern: name for name, pattern in reversed(patterns.items())}
    return [name for name in graphs if graphs[name].nnz and earliest[patterns[name]] != name]


def _as_options(message: str) -> str:
    """The test's advice, with its arguments spelled as this command's options."""
    message = message.replace("n_resamples", "--resamples").replace("nodes=", "--nodes")
    return re.sub(r'null="(\w+)"', r"--null \1", message)


def _edge_counts(group: dict[str, Any]) -> dict[str, int]:
    return {name: matrix.nnz // 2 for name, matrix in group.items()}


def _describe(groups: "Groups", used: dict[str, Any], paired: bool) -> Iterator[str]:
    for group in "first", "second":
        counts = used[group].values()
        edges = " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
        yield f"{group.capitalize()} group ({edges} edges a graph): {_files(list(used[group]))}"
    if paired:
        partners = zip(groups.first, groups.second, strict=True)
        pairs = [f"{Path(a).name} with {Path(b).name}" for a, b in partners]
        yield f"Pairs: {some(pairs, most=20)}"
    yield f"Vertices ({len(groups.nodes):,}): {some(groups.nodes)}"
    if used["threshold"] is not None:
        yield f"A pair is an edge if its weight is above {used['threshold']:g}."
    for note, names in groups.notes.items():
        every = names == [*used["first"], *used["second"]]
        yield f"Note ({note}): {'every graph' if every else some(names, most=4)}"


def _files(names: list[str]) -> str:
    return some([names[0], *(Path(name).name for name in names[1:])])
