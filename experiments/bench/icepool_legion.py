"""The baseline for exact odds: legion_attack.yaml, as an icepool user would write it."""

from icepool import Die, Vector
from icepool import map as joint

HIT, CRIT, BLANK = Vector((1, 0)), Vector((0, 1)), Vector((0, 0))
WHITE_DICE, RED_DICE, REROLLS, DODGES = 4, 2, 3, 1


def attack() -> Die:
    """Wounds. Surges are hits; the aim re-rolls three blanks with Precise 1, red ones first."""
    white, red = Die({HIT: 2, CRIT: 1, BLANK: 5}), Die({HIT: 6, CRIT: 1, BLANK: 1})
    passes_cover, wounds = Die({1: 5, 0: 1}), Die({1: 4, 0: 2})

    def aim(whites: Vector, reds: Vector) -> Die:
        red_again = min(RED_DICE - sum(reds), REROLLS)
        white_again = min(WHITE_DICE - sum(whites), REROLLS - red_again)
        return Die([whites + reds]) + red_again @ red + white_again @ white

    def cover_and_dodge(hits: int, crits: int) -> Die:
        return (hits @ passes_cover - DODGES).clip(0, None) + crits

    results = joint(aim, WHITE_DICE @ white, RED_DICE @ red, star=False)
    return results.map(cover_and_dodge, star=True) @ wounds
