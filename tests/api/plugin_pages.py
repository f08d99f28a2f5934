"""Following a docs page as a reader would: save its files, run its commands, compare the output."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.cli.in_process import sim_in

DOCS = Path(__file__).parents[2] / "docs"
_SAVED = re.compile(r"[Ss]ave this as `([^`]+)`.*?```\w+\n(.*?)```", re.DOTALL)
_CONSOLE = re.compile(r"```console\n(.*?)```", re.DOTALL)


def files_of(page):
    return dict(_SAVED.findall((DOCS / page).read_text(encoding="utf-8")))


def follow(page, folder):
    """In expected output, `...` stands for any text, and spacing does not count."""
    for name, text in files_of(page).items():
        (folder / name).write_text(text, encoding="utf-8")
    session = "".join(_CONSOLE.findall((DOCS / page).read_text(encoding="utf-8")))
    steps = re.split(r"^\$ (.*)\n", session, flags=re.MULTILINE)[1:]
    assert steps
    for command, expected in zip(steps[::2], steps[1::2], strict=True):
        printed = _output_of(command, folder)
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
        assert re.fullmatch(pattern, " ".join(printed.split())), f"{command}\n{printed}"


def _output_of(command, folder):
    typed, _, file = command.partition(" > ")
    program, *words = shlex.split(typed)
    if program == "sim":
        done = sim_in(folder, *words)
    else:
        module = [sys.executable, "-m", program, *words]
        done = subprocess.run(module, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    if file:
        (folder / file).write_text(done.stdout, encoding="utf-8")
    return "" if file else done.stdout
