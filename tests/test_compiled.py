"""The compiled loops run whether or not their machine code can be saved."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "learnability"
SCRIPT = """
import learnability as lb
lb.graphs.two_sample_test, lb.graphs.boot_ase, lb.clustering.graph_cluster_test
lb.clustering.cluster_graph
print(lb.kong_valiant.moments([[1, 0], [1, 1], [0, 2]], [1, 2, 3], 3)[1].round(9))
"""


@pytest.mark.parametrize("writable", [True, False])
def test_machine_code_is_saved_only_where_it_can_be(tmp_path, writable):
    copy = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name, ignore=lambda *_: ["__pycache__"])
    home = tmp_path / "home"
    if not writable:
        # A file in each folder's place stops even an administrator, whom permissions do not.
        for blocked in [home, *(p.with_name("__pycache__") for p in copy.rglob("__init__.py"))]:
            blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(home))
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=os.environ | homes, text=True
    )
    assert float(printed) == 6
    assert any(tmp_path.rglob("*.nbi")) == writable
