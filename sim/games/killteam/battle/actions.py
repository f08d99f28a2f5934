"""The eight universal actions, and which may share an activation."""

import numpy as np

from sim.engine.battle.deciding import bits
from sim.games.killteam.constants import ACTIONS
from sim.games.killteam.weapon_rules import Rules

REPOSITION, DASH, FALL_BACK, CHARGE, PICK_UP_MARKER, PLACE_MARKER, SHOOT, FIGHT = range(
    len(ACTIONS)
)
MOVES = (REPOSITION, DASH, FALL_BACK, CHARGE)


_RULES_OUT = {
    REPOSITION: (FALL_BACK, CHARGE),
    DASH: (CHARGE,),
    FALL_BACK: (REPOSITION, CHARGE),
    CHARGE: (REPOSITION, DASH, FALL_BACK),
    PICK_UP_MARKER: (PLACE_MARKER,),
}

# By action: its own bit, and the actions that cannot follow it. No action may repeat.
BIT = np.array([bits(action) for action in range(len(ACTIONS))], np.uint8)
BARS = np.array(
    [bits(action, *_RULES_OUT.get(action, ())) for action in range(len(ACTIONS))], np.uint8
)


def moves_barred_by(rules: Rules) -> int:
    """A Heavy weapon cannot share an activation with a move, before or after, unless exempt."""
    return bits(
        *(move for move in MOVES if rules.heavy and ACTIONS[move] not in rules.heavy_allows)
    )
