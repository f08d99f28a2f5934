import pytest

from sim.engine import registry
from tests.balance.baselines.duels import TOSS_PLUGIN, write


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def toss_plugin(in_an_empty_folder, monkeypatch):
    """A plug-in file, whose game is forgotten after the test."""
    monkeypatch.setattr(registry, "_games", dict(registry._games))
    return write("toss.py", TOSS_PLUGIN)
