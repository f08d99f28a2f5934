"""The command line: a thin layer over the functions in `sim`."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules

from sim.cli import commands
from sim.cli.app import app, warn

BAD_INPUT = 2

for module in iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")


def main() -> None:
    try:
        app(prog_name="sim")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from sim.engine import ScenarioError
        from sim.engine.provenance import blame

        placed = isinstance(error, ScenarioError) and any(p.file for p in error.problems)
        in_a_plugin = None if placed else blame(error)
        if in_a_plugin is None and not isinstance(error, ScenarioError):
            raise
        warn(str(in_a_plugin or error).splitlines(), "error")
        sys.exit(BAD_INPUT)
