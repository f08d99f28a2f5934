"""The words that an ability may use: a game's own, and those that every battle has."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim.engine.battle.abilities.parts import (
    ATTACKER,
    IT,
    MISSION_ACTION,
    OTHER,
    SPECIAL_ACTION,
    TARGET,
    UNIT,
)
from sim.engine.battle.actions import ATTACKING, CHARGING, FIGHTING, MOVING, SHOOTING
from sim.engine.keywords import Keyword
from sim.engine.language.terms import Kind, Scope, Term, identifier
from sim.engine.language.tree import name


class Stat(NamedTuple):
    """`key` is where a profile's `stats`, or a weapon's `facts`, hold it; none if only dice do."""

    key: str | None
    kind: Kind = "whole"
    words: tuple[str, ...] = ()
    on_board: bool = False  # a change to it counts wherever the battle reads it
    in_attack: bool = False  # the game's dice apply a change to it
    defensive: bool = False  # only the target of an attack has it
    only: str = ""  # the kind of attack that it is for, if not both


@dataclass(frozen=True)
class Vocabulary:
    unit_stats: Mapping[str, Stat]
    weapon_stats: Mapping[str, Stat]
    actions: Sequence[str]
    unit_keywords: Sequence[Keyword] = ()
    weapon_keywords: Sequence[Keyword] = ()
    grantable: Callable[[Keyword], bool] = lambda _: True  # whether the dice alone apply it
    aiming: Sequence[str] = ()  # the keywords and stats that settle whom a gun can hit
    tokens: Sequence[str] = ()
    hiding: str | None = None  # the one of them that a unit chooses as it activates
    results: Sequence[str] = ()  # of an attack, beside its damage
    events: Sequence[str] = ()  # triggers of its own, which come to a unit
    phases: Sequence[str] = ()
    has_turns: bool = False  # of a whole side
    shared: Scope = field(default_factory=lambda: Scope({}))  # constants and tables


def _kinds(whole: str = "", truth: str = "", fraction: str = "") -> dict[str, Any]:
    listed = {"whole": whole, "truth": truth, "fraction": fraction}
    return {word: kind for kind, words in listed.items() for word in words.split()}


OF_A_UNIT = _kinds(
    "wounds_left starting_wounds damage_taken",
    "engaged ready active friendly in_reserve moved charged attacked visible at_marker carrying "
    "by_terrain by_heavy_terrain in_own_zone in_enemy_zone in_enemy_half "
    "has_cover is_obscured exposed activated",
    "distance points inches_moved",
)
OF_A_MARKER = _kinds(
    "ours theirs",
    "controlled enemy_controlled claimed enemy_claimed central in_own_half in_enemy_half",
)
OF_A_SIDE = _kinds(
    "units units_lost starting_units wounds_left starting_wounds ready markers claims carried vp "
    "expendables expendables_lost",
    "went_first is_attacker priced",
    "points points_lost",
)
OF_AN_ATTACK = _kinds("", "melee ranged cover moved charged retaliating", "distance")
OF_THE_BATTLE = _kinds("round last_round")

# By the word that an ability uses: the tag under which actions of that kind are counted.
ACTION_KINDS = {"moving": MOVING, "charging": CHARGING, "attacking": ATTACKING}
ACTION_KINDS |= {"shooting": SHOOTING, "fighting": FIGHTING}
ACTION_KINDS |= {"mission actions": MISSION_ACTION, "special actions": SPECIAL_ACTION}
ANY_ACTION = "anything"

MOMENTS = ("battle starts", "round starts", "round ends", "battle ends")
TURN_MOMENTS = ("turn starts", "turn ends", "enemy turn starts", "enemy turn ends")
ACTIVATION_STARTS, ACTIVATION_ENDS = "activation starts", "activation ends"
TAKES_DAMAGE, WOULD_FALL, FALLS = "takes damage", "would fall", "falls"
EXCESS = "excess"  # the damage beyond a falling unit's last wound
IS_TARGETED, ATTACKS, IS_ATTACKED = BEFORE_DICE = "is targeted", "attacks", "is attacked"
HAS_ATTACKED, WAS_ATTACKED, DEALS_DAMAGE, KILLS = AFTER_DICE = (
    "has attacked",
    "was attacked",
    "deals damage",
    "kills",
)
ATTACK_ROLES = ATTACKER, TARGET, OTHER
DEFAULT_ROLES = UNIT, IT


def moments(game: Vocabulary) -> list[str]:
    """The triggers that come to a side, and not to one unit."""
    phases = [f"{phase} phase {end}" for phase in game.phases for end in ("starts", "ends")]
    return [*MOMENTS, *TURN_MOMENTS * game.has_turns, *phases]


def action_tags(game: Vocabulary, abilities: Iterable[str] = ()) -> dict[str, str]:
    """By every word for an action, or for a kind of them."""
    return {word: word for word in (*game.actions, *abilities, ANY_ACTION)} | ACTION_KINDS


def triggers(game: Vocabulary, abilities: Iterable[str]) -> dict[str, str]:
    """By the words that a designer writes: the trigger that the battle fires."""
    events = ACTIVATION_STARTS, ACTIVATION_ENDS, TAKES_DAMAGE, WOULD_FALL, FALLS
    plain = [*moments(game), *events, *game.events, *BEFORE_DICE, *AFTER_DICE]
    around = {
        f"{when} {word}": f"{when} {tag}"
        for word, tag in action_tags(game, abilities).items()
        for when in ("before", "after")
    }
    return {trigger: trigger for trigger in plain} | around


def terms_of(owner: str, kinds: Mapping[str, Kind]) -> dict[str, Term]:
    prefix = f"{owner}." if owner else ""
    return {prefix + word: Term(name(prefix + word), kind) for word, kind in kinds.items()}


def card_terms(owner: str, stats: Mapping[str, Stat], held: Iterable[str]) -> dict[str, Term]:
    """`it.move`; `it has Poison`, and `it.poison` for how many, or for its X."""
    terms = {}
    for key in held:
        terms[f"{owner} has {key}"] = Term(name(f"{owner} has {key}"), "truth")
        terms[f"{owner}.{key}"] = Term(name(f"{owner} holds {key}"))
    for word, stat in stats.items():
        if stat.key is not None:
            terms[f"{owner}.{word}"] = Term(
                name(f"{owner} stat {stat.key}"), stat.kind, words=stat.words
            )
    return terms


def keys_of(keywords: Iterable[Keyword]) -> list[str]:
    return [identifier(keyword.name) for keyword in keywords]
