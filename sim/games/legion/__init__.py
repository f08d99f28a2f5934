"""Star Wars: Legion, in its current and classic editions."""

from pathlib import Path

from sim.engine import Game
from sim.games.legion.attack import Attack
from sim.games.legion.constants import Constants
from sim.games.legion.keywords import KEYWORDS, LegionKeyword
from sim.games.legion.units import Squad

__all__ = ["GAME", "LegionKeyword"]

_MODES = (Attack(),)

GAME = Game(
    name="legion",
    unit=Squad,
    modes=_MODES,
    rules=Constants,
    keywords=KEYWORDS,
    starters={
        mode.name: Path(__file__).parent / "starters" / f"{mode.name}.yaml" for mode in _MODES
    },
)
