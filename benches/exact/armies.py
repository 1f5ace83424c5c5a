"""Prints the chance of winning `armies` of games.rules, and its mean rounds, for the size given."""

import sys
from functools import cache

ATTACK = (1, 2, 2, 3, 3, 4, 4)
DEFENCE = (2, 2, 1, 3, 4, 1, 4)


def hits(size: int, needs: tuple[int, ...]) -> list[list[float]]:
    """For each number of units left, the chance of each number of hits."""
    each = size // 7
    dearest_first = [need for need in needs[:0:-1] for _ in range(each)] + [needs[0]] * (size - 6 * each)
    rows = [[1.0]]
    for need in dearest_first:
        pairs = zip([*rows[-1], 0.0], [0.0, *rows[-1]], strict=True)
        rows.append([same * (1 - need / 6) + fewer * need / 6 for same, fewer in pairs])
    return rows


def battle(size: int) -> tuple[float, float]:
    dealt, taken = hits(size, ATTACK), hits(size, DEFENCE)

    @cache
    def onward(ours: int, theirs: int) -> tuple[float, float]:
        if ours <= 0 or theirs <= 0:
            return float(ours > 0), 0.0
        won, rounds = 0.0, 1.0
        for kills, p in enumerate(dealt[ours]):
            for losses, q in enumerate(taken[theirs]):
                if kills or losses:
                    later = onward(ours - losses, theirs - kills)
                    won += p * q * later[0]
                    rounds += p * q * later[1]
        moves = 1 - dealt[ours][0] * taken[theirs][0]
        return won / moves, rounds / moves

    return onward(size, size)


if __name__ == "__main__":
    print(*battle(int(sys.argv[1])))
