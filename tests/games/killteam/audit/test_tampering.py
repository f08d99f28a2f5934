"""Every check of the auditor can fail: a violation planted in a good log is caught.

Whether a change breaks a rule may depend on where everyone stands, so each is planted in one place
after another until it is caught.
"""

import json
from itertools import islice

import pytest

from tests.games.killteam.audit.auditor import audit
from tests.games.killteam.audit.forgeries import FORGERIES, STRICTER

TRIES = 60
AFTERMATH = 12  # events after the forged one: enough to finish the activation


@pytest.fixture(scope="module")
def legal(battles):
    return [battle for battle in battles if not battle.breaches]


def rules_broken(battle, index, forged):
    log = [*battle.log[:index], *forged, *battle.log[index + 1 :]]
    cut = index + AFTERMATH
    # A log that is cut short is itself in breach at its last event, which must not count.
    breaches = audit(battle.scenario, log[: cut + 1]).breaches
    return {breach.rule for breach in breaches if breach.index < cut}


def places(legal, chosen):
    found = ((b, index, event) for b in legal for index, event in enumerate(b.log) if chosen(event))
    return islice(found, TRIES)


@pytest.mark.parametrize(("rule", "chosen", "forge"), FORGERIES, ids=[f[0] for f in FORGERIES])
def test_a_forged_event_is_caught(legal, rule, chosen, forge):
    for battle, index, event in places(legal, chosen):
        if rule in rules_broken(battle, index, forge(event)):
            assert not rules_broken(battle, index, [event])
            return
    pytest.fail("the forgery passed everywhere")


@pytest.mark.parametrize(("rule", "old", "new"), STRICTER)
def test_a_log_is_caught_out_by_a_stricter_scenario(legal, rule, old, new):
    written = ((json.dumps(battle.scenario), battle.log) for battle in legal)
    audits = (
        audit(json.loads(text.replace(old, new)), log) for text, log in written if old in text
    )
    assert any(
        breach.rule == rule for battle in islice(audits, TRIES) for breach in battle.breaches
    )


def test_every_check_has_a_planted_violation(battles):
    checked = set().union(*(battle.checked for battle in battles))
    assert checked == {rule for rule, *_ in [*FORGERIES, *STRICTER]}
