"""From a scenario's document to its checked parts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sim.engine import SIDES, Game, Mode, ScenarioError
from sim.engine.errors import Problem, suggestion
from sim.engine.fields import choose
from sim.engine.registry import find_game, game_names
from sim.files.document import Fields, Items, located, origin_of
from sim.files.roster import Roster, Sources
from sim.files.settings import Settings
from sim.files.validation import field_names, validated

RATES = ("win_rate", "loss_rate", "draw_rate", "score")
T = TypeVar("T")


class Parts(NamedTuple):
    """Each part of a scenario, checked on its own. A side that is not written is None."""

    game: Game
    mode: Mode[Any]
    settings: Settings
    roster: Roster
    attacker: Any
    defender: Any
    situation: Any
    rules: Any
    entrants: dict[str, Any]
    resolved: Fields  # the document, with each side's units spelt out


def check(document: Fields, folder: Path, sources: Sources, problems: list[Problem]) -> Parts:
    """Check every part, and raise all of their problems together with those given."""

    def attempt(step: Callable[[], T]) -> Any:
        try:
            return step()
        except ScenarioError as error:
            problems.extend(error.problems)
            return None

    settings = attempt(lambda: validated(Settings, document))
    game: Any = attempt(lambda: _game(document)) if "game" in document else None
    if game is None:
        raise ScenarioError(problems)
    rules = attempt(lambda: validated(game.rules, document, ["rules"]))
    if rules is None and shaped_by_rules(game):
        raise ScenarioError(problems)
    game = attempt(lambda: _under_rules(game, rules, document))
    mode = game and attempt(lambda: _mode(document, game))
    if mode is None:
        raise ScenarioError(problems)
    situation = attempt(lambda: validated(mode.situation, document, ["situation"]))
    roster = attempt(lambda: Roster.of(document, game, folder, sources))
    resolved = Fields(document)

    def side(container: Fields, at: list[str]) -> Any:
        return attempt(lambda: _side(resolved, container, at, mode, game, roster))

    attacker, defender = (side(resolved, [role]) if role in document else None for role in SIDES)
    entrants = {}
    if isinstance(document.get("entrants"), dict):
        resolved["entrants"] = listed = Fields(document["entrants"])
        entrants = {name: side(listed, ["entrants", name]) for name in list(listed)}
    for metric in (settings and settings.expect) or ():
        if metric not in (known := (*RATES, *mode.metrics)):
            cause = f"not a metric of this mode. {suggestion(metric, known)}"
            problems.append(located(document, ["expect", metric], cause))
    if problems:
        raise ScenarioError(problems)
    return Parts(
        game, mode, settings, roster, attacker, defender, situation, rules, entrants, resolved
    )


def shaped_by_rules(game: Game) -> bool:
    """Whether the game's units or modes depend on a scenario's `rules`."""
    return type(game).with_rules is not Game.with_rules


def is_one_unit(side: Any, mode: Mode[Any], game: Game) -> bool:
    """Whether a side is written as one unit, in place of a list of them."""
    return mode.single and isinstance(side, dict) and game.members not in side


def placed(error: ScenarioError, document: Fields, at: Sequence[str] = ()) -> list[Problem]:
    """Give a file and line to problems that a game raised with only a field."""
    return [
        problem
        if problem.file
        else located(document, [*at, *filter(None, problem.field.split("."))], problem.cause)
        for problem in error.problems
    ]


def _game(document: Fields) -> Game:
    if not isinstance(document["game"], str):
        raise ScenarioError(
            [located(document, ["game"], f"choose from: {', '.join(game_names())}")]
        )
    try:
        return find_game(document["game"])
    except ScenarioError as error:
        raise ScenarioError(placed(error, document)) from None


def _under_rules(game: Game, rules: Any, document: Fields) -> Game:
    try:
        return game.with_rules(rules)
    except ScenarioError as error:
        raise ScenarioError(placed(error, document)) from None


def _mode(document: Fields, game: Game) -> Mode[Any]:
    modes = {mode.name: mode for mode in game.modes}
    try:
        return modes[choose(document.get("mode", game.modes[0].name), modes)]
    except ValueError as error:
        raise ScenarioError([located(document, ["mode"], str(error))]) from None


def _side(
    resolved: Fields,
    container: Fields,
    at: list[str],
    mode: Mode[Any],
    game: Game,
    roster: Roster | None,
) -> Any:
    """Spell out the side's units in `container`, a part of `resolved`, and check it."""
    written = container[at[-1]]
    if not isinstance(written, dict):
        return validated(mode.side, resolved, at)
    one_unit = is_one_unit(written, mode, game)
    side = container[at[-1]] = as_unit_list(written, mode, game) if one_unit else Fields(written)
    problems: list[Problem] = []
    unresolved: list[str] = []
    if isinstance(side.get(game.members), list):
        units = side[game.members] = Items(side[game.members])
        for index, entry in enumerate(units):
            path = [*at, game.members, str(index)]
            try:
                if roster is None and isinstance(entry, dict) and "unit" in entry:
                    raise ScenarioError([])  # the roster's own problems are reported
                units[index] = (roster or Roster(game, Items(), Sources())).resolved(entry)
            except ScenarioError as error:
                problems += placed(error, resolved, path)
                unresolved.append(located(resolved, path, "").field + ".")
    try:
        checked = validated(mode.side, resolved, at)
    except ScenarioError as error:
        problems += [p for p in error.problems if not (p.field + ".").startswith(tuple(unresolved))]
    if problems or unresolved:
        raise ScenarioError(
            as_written(p, ".".join(at), side, game) if one_unit else p for p in problems
        )
    return checked


def as_written(problem: Problem, role: str, side: Fields, game: Game) -> Problem:
    """Drop `units.0` from a field of a side that was written as one unit."""
    inner = f"{role}." + located(side, [game.members, 0], "").field
    if not problem.field.startswith(inner):
        return problem
    return problem._replace(field=role + problem.field.removeprefix(inner))


def as_unit_list(written: Any, mode: Mode[Any], game: Game) -> Fields:
    """A side that was written as one unit, with that unit in a list."""
    side, unit = Fields(origin=written.origin), Fields(origin=written.origin)
    unit.former_names = written.former_names
    own = field_names(mode.side)
    for key, value in written.items():
        (side if key in own else unit).put(key, value, origin_of(written, key))
    side[game.members] = Items([unit], written.origin)
    return side
