"""The table, and where operatives start."""

from tests.games.killteam.audit.geometry import RADIUS, gap, holds_base, point_to_box, short_of

STANDARD_MAP = {
    "width": 30,
    "height": 22,
    "terrain": [],
    "objectives": [[15, 4], [15, 11], [15, 18]],
    "deployment": {
        "attacker": {"x": 0, "y": 0, "width": 5, "height": 22},
        "defender": {"x": 25, "y": 0, "width": 5, "height": 22},
    },
}


def set_up(battle):
    """An inline map must give all five fields. The terrain of `ruins` is taken from the log."""
    board, written = battle.take("board"), battle.scenario["situation"]["map"]
    layout = written if isinstance(written, dict) else STANDARD_MAP
    battle.terrain = board["terrain"] if written == "ruins" else layout["terrain"]
    battle.table = {"x": 0, "y": 0, "width": layout["width"], "height": layout["height"]}
    battle.blocking = [piece for piece in battle.terrain if piece["type"] == "blocking"]
    tall = ["blocking", *battle.rules["tall_terrain"]]
    battle.tall = [piece for piece in battle.terrain if piece["type"] in tall]
    battle.markers = [] if battle.mission == "kill" else list(map(tuple, layout["objectives"]))
    battle.require(
        board["size"] == [layout["width"], layout["height"]]
        and board["terrain"] == battle.terrain
        and (battle.mission == "kill" or board["objectives"] == layout["objectives"]),
        "the board is the scenario's map",
    )
    for _ in battle.operatives:
        deploy(battle, battle.take("deploy"), layout["deployment"])
    battle.insist(all(each.at for each in battle.operatives.values()), "everyone deploys")


def deploy(battle, event, zones):
    operative = battle.subject(event)
    battle.require(event["wounds"] == operative.wounds, "wounds add up")
    battle.require(holds_base(zones[operative.side], event["at"]), "deploy wholly in the zone")
    stand(battle, operative, event["at"])


def stand(battle, operative, point):
    operative.at = tuple(point)
    battle.require(all(at % 1 == 0.5 for at in point), "stand at the centre of a square")
    battle.require(
        not any(short_of(point_to_box(point, piece), RADIUS) for piece in battle.tall),
        "stand clear of tall terrain",
    )
    battle.require(
        not any(short_of(gap(point, each.at), 0) for each in battle.others(operative) if each.at),
        "stand clear of other bases",
    )
