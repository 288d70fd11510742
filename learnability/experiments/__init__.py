"""The sources' figures and tables, and the book's own long runs, over one runner.

``catalogue.PARTS`` lists the modules that hold them, each a group of figures with its claims.
"""

from .catalogue import Experiment, Row, Setting, get, grid, names, scorecard
from .claims import Claim
from .runner import reproduce, run, table_path
from .tables import read_table, write_table

__all__ = [
    "Claim",
    "Experiment",
    "Row",
    "Setting",
    "get",
    "grid",
    "names",
    "read_table",
    "reproduce",
    "run",
    "scorecard",
    "table_path",
    "write_table",
]
