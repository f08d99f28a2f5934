from importlib.metadata import distribution

# Not the registry's names: collecting other tests adds their toy games to it.
GAMES = sorted(distribution("skirmish-sim").entry_points.select(group="sim.games").names)
