import json
from typing import Any

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import sim
from sim.engine import Game, Model, Unit
from sim.engine.registry import find_game
from sim.files.roster_files import card_of, read_roster, write_roster
from tests.built_in import GAMES
from tests.files.samples import GUARD, KNIFE, RIFLE, refusal, written

SUFFIXES = ["csv", "tsv", "xlsx", "yaml", "json"]
NAMES = ["=SUM(A1)", "'=quoted", "-", "+1", "007", "3/4", "No", "null", "Total", "[x]", 'a,"b";c']
NAMES += ["name", "1.250", "\x1b[31mred", "$x$ <b>", "楷阔 ✅"]

AWKWARD = {
    "killteam": [
        *({"name": name, "weapons": [RIFLE | {"name": name}]} for name in NAMES),
        {"name": "Only a name"},
        GUARD | {"weapon": "Knife", "other_weapons": [KNIFE | {"name": "Axe"}], "move": 1 / 3},
        GUARD | {"title": "Elite", "unmodelled": ["Hit, and run"], "caveats": ["One; two", "-"]},
        GUARD | {"wounds": 9, "weapons": [RIFLE | {"rules": ['2" Devastating 1', "Odd, rule*"]}]},
    ],
    "legion": [
        {"name": "Walker", "courage": "-", "keywords": ["Weak Point 1 (Rear, Sides)", "AI: A, B*"]}
        | {"tokens": {"aim": 1}, "actions": [{"name": "Brace: 1", "gain": {"dodge": 1}}]}
        | {"weapons": [{"name": "Gun", "range": "1-3", "dice": {"red": 1, "white": 2}, "minis": 0}]}
    ],
    "battlefront": [
        {"name": "Disarmed", "card": "US-18", "fire_vs_troop": [], "class": "vehicle"},
        {"name": "Gun", "armor": -1, "fire_vs_vehicle": [{"range": 2.5, "modifier": -1}]},
        {"name": "Team", "fire_vs_troop": [{"range": r, "modifier": 2} for r in (2, 5)]},
    ],
    "swerve": [
        {
            "name": "Tyres",
            "type": "gear",
            "ability": {"timing": "main", "swerve": False, "cost": 1},
        },
        {"name": "Blank", "type": "unit", "ability": {}, "combatant": False, "speed": -10},
    ],
}


def round_trip(units, game, path):
    cards = [card_of(game.unit.model_validate(unit)) for unit in units]
    write_roster(cards, path, game)
    back = read_roster(path, game)
    assert (back.units, back.warnings) == (cards, [])
    assert [game.unit.model_validate(unit).model_dump() for unit in back.units] == [
        game.unit.model_validate(unit).model_dump() for unit in units
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("game", AWKWARD)
def test_awkward_units_come_back_the_same(tmp_path, game, suffix):
    round_trip(AWKWARD[game], find_game(game), tmp_path / f"units.{suffix}")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("game", GAMES)
def test_the_units_of_every_starter_come_back_the_same(tmp_path, game, suffix):
    for mode in find_game(game).starters:
        case = sim.load(written(tmp_path, "s.yaml", sim.new(game, mode))).case
        units = [card_of(unit) for side in (0, 1) for unit in case.units(side)]
        named = [unit | {"name": unit.get("name", "Unit")} for unit in units]
        round_trip(named, case.game, tmp_path / f"units.{suffix}")


class Spell(Model):
    name: str
    points: int = 0
    words: list[str] | None = None


class Wizard(Unit):
    """A plug-in's unit, with plain Python types."""

    level: int = 1
    luck: float | None = 0.5
    flying: bool = False
    motto: str = "none"
    runes: tuple[int, ...] = (1,)
    wards: dict[str, int] | None = None
    anything: Any = None
    weapons: tuple[Spell, ...] = ()


WIZARDS = Game(name="wizards", unit=Wizard, modes=())
TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=8) | st.sampled_from(NAMES)


@settings(phases=[Phase.generate])  # shrinking a failure takes minutes
@given(
    st.fixed_dictionaries(
        {"name": st.just("Ada")},
        optional={
            "level": st.integers(-99, 99),
            "luck": st.none() | st.floats(-1e6, 1e6),
            "flying": st.booleans(),
            "motto": TEXT,
            "runes": st.lists(st.integers(0, 2000), max_size=3),
            "wards": st.dictionaries(TEXT, st.integers(0, 9), max_size=2),
            "anything": st.integers(0, 9) | TEXT | st.lists(TEXT, max_size=2),
            "weapons": st.lists(
                st.fixed_dictionaries(
                    {"name": TEXT}, optional={"points": st.just(3), "words": st.lists(TEXT)}
                ),
                max_size=2,
            ),
        },
    ),
    st.sampled_from(["csv", "xlsx"]),
)
def test_a_plug_ins_units_come_back_the_same(tmp_path_factory, unit, suffix):
    round_trip([unit], WIZARDS, tmp_path_factory.getbasetemp() / f"wizards.{suffix}")


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"format": 2}, "needs a newer"),
        ({"game": "legion"}, "these units are for 'legion'"),
        ({"unit": []}, "Did you mean 'units'"),
        ({"units": [{"wounds": 3}]}, "needs a name"),
    ],
)
def test_a_bad_roster_document_is_refused(tmp_path, fields, says):
    path = written(tmp_path, "units.json", json.dumps({"units": [GUARD]} | fields))
    assert says in refusal(sim.roster, path, "killteam")
