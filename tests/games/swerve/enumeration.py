"""Swerve's odds the slow way: every draw, played card by card. It shares no code with the game."""

from collections import Counter
from itertools import product
from math import comb, prod


class Player:
    def __init__(self, role, side, rules):
        self.role, self.side, self.limit = role, side, rules.get("tactic_limit")
        self.stat = "accuracy" if role == "attacker" else "speed"
        self.cards = [card for card in side["cards"] for _ in range(card["count"])]
        self.tactics = side["hand"] + side["deck"]
        self.fighting = {c["type"] for c in self.cards if c["combatant"]} & {"vehicle", "unit"}

    def start(self):
        """Swerved cards, power, tactics held, tactics in the deck."""
        swerved = frozenset(i for i, card in enumerate(self.cards) if card["swerved"])
        hand, deck = ([tactic["count"] for tactic in self.side[key]] for key in ("hand", "deck"))
        return swerved, self.side["power"], (*hand, *[0] * len(deck)), (*[0] * len(hand), *deck)

    def draws(self, state, count):
        swerved, power, held, deck = state
        count = min(count, sum(deck))
        for taken in product(*(range(left + 1) for left in deck)):
            if sum(taken) == count:
                chance = prod(map(comb, deck, taken)) / comb(sum(deck), count)
                more = tuple(have + new for have, new in zip(held, taken, strict=True))
                fewer = tuple(have - new for have, new in zip(deck, taken, strict=True))
                yield (swerved, power, more, fewer), chance

    def actions(self, state, played):
        """(gain, what it adds, state after, tactics played after), in tie-breaking order."""
        swerved, power, held, deck = state
        numbers, abilities, tactics = [], [], []

        def option(effect, swerved=swerved, held=held, played=played):
            adds, after = effect[self.stat], (swerved, power - effect.get("cost", 0), held, deck)
            return adds + effect.get("reduce", 0), adds, after, played

        for i, card in enumerate(self.cards):
            kind, ability = card["type"], card["ability"]
            if not (
                card["combatant"] if kind in ("vehicle", "unit") else "vehicle" in self.fighting
            ):
                continue
            weapon, maneuver = kind.endswith("weapon"), kind == "maneuver" and not card["focused"]
            fits = kind in ("vehicle", "unit") or (weapon if self.role == "attacker" else maneuver)
            if fits and i not in swerved:
                numbers.append(option(card, swerved | {i}))
            if ability and ability["timing"].endswith(("combat", self.role)):
                if not ability["swerve"]:
                    abilities.append(option(ability))
                elif i not in swerved:
                    abilities.append(option(ability, swerved | {i}))
        for i, tactic in enumerate(self.tactics):
            allowed = tactic["role"] in (None, self.role) and tactic["needs"] in {
                None,
                *self.fighting,
            }
            if held[i] and allowed and played != self.limit:
                fewer = (*held[:i], held[i] - 1, *held[i + 1 :])
                tactics.append(option(tactic, held=fewer, played=played + 1))
        return [a for a in numbers + abilities + tactics if a[0] > 0 and a[2][1] >= 0]

    def most_gain(self, state, played, known):
        if (state, played) not in known:
            gains = [a[0] + self.most_gain(*a[2:], known) for a in self.actions(state, played)]
            known[state, played] = max(gains, default=0)
        return known[state, played]

    def choose(self, state, played, lead, tie):
        def wins(lead):
            return lead > 0 or (lead == 0 and tie == self.role)

        actions, policy = self.actions(state, played), self.side["policy"]
        if policy == "thrifty" and wins(lead):
            return None
        if policy == "thrifty" and (enough := [a for a in actions if wins(lead + a[0])]):
            return min(enough, key=lambda action: action[0])
        if policy == "optimal":
            known = {}
            best = self.most_gain(state, played, known)
            actions = [a for a in actions if a[0] + self.most_gain(*a[2:], known) == best]
        return max(actions, key=lambda action: action[0], default=None)


def combat(players, states, tie):
    """The states afterwards, and 1, 0 or -1 for the attacker."""
    states, totals, played = list(states), [p.side["start"] for p in players], [0, 0]
    side = passes = 0
    while passes < 2:
        action = players[side].choose(
            states[side], played[side], totals[side] - totals[1 - side], tie
        )
        passes = 0 if action else passes + 1
        if action:
            gain, adds, states[side], played[side] = action
            totals[side] += adds
            totals[1 - side] -= gain - adds
        side = 1 - side
    if totals[0] == totals[1]:
        return tuple(states), {"attacker": 1, "draw": 0, "defender": -1}[tie]
    return tuple(states), 1 if totals[0] > totals[1] else -1


def odds(scenario):
    rules, schedule = scenario["rules"], scenario.get("situation", {})
    players = [Player(role, scenario[role], rules) for role in ("attacker", "defender")]
    games = {(tuple(player.start() for player in players), 0): 1.0}
    for turn in range(schedule.get("turns", 1)):
        after = Counter()
        for (states, lead), chance in games.items():
            draws = []
            for player, state in zip(players, states, strict=True):
                if turn:
                    fresh = (frozenset(), player.side["power"], *state[2:])
                    draws.append(player.draws(fresh, rules["draw_per_turn"]))
                else:
                    draws.append(player.draws(state, player.side.get("draw", rules["hand_size"])))
            for (first, p), (second, q) in product(*draws):
                now, ahead = (first, second), lead
                for _ in range(schedule.get("combats_per_turn", 1)):
                    now, result = combat(players, now, rules["tie"])
                    ahead += result
                after[now, ahead] += chance * p * q
        games = after
    rates = Counter()
    for (_, lead), chance in games.items():
        rates["win_rate" if lead > 0 else "loss_rate" if lead < 0 else "draw_rate"] += chance
    return rates
