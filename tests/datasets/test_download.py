"""Downloads, from a server that the test starts on loopback."""

import functools
import hashlib
import http.server
import threading

import pytest

from learnability import datasets
from learnability.datasets import DataError, download

CONTENT = b"1 2 3\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder being served. The registry lists only its files; downloads go to ``cache``."""
    folder = tmp_path / "served"
    folder.mkdir()
    (folder / "table.txt").write_bytes(CONTENT)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        registry = tmp_path / "registry.csv"
        registry.write_text(
            "name,sha256,url\n"
            f"table.txt,{hashlib.sha256(CONTENT).hexdigest()},{address}/table.txt\n"
            f"winemag-data-130k-v2.csv,,{address}/reviews.csv\n"
        )
        monkeypatch.setattr(download, "REGISTRY", registry)
        monkeypatch.setenv("LEARNABILITY_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("LEARNABILITY_WINE_REVIEWS", raising=False)
        yield folder
        server.shutdown()


def test_a_file_is_downloaded_once_into_the_named_folder(served, tmp_path):
    path = download.fetch("table.txt")
    assert path == tmp_path / "cache" / "table.txt"
    (served / "table.txt").unlink()
    assert download.fetch("table.txt").read_bytes() == CONTENT


def test_a_missing_download_says_what_to_save_where(served):
    (served / "table.txt").unlink()
    with pytest.raises(DataError, match=r"404.*Save http://127.*table.txt.*LEARNABILITY_DATA"):
        download.fetch("table.txt")
    assert not list(datasets.data_folder().iterdir())


def test_a_download_with_the_wrong_hash_is_not_kept(served):
    (served / "table.txt").write_bytes(b"something else")
    with pytest.raises(DataError, match="did not give the expected file"):
        download.fetch("table.txt")
    assert not list(datasets.data_folder().iterdir())


def test_the_users_own_file_of_the_same_name_survives(served):
    datasets.data_folder().mkdir()
    own = datasets.data_folder() / "table.txt"
    own.write_bytes(b"my own work")
    with pytest.raises(DataError, match="SHA-256.*left as it is"):
        download.fetch("table.txt")
    assert own.read_bytes() == b"my own work"


def test_a_read_only_folder_is_only_read(served):
    folder = download.fetch("table.txt").parent
    folder.chmod(0o555)
    before = folder.stat().st_mtime_ns
    try:
        assert download.fetch("table.txt").read_bytes() == CONTENT
        assert folder.stat().st_mtime_ns == before
    finally:
        folder.chmod(0o755)


def test_a_folder_that_cannot_be_made_is_a_clear_error(served, monkeypatch):
    monkeypatch.setenv("LEARNABILITY_DATA", str(served / "table.txt" / "below a file"))
    with pytest.raises(DataError, match="set LEARNABILITY_DATA to another"):
        download.fetch("table.txt")


def test_the_download_without_a_hash_is_checked_by_its_rows(served):
    (served / "reviews.csv").write_text("description,points\nCut short,90\n")
    with pytest.raises(DataError, match="1 rows, not 129,971"):
        datasets.wine(vectors=served / "not reached.txt")
