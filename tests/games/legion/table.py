"""Measuring on the table, for the auditor. It imports nothing from sim."""

from math import dist

SLACK = 1e-6
TOUCHING = 0.9  # inches between bases on neighbouring squares, diagonals included


class Table:
    def __init__(self, board):
        self.base, self.size, self.objectives = board["base"], board["size"], board["objectives"]
        self.walls = [piece for piece in board["terrain"] if piece["type"] == "blocking"]
        self.covers = [piece for piece in board["terrain"] if piece["type"] != "blocking"]

    def gap(self, a, b):
        return dist(a, b) - self.base

    def within(self, a, b, range_):
        return self.gap(a, b) <= 6 * range_ + SLACK

    def sees(self, a, b):
        return not any(span(a, b, wall) for wall in self.walls)

    def touching(self, a, b):
        return self.gap(a, b) <= TOUCHING and self.sees(a, b)

    def cover(self, shooter, target):
        """The best terrain that lies between the bases, within half range of the target's."""
        length, radius, found = dist(shooter, target), self.base / 2, {"none"}
        for piece in self.covers:
            if crossed := span(shooter, target, piece):
                enters, leaves = (share * length for share in crossed)
                between = leaves > radius + SLACK and enters < length - radius - SLACK
                if between and length > self.base and length - radius - leaves <= 3 + SLACK:
                    found.add(piece["type"])
        return max(found, key=["none", "light", "heavy"].index)


def span(a, b, piece):
    """The shares of the line at which it enters and leaves the piece; None if it only grazes."""
    enters, leaves = 0.0, 1.0
    sides = ((piece["x"], piece["width"]), (piece["y"], piece["height"]))
    for start, end, (low, length) in zip(a, b, sides, strict=True):
        low, high = low + 1e-9, low + length - 1e-9
        if start == end:
            if not low < start < high:
                return None
        else:
            first, second = sorted((edge - start) / (end - start) for edge in (low, high))
            enters, leaves = max(enters, first), min(leaves, second)
    return (enters, leaves) if enters < leaves else None
