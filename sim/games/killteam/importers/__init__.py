"""Kill Team's community data files."""

from sim.files.battlescribe import SUFFIXES
from sim.games.killteam.importers.battlescribe import read_catalogue
from sim.games.killteam.importers.killteamjson import read_teams

IMPORTERS = {**dict.fromkeys(SUFFIXES, read_catalogue), ".json": read_teams}
