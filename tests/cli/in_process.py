"""The command, run in this process, for tests that need no fresh interpreter."""

import json
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple
from unittest.mock import patch

from sim.cli import main


class Done(NamedTuple):
    returncode: int
    stdout: str
    stderr: str

    def json(self):
        return json.loads(self.stdout)


def sim_in(folder, *words):
    printed, said, status = StringIO(), StringIO(), 0
    arguments = patch.object(sys, "argv", ["sim", *map(str, words)])
    with chdir(folder), arguments, redirect_stdout(printed), redirect_stderr(said):
        try:
            main()
        except SystemExit as end:
            status = end.code
    return Done(status, printed.getvalue(), said.getvalue())
