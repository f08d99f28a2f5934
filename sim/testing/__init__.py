"""Checks for other people's test suites."""

from sim.testing.baselines import baseline_tests
from sim.testing.conformance import check_game

__all__ = ["baseline_tests", "check_game"]
