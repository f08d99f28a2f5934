"""The Fight sequence."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from sim.dice import D6, Column, Trials, Value
from sim.engine import SIDES
from sim.engine.outcomes import Odds, solve
from sim.games.killteam.attack_dice import ATTACK_COLUMNS
from sim.games.killteam.choices import Play, roll_dice
from sim.games.killteam.duel import MOVES, Fighter, best_moves
from sim.games.killteam.guards import NEVER, NO_GUARD, Guard
from sim.games.killteam.units import Arm


class Combatant(NamedTuple):
    name: str
    weapon: Arm
    wounds: int
    blocks: bool
    guard: Guard = NO_GUARD
    plays: tuple[Play, ...] = (Play.FIXED,)  # each way that its dice may have been played


class Hand(NamedTuple):
    """One side's successes, and the wounds that it has when the first is spent."""

    normals: Column
    crits: Column
    wounds: Column
    luck: Value = 0  # a bit for each strike against it, set where its resilience roll succeeds


class Unblocked(NamedTuple):
    """A fighter makes its choices for the damage that its dice could strike for."""

    obscured: bool = False

    def resolve(self, t: Trials, weapon: Arm) -> None:
        t.dealt = t.normals * weapon.normal_damage + t.crits * weapon.crit_damage + t.extra_damage


def roll_fight_dice(t: Trials, name: str, weapon: Arm, play: Play = Play.FIXED) -> None:
    """Leave one fighter's `normals`, `crits` and `extra_damage`."""
    roll_dice(t, name, weapon, Unblocked(), play)


def fight(t: Trials, both: tuple[Combatant, Combatant]) -> None:
    """Leave the damage that each side took in `attacker damage` and `defender damage`."""
    for role, enemy, own in zip(SIDES, SIDES[::-1], both, strict=True):
        roll_fight_dice(t, f"{role}'s dice", own.weapon)
        text = "{unit} retains {normals} normal and {crits} critical"
        t.log("retain", text, side=role, unit=own.name, normals=t.normals, crits=t.crits)
        text = "{unit} deals {damage} damage at once"
        t.log(
            "devastate",
            text,
            where=t.extra_damage > 0,
            side=role,
            unit=own.name,
            damage=t.extra_damage,
        )
        t[f"{role} normals"], t[f"{role} crits"] = t.normals, t.crits
        t[f"{enemy} damage"] = t.extra_damage
        t.drop(*ATTACK_COLUMNS)
    for side, own in enumerate(both):
        _roll_resilience(t, side, own.guard, both[1 - side])
    hands = [
        Hand(
            t[f"{role} normals"],
            t[f"{role} crits"],
            own.wounds - t[f"{role} damage"],
            t[f"{role} luck"],
        )
        for role, own in zip(SIDES, both, strict=True)
    ]
    t.drop(*(f"{role} {kind}" for role in SIDES for kind in ("normals", "crits", "luck")))
    left = spend_successes(both, hands, partial(_tell, t, both) if t.narrating else None)[:, 0]
    for role, own, wounds in zip(SIDES, both, left, strict=True):
        t[f"{role} damage"] = own.wounds - wounds


def _roll_resilience(t: Trials, side: int, guard: Guard, striker: Combatant) -> None:
    """Beforehand, a die for each strike that the enemy could make."""
    role, enemy = SIDES[side], SIDES[1 - side]
    t[f"{role} luck"] = 0
    for strike in range(fighter_of(striker).successes if guard.resilience < NEVER else 0):
        held = t[f"{enemy} normals"] + t[f"{enemy} crits"]
        luck: dict[str, Any] = {f"{role} luck": partial(_lucky, guard.resilience, strike)}
        t.roll(f"{role}'s resilience", D6, (held > strike) * 1, **luck)


def _lucky(needs: int, strike: int, face: Column) -> Column:
    return (face >= needs) * (1 << strike)


def spend_successes(
    both: Sequence[Combatant], hands: Sequence[Hand], tell: Callable[..., None] | None = None
) -> Column:
    """Step every row through the decision table. By side: its wounds, strikes and critical strikes.

    The table is solved for the weapons' own damage. Nothing is rolled here.
    """
    order = (0, 1)
    if both[1].weapon.rules.strikes_first > both[0].weapon.rules.strikes_first:
        order, both, hands = (1, 0), both[::-1], hands[::-1]
    graph, caps, moves = best_moves(*map(fighter_of, both))
    _, rows, columns = moves.shape
    node = graph.first[tuple(_after_quick_blocks(both, hands))]
    left = [hand.wounds.astype(np.int32) for hand in hands]
    blows = [_Blows(both[side], both[1 - side], hands[1 - side]) for side in (0, 1)]
    while (node := node * ((left[0] > 0) & (left[1] > 0))).any():
        # Wounds above a cap are out of the enemy's reach, so the table ends there.
        ours, theirs = (np.minimum(np.maximum(left[side], 0), caps[side]) for side in (0, 1))
        choice, mover = moves.take((node * rows + ours) * columns + theirs), graph.mover[node]
        for side in (0, 1):
            damage = blows[side].struck(choice, (mover == side) & (node > 0))
            left[1 - side] = left[1 - side] - damage
            if tell and mover[0] == side:
                tell(order[side], MOVES[choice[0]], int(damage[0]))
        node = graph.following.take(choice * np.intp(len(graph.mover)) + node)
    return np.array([[left[side], *blows[side].made] for side in order])


