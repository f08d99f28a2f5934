"""Each starter against the same rules worked out in icepool."""

import icepool
import pytest
from icepool import d, d3, d4, d6, d10, d20

import sim
from tests.games.custom.helpers import assert_distribution, assert_sampling_agrees, exact, starter


def d6_attack(attacker, defender, **situation):
    fields = {"mode": "attack", "attacker": attacker, "defender": defender, "situation": situation}
    return starter("d6").to_dict() | fields | {"sweep": None}


def unsaved(dice, hit, wound, save):
    return (dice @ (d6 >= hit) @ (d6 >= wound)) @ (d6 < save)


def test_d6_pool_of_a_whole_squad_against_a_tough_target():
    result = exact(d6_attack({"unit": "Levy"}, {"unit": "Ironclad"}, cover=True))
    assert_distribution(result, unsaved(4, hit=5, wound=6, save=3))


def test_d6_furious_adds_dice_only_after_a_charge():
    for charged, dice in ((False, 6), (True, 9)):
        result = exact(d6_attack({"unit": "Reavers"}, {"unit": "Levy"}, charged=charged))
        assert_distribution(result, unsaved(dice, hit=4, wound=3, save=5).clip(0, 4))


def test_d6_caps_two_modifiers_and_loses_excess_damage():
    def blow(damage, roll):
        return min(damage + min(roll, 2 - damage % 2), 6)

    expected = unsaved(3, hit=5, wound=2, save=7).map(
        lambda blows: icepool.Die([0]).map(blow, d3, repeat=blows)
    )
    scenario = d6_attack({"unit": "Ironclad"}, {"unit": "Reavers"}, cover=True, moved=True)
    assert_distribution(exact(scenario), expected)


@pytest.mark.parametrize("cover", [False, True])
def test_d10_pool_explodes_against_armour(cover):
    def successes(first, depth):
        further = successes(d10, depth - 1) if depth else 0
        return first.map(lambda face: (face >= 7 + cover) + (further if face >= 9 else 0))

    hits = 5 @ successes(d10.reroll([1], depth=1), 9)
    shot = hits.map(lambda count: max(count + 2 - 3, 0) if count else 0)
    result = exact(starter("d10").set({"situation.cover": cover}))
    assert_distribution(result, 3 @ shot)
    slain = [float((shots @ shot).probability(">=", 7)) for shots in range(4)]
    assert_distribution(result, {n: slain[n] - slain[n - 1] for n in (1, 2, 3)}, "attacks_to_kill")


def test_d20_duel_ends_when_either_side_falls():
    def exchange(strike, parry):
        if strike + 2 == parry + 3:
            return icepool.Reroll
        if strike + 2 > parry + 3:
            return (d6 + 1 + (d6 if strike == 20 else 0) - 2).clip(0, None)
        return -(2 @ d4 + (d6 if parry == 20 else 0) - 1).clip(0, None)

    def step(state, swing):
        bravo, warden = state
        return (
            (max(bravo + min(swing, 0), 0), max(warden - max(swing, 0), 0)) if all(state) else state
        )

    swings = icepool.map(exchange, d(20).highest(2), d20).simplify()
    ends = icepool.Die([(8, 10)]).map(step, swings, repeat=12, star=False)
    metrics = exact(starter("d20"))["metrics"]
    for rate, side in (("loss_rate", 0), ("win_rate", 1)):
        fell = float(ends.marginals[side].probability(0))
        assert metrics[rate]["value"] == pytest.approx(fell, abs=1e-9)


def test_sampling_agrees_with_exact_odds():
    assert_sampling_agrees(starter("d10"))
    assert_sampling_agrees(starter("d20"))
    assert_sampling_agrees(d6_attack({"unit": "Ironclad"}, {"unit": "Reavers"}, repeat=2))


def test_only_a_contested_attack_is_headlined_by_its_score():
    assert starter("d20").parts.mode.headline == "score"
    assert starter("d10").parts.mode.headline == "damage"


@pytest.mark.parametrize("name", ["d6", "d10", "d20"])
def test_a_starter_sweeps_and_leaves_no_rule_idle(name):
    assert len(sim.sweep(starter(name), trials=50, workers=1)) > 1
    assert not [w for w in sim.run(starter(name), trials=50).warnings if "no effect" in w]


def test_a_replay_names_each_step():
    scenario = d6_attack({"unit": "Ironclad"}, {"unit": "Reavers"}, cover=True)
    events = sim.replay(scenario, dice=[5, 4, 6, 2, 1, 6, 3]).to_list()
    steps = [(event["name"], event["value"]) for event in events if event["event"] == "step"]
    assert steps == [("hits", 2), ("wounds", 1), ("saves", 0), ("damage", 2)]
    assert "saves = 0 (needed 6+; -1 (Piercing))" in [event["text"] for event in events]
