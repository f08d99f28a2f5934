"""The import rules in docs/architecture.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "sim"
LAYERS = ["dice", "engine", "files", "study", "balance", "report", "api", "testing", "cli"]
GAMES = sorted(path.parent.name for path in SOURCE.glob("games/*/__init__.py"))


def imported_by(folder):
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{name.name}" for name in node.names)
            elif isinstance(node, ast.Import):
                yield from (name.name for name in node.names)


def packages_used(folder):
    names = (name.split(".") for name in imported_by(folder) if name.startswith("sim."))
    return {name[2] if name[1] == "games" else name[1] for name in names} & {*LAYERS, *GAMES}


def test_every_package_has_its_place():
    assert {path.parent.name for path in SOURCE.glob("*/__init__.py")} == {*LAYERS, "games"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    assert packages_used(SOURCE / layer) <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("game", GAMES)
def test_a_game_imports_only_the_contract(game):
    assert packages_used(SOURCE / "games" / game) <= {*LAYERS[:3], game}


def test_nothing_else_names_a_game():
    names = re.compile("kill ?team|legion|battlefront|swerve", re.IGNORECASE)
    files = [file for layer in LAYERS for file in (SOURCE / layer).rglob("*.py")]
    assert [str(file) for file in files if names.search(file.read_text(encoding="utf-8"))] == []


def test_the_command_line_starts_without_heavy_libraries():
    script = (
        "import sys, sim.cli; print(*{'numpy', 'pandas', 'pydantic', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
