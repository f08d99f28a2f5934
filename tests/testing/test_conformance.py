"""`check_game` passes every built-in game, and fails games that are broken in each way."""

from functools import partial
from importlib.metadata import entry_points
from threading import Lock
from typing import NamedTuple

import numpy as np
import pytest

from sim.dice import D6, Exact
from sim.engine import Exchange, Game, Model, Unit, Whole
from sim.testing import check_game

STARTER = "{game: toy, attacker: {}, defender: {}, sweep: {attacker.needs: [2, 5]}}"


class Side(Model):
    needs: Whole = 4


class Setup(NamedTuple):
    needs: int


class Sound(Exchange):
    name, side, distributions = "roll", Side, ("face",)

    def prepare(self, matchup):
        return Setup(matchup.attacker.needs)

    def shape(self, setup):
        return "any"

    def play(self, t, setup):
        t.roll("die", D6, face=lambda face: face)
        t.win, t.loss = t.face >= setup.needs, False
        self.slip(t, setup)

    def slip(self, t, setup):
        pass


def toy(slip=None, **fields):
    mode = Sound()
    if slip:
        mode.slip = slip
    return Game("toy", Unit, [mode], **{"starters": {"roll": STARTER}, **fields})


@pytest.mark.parametrize("game", sorted(entry_points(group="sim.games").names))
def test_built_in_games_pass(game):
    check_game(game)


def test_a_sound_game_passes():
    check_game(toy())


def own_randomness(generator, t, setup):
    t.win = generator.random(len(t)) < 0.5


def treats_rows_as_trials(t, setup):
    t.win = t.face > t.face.mean() + 1


def wins_and_loses(t, setup):
    t.loss = t.face >= 5


def keeps_a_local_array(t, setup):
    first = t.face
    t.roll("again", D6, second=lambda face: face)
    t.win = t.second > first


def loses_probability(t, setup):
    if isinstance(t, Exact):
        t.weights[t.face == 1] = 0


def differs_when_sampled(t, setup):
    if not isinstance(t, Exact):
        t.face += t.face == 1


def differs_when_told(t, setup):
    t.win |= t.narrating


def branches_on_a_shared_number(t, setup):
    t.win = t.face >= np.max(setup.needs)


def logs_an_object(t, setup):
    t.log("note", thing={1, 2})


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (partial(own_randomness, np.random.default_rng(1)), "two runs with one seed differ"),
        (treats_rows_as_trials, "replayed trials end differently"),
        (wins_and_loses, "both `win` and `loss`"),
        (keeps_a_local_array, "A local array does not survive a roll"),
        (loses_probability, "the odds of the outcomes sum to 0.83"),
        (differs_when_sampled, "face = 1 has odds 0.1667 exactly, but 0.0000 sampled"),
        (differs_when_told, "replayed trials end differently"),
        (branches_on_a_shared_number, "other odds together than alone"),
        (logs_an_object, "not plain data"),
        (partial(lambda lock, t, setup: None, Lock()), "cannot be sent to a worker"),
    ],
)
def test_a_broken_game_fails(slip, message):
    with pytest.raises(AssertionError, match=message):
        check_game(toy(slip))


def test_a_mode_that_was_not_played_fails():
    with pytest.raises(AssertionError, match="`roll` has no starter"):
        check_game(toy(starters={}))
