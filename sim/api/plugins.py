"""Adding a game, a keyword or a policy, from a notebook, a file or an installed package."""

import sys
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TypeVar

from sim.engine import Game, Keyword, ScenarioError, provenance, registry
from sim.files.writing import Destination

Added = TypeVar("Added")


def register(added: Added) -> Added:
    """Make a game, keyword or policy known by its name, in place of any that had it."""
    provenance.note_registration()
    if isinstance(added, Game):
        registry.add_game(added)
    elif isinstance(added, Keyword):
        registry.add_keyword(added)
    else:
        from sim.engine.battle.policies import Policy

        if not isinstance(added, Policy):
            raise TypeError(f"expected a Game, a Keyword or a Policy, got {added!r}")
        registry.add_policy(added.name, added)
    return added


def load_plugin(file: Destination) -> None:
    """Run a Python file, which calls `sim.register`. Its code reaches workers by value."""
    import cloudpickle

    path = Path(file)
    name = "sim_plugin_" + sha256(bytes(path.resolve())).hexdigest()[:12]
    spec = spec_from_file_location(name, path)
    if spec is None or spec.loader is None or not path.is_file():
        raise ScenarioError("no such Python file", file=str(path))
    sys.modules[name] = module = module_from_spec(spec)
    provenance.note_source(path, path.read_bytes())
    with provenance.loading_plugin():
        spec.loader.exec_module(module)
    cloudpickle.register_pickle_by_value(module)
