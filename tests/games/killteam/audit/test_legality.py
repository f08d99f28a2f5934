"""The engine's battles break no rule, in a sample where every rule comes into play."""

import ast
from collections import Counter
from math import sqrt
from pathlib import Path

import pytest

from tests.games.killteam.audit.auditor import ACTIONS
from tests.games.killteam.audit.moves import MOVES
from tests.games.killteam.audit.scenarios import MATCHES

MUST_HAPPEN = [
    *ACTIONS,
    *(f"counteract: {action}" for action in ACTIONS),
    *(f"{move} at full length" for move in MOVES),
    *("negative cost", "zero cost", "forced place_marker", "contested marker"),
    *("two legs", "past an enemy that a friend engages"),
    *("injured, at full Move", "injured, at the minimum Move"),
    *("injured shooter", "injured fighter", "assist", "unarmed target"),
    *("cover", "obscured", "cover and obscured", "one feature gives both"),
    *("ranged Range", "ranged Heavy", "Heavy with its exempt dash"),
    *("Heavy with its exempt reposition", "Silent on Conceal", "Seek finds", "Seek Light finds"),
    *("ranged Limited", "melee Limited", "Limited used up"),
    *("ranged Hot", "melee Hot", "Hot burns"),
    *("ranged Stun", "melee Stun", "activates stunned", "stunned in its own activation"),
    *("Blast catches a foe", "Blast catches a friend", "Torrent catches a foe"),
    *("ranged Devastating splashes", "melee Devastating splashes"),
    *("kill scores", "secure scores", "retrieve scores", "a side is wiped out"),
    *("attacker wins", "defender wins", "nobody wins"),
]


@pytest.fixture(scope="module")
def seen(battles):
    return sum((battle.seen for battle in battles), Counter())


@pytest.mark.parametrize("match", MATCHES, ids=lambda match: "-".join([match[0], *match[1]]))
def test_no_rule_is_broken(audited, match):
    faults = [
        f"trial {trial}, event {breach.index} breaks '{breach.rule}': {breach.event}"
        for trial, battle in enumerate(audited[match])
        for breach in battle.breaches[:1]  # later ones may only follow from the first
    ]
    assert not faults, "\n".join(faults)


def test_every_action_and_rule_comes_into_play(seen):
    assert [what for what in MUST_HAPPEN if not seen[what]] == []


def plausible(count, tries, chance):
    return abs(count - tries * chance) < 3.5 * sqrt(tries * chance * (1 - chance))


def test_a_tied_roll_off_goes_to_the_side_that_lacked_initiative(seen):
    changes, kept = seen["initiative changes hands"], seen["initiative kept"]
    assert plausible(changes, changes + kept, (15 + 6) / 36)
    assert not plausible(changes, changes + kept, 15 / 36)


def test_hot_burns_as_often_as_a_die_falls_below_hit(seen):
    rolls = seen["Hot rolls"]
    assert plausible(seen["Hot burns"], rolls, seen["Hot burns expected"] / rolls)


def test_the_auditor_shares_no_code_with_the_engine():
    imported = set()
    for path in Path(__file__).parent.glob("*.py"):
        if not path.name.startswith(("test_", "conftest")):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.ImportFrom):
                    imported.add(node.module)
                elif isinstance(node, ast.Import):
                    imported.update(alias.name for alias in node.names)
    assert "math" in imported
    assert not {module.split(".")[0] for module in imported} & {"sim", "numpy"}
