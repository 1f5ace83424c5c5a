"""Whole-array NumPy: finished contests are dropped, and a pool's successes are one binomial draw."""

import numpy as np
from numpy.typing import NDArray

from peers import ACCEPTED_MISS, MAX_ATTEMPTS, MAX_TURNS, SHRUG_MARGIN, Metrics, margin_of

Column = NDArray[np.int64]

CHUNK = 1 << 16
"""Contests played at once; this many stay in the processor's cache."""

ROLLS = np.array([a + b + c for a in range(1, 7) for b in range(1, 7) for c in range(1, 7)])
HIT = np.array([(6 - beyond % 6) / 6 ** (beyond // 6 + 1) for beyond in [1, 1, *range(1, 64)]])
"""By target number: the chance that one die reaches it."""


def chunks(trials: int) -> list[int]:
    return [min(CHUNK, trials - start) for start in range(0, trials, CHUNK)]


def disrupt(attack: int, defence: int, trials: int) -> Metrics:
    random = np.random.default_rng(1)
    levels = [attack, *range(defence - 2 * MAX_ATTEMPTS, defence + 1)]
    tables = {level: np.array([margin_of(level, roll) for roll in ROLLS]) for level in levels}

    def margins(level: int, count: int) -> Column:
        return tables[level][random.integers(len(ROLLS), size=count)]

    disrupted = minutes = miss = 0
    for left in chunks(trials):
        for minute in range(1, MAX_ATTEMPTS + 1):
            level = defence - (minute - 1)
            lead = margins(attack, left) - margins(level, left)
            forced, free = lead[lead > 0], int(np.count_nonzero(lead <= -SHRUG_MARGIN))
            left -= len(forced) + free
            disrupted += len(forced)
            if minute == MAX_ATTEMPTS:
                forced = np.append(forced, np.full(left, ACCEPTED_MISS))
            miss += int(np.maximum(forced, -margins(level, len(forced))).sum())
            minutes += minute * len(forced) + (minute - 1) * free
            for attempt in range(MAX_ATTEMPTS):
                minutes += free
                rolled = margins(level - attempt, free)
                failures = rolled[rolled < 0]
                free = len(failures)
            miss -= int(failures.sum())
    return {"outcome_disrupted": disrupted / trials, "minutes_mean": minutes / trials, "miss_mean": miss / trials}


def fight(force: int, rating: int, trials: int) -> Metrics:
    random = np.random.default_rng(1)
    wins = turns = barrier_left = object_left = 0
    for count in chunks(trials):
        barrier, thing = np.full(count, force), np.full(count, rating)
        for turn in range(1, MAX_TURNS + 1):
            turns += len(barrier)
            lead = random.binomial(force, HIT[thing]) - random.binomial(thing, HIT[barrier])
            thing = np.maximum(thing - np.maximum(lead, 0), 0)
            barrier = np.maximum(barrier + np.minimum(lead, 0), 0)
            over = (thing == 0) | (barrier == 0) | (turn == MAX_TURNS)
            wins += int(np.count_nonzero(thing == 0))
            barrier_left += int(barrier[over].sum())
            object_left += int(thing[over].sum())
            barrier, thing = barrier[~over], thing[~over]
            if len(barrier) == 0:
                break
    return {
        "outcome_barrier_wins": wins / trials,
        "turns_mean": turns / trials,
        "barrier_left_mean": barrier_left / trials,
        "object_left_mean": object_left / trials,
    }
