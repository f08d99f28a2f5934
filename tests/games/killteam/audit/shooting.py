"""The Shoot action."""

from collections import Counter

from tests.games.killteam.audit.geometry import gap, within
from tests.games.killteam.audit.teams import OTHER
from tests.games.killteam.audit.weapons import Effects, check_crits, check_heat, outcomes_of, use


def shoot(battle, turn, event):
    shooter = turn.operative
    weapon = use(battle, shooter, "ranged", event["weapon"])
    turn.weapons.append(weapon)
    target = battle.find(OTHER[shooter.side], event["target"])
    battle.require(not battle.engaging(shooter), "Shoot while unengaged")
    battle.require(shooter.order == "engage" or "Silent" in weapon, "no Shoot on Conceal")
    for rule, holds in targeting(battle, shooter, weapon, target).items():
        battle.require(holds, rule)
    check_shelter(battle, shooter, target, event)
    battle.note("Silent on Conceal", shooter.order == "conceal")
    battle.note("injured shooter", shooter.injured)
    if target.order == "conceal" and battle.covering(shooter, target):
        battle.note("Seek finds" if "Seek" in weapon else "Seek Light finds")
    hit = weapon.hit + shooter.injured
    burnt = resolve(battle, weapon, hit, target, event)
    burnt += shoot_secondaries(battle, shooter, weapon, hit, target, event)
    check_heat(battle, burnt, {shooter: hit} if "Hot" in weapon else {})


def targeting(battle, shooter, weapon, target):
    """Each requirement of a valid target, and whether it holds."""
    cover = {battle.terrain[number]["type"] for number in battle.covering(shooter, target)}
    ignored = (
        {"light", "heavy"} if "Seek" in weapon else {"light"} if "Seek Light" in weapon else ()
    )
    in_range = "Range" not in weapon or within(gap(shooter.at, target.at), weapon.x("Range"))
    return {
        "a target is visible": battle.visible(shooter.at, target.at),
        "a target is not on Conceal in cover": target.order == "engage" or cover <= set(ignored),
        "a target is not engaged": not battle.engaging(target),
        "Range": in_range,
    }


def check_shelter(battle, shooter, target, event):
    cover, obscuring = battle.covering(shooter, target), battle.obscuring(shooter, target)
    one_feature_gives_both = len(cover) == 1 and cover == obscuring
    allowed = [(bool(cover), bool(obscuring))]
    if one_feature_gives_both:
        allowed = [(True, False), (False, True)]
    battle.require((event["cover"], event["obscured"]) in allowed, "cover and obscured")
    battle.note("cover", event["cover"])
    battle.note("obscured", event["obscured"])
    battle.note("cover and obscured", event["cover"] and event["obscured"])
    battle.note("one feature gives both", one_feature_gives_both)


def secondary_targets(battle, shooter, weapon, first):
    if "Blast" in weapon:
        return battle.around(first, weapon.x("Blast"))
    return [
        enemy
        for enemy in battle.enemies(shooter)
        if "Torrent" in weapon
        and enemy is not first
        and within(gap(first.at, enemy.at), weapon.x("Torrent"))
        and all(targeting(battle, shooter, weapon, enemy).values())
    ]


def shoot_secondaries(battle, shooter, weapon, hit, first, first_shot):
    caught, burnt = [], Counter()
    while battle.comes("secondary_shot", side=shooter.side, unit=shooter.name):
        event = battle.take("secondary_shot")
        target = battle.find(event["target_side"], event["target"])
        caught.append(target)
        if "Blast" in weapon:
            inherited = all(event[state] == first_shot[state] for state in ("cover", "obscured"))
            battle.require(inherited, "Blast passes on the target's cover and obscured")
            battle.note("Blast catches a " + ("friend" if target.side == shooter.side else "foe"))
        else:
            check_shelter(battle, shooter, target, event)
            battle.note("Torrent catches a foe")
        burnt += resolve(battle, weapon, hit, target, event)
    due = secondary_targets(battle, shooter, weapon, first)
    battle.require(same_operatives(caught, due), "Blast and Torrent catch exactly those in reach")
    return burnt


def same_operatives(these, those):
    return sorted(map(id, these)) == sorted(map(id, those))


def possible_crits(battle, weapon, event):
    """The numbers of retained crits with which this shot could have done its damage."""
    cover_save = event["cover"] and "Saturate" not in weapon and "Brutal" not in weapon
    possible = set()
    for damage, crits, normals, saved in outcomes_of(weapon, discarded=event["obscured"]):
        piercing = max(weapon.x("Piercing"), weapon.x("Piercing Crits") if crits else 0)
        dice = max(battle.rules["defence_dice"] - piercing, 0)
        fewest_saved = 1 if cover_save and dice and normals and weapon.normal else 0
        if damage == event["damage"] and fewest_saved <= saved <= dice:
            possible.add(crits)
    return possible & {0} if event["obscured"] else possible


def resolve(battle, weapon, hit, target, event):
    """One roll of the dice. Returns the Hot damage that is logged after it."""
    battle.require(event["hit"] == hit, "a shot's Hit")
    crits = possible_crits(battle, weapon, event)
    battle.require(crits, "the dice can do a shot's damage")
    target.wounds -= event["damage"]
    battle.require(event["wounds_left"] == max(target.wounds, 0), "wounds add up")
    effects = Effects(battle)
    check_crits(battle, effects, {target: (weapon, crits)})
    effects.apply()
    return effects.burnt
