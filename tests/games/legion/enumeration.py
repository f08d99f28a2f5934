"""One Legion attack, die by die, from a scenario's plain mappings. It imports nothing from sim.

Slow and literal: every die keeps its colour and face, and spare surges are judged afresh for
every token.
"""

from collections import Counter, defaultdict
from functools import cache

ORDER = ("red", "black", "white")
ATTACK = {
    "red": {"hit": 5, "crit": 1, "surge": 1, "blank": 1},
    "black": {"hit": 3, "crit": 1, "surge": 1, "blank": 3},
    "white": {"hit": 1, "crit": 1, "surge": 1, "blank": 5},
}
DEFENSE = {
    "red": {"block": 3, "surge": 1, "blank": 2},
    "white": {"block": 1, "surge": 1, "blank": 4},
}


def values(keywords):
    found = Counter()
    for text in keywords:
        name, _, last = text.rpartition(" ")
        found.update(
            {name: int(last)} if last.isdigit() else {text: 1000 if text == "Armor" else 1}
        )
    return found


@cache
def rolled(colours, defending=False):
    """Every way that these dice can land, with its chance."""
    odds = {(): 1.0}
    for colour in colours:
        faces, grown = (DEFENSE if defending else ATTACK)[colour], defaultdict(float)
        for dice, chance in odds.items():
            for face, copies in faces.items():
                grown[tuple(sorted((*dice, (colour, face))))] += (
                    chance * copies / sum(faces.values())
                )
        odds = grown
    return odds


def rerolled(dice, chosen, defending=False):
    kept = tuple((Counter(dice) - Counter(chosen)).elements())
    for again, chance in rolled(tuple(colour for colour, _ in chosen), defending).items():
        yield tuple(sorted(kept + again)), chance


def showing(dice, face):
    return [die for die in dice if die[1] == face]


