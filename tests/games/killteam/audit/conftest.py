import os

import numpy as np
import pytest

import sim
from sim.study.replays import logs_of
from tests.games.killteam.audit.auditor import audit
from tests.games.killteam.audit.scenarios import MATCHES, scenario

LOGS_PER_MATCH = int(os.environ.get("SIM_AUDIT_LOGS", 20))  # raise it for a deeper audit


@pytest.fixture(scope="session")
def audited():
    """By setting and policies: the audited battles, in trial order."""

    def play(written):
        logs = logs_of(sim.load(written).case, np.arange(LOGS_PER_MATCH))
        return [audit(written, log) for log in logs]

    return {match: play(scenario(*match)) for match in MATCHES}


@pytest.fixture(scope="session")
def battles(audited):
    return [battle for match in audited.values() for battle in match]
