"""Imports point one way, and heavy libraries load on first use."""

import ast
import importlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import learnability as lb

PACKAGE = Path(__file__).parents[1] / "learnability"
SUBPACKAGES = sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))

# A part may import only the parts on earlier lines.
LAYERS = [
    {"_types", "_checks", "_compiled", "_result", "__version__"},
    {"_arrays", "links"},
    {"baselines", "whitening", "estimator", "bounds"},
    {"kong_valiant", "planning", "graphs"},
    {"clustering"},
    {"simulate", "datasets", "files", "plots"},
    {"experiments"},
    {"cli"},
    {"__main__", "__init__"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imported_names(node, package):
    """Every dotted name imported, except in a result's ``plot`` method."""
    if isinstance(node, ast.Import):
        yield from (alias.name.split(".") for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        start = package[: len(package) + 1 - node.level] if node.level else ()
        middle = node.module.split(".") if node.module else []
        yield from ([*start, *middle, alias.name] for alias in node.names)
    elif not (isinstance(node, ast.FunctionDef) and node.name == "plot"):
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child, package)


def test_imports_point_one_way():
    upward = []
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        for name in imported_names(ast.parse(path.read_text(encoding="utf-8")), parts[:-1]):
            crosses = name[0] == "learnability" and name[1:2] not in ([], [parts[1]])
            if crosses and LEVEL[name[1]] >= LEVEL[parts[1]]:
                upward.append(f"{'.'.join(parts)} imports {'.'.join(name)}")
    assert not upward


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("lb", "numpy"),
        ("lb.explained_variance", "cvxpy matplotlib numba pandas sklearn"),
        ("lb.graphs.two_sample_test", "cvxpy matplotlib networkx pandas sklearn"),
    ],
)
def test_heavy_libraries_load_on_first_use(code, unwanted):
    script = f"import sys, learnability as lb; {code}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "learnability" in loaded
    assert not set(unwanted.split()) & set(loaded)


def test_every_name_of_the_package_loads():
    names = "estimator", "planning", *lb.__all__
    script = f"import learnability as lb; [getattr(lb, name) for name in {names}]"
    subprocess.run([sys.executable, "-c", script], check=True)


def public(subpackage):
    package = importlib.import_module(f"learnability.{subpackage}")
    return {name: getattr(package, name) for name in getattr(package, "__all__", [])}


@pytest.mark.parametrize("name", SUBPACKAGES)
def test_a_subpackage_has_plain_modules_that_hide_no_public_name(name):
    modules = {path.stem for path in (PACKAGE / name).rglob("*.py")} - {"__init__"}
    assert not [module for module in modules if module.startswith("_")]
    # Importing a module would overwrite a function of the same name.
    assert all(inspect.ismodule(value) for key, value in public(name).items() if key in modules)


def test_the_book_uses_only_public_names():
    pages = [*PACKAGE.parent.glob("book/**/*.ipynb"), *PACKAGE.parent.glob("book/**/*.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    pattern = rf"\b(?:lb|learnability)\.({'|'.join(SUBPACKAGES)})(?:\.(\w+)| import ([\w, ]+))"
    used = {
        (package, name)
        for package, attribute, imported in re.findall(pattern, text)
        for name in (attribute or imported).split(", ")
    }
    assert used and not {(package, name) for package, name in used if name not in public(package)}
