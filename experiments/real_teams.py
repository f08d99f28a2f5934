"""The round robin of eight real Kill Team teams, and what moves it.

python experiments/real_teams.py [--policy skilled] [--packs none] [--trials N] [CRIT_OP...]
python experiments/real_teams.py --causes

It needs the catalogues in SIM_COMMUNITY_DATA. docs/background/real-games.md gives the figures.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import yaml

import sim
from sim.engine.battle.board.terrain import ruins

BENCH = Path(__file__).parent / "bench"
COMMUNITY_DATA = Path(os.environ.get("SIM_COMMUNITY_DATA", BENCH.parents[2] / "shared" / "data"))
CRIT_OPS = ["secure op", "loot", "transmission", "orb", "energy cells", "download", "data"]
# Each of the four larger teams meets one of the four tougher ones.
PAIRS = [
    ("Sanctifiers", "Angels of Death"),
    ("Fellgor Ravagers", "Wolf Scouts"),
    ("Mandrakes", "Plague Marines"),
    ("Kasrkin", "Hierotek Circle"),
]
TABLE = 30, 22


def everyone(*effects: dict, **lines: object) -> dict:
    return {
        "rules": {"abilities": {"House rule": {"held_by": "every unit", "do": effects, **lines}}}
    }


def solid_walls() -> dict:
    """The tournament map, on which heavy terrain also stops sight."""
    terrain = [
        piece._replace(type=piece.type.replace("heavy", "blocking"))._asdict()
        for piece in ruins(TABLE, TABLE, [], "tournament")
    ]
    zones = [{"x": x, "y": 0, "width": 6, "height": TABLE[1]} for x in (0, TABLE[0] - 6)]
    layout = {"terrain": terrain, "objectives": [[20, 4], [15, 11], [10, 18]]}
    layout["deployment"] = dict(zip(("attacker", "defender"), zones, strict=True))
    return {"situation": {"map": layout, "mission": "secure op"}}


CAUSES = {
    "as it is": {},
    "no packs": {"packs": "none"},
    "walls stop sight": solid_walls(),
    "nobody counteracts": everyone({"stat": "may_counteract", "becomes": False}),
    "nobody attacks twice": everyone(
        {"forbid": "shoot", "when": "unit.active and unit.did_shoot > 0"},
        {"forbid": "fight", "when": "unit.active and unit.did_fight > 0"},
    ),
    "no kill op": {"rules": {"missions": {"kill": {"markers": "none"}}}},
}


def teams() -> dict:
    written = yaml.safe_load((BENCH / "teams.yaml").read_text(encoding="utf-8"))
    written["roster"] = [COMMUNITY_DATA / "killteam" / name for name in written["roster"]]
    return written


def round_robin(asked: argparse.Namespace, policy: object, op: str, workers: int | None = 1):
    written = teams() | {"policy": policy} | ({"packs": asked.packs} if asked.packs else {})
    written["situation"]["mission"] = op
    return sim.matrix(written, trials=asked.trials, workers=workers)


def scores(table: pd.DataFrame) -> pd.Series:
    """Each team's mean against the other seven, from both seats."""
    table = table[table.attacker != table.defender]
    attacking, defending = (table.groupby(seat).score.mean() for seat in ("attacker", "defender"))
    return (attacking + 1 - defending) / 2


def scores_on(asked: argparse.Namespace, policy: object, op: str) -> pd.Series:
    return scores(round_robin(asked, policy, op).to_frame())


def over_the_ops(asked: argparse.Namespace) -> pd.DataFrame:
    """`tuned` learns on the first op, and keeps those weights for the rest."""
    policy, ops, found = asked.policy, asked.ops, []
    if policy == "tuned":
        first = round_robin(asked, policy, ops[0], os.cpu_count())
        (lesson,) = first.to_dict()["learnt"]
        policy, ops, found = lesson["policy"], ops[1:], [scores(first.to_frame())]
        print(lesson["text"])
    with ProcessPoolExecutor() as pool:
        found += pool.map(partial(scores_on, asked, policy), ops)
    table = pd.concat(found, axis=1, keys=asked.ops)
    return table.assign(mean=table.mean(axis=1)).sort_values("mean", ascending=False)


def larger_teams(trials: int, cause: str) -> pd.Series:
    """The means of the four larger teams, under one change to the game."""
    written, rows = teams() | {"policy": "skilled"} | CAUSES[cause], []
    entrants = written.pop("entrants")
    for larger, tougher in PAIRS:
        sides = {"attacker": entrants[larger], "defender": entrants[tougher]}
        metrics = sim.run(written | sides, trials=trials, workers=1).metrics
        rows.append({name: estimate.value for name, estimate in metrics.items()})
    return pd.DataFrame(rows).mean().rename(cause)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", default=CRIT_OPS)
    parser.add_argument("--policy", default="skilled")
    parser.add_argument("--packs")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--causes", action="store_true")
    asked = parser.parse_args()
    if asked.causes:
        with ProcessPoolExecutor() as pool:
            table = pd.DataFrame(pool.map(partial(larger_teams, 5 * asked.trials), CAUSES))
    else:
        table = over_the_ops(asked)
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
