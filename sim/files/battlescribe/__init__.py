"""BattleScribe's data files, as far as they are the same for every game."""

from sim.files.battlescribe.catalogues import SUFFIXES, Catalogue
from sim.files.battlescribe.entries import Entry, Profile, Selection

__all__ = ["SUFFIXES", "Catalogue", "Entry", "Profile", "Selection"]
