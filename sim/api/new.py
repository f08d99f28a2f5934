"""`sim new`."""

from pathlib import Path

from sim.engine import ScenarioError
from sim.engine.fields import choose
from sim.engine.registry import find_game


def new(game: str, mode: str | None = None) -> str:
    """A commented starter scenario, as YAML: by default, the first that the game lists."""
    starters = find_game(game).starters
    if not starters:
        raise ScenarioError(f"{game} has no starter scenarios", "game")
    try:
        starter = starters[choose(mode or next(iter(starters)), starters)]
    except ValueError as error:
        raise ScenarioError(str(error), "mode") from None
    return starter.read_text(encoding="utf-8") if isinstance(starter, Path) else starter
