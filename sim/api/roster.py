"""`sim roster`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from sim.engine import Imported, ScenarioError
from sim.engine.contract import Game
from sim.engine.registry import find_game
from sim.files.axes import label
from sim.files.document import plain
from sim.files.roster_files import FORMAT, read_roster
from sim.files.writing import Destination, write_text
from sim.report.terminal import text_table

if TYPE_CHECKING:
    import pandas as pd


class RosterListing:
    """The units of one file."""

    def __init__(self, game: Game, imported: Imported) -> None:
        self._game = game
        self.units: list[dict[str, Any]] = plain(imported.units)
        self.warnings = [
            *imported.warnings,
            *(f"Skipped {name}: {reason}" for name, reason in imported.skipped),
        ]
        for written in self.units:
            unit = game.unit.model_validate(written)
            self.warnings += [f"{unit.name}: {caveat}" for caveat in unit.caveats]
            if rules := unit.not_modelled():
                self.warnings.append(f"Not modelled for {unit.name}: {', '.join(rules)}.")

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self._game.name,
            "units": self.units,
            "warnings": self.warnings,
        }

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self._rows())

    def __str__(self) -> str:
        rows = self._rows()
        columns = list(dict.fromkeys(column for row in rows for column in row))
        return text_table(
            columns, ([row.get(c, "") for c in columns] for row in rows), left=len(columns)
        )

    __repr__ = __str__

    def _rows(self) -> list[dict[str, Any]]:
        def brief(value: Any) -> Any:
            if isinstance(value, list):
                value = [
                    item.get("name", item) if isinstance(item, dict) else item for item in value
                ]
            return label(value)

        return [
            {
                key: brief(value)
                for key, value in unit.items()
                if key not in ("unmodelled", "caveats")
            }
            for unit in self.units
        ]


def roster(file: Destination, game: str, *, out: Destination | None = None) -> RosterListing:
    """List a file's units, and with `out` write them to a file of another kind."""
    found = find_game(game)
    listing = RosterListing(found, read_roster(Path(file), found))
    if out is not None:
        data = {"format": FORMAT, "game": found.name, "units": listing.units}
        suffix = Path(out).suffix.lower()
        if suffix == ".json":
            write_text(Path(out), json.dumps(data, indent=2, ensure_ascii=False) + "\n")
        elif suffix in (".yaml", ".yml"):
            write_text(Path(out), yaml.safe_dump(data, sort_keys=False, allow_unicode=True))
        else:
            raise ScenarioError("a roster is written as .yaml or .json", file=str(out))
    return listing
