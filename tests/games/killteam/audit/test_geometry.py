"""The auditor's own geometry, against figures worked out on paper."""

from math import sqrt

import pytest

from tests.games.killteam.audit.geometry import crossing, line_to_box, path_length
from tests.games.killteam.audit.missions import kill_grade

WALL = {"x": 2, "y": 2, "width": 1, "height": 3}


@pytest.mark.parametrize(
    ("a", "b", "span"),
    [
        ((0, 3), (6, 3), (2, 3)),
        ((0, 0), (4, 4), (2 * sqrt(2), 3 * sqrt(2))),
        ((2.5, 3), (2.5, 9), (0, 2)),  # from inside
        ((0, 2), (6, 2), None),  # along an edge
        ((0, 4), (4, 0), None),  # through a corner
        ((0, 3), (1.5, 3), None),  # stopping short
    ],
)
def test_a_line_crosses_only_the_inside_of_a_box(a, b, span):
    assert crossing(a, b, WALL) == (span and pytest.approx(span))


@pytest.mark.parametrize(
    ("a", "b", "distance"),
    [((0, 3), (6, 3), 0), ((1.5, 0), (1.5, 9), 0.5), ((0, 3), (3, 0), sqrt(0.5))],
)
def test_a_line_passes_a_box_at_a_distance(a, b, distance):
    assert line_to_box(a, b, WALL) == pytest.approx(distance)


def test_each_leg_is_rounded_up():
    assert path_length([(0, 0), (3, 4)]) == 5
    assert path_length([(0, 0), (1, 1), (2, 2)]) == 4


def test_no_kill_grade_is_reached_without_a_kill():
    assert [kill_grade(kills, 2) for kills in range(3)] == [0, 3, 5]
    assert [kill_grade(kills, 8) for kills in range(9)] == [0, 0, 1, 2, 2, 3, 4, 4, 5]
