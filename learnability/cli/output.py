"""What the two data commands share: their output options, and how they print and plot."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

PLOT_TYPES = (".png", ".pdf", ".svg")
INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --decimal, --seed, --json, --plot and --overwrite."""
    options = [
        click.option(
            "--decimal",
            type=click.Choice([".", ","]),
            help="The decimal mark, for numbers such as 1,234 that could be read two ways.",
        ),
        click.option(
            "--seed", type=click.IntRange(0), default=0, help="Seeds the resampling.  [default: 0]"
        ),
        click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON."),
        click.option(
            "--plot",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Draw the result to this .png, .pdf or .svg file.",
        ),
        click.option("--overwrite", is_flag=True, help="Let --plot replace an existing file."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def check_plot(path: Path | None, overwrite: bool) -> None:
    """Refuse a plot that could not be saved, before any work is done."""
    if path is None:
        return
    if path.suffix.lower() not in PLOT_TYPES:
        raise click.UsageError(f"--plot needs a file name ending in {', '.join(PLOT_TYPES)}.")
    if not path.parent.is_dir():
        raise click.UsageError(f"--plot: the folder {path.parent} does not exist.")
    check_absent(path, overwrite)


def check_absent(path: Path, overwrite: bool) -> None:
    if not overwrite and (path.exists() or path.is_symlink()):
        raise click.UsageError(f"{path} already exists. Add --overwrite to replace it.")


def save_plot(result: Any, path: Path | None) -> None:
    """Draw the result as the command ends, so that it is printed even if the picture fails."""
    if path is not None:
        click.get_current_context().call_on_close(lambda: _draw(result, path))


def _draw(result: Any, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from ..plots import use_style

    target = path.resolve() if path.is_file() else path  # A link keeps pointing at the picture.
    try:
        with rc_context(), TemporaryDirectory(dir=target.parent) as folder:
            use_style()
            figure = Figure()  # No window, so it needs no display.
            result.plot(figure.subplots())
            figure.savefig(draft := Path(folder, path.name), dpi=200)
            draft.replace(target)  # Only a whole picture takes the place of the old one.
    except OSError as error:
        raise OSError(f"The plot was not saved to {path}: {error.strerror or error}.") from None


def show(data: dict[str, Any], lines: Iterable[str], as_json: bool) -> None:
    """Print the data as JSON, or else the lines."""
    if as_json:
        click.echo(json.dumps(data, allow_nan=False))
    else:
        text = printable("\n".join(lines))
        encoding = sys.stdout.encoding or "utf-8"
        click.echo(text.encode(encoding, "replace").decode(encoding))


def printable(text: str) -> str:
    """Text in which no name from a file can act as a terminal command."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def some(names: Sequence[str], most: int = 8) -> str:
    """A list of names, with its middle left out if it is long."""
    names = [" ".join(name.split()) for name in names]
    return ", ".join(names if len(names) <= most else [*names[: most - 2], "...", names[-1]])


def ranges(numbers: Iterable[int]) -> str:
    """Numbers with their runs shortened.

    >>> ranges([2, 3, 4, 7])
    '2-4, 7'
    """
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return some([str(a) if a == b else f"{a}-{b}" for a, b in runs], most=20)
