"""``learnability reproduce`` as a process: when the disk is full, and when it is told to stop."""

import os
import subprocess
import sys
import time

import pytest

psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and signals")

COMMAND = [sys.executable, "-m", "learnability", "reproduce"]


@pytest.mark.parametrize(
    ("room", "jobs"), [(0, "1"), (20_000, "2")], ids=["at the start", "midway"]
)
def test_a_full_disk_is_one_line(tmp_path, room, jobs):
    import resource

    # Under the limit joblib cannot make semaphores, which is not what a full disk does.
    environment = os.environ | {"JOBLIB_MULTIPROCESSING": "1" if room else "0"}

    result = subprocess.run(
        [*COMMAND, "bounds-regression", "--jobs", jobs, "--output", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
        env=environment,
    )
    # Lines with "%|" are the progress bar's.
    (last,) = (line for line in result.stderr.splitlines() if line and "%|" not in line)
    assert result.returncode == 1
    assert last.startswith("Error: Could not keep the finished trials in") and str(tmp_path) in last
    assert not list(tmp_path.glob("*.csv"))


def running(processes):
    """Those that have not ended. In a container, nobody may collect an orphan that has."""
    _, left = psutil.wait_procs(processes, timeout=0.1)
    return [process for process in left if process.status() != psutil.STATUS_ZOMBIE]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_sigterm_stops_the_workers(tmp_path):
    options = ["--size", "published", "--jobs", "2", "--output", tmp_path]
    command = psutil.Popen([*COMMAND, "bounds-regression", *options])
    workers = []
    try:
        wait_until(lambda: any(p.stat().st_size > 20_000 for p in tmp_path.rglob("*.sqlite")))
        workers = command.children(recursive=True)
        assert len(workers) >= 2
        command.terminate()
        code = command.wait(timeout=30)
        wait_until(lambda: not running(workers), seconds=10)
        assert code == 143 and list(tmp_path.rglob("*.sqlite"))
    finally:
        for process in running([command, *workers]):
            process.kill()
