"""Times Oddsmith beside its peers, having checked that they all give the same answer."""

import json
import math
import sys
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numba

from peers import Metrics, with_numba, with_numpy
from timing import (
    ODDSMITH,
    PUBLISHED,
    REPEATS,
    ROOT,
    RUST_PEERS,
    Row,
    cells,
    figure,
    heading,
    instruction_sets,
    line,
    run,
    run_parts,
    sweep,
    timed,
)

SOLVE = ROOT / "target/release/examples/solve"
CORES = numba.get_num_threads()


@dataclass(frozen=True)
class Case:
    title: str
    sweep: Path
    contest: str
    arguments: tuple[int, int]
    """What the peers take: the two levels, or Force and rating."""
    trials: int
    """For Oddsmith. Slower programs play a share of them, so that each runs for about a second."""


def disruption(skill: int) -> Case:
    file = sweep("vasic", "disrupt", set={"attacker_skill": skill})
    return Case(f"disrupt, skill {skill}", file, "disrupt", (skill - 4, 12), 400_000_000)


def fight(force: int, trials: int) -> Case:
    file = sweep("barrier", "fight", set={"force": force, "rating": force})
    return Case(f"fight, {force} against {force}", file, "fight", (force, force), trials)


def check_sampled(who: str, metrics: Metrics, exact: Row, trials: int) -> None:
    """Stops unless each metric is within five standard errors of the exact odds."""
    for name, value in metrics.items():
        truth = exact[name]
        spread = exact[name.replace("_mean", "_sd")] if name.endswith("_mean") else math.sqrt(truth * (1 - truth))
        if abs(value - truth) > 5 * spread / math.sqrt(trials):
            sys.exit(f"{who} gives {name} as {value}, where the exact odds are {truth}")


def in_python(name: str, peer: object, case: Case, exact: Row, threads: int) -> float:
    """The seconds that a contest takes: the processor's on one thread, and the clock's on more."""
    play: Callable[[int, int, int], Metrics] = getattr(peer, case.contest)
    clock = time.process_time if threads == 1 else time.perf_counter
    trials, took = case.trials // 40, math.inf
    numba.set_num_threads(threads)
    play(*case.arguments, 1_000)  # Numba compiles here, off the clock.
    for _ in range(REPEATS):
        started = clock()
        metrics = play(*case.arguments, trials)
        took = min(took, (clock() - started) / trials)
        check_sampled(name, metrics, exact, trials)
    return took


def nanoseconds(case: Case, sets: dict[str, str]) -> dict[str, float]:
    """For each program: the time that a contest takes."""
    exact = cells(run(case.sweep, "--engine", "exact", repeats=1)[1])[0]
    took, names = {}, []
    for style, trials in [("plain", case.trials // 30), ("tuned", case.trials // 6)]:
        peer = timed(RUST_PEERS, style, case.contest, *case.arguments, trials)
        names = list(metrics := json.loads(peer.output))
        check_sampled(f"{style} Rust", metrics, exact, trials)
        took[f"{style} Rust"] = peer.processor_seconds / trials
    for name, peer_in_python, threads in [
        ("NumPy", with_numpy, 1),
        ("Numba", with_numba.PLAIN, 1),
        ("tuned Numba", with_numba.TUNED, 1),
        ("Numba, all cores", with_numba.PLAIN, CORES),
    ]:
        took[name] = in_python(name, peer_in_python, case, exact, threads)
    for title, simd in sets.items():
        trials = case.trials // (8 if simd == "portable" else 1)
        for name, threads in [(f"Oddsmith, {title}", 1), (f"Oddsmith, {title}, all cores", CORES)]:
            ours, folder = run(case.sweep, "--trials", trials, "--threads", threads, simd=simd)
            row = cells(folder)[0]
            check_sampled("Oddsmith", {name: row[name] for name in names}, exact, trials)
            took[name] = (ours.processor_seconds if threads == 1 else ours.seconds) / trials
    return {name: 1e9 * seconds for name, seconds in took.items()}


def simulation() -> None:
    sets = instruction_sets([ODDSMITH, "odds", "d6"])
    cases = [disruption(12), disruption(16), fight(6, 100_000_000), fight(12, 30_000_000)]
    times = [nanoseconds(case, sets) for case in cases]
    titles = [case.title for case in cases]
    heading("Simulation", "ns a contest", *titles)
    for name in times[0]:
        line(name, *(figure(took[name]) for took in times))
    heading("How many times as fast Oddsmith is", "Oddsmith against", *titles)
    for peer, cores in [("tuned Rust", ""), ("Numba", ""), ("tuned Numba", ""), ("Numba", ", all cores")]:
        for title in sets:
            theirs, ours = peer + cores, f"Oddsmith, {title}{cores}"
            line(f"{theirs}; {title}", *(f"{took[theirs] / took[ours]:.1f}×" for took in times))


def against_icepool(title: str, file: Path, game: str) -> None:
    ours, folder = run(file, "--engine", "exact", "--threads", 1, repeats=2 * REPEATS)
    rows, axes = cells(folder), tomllib.loads(file.read_text()).get("grid", {})
    grid = json.dumps([{axis: row[axis] for axis in axes} for row in rows])
    theirs = timed(sys.executable, "-m", "peers.icepool_process", game, grid, repeats=1 if game == "fight" else REPEATS)
    solved = json.loads(theirs.output)
    for row, metrics in zip(rows, solved["answers"], strict=True):
        for name, value in metrics.items():
            if not math.isclose(value, row[name], rel_tol=1e-6, abs_tol=1e-6):
                sys.exit(f"{title}, cell {row['cell']}: icepool gives {name} as {value}, and Oddsmith {row[name]}")
    library = min(float(timed(SOLVE, file, repeats=1).output) for _ in range(REPEATS))
    fields = [title, str(len(rows))]
    for own, other in [(ours.seconds, theirs.seconds), (library, solved["seconds"])]:
        fields += [figure(1e3 * own), figure(1e3 * other), f"{figure(other / own)}×"]
    line(*fields)


def exact_odds() -> None:
    columns = ["cells", "Oddsmith process", "icepool process", "ratio", "Oddsmith library", "icepool calls", "ratio"]
    heading("Exact odds", "ms", *columns)
    fights = sweep("barrier", "fight", grid={"force": "4..10", "rating": "4..10"})
    against_icepool("fights", fights, "fight")
    against_icepool("fights, where icepool finds only the winner", fights, "fight_winner")
    for file in PUBLISHED:
        against_icepool(file.parent.name, file, file.parent.name.replace("-", "_"))
    for contest, most in [("push", 30), ("straight", 30), ("spread", 30), ("cancel", 16), ("widest_set", 12)]:
        file = sweep(str(ROOT / "benches/pools.rules"), contest, grid={"size": f"6..{most}"})
        against_icepool(f"pools: {contest}, 6 to {most} dice", file, contest)


if __name__ == "__main__":
    run_parts(simulation=simulation, exact=exact_odds)
