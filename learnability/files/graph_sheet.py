"""Read a table of text as an adjacency matrix or as a list of edges."""

import csv
import re
import statistics
from dataclasses import replace
from string import digits
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .edges import Graph, Rules, check_size, from_matrix, from_weights, key

COMMENT = re.compile(r"\s*([#%]+(\s|$)|```|$)")  # or a blank line; #tag may be a vertex
NOT_A_SEPARATOR = re.compile(r'"[^"]*"|(?<=\s)-?\d+,\d+(?!\S)')  # quoted, or a decimal comma
ENDS = [("source", "target"), ("from", "to"), ("src", "dst"), ("head", "tail")]
ZERO_ONE = "the first row, 0,1, was read as an edge; add --header if it names the columns"
WEIGHTS = ["weight", "weights", "w", "value", "strength"]
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "-", "inf", "-inf"]
NUMBER = re.compile(r"[+-]?[\d.,]+(e[+-]?\d+)?|true|false", re.IGNORECASE)


def split(text: str, marks: str = "\t;,| ") -> dict[int, list[str]]:
    """The cells of each line that is not a comment, by its number."""
    lines = {n: line for n, line in enumerate(text.splitlines(), 1) if not COMMENT.match(line)}
    last = [NOT_A_SEPARATOR.sub("", line) for line in list(lines.values())[-50:]]
    mark = next((c for c in marks if sum(c in line for line in last) > len(last) / 2), marks[-1])
    spaced = (" ".join(line.split()) if mark == " " else line for line in lines.values())
    reader = csv.reader(spaced, delimiter=mark, skipinitialspace=True)
    if not (cells := [list(map(str.strip, row)) for row in reader]) or len(cells) < len(lines):
        raise ValueError("a quotation mark is not closed." if cells else "it is empty.")
    check_size(len(cells) * max(map(len, cells)), "cells")
    width, rows = statistics.mode(map(len, reversed(cells))), zip(lines, cells, strict=True)
    return {n: row for n, row in rows if len(row) == width or lines[n][0] not in "#%"}


def from_rows(rows: dict[int, list[str]], rules: Rules) -> Graph:
    """The graph below any title. A table that could be either a matrix or edges is refused."""
    head = {n: list(filter(None, rows[n])) for n in list(rows)[:50]}
    untitled = [n for n, row in head.items() if row[1:] or (row and not _are_words(row))]
    start = [*(n for n in head if set(ENDS[0]) <= set(map(key, head[n]))), *untitled, *head][0]
    rows = {n: row for n, row in rows.items() if n >= start}
    if rows[start][0] and len(rows[start]) + 1 == statistics.mode(map(len, rows.values())) > 2:
        rows[start].insert(0, "")  # R writes no cell above the rows' names.
    width = max(map(len, rows.values()))
    cells = np.array([row + [""] * (width - len(row)) for row in rows.values()], dtype=object)
    table, down, across = pd.DataFrame(cells, [*rows], dtype=object), cells.any(1), cells.any(0)
    if not np.array_equal(down, across):  # Otherwise they are a matrix's unmeasured vertices.
        table = table.loc[down, across]
    square = abs(len(table) - table.shape[1]) <= 1 < table.shape[1] and not _ends(head[start])
    square = square and not _are_words(table.iloc[1:, 1])
    if square and not rules.layout and table.shape[1] <= 3:
        raise ValueError("it could be a matrix or edges. Add --format matrix or --format edges.")
    is_matrix = rules.layout == "matrix" if rules.layout else square
    return _matrix(table, rules, not across.all()) if is_matrix else _edge_list(table, rules)


def _matrix(table: pd.DataFrame, rules: Rules, trimmed: bool) -> Graph:
    (height, width), top, side = table.shape, list(table.iloc[0]), list(table.iloc[:, 0])
    corner = not top[0] or (height == width and not NUMBER.fullmatch(top[0]))
    both = corner and _are_labels(top[1:], any_numbers=True)
    if height == width and not both and not rules.layout and _are_labels(top[1:]):
        raise ValueError("if row 1 holds labels, empty its first cell. Or add --format matrix.")
    down, right = int(both or height > width), int(both or height < width)
    top, side = top[right:] if down else side, side[down:] if right else top
    if height - down != width - right or (down != right and not _are_labels(top)):
        raise ValueError(f"it has {height} rows and {width} columns, so it is not a square matrix.")
    values = _numbers(table.iloc[down:, right:], rules)
    if not down + right:  # Without its empty row and column, such a triangle would lose a vertex.
        if (top[-1] == "") != (side[-1] == "") and (trimmed or len(set(values.diagonal())) > 1):
            raise ValueError("it is a triangle with no diagonal. Fill that with zeros.")
        return from_matrix(values, None, rules)
    if key(top[-1]) in ("total", "grand total", "sum"):
        raise ValueError(f"it ends with {top[-1]!r}. Delete the totals.")
    as_in_r = [[re.sub(r"^[XV](?=\d)|\W", "", label) for label in x] for x in (top, side)]
    if as_in_r[0] == as_in_r[1] or (_are_words(top) > _are_words(side) and _are_labels(side)):
        return from_matrix(values, side if as_in_r[0] == as_in_r[1] else top, rules)
    row = {key(label): i for i, label in enumerate(side)}
    if absent := [label for label in top if key(label) not in row or len(row) < len(top)]:
        raise ValueError(f"it needs exactly one row for each column, such as {absent[0]!r}.")
    return from_matrix(values[[row[key(label)] for label in top]], top, rules)


