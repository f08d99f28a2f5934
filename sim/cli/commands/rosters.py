"""`roster`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli.app import app, show
from sim.cli.options import AsJson, Plugins, load_plugins


@app.command()
def roster(
    file: Annotated[Path, Argument(metavar="FILE", help="A file of units.")],
    game: Annotated[str, Option(help="The game that they belong to.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Convert them into this file.")] = None,
    plugin: Plugins = None,
    as_json: AsJson = False,
) -> None:
    """List or convert a file's units."""
    load_plugins(plugin)
    show(sim.roster(file, game, out=out), as_json=as_json)
