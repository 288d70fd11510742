"""``learnability reproduce``: run the book's experiments and write their tables."""

import signal
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from .output import check_absent


@click.command(short_help="Run the book's experiments.")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Run every experiment.")
@click.option(
    "--size",
    type=click.Choice(["quick", "published"]),
    default="quick",
    show_default=True,
    help="Seconds each, or the full size of the book's tables.",
)
@click.option("--jobs", default=-1, help="The number of processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    show_default=True,
    help="The folder for the tables.",
)
@click.option("--overwrite", is_flag=True, help="Replace tables that are already there.")
def reproduce(
    names: tuple[str, ...],
    everything: bool,
    size: str,
    jobs: int,
    scheduler: str | None,
    output: Path,
    overwrite: bool,
) -> None:
    """Run experiments and write a table for each. With no NAME, list them.

    A run that is interrupted resumes where it stopped.
    """
    from .. import experiments

    known = experiments.names()
    if unknown := [name for name in names if name not in known]:
        raise click.UsageError(
            f"No experiment {unknown[0]!r}; `learnability reproduce` lists them."
        )
    if not names and not everything:
        for name in known:
            experiment = experiments.get(name)
            data = " (downloads data)" if experiment.needs_data else ""
            click.echo(f"{name:{max(map(len, known))}}  {experiment.title}{data}")
        return
    if scheduler is not None and find_spec("distributed") is None:
        raise click.ClickException("--scheduler needs the dask extra: pip install distributed")
    for name in () if everything else names:
        check_absent(experiments.table_path(name, size, output), overwrite)
    # By default SIGTERM ends this process alone. As an exception, it also stops the workers.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, previous))
    for name in known if everything else dict.fromkeys(names):
        # Skipping finished tables lets --all resume too.
        if experiments.table_path(name, size, output).exists() and not overwrite:
            click.echo(f"{name} already has a table; --overwrite would replace it.", err=True)
            continue
        try:
            path = experiments.reproduce(
                name, size=size, output=output, jobs=jobs, scheduler=scheduler
            )
        except ModuleNotFoundError as error:
            raise click.ClickException(f"{name} needs {error.name}: pip install it.") from None
        except (OSError, RuntimeError, ValueError) as error:
            if scheduler is None:
                raise
            raise ValueError(
                f"{name} could not run with --scheduler {scheduler}: {error}"
            ) from None
        click.echo(path)