class Enumeration:
    def __init__(self, scenario):
        self.attacker, self.defender = scenario["attacker"], scenario["defender"]
        self.situation = scenario["situation"]
        self.classic = scenario["rules"]["edition"] == "classic"
        self.melee = self.situation["range"] == "melee"
        self.own, self.other = values(self.attacker["keywords"]), values(self.defender["keywords"])
        self.tokens = Counter(self.defender["tokens"])
        self.colours, self.fast = [], True
        for weapon in self.attacker["weapons"]:
            keywords = values(weapon["keywords"])
            self.fast &= bool(keywords["High Velocity"])
            for _ in range(weapon["minis"]):
                self.own += keywords
                for _ in range(self.defender["minis"] if keywords["Spray"] else 1):
                    self.colours += Counter(weapon["dice"]).elements()

    def damage(self):
        results, odds = defaultdict(float), defaultdict(float)
        for (dice, aims), chance in self.after_rerolls().items():
            results[self.converted(dice, aims)] += chance
        for (hits, crits, blanks, pierce), chance in results.items():
            for left, share in self.after_cover(hits):
                for wounds, part in self.defended(left, crits, blanks, pierce):
                    odds[wounds] += chance * share * part
        return odds

    def failing(self, dice):
        spare = []
        if self.attacker["surge_attack"] == "none":
            surges = sorted(showing(dice, "surge"), key=lambda die: -ORDER.index(die[0]))
            spare = surges[self.own["Critical"] + self.attacker["tokens"]["surge"] :]
        return sorted(showing(dice, "blank") + spare, key=lambda d: (ORDER.index(d[0]), d[1]))

    def after_rerolls(self):
        aims = self.attacker["tokens"]["aim"]
        odds = {(dice, aims): chance for dice, chance in rolled(tuple(self.colours)).items()}
        tokens = ["observation"] * self.tokens["observation"] + list(range(aims))
        for token in tokens:
            grown = defaultdict(float)
            for (dice, left), chance in odds.items():
                failing = self.failing(dice)
                if token == "observation":
                    chosen = failing[:1]
                elif len(failing) > bool(self.own["Marksman"]) or (token == 0 and self.duelling):
                    chosen, left = failing[: 2 + self.own["Precise"]], left - 1
                else:
                    chosen = []
                for after, share in rerolled(dice, chosen):
                    grown[after, left] += chance * share
            odds = grown
        return odds

    @property
    def duelling(self):
        return bool(self.melee and self.own["Duelist"] and self.attacker["tokens"]["aim"])

    def converted(self, dice, aims):
        critical, tokens = self.own["Critical"], self.attacker["tokens"]["surge"]
        faces = []
        for _, face in dice:
            if face != "surge":
                faces.append(face)
            elif critical:
                faces, critical = [*faces, "crit"], critical - 1
            elif self.attacker["surge_attack"] != "none":
                faces.append(self.attacker["surge_attack"])
            elif tokens:
                faces, tokens = [*faces, "hit"], tokens - 1
            else:
                faces.append("blank")
        lethal = min(aims, self.own["Lethal"])
        for _ in range(aims - lethal if self.own["Marksman"] else 0):
            if "blank" in faces:
                faces[faces.index("blank")] = "hit"
            elif "hit" in faces:
                faces[faces.index("hit")] = "crit"
        pierce = self.own["Pierce"] + lethal + self.duelling
        return faces.count("hit"), faces.count("crit"), faces.count("blank"), pierce

    def after_cover(self, hits):
        cover = ["none", "light", "heavy"].index(self.situation["cover"]) + self.other["Cover"]
        cover += self.tokens["suppression"] >= self.defender["courage"]
        cover = max(min(cover, 2) - self.own["Sharpshooter"], 0)
        if self.melee or not cover or (self.own["Blast"] and not self.other["Immune: Blast"]):
            return [(hits, 1.0)]
        hits = max(hits - self.other["Low Profile"], 0)
        if self.classic:
            return [(max(hits - cover, 0), 1.0)]
        return [
            (hits - sum(face in ("block", "surge")[:cover] for _, face in dice), chance)
            for dice, chance in rolled(("white",) * hits, True).items()
        ]

    def defended(self, hits, crits, blanks, pierce):
        own, other = self.own, self.other
        dodges = 0 if self.fast else self.tokens["dodge"]
        for _ in range(dodges):
            if other["Outmaneuver"] and crits:
                crits -= 1
            elif hits:
                hits -= 1
        shields = other["Shielded"] - min(own["Ion"], hits + crits, other["Shielded"])
        for _ in range(own["Ram"]):
            if blanks:
                blanks, crits = blanks - 1, crits + 1
            elif hits:
                hits, crits = hits - 1, crits + 1
        if other["Armor"]:
            hits, crits = max(hits - own["Impact"], 0), crits + min(hits, own["Impact"])
            if own["Primitive"]:
                hits, crits = hits + crits, 0
            hits = max(hits - other["Armor"], 0)
        threats = max(hits + crits - (0 if self.melee else shields), 0)

        parried = other["Immune: Melee Pierce"] or (other["Duelist"] and dodges)
        if other["Immune: Pierce"] or (self.melee and parried):
            pierce = 0
        count = threats + min(other["Danger Sense"], self.tokens["suppression"])
        if other["Impervious"] and self.classic:
            count += pierce
        elif other["Impervious"]:
            pierce = max(pierce - 1, 0)
        deflects = (
            other["Deflect"] and not (self.melee or self.fast) and (dodges or not self.classic)
        )
        all_block = self.defender["surge_defense"] or deflects or (other["Block"] and dodges)
        converts = count if all_block else self.tokens["surge"]
        for dice, chance in rolled((self.defender["defense"],) * count, True).items():
            chosen = (showing(dice, "blank") + showing(dice, "surge")[converts:])[
                : other["Uncanny Luck"]
            ]
            for after, share in rerolled(dice, chosen, True):
                blocks = len(showing(after, "block") + showing(after, "surge")[:converts])
                yield max(threats - max(blocks - pierce, 0), 0), chance * share
