import numpy as np
import pytest
from scipy import stats

from sim.engine import Batch
from sim.engine.outcomes import Odds, OutcomeTables
from sim.engine.streams import BLOCK, Streams


def whole_block(seed=1, block=0):
    return Streams(seed, block, np.arange(BLOCK))


@pytest.mark.parametrize("sides", [2, 6, 10, 100, 255])
def test_dice_are_fair(sides):
    counts = np.bincount(whole_block().dice("roll", sides, 20).ravel())
    assert len(counts) == sides + 1 and counts[0] == 0
    assert stats.chisquare(counts[1:]).pvalue > 1e-4


def test_an_extra_die_disturbs_no_other():
    assert np.array_equal(whole_block().dice("roll", 6, 3), whole_block().dice("roll", 6, 4)[:3])


def test_seed_block_purpose_turn_and_repetition_each_give_new_dice():
    streams, later = whole_block(), whole_block()
    later.advance(1, 1, 0)
    rolls = [
        s.dice("a", 6)[0] for s in (streams, streams, later, whole_block(2), whole_block(1, 1))
    ]
    rolls.append(streams.dice("b", 6)[0])
    assert np.abs(np.corrcoef(rolls) - np.eye(len(rolls))).max() < 0.04


def test_a_trial_is_the_same_whichever_others_roll():
    together, alone = whole_block(), Streams(1, 0, np.array([7]))
    together.uniform("shot", np.array([3, 4]))
    first = together.uniform("shot", np.array([3, 7]))[1]
    together.uniform("shot", rolling=np.arange(BLOCK) == 5)
    second = together.uniform("shot")[7]
    assert [first, second] == [alone.uniform("shot")[0], alone.uniform("shot")[0]]


def test_a_turn_cannot_come_twice():
    streams = whole_block()
    streams.advance(1, 1, 0)
    with pytest.raises(RuntimeError, match="repeat its dice"):
        streams.advance(1, 1, 0)


def test_outcome_tables_invert_the_cumulative_distribution():
    generator = np.random.default_rng(3)
    chances = [generator.dirichlet(np.full(size, 0.2)) for size in (1, 2, 9, 400)]
    tables = OutcomeTables(lambda key: Odds(np.arange(len(chances[key]))[None], chances[key]))
    keys, uniform = generator.integers(0, 4, 5000), generator.random(5000)
    found = tables.sample(np.array([tables.number(key) for key in keys]), uniform)[0]
    expected = [
        np.searchsorted(chances[k].cumsum(), u, "right") for k, u in zip(keys, uniform, strict=True)
    ]
    assert found.tolist() == expected


def test_sides_alternate_from_each_lanes_first_and_reactions_interrupt():
    batch = Batch(Streams(1, 0, np.arange(2)), np.zeros(2, int))
    left, told = np.array([3, 2]), [[], []]

    def react(lanes):
        for lane in lanes:
            told[lane].append("react")
        yield batch.tick()

    def take_turn(side, playing):
        left[playing] -= 1
        for lane in np.flatnonzero(playing):
            told[lane].append(side)
        yield from batch.announce("moved", np.flatnonzero(playing & (side == 1)))

    batch.on("moved", react)
    batch.run(batch.alternate(np.array([0, 1]), lambda: left > 0, take_turn))
    assert told == [[0, 1, "react", 0], [1, "react", 0]]
