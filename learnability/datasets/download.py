"""Find a registered file on disk or download it, and check its hash."""

import csv
import os
from pathlib import Path

import pooch

#: Each file's name, SHA-256 and address. An empty hash leaves the checking to the file's reader.
REGISTRY = Path(__file__).with_name("registry.csv")


class DataError(OSError):
    """A data file is missing, cannot be downloaded, or is not the file expected."""


def data_folder() -> Path:
    """Where downloads are kept: ``LEARNABILITY_DATA`` if set, otherwise the user's cache."""
    return Path(os.environ.get("LEARNABILITY_DATA") or pooch.os_cache("learnability")).expanduser()


def fetch(name: str) -> Path:
    """The path of a registered file. A file that is already there is only ever read."""
    entries = csv.DictReader(REGISTRY.read_text(encoding="utf-8").splitlines())
    entry = next(entry for entry in entries if entry["name"] == name)
    url, sha256 = entry["url"], entry["sha256"]
    path = data_folder() / name
    if path.exists():
        # pooch would replace a file with another hash, and it may be the user's own.
        if sha256 and (found := pooch.file_hash(str(path))) != sha256:
            raise DataError(
                f"{path} is not the expected file: its SHA-256 is {found}, not {sha256}. "
                f"It was left as it is. Move it away to download {url} in its place."
            )
        return path
    try:
        pooch.retrieve(url, known_hash=sha256 or None, fname=name, path=path.parent)
    except ValueError as error:
        raise DataError(f"{url} did not give the expected file. {error}") from error
    except OSError as error:
        raise DataError(
            f"{name} is not in {path.parent} and could not be downloaded there ({error}). "
            f"Save {url} in that folder, or set LEARNABILITY_DATA to another one."
        ) from error
    return path
