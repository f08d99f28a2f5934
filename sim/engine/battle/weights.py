"""The numbers that make a way of playing. Each is a number, or a column with one for each lane."""

# ruff: noqa: RUF009 (`_knob` makes a field)

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Value


class Knob(NamedTuple):
    """A field of `Weights`, for a search and for its reader. Any real value makes sense."""

    step: float  # a change that alters play a little; 0 if a search should leave it alone
    more: str  # what a side does with more of it: "The attacker ..."
    less: str


def _knob(step: float, more: str, less: str) -> Any:
    return field(default=0, metadata={"knob": Knob(step, more, less)})


@dataclass(frozen=True)
class Weights:
    """A way of scoring options: the sum of their features, each times its weight.

    The fields after `FEATURES` say how a unit reads the battle. At 0 they change nothing, and
    cost no time.
    """

    damage: Value = _knob(0, "attacks more readily", "passes up attacks")
    risk: Value = _knob(1.5, "takes more risks", "keeps out of danger")
    control: Value = _knob(1.5, "holds markers more firmly", "cares less for holding markers")
    progress: Value = _knob(0, "presses on", "hangs back")
    ground: Value = _knob(0, "moves about more", "stays put")
    closing: Value = _knob(2, "closes on the enemy", "keeps its distance")
    chance: Value = _knob(0, "plays by chance", "plays by rote")
    promise: Value = _knob(1.5, "sets up next round's attacks", "lives for this round")
    pinning: Value = _knob(2, "charges shooters to tie them up", "leaves shooters free")
    preempting: Value = _knob(2, "trusts attack as a defence", "avoids trading blows")
    clinging: Value = _knob(1.2, "holds markers under fire", "prefers safe markers")

    # What a unit is worth.
    strength: Value = _knob(0.35, "goes for the strongest enemies", "picks off the weak")
    bounty: Value = _knob(0.35, "goes for the kills that score most", "ignores what kills score")
    tempo: Value = _knob(0.2, "attacks units before they act", "attacks units that have acted")
    clearing: Value = _knob(0.3, "attacks enemies on markers", "ignores enemies on markers")
    finishing: Value = _knob(0.2, "finishes off the wounded", "spreads its attacks")
    pride: Value = _knob(0.35, "shields its best units", "leads with its best units")
    scarcity: Value = _knob(0.35, "puts units before markers in a small battle", "spends units")
    kills_score: Value = _knob(0.3, "fights more where kills score", "fights less where they do")
    melee: Value = _knob(0.25, "prefers melee", "avoids melee")

    # What the enemy may do.
    spent: Value = _knob(0.25, "ignores enemies that have acted", "fears enemies that have acted")
    decoys: Value = _knob(0.25, "ignores enemies with other targets", "fears every enemy alike")
    lurking: Value = _knob(0.2, "fears enemies out of sight", "trusts to walls")
    flanking: Value = _knob(0.2, "fears being flanked", "trusts to cover at close range")
    replies: Value = _knob(0.35, "fears the blows that answer its own", "fights without fear")
    rushing: Value = _knob(0.3, "keeps out of charge range", "ignores long charges")
    distance: Value = _knob(0.2, "makes the enemy move to shoot", "ignores the enemy's range")
    crossfire: Value = _knob(0.5, "avoids crossfire", "minds only the worst threat")
    aftermath: Value = _knob(0.3, "minds where a charge leaves it", "charges into the open")
    outflanked: Value = _knob(0.2, "fears a move round its cover", "trusts to cover where it hides")
    sneaking: Value = _knob(0, "weighs moving up under cover", "takes the direct way")
    watchfulness: Value = _knob(2, "stays unhidden, to react", "hides whenever it can")

    # The score and the rounds left.
    caution_late: Value = _knob(0.4, "grows careful as time passes", "grows bold as time passes")
    caution_last: Value = _knob(0.4, "is careful in the last round", "is bold in the last round")
    caution_ahead: Value = _knob(0.4, "guards a lead", "presses a lead")
    caution_hunting: Value = _knob(0.35, "is careful without markers", "is bold without markers")
    caution_unbloodied: Value = _knob(0.4, "waits for the enemy to come first", "draws first blood")
    caution_under_fire: Value = _knob(0.4, "backs away once threatened", "stands and fights")
    caution_melee: Value = _knob(0.4, "keeps melee units safe", "risks its melee units")
    caution_carrying: Value = _knob(0.5, "keeps carriers safe", "risks its carriers")
    hunting: Value = _knob(3, "seeks a fight without markers", "waits without markers")
    hunting_late: Value = _knob(4, "seeks a fight late on", "seeks a fight early")
    hunting_behind: Value = _knob(8, "seeks a fight when behind", "seeks a fight when ahead")
    hunting_joined: Value = _knob(6, "brings idle units up to a fight", "keeps reserves back")
    hunting_stronger: Value = _knob(8, "seeks a fight when stronger", "seeks a fight when weaker")
    hunting_outgunned: Value = _knob(8, "rushes a force with better guns", "hides from better guns")
    bloodlust: Value = _knob(7, "sends melee units in", "holds melee units back")
    goaded: Value = _knob(8, "rushes those who shoot at it", "backs away from fire")
    stalking: Value = _knob(0, "weighs stopping at its best range", "always moves in full")

    # Markers.
    marching: Value = _knob(6, "hurries to the markers", "takes its time to the markers")
    marching_early: Value = _knob(0.4, "hurries before markers score", "waits until they score")
    marching_late: Value = _knob(0.5, "hurries as time passes", "races for markers at once")
    marching_last: Value = _knob(0.5, "marches to the end", "stops marching in the last round")
    holding_late: Value = _knob(0.35, "values markers late", "values markers early")
    holding_behind: Value = _knob(0.3, "turns to markers when behind", "fights when behind")
    swing: Value = _knob(15, "goes where it tips a marker", "ignores whether it tips a marker")
    last_word: Value = _knob(20, "takes markers once the enemy has acted", "takes markers first")
    backup: Value = _knob(15, "doubles up on markers", "holds markers thinly")
    spreading: Value = _knob(4, "spreads over the markers", "masses on near markers")
    opportunism: Value = _knob(6, "turns to a marker that it can tip now", "keeps to its marker")
    contesting: Value = _knob(5, "makes for the enemy's markers", "makes for empty markers")
    grabbing: Value = _knob(0.8, "saves an action to pick a marker up", "picks markers up later")
    follow_through: Value = _knob(0, "plans all of its moves", "plans one move at a time")

    # Actions that are neither moves nor attacks.
    sharpening: Value = _knob(0.4, "prepares its attacks, as by aiming", "attacks unprepared")
    guarding: Value = _knob(0.4, "guards itself, as by dodging", "seldom guards itself")
    readiness: Value = _knob(0.4, "stands by and uses abilities", "seldom stands by")
    best_dice: Value = _knob(0, "takes optional dice rules at their best", "takes them by rote")

    # Which unit goes next.
    troubled_first: Value = _knob(0.5, "activates those in trouble first", "leaves them until last")
    shooters_first: Value = _knob(1.5, "activates those with a shot first", "saves its shots")
    chargers_first: Value = _knob(1.5, "charges first", "saves its charges")
    threatened_first: Value = _knob(1.5, "activates the threatened first", "stalls with them")
    duellists_first: Value = _knob(1.5, "strikes first at those yet to act", "lets them act")
    strongest_first: Value = _knob(1.5, "activates its best units first", "saves its best units")
    holders_first: Value = _knob(1.5, "activates those on markers first", "saves those on markers")

    def __call__(self, option: Any) -> Value:
        score: Value = np.float32(0)
        for feature in FEATURES:
            if isinstance(weight := getattr(self, feature), np.ndarray) or weight:
                value = getattr(option, feature)
                if isinstance(value, np.ndarray) or value:
                    score += np.multiply(value, weight, dtype=np.float32)
        return score


KNOBS: dict[str, Knob] = {each.name: each.metadata["knob"] for each in fields(Weights)}
FEATURES = tuple(KNOBS)[: tuple(KNOBS).index("strength")]  # each is an attribute of an `Option`


def growth(x: Value) -> Value:
    """A factor that is 1 at 0 and rises much as e to the x, but rounds alike on any machine."""
    x = np.float32(x)
    return x + np.sqrt(np.float32(1) + x * x)
