"""Imports point one way. The layers are those of docs/architecture.md."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"errors", "kernel"},
    {"arguments", "logic"},
    {"numerical", "runtime", "typeset"},
    {"syntax", "counts"},
    {"occupancy", "prover"},
    {"refuter"},
    {"claims"},
    {"manuscripts"},
    {"checking"},
    {"derive", "exhibits", "testing"},
    {"derivations"},
    {"reporting"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer}
SOURCES = sorted([*ROOT.glob("gtproofs/**/*.py"), *ROOT.glob("derivations/**/*.py")])


def part_of(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return parts[1] if parts[0] == "gtproofs" else parts[0]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_downwards():
    wrong = [
        f"{path.relative_to(ROOT)} imports {'.'.join(name)}"
        for path in SOURCES
        for name in imported_by(path)
        if name[0] == "gtproofs" and name[1:] and name[1] in HEIGHT and name[1] != part_of(path)
        if HEIGHT[name[1]] >= HEIGHT[part_of(path)]
    ]
    assert not wrong


@pytest.mark.parametrize("library", ["sympy", "mpmath", "numpy", "scipy"])
def test_the_kernel_trusts_no_library_but_flint(library):
    kernel = [path for path in SOURCES if part_of(path) == "kernel"]
    assert kernel
    assert not [path.name for path in kernel for name in imported_by(path) if name[0] == library]


def test_derivations_prove_through_the_public_interface_alone():
    assert not [
        f"{path.relative_to(ROOT)} imports {'.'.join(name)}"
        for path in SOURCES
        if part_of(path) == "derivations"
        for name in imported_by(path)
        if name[:2] in (["gtproofs", part] for part in ("kernel", "prover", "claims"))
    ]
