"""The Typer application, and how commands print."""

import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

import sim
from sim.report.terminal import printable

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"skirmish-sim {sim.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Who wins, how often, why, and what to change. Start with: sim new GAME > game.yaml"""


def warn(lines: Iterable[str], kind: str = "warning") -> None:
    for line in lines:
        print(f"{kind}: {printable(line)}", file=sys.stderr)


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def show(result: Any, *, as_json: bool) -> None:
    """Print a result that has `to_dict` and `warnings`."""
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)
    warn(result.warnings)
