"""Battlefront's odds the slow way, one state at a time. It shares no code with the game.

It takes a scenario in which every unit's values and every chart are written out in full.
"""

from collections import defaultdict, namedtuple
from itertools import product
from math import prod

STATUS = ["good_order", "suppressed", "disordered", "knocked_out"]
State = namedtuple("State", "status distance aboard acted declared")


class Enumeration:
    def __init__(self, scenario):
        self.rules, self.where = scenario["rules"], scenario["situation"]
        self.mode = scenario["mode"]
        self.units = scenario["attacker"]["units"] + scenario["defender"]["units"]
        self.attackers = range(len(scenario["attacker"]["units"]))
        self.defenders = range(len(self.attackers), len(self.units))
        self.faces = range(1, self.rules["die"] + 1)
        self.odds = defaultdict(float)

    def solve(self):
        """The chances of a win and a loss, and each side's mean survivors."""
        left = self.assault() if self.mode == "assault" else self.engagement()
        for state, chance in left.items():
            self.finish(state, chance, "draw_rate")
        return self.odds

    def assault(self):
        start = tuple(
            State(STATUS.index(unit["status"]), 1, False, True, True) for unit in self.units
        )
        states = self.defensive_fire({start: 1.0})
        for state in list(states):
            if not self.fighters(state):
                self.finish(state, states.pop(state), "loss_rate")
        return self.step(states, self.close_combat)

    def engagement(self):
        start = tuple(
            State(STATUS.index(u["status"]), self.where["distance"], "carried_by" in u, 0, 0)
            for u in self.units
        )
        states = {start: 1.0}
        for _ in range(self.where["turns"]):
            for firer in self.attackers:
                states = self.step(states, self.fire, firer, lambda s, i: i in self.defenders)
            # Transports go last, so that whoever is on foot began the phase so.
            for unit in sorted(self.attackers, key=lambda i: bool(self.passengers(i))):
                states = self.step(states, self.maneuver, unit)
            states = self.step(self.defensive_fire(states), self.close_combat)
            states = self.step(states, self.lapse)
            for firer in self.defenders:
                states = self.step(states, self.fire, firer, lambda s, i: i in self.attackers)
            for unit in self.defenders:
                states = self.step(states, self.maneuver, unit)
        return states

    def step(self, states, rule, *arguments):
        after = defaultdict(float)
        for state, chance in states.items():
            for new, share, *ending in rule(state, *arguments):
                if not ending and all(new[i].status == 3 for i in self.defenders):
                    ending = ["win_rate"]
                if not ending and all(new[i].status == 3 for i in self.attackers):
                    ending = ["loss_rate"]
                if ending:
                    self.finish(new, chance * share, *ending)
                else:
                    after[new] += chance * share
        return after

    def finish(self, state, chance, ending):
        self.odds[ending] += chance
        for side, members in (("attacker", self.attackers), ("defender", self.defenders)):
            self.odds[f"{side}_survivors"] += chance * sum(state[i].status < 3 for i in members)

    def passengers(self, i):
        name = self.units[i]["name"]
        return [j for j in self.attackers if self.units[j].get("carried_by") == name]

    def discipline(self, state, i):
        return self.rules["discipline"][self.units[i]["discipline"]][STATUS[state[i].status]]

    def cover(self, chart):
        rows = self.rules[chart]
        return rows.get(self.where["cover"] + "_cover", 0) + self.where["dug_in"] * rows["dug_in"]

    def harmed(self, state, i, result):
        status = 3 if state[i].status == result == 2 else max(state[i].status, result)
        state = changed(state, i, status=status)
        for j in self.passengers(i) if status == 3 else ():
            if state[j].aboard:
                state = changed(state, j, aboard=False, distance=state[i].distance)
                state = self.harmed(state, j, 2)
        return state

    def defensive_fire(self, states):
        def exposed(state, i):
            return i in self.attackers and state[i].acted and state[i].status < 2

        for firer in self.defenders if self.where["defensive_fire"] else ():
            states = self.step(states, self.fire, firer, exposed)
        return states

    def fire(self, state, firer, allowed):
        shots = []
        for i, target in enumerate(self.units):
            out = any(state[j].status == 3 or state[j].aboard for j in (i, firer))
            if out or not allowed(state, i):
                continue
            bands = self.units[firer]["fire_vs_" + target["class"]]
            reaching = [band for band in bands if band["range"] >= state[min(i, firer)].distance]
            if reaching:
                net = min(reaching, key=lambda band: band["range"])["modifier"] - target["armor"]
                net += self.discipline(state, firer)
                net += self.cover("fire_modifiers") if i in self.defenders else 0
                shots.append((-net, state[i].status, i))
        if not shots:
            yield state, 1
            return
        minus_net, _, i = min(shots)
        row = self.rules["fire_table"][self.units[i]["discipline"]]
        for face in self.faces:
            result = max([0] + [k for k in (1, 2, 3) if face - minus_net >= row[STATUS[k]]])
            yield self.harmed(state, i, result), 1 / len(self.faces)

    def maneuver(self, state, i):
        if state[i].status == 3 or state[i].aboard:
            yield state, 1
            return
        table = self.rules["maneuver_table"]
        for face in self.faces:
            total, new, actions = face + self.discipline(state, i), state, 0
            if total >= table["two_actions"]:
                new, actions = changed(state, i, status=0), 2
            elif total >= table["one_action"]:
                new, actions = changed(state, i, status=max(state[i].status - 1, 0)), 1
            elif total < table["hold"] and state[i].status == 2:
                new = self.harmed(state, i, 3)
            for _ in range(actions if i in self.attackers else 0):
                new = self.act(new, i)
            yield new, 1 / len(self.faces)

    def act(self, state, i):
        aboard = [j for j in self.passengers(i) if state[j].aboard]
        if state[i].distance > 1:
            distance = max(state[i].distance - self.units[i]["move"], 1)
            declared = distance == 1 and not aboard
            return changed(state, i, distance=distance, acted=True, declared=declared)
        for j in (i, *aboard):
            state = changed(state, j, aboard=False, distance=1, acted=True, declared=True)
        return state

    def lapse(self, state):
        yield tuple(unit._replace(acted=False, declared=False) for unit in state), 1

    def fighters(self, state):
        return [i for i in self.attackers if state[i].declared and state[i].status < 2]

    def best_totals(self, state, own, enemy):
        chart, nets = self.rules["close_modifiers"], []
        for i in own:
            net = min(self.units[i]["close_vs_" + self.units[j]["class"]] for j in enemy)
            net += self.discipline(state, i) + chart["outnumbered"] * (len(enemy) >= 2 * len(own))
            if i in self.defenders:
                nets.append(net + self.cover("close_modifiers"))
            else:
                nets.append(net + chart["flank"] * self.where["flank"])

        def at_most(total):
            return prod(sum(f + net <= total for f in self.faces) / len(self.faces) for net in nets)

        return {
            max(nets) + f: at_most(max(nets) + f) - at_most(max(nets) + f - 1) for f in self.faces
        }

    def close_combat(self, state):
        attackers = self.fighters(state)
        defenders = [i for i in self.defenders if state[i].status < 3]
        if not attackers:
            yield state, 1
            return
        table, results = self.rules["close_combat_table"], defaultdict(float)
        sides = [
            self.best_totals(state, *p) for p in ((attackers, defenders), (defenders, attackers))
        ]
        for (attack, p), (defence, q) in product(*(side.items() for side in sides)):
            margin = abs(attack - defence)
            if margin >= table["suppressed"]:
                result = max(k for k in (1, 2, 3) if margin >= table[STATUS[k]])
                results[result if attack > defence else -result] += p * q
            else:
                results[-1 if self.rules["tie"] == "defender" else 0] += p * q
        if self.rules["tie"] == "reroll" and set(results) != {0}:
            results.pop(0, None)
        for result, chance in results.items():
            new = state
            for i in defenders if result > 0 else attackers if result < 0 else ():
                new = self.harmed(new, i, abs(result))
                new = changed(new, i, distance=new[i].distance + self.units[i]["move"])
            ending = ["win_rate"] if result > 0 else []
            if result < 0 and self.mode == "assault":
                ending = ["loss_rate"]
            yield new, chance / sum(results.values()), *ending


def changed(state, i, **values):
    return (*state[:i], state[i]._replace(**values), *state[i + 1 :])
