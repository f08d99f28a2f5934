"""The words that a Kill Team ability may use."""

from functools import lru_cache
from pathlib import Path

from sim.engine.battle.abilities.library import Library, missions_in
from sim.engine.battle.abilities.vocabulary import OF_A_SIDE, Stat, Vocabulary, terms_of
from sim.engine.battle.profiles import MELEE, RANGED, Facts
from sim.engine.language.parser import parse
from sim.engine.language.terms import Scope, Term
from sim.games.killteam.changes import DISTANCES
from sim.games.killteam.constants import ACTIONS, Constants
from sim.games.killteam.guards import AGAINST_HITS, Guard
from sim.games.killteam.units import Operative
from sim.games.killteam.weapon_rules import UNIVERSAL

KILL_GRADES = 5
HAS_COUNTERACTED = "has counteracted"
HITS = ("hits", "critical_hits")  # the attack dice that inflicted damage
TALLIES = (*HITS, "ignored")  # and those whose damage `ignored_hits` stopped
_MISSIONS = Path(__file__).parent / "battle" / "missions.yaml"
_PRINTED = ("attacks", "hit", "normal_damage", "crit_damage")
_OF_THE_DICE = (
    *("accurate", "devastating", "lethal", "piercing", "piercing_crits"),
    *("rerolls", "promotions", "salvages"),
)
_OF_A_FIGHT = ("first_strike", "quick_block", "parries", "strikes_first", "unassisted")
_TRUE_OR_FALSE = ("injured", "may_counteract", "counteracts_concealed", "splashed", "expendable")
_AGAINST_SHOTS = (
    *("defence_dice", "in_cover", "obscured"),
    *(field for field in Guard._fields if field not in AGAINST_HITS),
)
_NOT_DICE = ("Heavy", "Limited", "Psychic", "Silent")
_AIMING = ("Blast", "Range", "Seek", "Seek Light", "Torrent", "range")


@lru_cache(maxsize=64)
def library_of(rules: Constants) -> Library:
    vocabulary = Vocabulary(
        unit_stats={
            "apl": Stat("apl", on_board=True),
            "control": Stat("control", on_board=True),
            "move": Stat("move", "fraction", on_board=True),
            "save": Stat("save", in_attack=True, defensive=True, only=RANGED),
            **dict.fromkeys(
                _AGAINST_SHOTS, Stat(None, in_attack=True, defensive=True, only=RANGED)
            ),
            **dict.fromkeys(AGAINST_HITS, Stat(None, in_attack=True, defensive=True)),
            **{stat: Stat(stat, "truth", on_board=True) for stat in _TRUE_OR_FALSE},
            "most_apl_lost": Stat("most_apl_lost", on_board=True),
        },
        weapon_stats={
            **{stat: Stat(stat, in_attack=True) for stat in _PRINTED},
            **dict.fromkeys(_OF_THE_DICE, Stat(None, in_attack=True)),
            **dict.fromkeys(_OF_A_FIGHT, Stat(None, in_attack=True, only=MELEE)),
            **dict.fromkeys(DISTANCES, Stat(None, in_attack=True, only=RANGED)),
        },
        actions=ACTIONS,
        weapon_keywords=UNIVERSAL,
        grantable=lambda keyword: keyword in UNIVERSAL and keyword.name not in _NOT_DICE,
        aiming=_AIMING,
        events=(HAS_COUNTERACTED,),
        tokens=("concealed", "stunned"),
        hiding="concealed",
        results=("crits", *TALLIES),
        shared=Scope({"kill_grade": _grade("enemy"), "enemy_kill_grade": _grade("side")}),
    )
    return Library(rules, vocabulary, missions_in(_MISSIONS))


def facts_of(library: Library, unit: Operative, place: str) -> tuple[Facts, list[Facts]]:
    """What abilities may ask of an operative, and of each of its weapons."""
    weapons = [
        library.facts(
            weapon.name,
            library.held(weapon.abilities, f"{place}.weapons.{number}.abilities"),
            weapon.rules,
            dict(zip(_PRINTED, weapon.arm, strict=False)),
        )
        for number, weapon in enumerate(unit.weapons)
    ]
    held, stats = (
        library.held(unit.abilities, f"{place}.abilities"),
        {"apl": unit.apl, "save": unit.save},
    )
    return library.facts(unit.name, held, stats=stats, weapons=weapons), weapons


def _grade(loser: str) -> Term:
    """Each grade takes its share of the team, rounded, and at least one operative."""
    lost = f"({loser}.units_lost - {loser}.expendables_lost)"
    team = f"max({loser}.starting_units - {loser}.expendables, 1)"
    written = f"min({KILL_GRADES}, round_down(({KILL_GRADES} * {lost} + 2) / {team})) if {lost} > 0"
    return parse(written, Scope(terms_of(loser, OF_A_SIDE)), "the kill op")