class _Blows:
    """One side's strikes, and what abilities make of each."""

    def __init__(self, own: Combatant, enemy: Combatant, hand: Hand) -> None:
        self._weapon, self._guard, self._luck = own.weapon, enemy.guard, hand.luck
        self._damage = np.zeros(len(MOVES), np.int32)
        self._damage[:2] = own.weapon.crit_damage, own.weapon.normal_damage
        self._strikes = self._normals = self._heavy = self._soft = np.zeros(
            len(hand.wounds), np.int32
        )

    @property
    def made(self) -> tuple[Column, Column]:
        return self._strikes, self._strikes - self._normals

    def struck(self, choice: Column, moving: Column) -> Column:
        damage: Column = self._damage.take(choice) * moving
        guard, bonus = self._guard, self._weapon.rules.first_strike
        strike, normal = moving & (choice < 2), moving & (choice == 1)
        if bonus or guard.lessens_hits:
            damage += bonus * (strike & (self._strikes == 0))
            damage *= ~(normal & (self._normals < guard.ignored_hits))
            damage = self._lessened(damage, strike, normal)
        self._strikes, self._normals = self._strikes + strike, self._normals + normal
        return damage

    def _lessened(self, damage: Column, strike: Column, normal: Column) -> Column:
        guard = self._guard
        heavy = (strike if guard.resists_critical else normal) & (
            damage >= max(guard.resilience_from, 1)
        )
        soft = heavy & normal & (self._soft < guard.softened_normals)
        self._soft, heavy = self._soft + soft, heavy & ~soft
        damage -= soft | heavy & (
            (self._heavy < guard.softened_hits) | (self._luck >> self._strikes & 1 > 0)
        )
        self._heavy = self._heavy + heavy
        return damage


def _after_quick_blocks(both: Sequence[Combatant], hands: Sequence[Hand]) -> list[Column]:
    """Each side's normals and crits. Only the retaliator gains by blocking out of turn."""
    (normals, crits, *_), (own_normals, own_crits, *_) = hands
    for _ in range(both[1].weapon.rules.quick_block * both[1].blocks):
        critical = (own_crits > 0) & (crits > 0)
        normal = ~critical & (own_normals > 0) & (normals > 0) & (not both[0].weapon.rules.brutal)
        crits, own_crits = crits - critical, own_crits - critical
        normals, own_normals = normals - normal, own_normals - normal
    return [normals, crits, own_normals, own_crits]


def _tell(t: Trials, both: Sequence[Combatant], side: int, move: str, damage: int) -> None:
    told: dict[str, Any] = {"side": SIDES[side], "unit": both[side].name, "move": move}
    if move.endswith("strike"):
        t.log("strike", "{unit}: {move} for {damage}", **told, damage=damage)
    else:
        t.log("block", "{unit}: {move}", **told)


def fighter_of(own: Combatant) -> Fighter:
    ways = (fighter(own.weapon, own.wounds, blocks=own.blocks, play=play) for play in own.plays)
    return max(ways, key=lambda way: way.successes)


def fighter(weapon: Arm, wounds: int, *, blocks: bool, play: Play = Play.FIXED) -> Fighter:
    successes = weapon.attacks
    if weapon.rules.added:  # a designer's rule may add dice
        normals, crits, _ = dice_odds(weapon, play).values
        successes = int((normals + crits).max())
    rules = weapon.rules
    return Fighter(
        successes,
        weapon.normal_damage,
        weapon.crit_damage,
        rules.brutal,
        rules.shock,
        blocks,
        wounds,
        rules.parries > 0,
    )


@lru_cache(maxsize=4096)
def dice_odds(weapon: Arm, play: Play = Play.FIXED) -> Odds:
    """The exact odds of a melee weapon's normals, crits and extra damage, weakest roll first."""
    if play is not Play.FIXED and not weapon.rules.optional:
        return dice_odds(weapon)
    odds = solve(
        lambda t: roll_fight_dice(t, "attack dice", weapon, play),
        ("normals", "crits", "extra_damage"),
    )
    order = np.argsort(_all_strikes(odds, weapon), kind="stable")
    return Odds(odds.values[:, order], odds.chances[order])


def unblocked_damage(weapon: Arm, play: Play = Play.FIXED) -> float:
    """The expected damage if every success strikes."""
    odds = dice_odds(weapon, play)
    return float(_all_strikes(odds, weapon) @ odds.chances)


def _all_strikes(odds: Odds, weapon: Arm) -> np.ndarray:
    damage: np.ndarray = np.array([weapon.normal_damage, weapon.crit_damage, 1]) @ odds.values
    return damage
