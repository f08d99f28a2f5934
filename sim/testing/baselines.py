"""Each baseline as a pytest test."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.api.baseline import Check, open_gate
from sim.balance.baselines.subjects import Entry
from sim.engine import ScenarioError
from sim.files.writing import Destination


def baseline_tests(baselines: Destination, **options: Any) -> Callable[..., None]:
    """A test function with a case for each baseline. Give it a name that starts with `test`:

        test_win_rates = baseline_tests(Path(__file__).parent / "baselines.json")

    Each case runs only its own match-up, and gets the verdict that a check of the whole file
    gives it. `options` are those of `sim.baseline.check`, other than `out`.
    """
    import pytest

    path = Path(baselines)
    try:
        gate = open_gate(path, **options)
    except ScenarioError as error:
        problem = str(error)

        # Raising here would stop pytest from running any other test.
        def test_baselines_load() -> None:
            pytest.fail(problem, pytrace=False)

        return test_baselines_load

    def test_baseline(baseline: Entry) -> None:
        result = Check(path, gate.judge([baseline]))
        if not result.passed:
            pytest.fail(str(result), pytrace=False)
        print(result)

    names = [entry.name for entry in gate.entries]
    for_each = pytest.mark.parametrize("baseline", gate.entries, ids=names)
    tests: Callable[..., None] = for_each(test_baseline)
    return tests
