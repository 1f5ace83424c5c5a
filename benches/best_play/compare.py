"""Times `oddsmith strategy` on Pig beside Storm and a value iteration in Rust, having checked their answers."""

import json
import math
import sys
from dataclasses import dataclass, replace

from timing import ODDSMITH, REPEATS, RUST_PEERS, Timed, figure, heading, line, quickest, side_by_side, timed

VALUE_ITERATION = RUST_PEERS.with_name("value_iteration")


@dataclass(frozen=True)
class Solved:
    program: str
    run: Timed
    value: float
    precision: float


def strategies(contest: str, goal: int) -> list[Solved]:
    def solved(*options: str) -> Solved:
        command = ["strategy", "best_play/pig.rules", contest, "--set", f"goal={goal}", "--json", *options]
        run = timed(ODDSMITH, *command)
        return Solved(f"`{' '.join(['oddsmith strategy', *options])}`", run, json.loads(run.output)["value"], 1e-9)

    return [solved("--brief"), solved()]


def storm(goal: int) -> Solved:
    """Its seconds leave out the start of Python, and the loading of its library."""
    runs = [side_by_side([[sys.executable, "best_play/with_storm.py", goal]]) for _ in range(REPEATS)]
    run = quickest(replace(run, seconds=json.loads(run.output)["seconds"]) for run in runs)
    return Solved("Storm, building and solving", run, json.loads(run.output)["value"], 1e-6)


def value_iteration(program: str, method: str) -> Solved:
    run = timed(VALUE_ITERATION, method)
    return Solved(program, run, float(run.output), 1e-9)


def compare(game: str, known: str, solved: list[Solved]) -> None:
    """The first is the one that the others are held to, and it must round to the known value."""
    first = solved[0]
    if f"{first.value:.{len(known.partition('.')[2])}f}" != known:
        sys.exit(f"{first.program} gives {first.value}, not {known}")
    for each in solved:
        if not math.isclose(each.value, first.value, rel_tol=each.precision):
            sys.exit(f"{each.program} gives {each.value}, and {first.program} {first.value}")
        costs = [each.run.seconds, each.run.processor_seconds, each.run.megabytes]
        line(game, each.program, *map(figure, costs), f"{figure(each.run.seconds / first.run.seconds)}×")


if __name__ == "__main__":
    heading("Best play", "game", "program", "seconds", "processor seconds", "MB", "time against `--brief`")
    compare("Pig alone, to 1,000", "123.046", [*strategies("alone", 1_000), storm(1_000)])
    by_hand = [
        value_iteration("Rust, over the whole table", "plain"),
        value_iteration("Rust, by pairs of scores", "pairs"),
    ]
    compare("Pig for two, to 100", "0.5305927", [*strategies("pig", 100), *by_hand])
