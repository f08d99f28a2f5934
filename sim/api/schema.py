"""`sim schema`."""

from typing import Any

from sim.files.scenario import Source, game_of
from sim.files.schemas import scenario_schema


def schema(game: str, *, rules: Source | None = None) -> dict[str, Any]:
    """A JSON Schema of the game's scenarios. `rules` is a scenario that declares stats."""
    return scenario_schema(game_of(game, rules))
