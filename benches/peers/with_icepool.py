"""Exact odds in icepool. Each function takes a cell's axis values, and is named for its game."""

from functools import cache
from typing import Any

import icepool
from icepool import Die, d, d6, d10, d20

from peers import MAX_TURNS, Metrics

Odds = Any
"""An icepool `Die`; the package ships no types."""


def chance(truth: Odds) -> float:
    return float(truth.probability(True))


def mean(die: Odds) -> float:
    return float(die.mean())


@cache
def successes(dice: int, target: int) -> Odds:
    target = max(target, 2)
    return dice @ (d6.explode(depth=(target - 1) // 6) >= target)


@cache
def lead(force: int, barrier: int, thing: int) -> Odds:
    return successes(force, thing) - successes(thing, barrier)


def worn(barrier: int, thing: int, lead: int) -> tuple[int, int]:
    return max(barrier + min(lead, 0), 0), max(thing - max(lead, 0), 0)


def fight(force: int, rating: int) -> Metrics:
    """The whole contest, with its count of turns and their cap."""

    @cache
    def after_turn(barrier: int, thing: int) -> Odds:
        return lead(force, barrier, thing).map(lambda lead: worn(barrier, thing, lead))

    def turn(barrier: int, thing: int, turns: int) -> Odds:
        if barrier == 0 or thing == 0:
            return barrier, thing, turns
        return after_turn(barrier, thing).map(lambda left: (*left, turns + 1), star=False)

    end = Die([(force, rating, 0)]).map(turn, star=True, repeat=MAX_TURNS)
    return {"outcome_barrier_wins": chance(end.marginals[1] == 0), "turns_mean": mean(end.marginals[2])}


@cache
def barrier_wins(force: int, barrier: int, thing: int) -> Odds:
    if barrier == 0 or thing == 0:
        return Die([thing == 0])
    decided = lead(force, barrier, thing).reroll([0], depth="inf")
    return decided.map(lambda lead: barrier_wins(force, *worn(barrier, thing, lead)))


def fight_winner(force: int, rating: int) -> Metrics:
    """A smaller question: with no turns to count, ties can be dropped and positions shared between cells."""
    return {"outcome_barrier_wins": chance(barrier_wins(force, force, rating))}


def ability_score() -> Metrics:
    return {"score_mean": mean(d6.highest(4, 3))}


def cortex_mixed_pool(sixes: int, eights: int, twelves: int) -> Metrics:
    best = icepool.standard_pool({6: sixes, 8: eights, 12: twelves}).highest(2)
    total = best.expand().map(lambda dice: sum(die for die in dice if die > 1), star=False)
    return {"total_mean": mean(total), "hard": chance(total >= 11), "botch": chance(total == 0)}


def death_saves(mode: str, start_failures: int) -> Metrics:
    die = d20.highest(2) if mode == "advantage" else d20

    @cache
    def fate(passed: int, failed: int) -> Odds:
        if passed >= 3 or failed >= 3:
            return "dead" if failed >= 3 else "stable"
        return die.map(
            lambda roll: "awake" if roll == 20 else fate(passed + (roll >= 10), failed + (roll < 10) + (roll == 1))
        )

    return {"survives": chance(fate(0, start_failures) != "dead")}


def explode_depth(depth: int) -> Metrics:
    return {"open_mean": mean(d6.explode(depth=15)), "capped_mean": mean(d6.explode(depth=depth))}


def fate_ladder(gap: int) -> Metrics:
    return {"reached": chance(4 @ Die([-1, 0, 1]) >= gap)}


def five_of_a_kind() -> Metrics:
    @cache
    def throw(held: int) -> Odds:
        """The largest set after the others are rolled again; which face is held makes no difference."""
        return (d6.pool(5 - held) + [1] * held).largest_count()

    return {"result_five": chance(Die([0]).map(throw, star=False, repeat=3) == 5)}


def great_weapon_reroll(number: int, sides: int) -> Metrics:
    return {"damage_mean": mean(number @ d(sides).reroll([1, 2], depth=1))}


def gurps_success(skill: int) -> Metrics:
    roll = 3 @ d6
    return {"success": chance(roll <= min(max(skill, 4), 16)), "critical": chance(roll <= min(max(skill - 10, 4), 6))}


@cache
def risk_losses(attack: int, defence: int) -> Odds:
    """How many armies the defender loses in one throw."""
    pairs = min(attack, defence)
    ours, theirs = (d6.pool(dice).highest(pairs).expand() for dice in (attack, defence))
    return icepool.map(lambda a, b: sum(x > y for x, y in zip(a, b, strict=True)), ours, theirs, star=False)


@cache
def risk_survivors(ours: int, theirs: int) -> Odds:
    if ours == 0 or theirs == 0:
        return Die([ours])
    pairs = min(ours, theirs, 2)
    return risk_losses(min(ours, 3), min(theirs, 2)).map(lambda won: risk_survivors(ours - pairs + won, theirs - won))


def risk_battle(attackers: int, defenders: int) -> Metrics:
    return {"conquered": chance(risk_survivors(attackers, defenders) > 0)}


def roll_and_keep(rolled: int, kept: int) -> Metrics:
    best = d10.explode(depth=9).highest(rolled, min(kept, rolled))
    return {"total_mean": mean(best), "success": chance(best >= 20)}


def savage_wild_die(sides: int, target: int) -> Metrics:
    own = d(sides).explode(depth=3)
    return {"extra": chance(own >= target), "wild_card": chance(icepool.highest(own, d6.explode(depth=3)) >= target)}


def shadowrun_rule_of_six(size: int, target: int) -> Metrics:
    hits = successes(size, target)
    return {"success": chance(hits >= 1), "hits_mean": mean(hits)}


def storyteller_ones(size: int, difficulty: int) -> Metrics:
    counts = size @ d10.map(lambda face: icepool.Vector([int(face >= difficulty), int(face == 1)]))
    return {"outcome_success": chance(counts.map(lambda hits, ones: hits > ones, star=True))}


def push(size: int) -> Metrics:
    faces = d6.map(lambda face: icepool.Vector([int(face == 6), int(face == 1)]))

    def pushed(hits: int, banes: int) -> Odds:
        counts = icepool.Vector([hits, banes])
        return counts if hits > 0 or banes == size else (size - banes) @ faces + counts

    end = (size @ faces).map(pushed, star=True)
    return {"hits_mean": mean(end.marginals[0]), "banes_mean": mean(end.marginals[1])}


def straight(size: int) -> Metrics:
    return {"longest_mean": mean(d10.pool(size).largest_straight())}


def spread(size: int) -> Metrics:
    return {"spread_mean": mean(d20.pool(size)[-1, -1, -1, ..., 1, 1, 1].sum())}


def cancel(size: int) -> Metrics:
    return {"top_mean": mean((d6.pool(size) - d6.pool(size // 2)).highest(1).sum())}


def widest_set(size: int) -> Metrics:
    return {"height_mean": mean(d10.pool(size).largest_count_and_outcome().marginals[1])}
