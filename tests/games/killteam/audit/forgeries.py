"""Ways to spoil a good log: for each rule, the events to try and what to put in their place."""


def kind(name, **fields):
    return lambda event: (
        event["event"] == name and all(event.get(key) == value for key, value in fields.items())
    )


def put(**fields):
    return lambda event: [event | fields]


def add(field, amount):
    return lambda event: [event | {field: event[field] + amount}]


def flip(field):
    return lambda event: [event | {field: not event[field]}]


def drop(_event):
    return []


def twice(event):
    return [event, event]


def then(name, **fields):
    """The same operative goes on to do this. A move stays on the spot."""

    def forge(event):
        spot = {"from": event.get("to"), "via": [], "to": event.get("to"), "distance": 0}
        return [event, event | spot | {"event": name} | fields]

    return forge


def by_way_of(*points):
    return put(via=[list(point) for point in points])


def ends_further(dx, dy):
    return lambda event: [event | {"to": [event["to"][0] + dx, event["to"][1] + dy]}]


def overshoots(event):
    """A charge that reaches its enemy, runs back and comes again."""
    return [event | {"via": [event["to"], event["from"]]}]


STEP, SHOT, FIGHT = kind("reposition", free=None), kind("shoot", free=None), kind("fight")
CHARGE, FALL_BACK = kind("charge", free=None), kind("fall_back", free=None)
ACTIVATE, COUNTERACT, DEPLOY = kind("activate"), kind("counteract"), kind("deploy")
PICK_UP, FORCED = kind("pick_up_marker", free=None), kind("place_marker", forced=True)
MARKER_SCORE, KILL_SCORE = kind("score", op="secure"), kind("score", op="kill")
HOT, SPLASH = kind("damage", cause="Hot"), kind("damage", cause="Devastating")
AT_CHIEF = put(target="Chief")
AS_A_SHOT = put(event="shoot", weapon="Arc pistol", cover=False, obscured=False, wounds_left=0)
WARDEN_SHOT = kind("shoot", side="attacker")

