"""A match-up that is ready to run."""

from collections import defaultdict
from typing import Any, NamedTuple

from sim.engine import SIDES, Game, Matchup, Mode, Unit


class Case(NamedTuple):
    """Everything a worker needs: it carries its game's code with it, and looks nothing up."""

    game: Game
    mode: Mode[Any]
    matchup: Matchup
    setup: Any
    trials: int
    seed: int

    @property
    def substance(self) -> tuple[Any, ...]:
        """All that its answer depends on."""
        return self.mode.name, self.matchup, self.trials, self.seed

    def units(self, side: int) -> list[Unit]:
        return [unit for unit in getattr(self.matchup[side], self.game.members, ()) if unit.count]

    def not_modelled(self) -> dict[str, list[str]]:
        """Each rule that has no effect on the odds, and the units that have it."""
        owners: dict[str, dict[str, None]] = defaultdict(dict)
        for side, role in enumerate(SIDES):
            for unit in self.units(side):
                for rule in unit.not_modelled():
                    owners[rule][unit.name or f"the {role}"] = None
        return {rule: list(names) for rule, names in owners.items()}

    def warnings(self) -> list[str]:
        """What the result leaves out or assumes."""
        missing = [
            f"Not modelled: {rule} ({', '.join(names)})."
            for rule, names in self.not_modelled().items()
        ]
        caveats = [
            f"{unit.name or role}: {caveat}"
            for side, role in enumerate(SIDES)
            for unit in self.units(side)
            for caveat in unit.caveats
        ]
        return list(dict.fromkeys([*missing, *caveats, *self.mode.notes(self.matchup)]))
