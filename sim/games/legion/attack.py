"""The mode `attack`: one or more attacks on one unit, with exact odds."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WithJsonSchema

from sim.dice import Trials, Value
from sim.engine import Exchange, Flag, Matchup, Model, OneOf, ScenarioError, Whole, a_force, copies
from sim.engine.errors import fold, shown
from sim.engine.fields import read_whole
from sim.games.legion.attack_dice import roll_attack_dice
from sim.games.legion.cards import Tokens
from sim.games.legion.constants import DICE_FIELDS, DiceRules
from sim.games.legion.defense import Defense, cover_against, defend
from sim.games.legion.pools import Firing, Pool, best_weapons, form_pool, in_range
from sim.games.legion.tokens import held, hold
from sim.games.legion.units import Squad
from sim.games.legion.weapons import COLOURS, MELEE, UNLIMITED

MAX_ATTACKS = 200
COVERS = ("none", "light", "heavy")
_OWN_TOKENS = ("aims", "attack_surges")


class Units(Model):
    units: Annotated[tuple[Squad, ...], AfterValidator(a_force)]

    @cached_property
    def named(self) -> list[tuple[str, Squad]]:
        return copies(self.units)

    def need_defense(self, role: str) -> None:
        for index, unit in enumerate(self.units):
            if unit.count and unit.defense is None:
                raise ScenarioError("this field is required", f"{role}.units.{index}.defense")


def _read_range(value: Any) -> int:
    try:
        return MELEE if fold(value) == "melee" else read_whole(value)
    except ValueError:
        raise ValueError(f"expected melee or a range such as 2, got {shown(value)}") from None


def _read_cover(value: Any) -> Any:
    return {"0": "none", "false": "none", "1": "light", "2": "heavy"}.get(fold(value), value)


Distance = Annotated[
    int,
    Field(ge=MELEE, le=UNLIMITED),
    BeforeValidator(_read_range),
    PlainSerializer(lambda range_: range_ or "melee", when_used="json"),
    WithJsonSchema({"type": ["integer", "string"], "examples": ["melee", 2]}),
]


class Situation(Model):
    range: Distance | None = None  # None lets each attacker stand where it rolls most dice
    cover: Annotated[str, OneOf(*COVERS), BeforeValidator(_read_cover)] = "none"
    repeat: Annotated[Whole, Field(ge=1, le=MAX_ATTACKS)] = 1
    gain_suppression: Flag = False  # whether one attack's suppression counts in the next


class Attacker(NamedTuple):
    name: str
    range: int
    weapons: str  # empty if none is in range
    pool: Pool
    tokens: Tokens


class Volley(NamedTuple):
    attackers: tuple[Attacker, ...]
    target: Squad
    situation: Situation
    rules: DiceRules


class Attack(Exchange[Volley]):
    name = "attack"
    side = Units
    situation = Situation
    single = True
    headline = "damage"
    metrics = ("damage",)
    distributions = ("damage", "attacks_to_kill")
    zero_means_never = ("attacks_to_kill",)

    def prepare(self, matchup: Matchup) -> Volley:
        attacker, defender, situation, rules = matchup
        if len(defender.named) > 1:
            raise ScenarioError(
                f"this side is one unit here, not {len(defender.named)}", "defender"
            )
        defender.need_defense("defender")
        if len(attacker.named) * situation.repeat > MAX_ATTACKS:
            raise ScenarioError(f"more than the limit of {MAX_ATTACKS} attacks", "situation.repeat")
        target, attackers = defender.named[0][1], []
        armored = target.defending.armor > 0
        for name, unit in attacker.named:
            range_ = _range_of(unit, situation)
            firing = in_range(unit, range_)
            if unit.picks_weapons:
                firing = best_weapons(unit, firing, unit.minis, armored, rules.dice)
            weapons = ", ".join(dict.fromkeys(weapon.label for weapon, _ in firing))
            pool = form_pool(unit, firing, range_)
            own = name if unit.name else name.replace("Unit", "Attacker")
            attackers.append(Attacker(own, range_, weapons, pool, unit.tokens))
        return Volley(tuple(attackers), target, situation, rules.dice)

    def notes(self, matchup: Matchup) -> Sequence[str]:
        attacker, defender, situation, rules = matchup
        unused = sorted(rules.model_fields_set.difference(DICE_FIELDS))
        return [
            *(
                note
                for unit in attacker.units
                if unit.count
                for note in _on_attacker(unit, situation)
            ),
            *_on_target(defender.named[0][1]),
            *(f"rules.{name} has no effect in `attack`." for name in unused),
        ]

    def play(self, t: Trials, setup: Volley) -> None:
        target, repeat = setup.target, setup.situation.repeat
        tokens = target.tokens
        hold(t, dodges=tokens.dodge, defense_surges=tokens.surge, observations=tokens.observation)
        hold(t, shields=target.talents.shielded)
        hold(t, suppression=tokens.suppression * target.holds_suppression)
        number = 0
        for round_ in range(repeat):
            for position, attacker in enumerate(setup.attackers):
                number += 1
                if round_:
                    _rename(t, {f"{kind} of {position}": kind for kind in _OWN_TOKENS})
                else:
                    hold(t, aims=attacker.tokens.aim, attack_surges=attacker.tokens.surge)
                _attack(t, attacker, setup, number)
                if round_ < repeat - 1:
                    _rename(t, {kind: f"{kind} of {position}" for kind in _OWN_TOKENS})
                t.drop(*_OWN_TOKENS)
        t.win, t.loss = t.attacks_to_kill > 0, False


def _attack(t: Trials, attacker: Attacker, setup: Volley, number: int) -> None:
    """One attack, added to `damage`. It is made even if the target has fallen."""
    target, pool, rules = setup.target, attacker.pool, setup.rules
    name, label = target.name or "Defender", f" of attack {number}" if number > 1 else ""
    _declare(t, attacker, name)
    if attacker.weapons:
        roll_attack_dice(t, pool, _dice(t, pool, target), rules, label)
        if (setup.situation.gain_suppression or t.narrating) and target.holds_suppression:
            t.gained = ((t.hits + t.crits > 0) & (not pool.melee)) * 1 + pool.keywords.suppressive
        defense = Defense.of(target)
        sheltered: Value = COVERS.index(setup.situation.cover)
        if target.suppressed_at and "suppression" in t:
            sheltered += t.suppression >= target.suppressed_at
        defend(t, pool, defense, cover_against(pool, defense, sheltered, rules), rules, label)
    else:
        t.wounds = 0

    told = {"side": "defender", "unit": name}
    t.log("damage", "Step 9: {unit} suffers {damage} wound", step=9, damage=t.wounds, **told)
    if "gained" in t:
        text = "Step 10: {unit} gains {tokens} suppression"
        t.log("suppression", text, where=t.gained, step=10, tokens=t.gained, **told)
        if setup.situation.gain_suppression:
            t.suppression = held(t, "suppression") + t.gained
    before, health = held(t, "damage"), target.minis * target.wounds
    t.damage = before + t.wounds
    falls = (before < health) & (t.damage >= health)
    t.attacks_to_kill = held(t, "attacks_to_kill") + falls * np.int32(number)
    t.log("removed", "{unit} is defeated", where=falls, **told)
    t.drop("wounds", "reflected", "gained")


def _declare(t: Trials, attacker: Attacker, target: str) -> None:
    where = _at(attacker.range)
    told = {"side": "attacker", "unit": attacker.name, "target": target}
    if attacker.weapons:
        text = f"Step 1: {{unit}} attacks {{target}} {where} with {{weapons}}"
        t.log("attack", text, range=attacker.range or "melee", weapons=attacker.weapons, **told)
    else:
        t.log("no_attack", f"Step 1: {{unit}} has no weapon to use {where}", **told)


def _dice(t: Trials, pool: Pool, target: Squad) -> Sequence[Value]:
    """Spray counts the minis that earlier attacks have left, and at least one."""
    minis: Value = target.minis
    if any(pool.sprayed) and "damage" in t:
        minis = np.maximum(minis - t.damage // target.wounds, 1)
    dice = pool.against(minis).dice
    counts = dict(zip(COLOURS, dice, strict=True))
    t.log(
        "pool", "Step 2: the pool is {red} red, {black} black and {white} white", step=2, **counts
    )
    return dice


def _rename(t: Trials, names: dict[str, str]) -> None:
    for old, new in names.items():
        if old in t:
            t[new] = t[old]
            t.drop(old)


def _range_of(unit: Squad, situation: Situation) -> int:
    if situation.range is not None:
        return situation.range
    edges = sorted({max(weapon.range.nearest, 1) for weapon in unit.weapons})
    ranged = [range_ for range_ in edges if in_range(unit, range_)]
    return max(ranged, key=lambda range_: _size(in_range(unit, range_)), default=MELEE)


def _size(firing: Firing) -> int:
    return sum(count * minis for weapon, minis in firing for _, count in weapon.dice)


def _at(range_: int) -> str:
    return "in melee" if range_ == MELEE else f"at range {range_}"


def _on_attacker(unit: Squad, situation: Situation) -> Iterator[str]:
    name, range_ = unit.name or "The attacker", _range_of(unit, situation)
    firing = in_range(unit, range_)
    if not firing:
        yield f"{name} has no weapon to use {_at(range_)}, so it deals no damage."
    elif situation.range is None and len(firing) < len(unit.weapons):
        yield f"{name} attacks {_at(range_)}; set situation.range to change that."
    hands = unit.minis * max(unit.talents.arsenal, 1)
    if sum(minis for _, minis in firing) > hands and not unit.picks_weapons:
        yield (
            f"{name} uses every weapon in range, which is more than its minis could: "
            "give each its `minis`, or set `picks_weapons: true`."
        )
    for weapon, minis in firing:
        if minis < (weapon.minis or 0):
            yield f"{name} has {minis} minis, so only that many use its {weapon.label}."
    if unit.has("Cumbersome"):
        yield f"{name} is taken not to have moved, so Cumbersome has no effect."


def _on_target(unit: Squad) -> Iterator[str]:
    name = unit.name or "The defender"
    if unit.has("Weak Point"):
        yield f"{name} is not attacked in its Weak Point; add Impact to a weapon for that."
    if unit.tokens.suppression and not unit.holds_suppression:
        yield f"{name} cannot hold suppression, so its tokens have no effect."
