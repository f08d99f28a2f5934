"""Distances and lines on a flat table, in inches. A rectangle has x, y, width and height."""

from itertools import pairwise
from math import ceil, dist, hypot

RADIUS = 0.5  # of every base
SLACK = 1e-9  # so that rounding cannot turn "exactly 2 inches" into more or less


def within(distance, limit):
    return distance <= limit + SLACK


def short_of(distance, limit):
    return distance < limit - SLACK


def gap(a, b):
    """Between the nearest points of two bases."""
    return dist(a, b) - 2 * RADIUS


def path_length(path):
    return sum(ceil(dist(a, b) - SLACK) for a, b in pairwise(path))


def spans(box):
    return (box["x"], box["x"] + box["width"]), (box["y"], box["y"] + box["height"])


def holds_base(box, centre):
    return all(
        within(low + RADIUS, at) and within(at + RADIUS, high)
        for at, (low, high) in zip(centre, spans(box), strict=True)
    )


def crossing(a, b, box):
    """How far from a the line to b enters and leaves the box. None if it misses or grazes."""
    enter, leave = 0.0, 1.0
    for start, end, (low, high) in zip(a, b, spans(box), strict=True):
        if within(max(start, end), low) or within(high, min(start, end)):
            return None
        if start != end:
            first, last = sorted(((low - start) / (end - start), (high - start) / (end - start)))
            enter, leave = max(enter, first), min(leave, last)
    return (enter * dist(a, b), leave * dist(a, b)) if short_of(enter, leave) else None


def along(a, b, share):
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def nearest_share(a, b, point):
    """The share of the way from a to b that comes closest to the point."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    if dx == dy == 0:
        return 0
    share = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy)
    return min(max(share, 0), 1)


def line_to_point(a, b, point):
    return dist(along(a, b, nearest_share(a, b, point)), point)


def point_to_box(point, box):
    (left, right), (bottom, top) = spans(box)
    return hypot(
        max(left - point[0], 0, point[0] - right), max(bottom - point[1], 0, point[1] - top)
    )


def line_to_box(a, b, box):
    if crossing(a, b, box):
        return 0
    xs, ys = spans(box)
    to_corners = (line_to_point(a, b, (x, y)) for x in xs for y in ys)
    return min(point_to_box(a, box), point_to_box(b, box), *to_corners)


def steps(path, past, stride=0.05):
    """Points along a path, in order, with each leg's closest approach to `past` among them."""
    for a, b in pairwise(path):
        count = max(ceil(dist(a, b) / stride), 1)
        shares = [nearest_share(a, b, past), *(step / count for step in range(count + 1))]
        yield from (along(a, b, share) for share in sorted(shares))
