"""Times `oddsmith strategy` on Pig beside Storm and a value iteration in Rust, having checked their answers."""

import json
import math
import sys

from timing import ODDSMITH, REPEATS, RUST_PEERS, Timed, figure, heading, line, side_by_side, timed

VALUE_ITERATION = RUST_PEERS.with_name("value_iteration")


def strategy(contest: str, goal: int) -> tuple[Timed, float]:
    """Times the command as a designer types it, and asks again for its value in full."""
    command = [ODDSMITH, "strategy", "best_play/pig.rules", contest, "--set", f"goal={goal}"]
    value = json.loads(side_by_side([[*map(str, command), "--json"]]).output)["value"]
    return timed(*map(str, command)), value


def check(program: str, found: float, known: float, precision: float) -> None:
    if not math.isclose(found, known, rel_tol=precision):
        sys.exit(f"{program} gives {found}, and Oddsmith {known}")


def row(game: str, program: str, run: Timed, seconds: float, own: Timed) -> None:
    times = [figure(seconds), figure(run.processor_seconds), figure(run.megabytes)]
    line(game, program, *times, f"{seconds / own.seconds:.2f}×")


def alone() -> None:
    game, (own, value) = "Pig alone, to 1,000", strategy("alone", 1_000)
    row(game, "Oddsmith", own, own.seconds, own)
    runs = [side_by_side([[sys.executable, "best_play/with_storm.py", 1_000]]) for _ in range(REPEATS)]
    # Storm's time leaves out the start of Python, and the loading of its library.
    storm = min(runs, key=lambda run: float(run.output.split()[2]))
    turns, _, seconds = map(float, storm.output.split())
    check("Storm", turns, value, 1e-6)
    row(game, "Storm", storm, seconds, own)


def for_two() -> None:
    game, (own, value) = "Pig for two, to 100", strategy("pig", 100)
    row(game, "Oddsmith", own, own.seconds, own)
    for program, method in {"Rust, over the whole table": "plain", "Rust, by pairs of scores": "pairs"}.items():
        run = timed(VALUE_ITERATION, method)
        check(program, float(run.output), value, 1e-8)
        row(game, program, run, run.seconds, own)


if __name__ == "__main__":
    heading("Best play", "game", "program", "seconds", "processor seconds", "MB", "time against Oddsmith's")
    alone()
    for_two()
