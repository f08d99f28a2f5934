"""Following a docs page as a reader would: save its files, run its commands, compare the output."""

import os
import re
import subprocess
import sys
from pathlib import Path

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
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, expected in zip(steps[::2], steps[1::2], strict=True):
        done = subprocess.run(
            command, shell=True, cwd=folder, env=env, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
        assert re.fullmatch(pattern, " ".join(done.stdout.split())), f"{command}\n{done.stdout}"
