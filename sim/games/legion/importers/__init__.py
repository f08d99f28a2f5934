"""Legion's community data files, and the upgrades that they offer."""

from sim.files.battlescribe import SUFFIXES
from sim.games.legion.importers.battlescribe import read_catalogue
from sim.games.legion.importers.legion_hq import read_cards
from sim.games.legion.importers.upgrades import with_upgrades

__all__ = ["IMPORTERS", "with_upgrades"]

IMPORTERS = {**dict.fromkeys(SUFFIXES, read_catalogue), ".json": read_cards}
