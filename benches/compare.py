"""Times Oddsmith beside its peers, having checked that they all give the same answer."""

import json
import math
import sys
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from peers import Metrics, with_numba, with_numpy
from timing import (
    ODDSMITH,
    PUBLISHED,
    REPEATS,
    ROOT,
    RUST_PEERS,
    Row,
    can_run,
    cells,
    figure,
    heading,
    line,
    run,
    sweep,
    timed,
)

SOLVE = ROOT / "target/release/examples/solve"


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


def instruction_sets() -> list[str]:
    return [simd for simd in ["avx512", "avx2", "neon", "portable"] if can_run([ODDSMITH, "odds", "d6"], simd)]


def nanoseconds(case: Case, sets: list[str]) -> dict[str, float]:
    """For each program: the time that a contest takes."""
    exact = cells(run(case.sweep, "--engine", "exact", repeats=1)[1])[0]
    took, names = {}, []
    for style, trials in [("plain", case.trials // 30), ("tuned", case.trials // 6)]:
        peer = timed(RUST_PEERS, style, case.contest, *case.arguments, trials)
        names = list(metrics := json.loads(peer.output))
        check_sampled(f"{style} Rust", metrics, exact, trials)
        took[f"{style} Rust"] = peer.seconds / trials
    for name, peer_in_python in [("NumPy", with_numpy), ("Numba", with_numba.PLAIN), ("tuned Numba", with_numba.TUNED)]:
        play: Callable[[int, int, int], Metrics] = getattr(peer_in_python, case.contest)
        trials, took[name] = case.trials // 40, math.inf
        play(*case.arguments, 1_000)  # Numba compiles here, off the clock.
        for _ in range(REPEATS):
            started = time.perf_counter()
            metrics = play(*case.arguments, trials)
            took[name] = min(took[name], (time.perf_counter() - started) / trials)
            check_sampled(name, metrics, exact, trials)
    for simd in sets:
        trials = case.trials // (4 if simd == "portable" else 1)
        for name, threads in [(f"Oddsmith, {simd}", ["--threads", "1"]), (f"Oddsmith, {simd}, all cores", [])]:
            ours, folder = run(case.sweep, "--trials", trials, *threads, simd=simd)
            row = cells(folder)[0]
            check_sampled("Oddsmith", {name: row[name] for name in names}, exact, trials)
            took[name] = ours.seconds / trials
    return {name: 1e9 * seconds for name, seconds in took.items()}


def simulation() -> None:
    sets = instruction_sets()
    cases = [disruption(12), disruption(16), fight(6, 300_000_000), fight(12, 100_000_000)]
    times = [nanoseconds(case, sets) for case in cases]
    titles = [case.title for case in cases]
    heading("Nanoseconds a contest", "", *titles)
    for name in times[0]:
        line(name, *(figure(took[name]) for took in times))
    heading("How many times as fast Oddsmith is", "", *titles)
    for peer, cores in [("tuned Rust", ""), ("Numba", ", all cores"), ("tuned Numba", ", all cores")]:
        for simd in sets:
            ours = f"Oddsmith, {simd}{cores}"
            line(f"{peer}; {simd}", *(f"{took[peer] / took[ours]:.1f}×" for took in times))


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
    heading("Exact odds on one thread, in milliseconds", "", *columns)
    fights = sweep("barrier", "fight", grid={"force": "4..10", "rating": "4..10"})
    against_icepool("fights", fights, "fight")
    against_icepool("fights, where icepool finds only the winner", fights, "fight_winner")
    for file in PUBLISHED:
        against_icepool(file.parent.name, file, file.parent.name.replace("-", "_"))
    for contest, most in [("push", 30), ("straight", 30), ("spread", 30), ("cancel", 16), ("widest_set", 12)]:
        file = sweep(str(ROOT / "benches/pools.rules"), contest, grid={"size": f"6..{most}"})
        against_icepool(f"pools: {contest}, 6 to {most} dice", file, contest)


if __name__ == "__main__":
    simulation()
    exact_odds()
