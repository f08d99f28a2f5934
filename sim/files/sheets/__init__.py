"""Rosters as spreadsheets: a row for each weapon, and columns taken from the game's unit model."""

from sim.files.sheets.columns import OTHER_WEAPONS, WEAPONS
from sim.files.sheets.reading import SUFFIXES, read_spreadsheet
from sim.files.sheets.writing import write_spreadsheet

__all__ = ["OTHER_WEAPONS", "SUFFIXES", "WEAPONS", "read_spreadsheet", "write_spreadsheet"]