FORGERIES = [
    ("the board is the scenario's map", kind("board"), put(size=[30, 23])),
    ("everyone deploys", kind("deploy", unit="Lookout"), put(unit="Chief")),
    ("deploy wholly in the zone", DEPLOY, put(at=[5.5, 0.5])),
    ("stand at the centre of a square", DEPLOY, put(at=[1, 1])),
    ("stand clear of tall terrain", STEP, put(to=[5.5, 3.5])),
    ("stand clear of other bases", DEPLOY, then("deploy", unit="Sniper")),
    ("events come in the order of play", kind("initiative"), drop),
    ("events carry their turning point", STEP, add("round", 1)),
    ("only operatives in play take part", kind("removed"), twice),
    ("only the active operative acts", kind("dash", unit="Sniper"), put(unit="Captain")),
    (
        "sides alternate, initiative first",
        kind("initiative", side="defender"),
        put(side="attacker"),
    ),
    ("everyone activates", ACTIVATE, put(event="initiative")),
    ("activate a ready operative", ACTIVATE, twice),
    ("choose an order", ACTIVATE, put(order="guard")),
    ("APL, less 1 if stunned", ACTIVATE, add("apl", 1)),
    ("wounds add up", ACTIVATE, add("wounds", 1)),
    ("wounds add up", SHOT, add("wounds_left", 1)),
    ("counteract once all are expended", ACTIVATE, put(event="counteract")),
    (
        "counteract while an enemy is ready",
        kind("initiative", round=2),
        put(event="counteract", unit="Captain", side="attacker"),
    ),
    ("no counteracting on Conceal", ACTIVATE, put(event="counteract")),
    ("counteract once a turning point", COUNTERACT, twice),
    ("a counteraction is one action", kind("reposition", free=True), then("dash")),
    ("a counteraction's move is short", kind("dash", free=True), ends_further(3, 0)),
    ("only a counteraction is free", STEP, put(free=True)),
    ("an action has its cost, never below 0", FALL_BACK, add("cost", -1)),
    ("an action has its cost, never below 0", kind("dash", cost=0), put(cost=-1)),
    ("spend no more AP than there are", kind("reposition", unit="Brute"), then("dash")),
    ("no action repeats", STEP, then("reposition")),
    ("never both reposition and fall_back", FALL_BACK, then("reposition")),
    ("never both reposition and charge", STEP, then("charge")),
    ("never both dash and charge", CHARGE, then("dash")),
    ("never both fall_back and charge", CHARGE, then("fall_back")),
    ("a move starts where the operative stands", STEP, put(**{"from": [0.5, 0.5]})),
    ("a move has one or two legs", CHARGE, overshoots),
    ("each leg is rounded up", STEP, add("distance", -1)),
    ("a move is within its limit", kind("dash", distance=3, via=[]), ends_further(1, 0)),
    ("stay on the board", STEP, by_way_of((0, 5))),
    ("never cross tall terrain", STEP, by_way_of((11, 7))),
    ("never cross an enemy", CHARGE, ends_further(3, 0)),
    ("keep out of a free enemy's control range", CHARGE, put(event="reposition")),
    ("Charge stays with an enemy it reaches", CHARGE, overshoots),
    ("Charge ends engaged", STEP, put(event="charge")),
    ("other moves end unengaged", CHARGE, put(event="dash")),
    ("Fall Back starts engaged", STEP, put(event="fall_back")),
    ("other moves start unengaged", FALL_BACK, put(event="reposition")),
    (
        "no Charge on Conceal",
        kind("activate", unit="Guard 1", order="engage"),
        put(order="conceal"),
    ),
    ("no Shoot on Conceal", kind("activate", unit="Mortar", order="engage"), put(order="conceal")),
    ("Shoot while unengaged", kind("fight", unit="Captain"), AS_A_SHOT),
    ("a target is visible", WARDEN_SHOT, AT_CHIEF),
    ("a target is not on Conceal in cover", WARDEN_SHOT, AT_CHIEF),
    ("a target is not engaged", kind("fight", unit="Captain"), AS_A_SHOT),
    ("cover and obscured", SHOT, flip("cover")),
    ("cover and obscured", SHOT, flip("obscured")),
    ("a shot's Hit", SHOT, add("hit", -1)),
    ("the dice can do a shot's damage", kind("shoot", weapon="Sun gun"), put(damage=7)),
    (
        "use a weapon of the right type that the operative may use",
        kind("shoot", weapon="Bow"),
        put(weapon="Musket"),
    ),
    ("Blast and Torrent catch exactly those in reach", kind("secondary_shot", unit="Mortar"), drop),
    (
        "Blast and Torrent catch exactly those in reach",
        kind("secondary_shot", unit="Burner"),
        twice,
    ),
    (
        "Blast passes on the target's cover and obscured",
        kind("secondary_shot", unit="Mortar"),
        flip("cover"),
    ),
    ("Devastating reaches exactly those around the target", SPLASH, add("damage", 5)),
    ("Hot", HOT, add("damage", 1)),
    ("Hot", HOT, put(damage=12)),
    ("only Stun stuns, and only its target", kind("shoot", weapon="Dart"), then("stunned")),
    ("Stun follows a retained crit", kind("stunned"), drop),
    ("Fight an enemy in control range", kind("fight", side="attacker"), AT_CHIEF),
    ("a fight's Hit", kind("fight", hit=3), add("hit", 1)),
    ("the dice can do a fight's damage", FIGHT, put(damage=30)),
    ("a fight stops at the first casualty", FIGHT, put(damage=30, damage_taken=30)),
    ("an operative with a melee weapon fights back", FIGHT, put(target_weapon="bare hands")),
    ("only the incapacitated leave", STEP, then("removed")),
    ("casualties leave when the action ends", kind("removed"), drop),
    ("a casualty places its marker", FORCED, drop),
    ("a forced Place Marker costs nothing", FORCED, put(cost=1)),
    ("a marker is placed at the carrier's feet", FORCED, put(at=[0.5, 0.5])),
    ("place a carried marker", FORCED, twice),
    ("no Place Marker after Pick Up Marker", PICK_UP, then("place_marker", at=[0.5, 0.5])),
    ("the marker exists", PICK_UP, put(marker=9)),
    ("the mission lets markers be picked up", STEP, then("pick_up_marker", marker=1)),
    ("carry one marker at most", PICK_UP, twice),
    ("Pick Up Marker while unengaged", CHARGE, then("pick_up_marker", marker=1)),
    ("pick up a marker in control range", kind("pick_up_marker", marker=1), put(marker=3)),
    ("pick up a controlled marker", kind("pick_up_marker", marker=1), put(marker=3)),
    ("markers held", MARKER_SCORE, put(held=[3, 3])),
    ("kills counted", KILL_SCORE, put(kills=[0, 99])),
    ("VP", MARKER_SCORE, put(scored=[2, 2])),
    ("VP", kind("score", op="retrieve"), put(vp=[9, 9])),
    ("most VP wins", kind("end", winner="attacker"), put(winner=None)),
    ("nothing follows the end", kind("end"), twice),
]

# The other way round: the log stays, and the scenario is made stricter by changing its text.
STRICTER = [
    ("Range", "Range 8", "Range 3"),
    ("Limited", "Limited 2", "Limited 1"),
    ("Heavy", "Heavy (Dash only)", "Heavy"),
    ("Heavy", "Heavy (Reposition only)", "Heavy (Dash only)"),
    ("no Shoot on Conceal", "Silent", "Balanced"),
    ("a target is not on Conceal in cover", "Seek Light", "Balanced"),
    ("Blast and Torrent catch exactly those in reach", "Blast 3", "Blast 2"),
    ("Blast and Torrent catch exactly those in reach", "Torrent 2", "Torrent 9"),
    ("a move is within its limit", '"rules": {}', '"rules": {"minimum_move": 3}'),
    ("a move is within its limit", '"rules": {}', '"rules": {"injured_move_penalty": 3}'),
    ("a move is within its limit", '"charge_bonus": 3.5', '"charge_bonus": 2'),
    ("never cross tall terrain", '"rules": {}', '"rules": {"tall_terrain": ["light"]}'),
    ("no forbidden action", '"forbid": []', '"forbid": ["dash"]'),
    ("hold never moves", '"policy": "random"', '"policy": "hold"'),
]
