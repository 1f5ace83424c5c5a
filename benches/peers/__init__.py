"""The same contests in other tools, each written as a skilled user of that tool would."""

Metrics = dict[str, float]
"""By the names of Oddsmith's columns."""

MAX_ATTEMPTS = 3
MAX_TURNS = 100
SHRUG_MARGIN = 5
ACCEPTED_MISS = 2


def margin_of(level: int, roll: int) -> int:
    """A GURPS success roll's margin, with its automatic results."""
    if roll >= 17:
        return min(level - roll, -1)
    if roll <= 4 and level >= 3:
        return max(level - roll, 0)
    return level - roll