def _edge_list(table: pd.DataFrame, rules: Rules) -> Graph:
    numbered = not table.iat[0, 0] and all(map(str.isdecimal, table.iloc[1:, 0]))
    table = table.iloc[:, int(numbered) :]  # as pandas and R number the rows
    top, below = list(table.iloc[0]), table.iloc[1:]
    ends = _ends(top) or [name for name in top if key(name) != key(rules.weight or "weight")]
    if len(ends) < 2 or (len(top) > 3 and not _ends(top)):
        raise ValueError("it is no square matrix, nor edges between columns source and target.")
    header = numbered or _is_header(top, below) if rules.header is None else rules.header
    if header:
        return from_edges(below.set_axis(top, axis=1)[list(dict.fromkeys(ends + top))], rules)
    graph = from_edges(table.set_axis([0, 1, rules.weight or "weight"][: len(top)], axis=1), rules)
    return replace(graph, lone_start=header is None, note=ZERO_ONE if top == ["0", "1"] else "")


def _is_header(top: list[str], below: pd.DataFrame) -> bool | None:
    """Whether the first row names the columns; None if only other files can tell."""
    if _ends(top) or (top == ["0", "1", "2"][: len(top)] and _are_words(below.iloc[:50, 0])):
        return True
    labels = set(below.to_numpy()[:, :2].ravel())
    if not all(top) or not _are_words(top) or labels.intersection(top[:2]):
        return False
    if labels and _are_words(top[-1:]) and not _are_words(below.iloc[:50, -1]):
        return True
    if top[0].rstrip(digits) in {label.rstrip(digits) for label in labels}:  # roi1 above roi7
        return False
    return bool(re.fullmatch(r"(?i)(\D+)[1a] \1[2b]|u v", " ".join(top))) or None


def from_edges(table: Any, rules: Rules, labels: Any = None, directed: bool = False) -> Graph:
    """The graph of a table of text whose first two columns are the edges' ends."""
    ends, others = table.iloc[:, :2], {key(str(name)): table[name] for name in table.columns[2:]}
    if labels is None and (gaps := ends.isin(["", "NA", "N/A", "nan", "NaN"]).any(axis=1)).any():
        raise ValueError(f"row {gaps.idxmax()} lacks a vertex.")
    numeric = [k for k, cells in others.items() if any(map(NUMBER.fullmatch, cells[:50]))]
    numeric = [k for k in numeric if not re.fullmatch(r"(edge )?(id|label)|_.*|networkx_key", k)]
    named = others.keys() & ([key(rules.weight)] if rules.weight else WEIGHTS)
    if len(chosen := list(named) or numeric) > 1 or (rules.weight and others and not named):
        raise ValueError(f"name the weight, one of {list(others)}, with --weight.")
    weights = _numbers(others[chosen[0]].to_frame(), rules)[:, 0] if chosen else np.ones(len(ends))
    index = pd.Index(pd.unique(ends.to_numpy().ravel()) if labels is None else labels, object)
    places = [index.get_indexer(ends.iloc[:, j]) for j in (0, 1)]
    matrix = sparse.coo_array((weights, places), shape=(len(index), len(index)))
    directed = directed or "Directed" in list(others.get("type", ()))  # as Gephi writes it
    note = f"weights from {chosen[0]!r}" if chosen and not named else ""
    graph = from_weights(matrix, list(index), rules, directed)
    return replace(graph, is_edge_list=labels is None, note=note)


def _numbers(table: pd.DataFrame, rules: Rules) -> Any:
    """The cells' values, or NaN. A decimal comma is recognised unless it could mark thousands."""
    cells = pd.Series(table.to_numpy().ravel(), dtype=str).str.lower()
    commas = cells[cells.str.contains(r",[^.]*$")]
    if not rules.decimal and len(commas) and commas.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
        raise ValueError(f"{commas.iloc[0]} could be read two ways. Name the mark with --decimal.")
    thousands = "." if (rules.decimal or "," * bool(len(commas))) == "," else ","
    grouped = cells.str.fullmatch(rf"-?[1-9]\d{{0,2}}([{thousands} ]\d{{3}})+([.,]\d*)?")
    plain = cells.mask(grouped, cells[grouped].str.replace(f"[{thousands} ]", "", regex=True))
    plain = plain.str.replace(",", ".").replace({"true": "1", "false": "0"})
    values = pd.to_numeric(plain, errors="coerce")
    if (wrong := values.isna() & ~cells.isin(MISSING)).any():
        i, j = divmod(wrong.argmax(), table.shape[1])
        raise ValueError(f"row {table.index[i]} has {table.iloc[i, j]!r}, which is not a number.")
    return values.to_numpy(float).reshape(table.shape)


def _ends(row: list[str]) -> list[str]:
    """The cells that head the columns of an edge's two ends, if the row has them."""
    names = {key(name.lstrip("#")): name for name in row}
    return next(([names[u], names[v]] for u, v in ENDS if u in names and v in names), [])


def _are_words(cells: Any) -> bool:
    return sum(not NUMBER.fullmatch(c) and c.lower() not in MISSING for c in cells) > len(cells) / 2


def _are_labels(cells: Any, any_numbers: bool = False) -> bool:
    """Words, or distinct whole numbers that, unless ``any_numbers``, count from 0 or 1."""
    numbers = {int(cell) for cell in map(key, cells) if cell.isdecimal()}
    counts = len(numbers) == len(cells) and (any_numbers or max(numbers) <= len(cells))
    return counts or _are_words(cells)
