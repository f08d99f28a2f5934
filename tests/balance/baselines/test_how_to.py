"""The how-to's scenario, output and workflow, as a reader would use them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

import sim
from tests.balance.baselines.duels import edit, write

PAGE = (Path(__file__).parents[3] / "docs/how-to/guard-win-rates.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_workflow_fails_on_the_edit_and_publishes_what_moved():
    scenario, _, workflow = blocks("yaml")
    sim.baseline.record(write("duel.yaml", scenario), to="baselines.json")
    edit("duel.yaml", "hit: 3+", "hit: 4+")
    steps = yaml.safe_load(workflow)["jobs"]["win-rates"]["steps"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = {**os.environ, "PATH": path, "GITHUB_STEP_SUMMARY": "page.md"}
    checked, shown = (
        subprocess.run(step["run"], shell=True, env=shell, capture_output=True, text=True)
        for step in steps
        if "name" in step
    )
    assert (checked.returncode, shown.returncode) == (1, 0)
    assert checked.stdout == blocks("text")[0]
    assert "| `duel.yaml[base]` | moved |" in Path("page.md").read_text()
