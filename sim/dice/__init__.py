"""Dice, pools, modifiers, result tables and decks, and the three evaluators that roll them."""

from sim.dice.decks import draw_cards
from sim.dice.die import D6, Die, d
from sim.dice.exact import Exact
from sim.dice.modifiers import Modifiers
from sim.dice.pools import explode, roll_with_rerolls
from sim.dice.sampled import Sampled
from sim.dice.scripted import Scripted, ScriptError
from sim.dice.tables import ResultTable
from sim.dice.trials import MAX_DICE, Column, RuleError, TooManyStates, Trials, Value

__all__ = [
    "D6",
    "MAX_DICE",
    "Column",
    "Die",
    "Exact",
    "Modifiers",
    "ResultTable",
    "RuleError",
    "Sampled",
    "ScriptError",
    "Scripted",
    "TooManyStates",
    "Trials",
    "Value",
    "d",
    "draw_cards",
    "explode",
    "roll_with_rerolls",
]
