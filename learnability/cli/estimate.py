"""``learnability estimate``: from a table to the accuracy that its features allow."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .output import INPUT, check_plot, ranges, save_plot, shared_options, show, some

if TYPE_CHECKING:
    from ..files.account import Account
    from ..files.study import Study


def _sizes(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[int]:
    parts = [part.strip() for text in texts for part in text.split(",")]
    if not all(part.isdecimal() and part[0] != "0" for part in parts):
        raise click.BadParameter("give sample sizes as in 500,2000,10000.")
    return [int(part) for part in parts]


def _columns(*names: str, help: str) -> Any:
    return click.option(*names, metavar="COLUMNS", multiple=True, help=help)


@click.command(
    short_help="Estimate how well a table's columns could predict one of them.",
    epilog="COLUMNS is a name, a list such as age,sex, or a pattern such as 'batch*'.",
)
@click.argument("file", type=INPUT)
@click.option("--target", required=True, metavar="COLUMN", help="The column to be predicted.")
@click.option("--target-file", type=INPUT, help="A separate table with the target, joined by --id.")
@click.option("--covariate-file", type=INPUT, help="Another such table, with covariates or groups.")
@click.option("--id", "id_column", metavar="COLUMN", help="The column that names the samples.")
@_columns("--covariates", "--covariate", help="Adjust for these columns first.")
@click.option("--groups", metavar="COLUMN", help="The subject, line or batch of each row.")
@_columns("--drop", help="Leave these columns out.")
@_columns("--keep", help="Use these columns as they are, even if they look like ids or the target.")
@_columns("--categorical", help="Read these columns as categories, whatever they hold.")
@click.option("--unlabelled", "--unlabeled", type=INPUT, help="More rows of the same features.")
@click.option("--blank-is-unlabelled", is_flag=True, help="Use rows with no target as unlabelled.")
@click.option(
    "--missing",
    type=click.Choice(["mean", "drop"]),
    help="Replace a missing feature by its column's mean, or drop its row.",
)
@click.option("--na", metavar="[COLUMNS=]CODE", multiple=True, help="A code for a missing value.")
@click.option("--encoding", default="utf-8-sig", metavar="NAME", help="Of text that is not UTF-8.")
@click.option("--sheet", metavar="NAME", help="The sheet to read, in a workbook with several.")
@click.option("--classify", is_flag=True, help="Read a target of two numbers as two classes.")
@click.option(
    "--forecast",
    "sizes",
    metavar="SIZES",
    multiple=True,
    callback=_sizes,
    help="Forecast ridge regression's R² at these sample sizes, as in 500,2000.",
)
@click.option("--no-standardise", is_flag=True, help="Keep the columns' own scales.")
@click.option("--no-screen-rows", is_flag=True, help="Take wild and repeated rows as they are.")
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.95,
    show_default=True,
    help="The interval's level.",
)
@shared_options
def estimate(
    file: Path,
    classify: bool,
    sizes: list[int],
    no_standardise: bool,
    no_screen_rows: bool,
    confidence: float,
    seed: int,
    as_json: bool,
    plot: Path | None,
    overwrite: bool,
    **choices: Any,
) -> None:
    """Estimate how well the best linear model could predict a column, given unlimited samples.

    FILE has a row for each sample: CSV or TSV (compressed too), Excel, Parquet, NumPy or a PLINK
    .bed file. A target of two words gives the best classifier's error; a numeric one, the best R².
    """
    check_plot(plot, overwrite)
    from .. import estimator
    from ..files.account import Choices
    from ..files.study import read_study

    study = read_study(file, Choices(**choices))
    classify = classify or study.y.dtype.kind == "U"
    if classify and sizes:
        raise ValueError("--forecast is for R², so it needs a numeric target and no --classify.")
    options: dict[str, Any] = {
        "covariates": study.covariates,
        "X_unlabeled": study.X_unlabelled,
        "groups": study.groups,
        "standardize": not no_standardise,
        "screen_rows": not no_screen_rows,
        "confidence_level": confidence,
        "rng": seed,
    }
    curve = estimator.forecast(study.X, study.y, sizes, **options) if sizes else None
    method = estimator.classification_error if classify else estimator.explained_variance
    result = curve.ceiling if curve else method(study.X, study.y, **options)
    save_plot(curve or result, plot)

    account = _final_account(study, result)
    data = result.to_dict() | {"used": dataclasses.asdict(account)}
    lines = [result.summary(), "", _meaning(result, account, classify), ""]
    if curve:
        data["forecast"] = curve.to_dict()
        said = result.summary().splitlines()
        lines += [*(line for line in curve.summary().splitlines() if line not in said), ""]
    show(data, [*lines, *_describe(account)], as_json)


def _final_account(study: "Study", result: Any) -> "Account":
    """The reader's account, less what the estimator then left out."""
    account = study.account
    reasons = {"a repeat of another row": result.duplicate_rows, "outlying": result.outlying_rows}
    dropped = {why: [account.rows[i] for i in rows] for why, rows in reasons.items() if rows}
    account.rows_left_out |= dropped
    account.rows = sorted(set(account.rows).difference(*dropped.values()))
    fixed = set(result.constant_columns)
    varying = {name for k, name in enumerate(study.names) if k not in fixed}
    if gone := [name for name in account.features if name not in varying]:
        account.columns_left_out["fixed by the covariates"] = gone
        account.features = [name for name in account.features if name in varying]
    return account


def _meaning(result: Any, account: "Account", classify: bool) -> str:
    low, high = result.confidence_interval
    span, target = f"between {low:.0%} and {high:.0%}", account.target
    if classify:
        given = " and the covariates" if account.covariates else ""
        what = f"classifier on these features{given}\nwould get {target} wrong in {span} of cases"
    else:
        left = " that the covariates leave" if account.covariates else ""
        what = f"model on these features\nwould explain {span} of the variance in {target}{left}"
    return f"In words: with unlimited samples, the best linear {what}."


def _describe(account: "Account") -> Iterator[str]:
    yield f"Target: {account.target}"
    samples = "Columns used as rows" if account.transposed else "Rows used"
    yield f"{samples} ({len(account.rows):,}): {ranges(account.rows)}"
    for reason, rows in account.rows_left_out.items():
        yield f"Rows left out ({reason}): {ranges(rows)}"
    yield f"Features used ({len(account.features):,}): {some(account.features)}"
    if account.possible_ids:
        yield f"If these are labels, see --groups and --categorical: {some(account.possible_ids)}"
    if account.covariates:
        yield f"Covariates: {some(account.covariates, most=20)}"
    for reason, names in account.columns_left_out.items():
        yield f"Columns left out ({reason}): {some(names, most=20)}"
    for name, levels in list(account.categories.items())[:10]:
        yield f"Categories of {name}: {some(levels, most=12)}"
    if len(account.categories) > 10:
        yield f"Columns read as categories: {len(account.categories):,} in all"
    if account.unlabelled_rows:
        yield f"Unlabelled rows: {account.unlabelled_rows:,}"
    if account.cells_filled_in:
        yield f"Missing cells replaced by their column's mean: {account.cells_filled_in:,}"
