"""Compiled Numba loops on all cores, with Numba's own random functions.

`PLAIN` rolls each die. `TUNED` takes a 3d6 from a table, and a pool's successes from one binomial draw.
"""

from collections.abc import Callable

import numpy as np
from numba import njit, prange

import peers
from peers import ACCEPTED_MISS, MAX_ATTEMPTS, MAX_TURNS, SHRUG_MARGIN, Metrics
from peers.with_numpy import HIT, ROLLS

margin_of = njit()(peers.margin_of)


@njit()
def d6() -> int:
    return np.random.randint(1, 7)


@njit()
def three_dice() -> int:
    return d6() + d6() + d6()


@njit()
def successes_by_die(dice: int, target: int) -> int:
    hits = 0
    for _ in range(dice):
        total = face = d6()
        while face == 6 and total < target:
            face = d6()
            total += face
        hits += total >= max(target, 2)
    return hits


@njit()
def three_dice_by_table() -> int:
    return int(ROLLS[np.random.randint(0, len(ROLLS))])


@njit()
def successes_at_once(dice: int, target: int) -> int:
    return np.random.binomial(dice, float(HIT[target]))


class Simulator:
    def __init__(self, roll: Callable[[], int], successes: Callable[[int, int], int]) -> None:
        @njit()
        def one_disruption(attack: int, defence: int) -> tuple[int, int, int]:
            """Whether he is disrupted, the minutes and the miss."""
            for minute in range(1, MAX_ATTEMPTS + 1):
                level = defence - (minute - 1)
                lead = margin_of(attack, roll()) - margin_of(level, roll())
                if lead > 0:
                    return 1, minute, max(lead, -margin_of(level, roll()))
                if lead <= -SHRUG_MARGIN:
                    for attempt in range(MAX_ATTEMPTS):
                        miss = max(-margin_of(level - attempt, roll()), 0)
                        if miss == 0:
                            break
                    return 0, minute + attempt, miss
            return 0, MAX_ATTEMPTS, max(ACCEPTED_MISS, -margin_of(level, roll()))

        @njit(parallel=True)
        def disruptions(attack: int, defence: int, trials: int) -> tuple[int, int, int]:
            disrupted = minutes = misses = 0
            for _ in prange(trials):
                is_disrupted, taken, miss = one_disruption(attack, defence)
                disrupted += is_disrupted
                minutes += taken
                misses += miss
            return disrupted, minutes, misses

        @njit()
        def one_fight(force: int, rating: int) -> tuple[int, int, int]:
            """The turns, and what is left of each side."""
            barrier, thing, turns = force, rating, 0
            while barrier > 0 and thing > 0 and turns < MAX_TURNS:
                turns += 1
                lead = successes(force, thing) - successes(thing, barrier)
                thing, barrier = max(thing - max(lead, 0), 0), max(barrier + min(lead, 0), 0)
            return turns, barrier, thing

        @njit(parallel=True)
        def fights(force: int, rating: int, trials: int) -> tuple[int, int, int, int]:
            wins = turns = barrier_left = object_left = 0
            for _ in prange(trials):
                taken, barrier, thing = one_fight(force, rating)
                wins += thing == 0
                turns += taken
                barrier_left += barrier
                object_left += thing
            return wins, turns, barrier_left, object_left

        self.disruptions, self.fights = disruptions, fights

    def disrupt(self, attack: int, defence: int, trials: int) -> Metrics:
        names = ["outcome_disrupted", "minutes_mean", "miss_mean"]
        totals = self.disruptions(attack, defence, trials)
        return {name: total / trials for name, total in zip(names, totals, strict=True)}

    def fight(self, force: int, rating: int, trials: int) -> Metrics:
        names = ["outcome_barrier_wins", "turns_mean", "barrier_left_mean", "object_left_mean"]
        totals = self.fights(force, rating, trials)
        return {name: total / trials for name, total in zip(names, totals, strict=True)}


PLAIN = Simulator(three_dice, successes_by_die)
TUNED = Simulator(three_dice_by_table, successes_at_once)
