"""Every reference case: to 1e-9 where the mode is exact, and within sampling error."""

import json
from math import sqrt
from pathlib import Path

import pytest

import sim

TRIALS = 40_000
SAMPLED_ONLY = ("engagement", "series")
CASES = [
    json.loads(line)
    for file in sorted((Path(__file__).parent / "reference").glob("*.jsonl"))
    for line in file.read_text().splitlines()
]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["id"])


@each([case for case in CASES if case["scenario"]["mode"] not in SAMPLED_ONLY])
def test_exact_odds(case):
    result = sim.run(case["scenario"], method="exact").to_dict()
    for name, expected in case["expect"]["metrics"].items():
        assert result["metrics"][name]["value"] == pytest.approx(expected, abs=1e-9)
    for name, expected in case["expect"].get("distributions", {}).items():
        found = result["distributions"][name]
        for value in {*found, *expected}:
            assert found.get(value, 0) == pytest.approx(expected.get(value, 0), abs=1e-9)


@each(CASES)
def test_sampled_odds(case):
    result = sim.run(case["scenario"], method="monte_carlo", trials=TRIALS, workers=1)
    for name, expected in case["expect"]["metrics"].items():
        estimate = result.metrics[name]
        assert abs(estimate.value - expected) <= 2.2 * estimate.half_width + 1e-12  # 4.3 sigma
    for name, expected in case["expect"].get("distributions", {}).items():
        for value, chance in expected.items():
            allowed = 4.5 * sqrt(chance * (1 - chance) / TRIALS) + 3 / TRIALS
            assert result.distributions[name].get(int(value), 0) == pytest.approx(
                chance, abs=allowed
            )
