"""Operatives from a BattleScribe catalogue of the 2024 edition."""

from pathlib import Path
from typing import Any

from sim.engine import Imported, ScenarioError
from sim.files.battlescribe import Catalogue, Entry, Profile, Selection
from sim.games.killteam.importers.cards import WeaponLine, operative
from sim.games.killteam.importers.spellings import weapon_rules

_STATS = ("APL", "Move", "Save", "Wounds")
_GLYPHS = {"⌖": "ranged", "⚔": "melee"}


def read_catalogue(path: Path) -> Imported:
    catalogue = Catalogue(path)
    models = Entry.all_in(catalogue, "model")
    if not models:
        cause = "holds no operatives. They are in each team's own .cat file"
        raise ScenarioError(cause, file=str(path))
    imported = Imported()
    team_rules = _team_rules(catalogue)
    for model in models:
        try:
            imported.units.append(_operative(model, team_rules))
        except LookupError as error:
            imported.skipped.append((model.name, error.args[0]))
    if not imported.units:
        cause = f"no operative has the 2024 edition's stats: {', '.join(_STATS)}"
        raise ScenarioError(cause, file=str(path))
    imported.warnings += [
        f"{path.name} takes entries from {missing}, which is not in the same folder."
        for missing in catalogue.missing
        if ".gst" not in missing  # which holds only rules text and optional equipment
    ]
    return imported


def _team_rules(catalogue: Catalogue) -> list[str]:
    """The catalogue's rules, and choices that the whole team must make, such as its tactics."""
    root = Entry(catalogue, catalogue.root)
    shared = catalogue.root.iterfind("sharedRules/rule")
    compulsory = [
        entry.name
        for entry in root.children
        if entry.kind == "upgrade"
        and any(limit.get("type") == "min" for limit in entry.find("constraints/constraint"))
        and any(child.is_group for child in entry.children)
    ]
    return [*Selection(root).rules(root), *(rule.get("name", "") for rule in shared), *compulsory]


def _operative(model: Entry, team_rules: list[str]) -> dict[str, Any]:
    selection = Selection.required(model)
    carried = [profile for entry in selection.entries for profile in selection.profiles(entry)]
    offered = [p for entry in selection.offered_under(model) for p in selection.profiles(entry)]
    stats = [p for p in carried if p.kind == "Operative" and p.name != "Shape Reference"]
    if not stats or not set(_STATS) <= set(stats[0].values):
        raise LookupError(f"it has no Operative profile with {', '.join(_STATS)}")
    lines = [_line(p, p in carried) for p in [*carried, *offered] if p.kind == "Weapons"]
    abilities = [p.name for p in carried if p.kind not in ("Operative", "Weapons")]
    card = operative(
        model.name,
        model.catalogue.name,
        [stats[0].values[stat] for stat in _STATS],
        lines,
        [*abilities, *selection.rules(model), *team_rules],
    )
    for entry in selection.offered_under(model):
        if entry.is_dangling:
            caveat = f"{entry.name} is left out, because it is in a file that is not here."
            card.setdefault("caveats", []).append(caveat)
    return card


def _line(profile: Profile, carried: bool) -> WeaponLine:
    kind = _GLYPHS.get(profile.name[:1], "")
    name = profile.name[1:].lstrip("\ufe0e\ufe0f ") if kind else profile.name
    attacks, hit, damage, rules = (profile.values.get(c, "") for c in ("ATK", "HIT", "DMG", "WR"))
    return WeaponLine(name, kind, attacks, hit, damage, weapon_rules(rules), carried)
