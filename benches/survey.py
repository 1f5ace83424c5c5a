"""Times Oddsmith alone, through its command line: every contest, large grids, threads and each command."""

from pathlib import Path

from timing import (
    ODDSMITH,
    PUBLISHED,
    REPEATS,
    ROOT,
    cells,
    figure,
    fresh_path,
    heading,
    line,
    quickest,
    run,
    run_command,
    run_parts,
    side_by_side,
    sweep,
    timed,
)

CONTESTS = {
    "vasic": ["navigate", "observe", "disrupt", "guide", "oppose", "intercept", "watch"],
    "barrier": ["fight", "activate", "project", "push", "ram"],
}


def disruptions(bonuses: int) -> Path:
    """10,000 cells for each bonus, many of which come to the same two levels."""
    grid = {
        "power_bonus": f"1..{bonuses}",
        "attacker_skill": "1..40",
        "defender_skill": "6..15",
        "range": ["200 yd", "1 mi", "3 mi", "10 mi", "100 mi"],
        "actions": "1..5",
    }
    return sweep("vasic", "disrupt", grid=grid)


def large_grids() -> dict[str, Path]:
    """Of a million cells each."""
    skills = {"attacker_skill": "1..40", "defender_skill": "1..40"}
    rolls = fresh_path(".rules")
    rolls.write_text(
        "input bonus = 0\ninput target = 0\n"
        "contest roll {\n measure hit = d1000 + bonus >= target\n measure damage = 2d6 + bonus / 100\n}\n"
    )
    situation = {"range": ["200 yd", "1 mi", "3 mi", "10 mi", "100 mi"], "stone_ratio": [0.01, 0.1, 1, 10, 100]}
    rules = {"shrug_margin": "2..6", "accepted_miss": "1..5", "max_attempts": "2..6", "target_bonus": "0..4"}
    opposed = {"opposer_skill": "1..25", "shrug_margin": "2..6", "max_attempts": "2..6"}
    miles = "1 mi..1000 mi by 1 mi"
    fights = {"force": "1..20", "rating": "1..20", "fixed_target": "2..6", "rating_lost": "0..4", "max_turns": "1..100"}
    return {
        "disrupt, by situation": sweep(
            "vasic", "disrupt", grid=skills | situation | {"actions": "1..5", "combat_points": "0..4"}
        ),
        "disrupt, no two cells alike": sweep("vasic", "disrupt", grid=skills | rules),
        "intercept, no two cells alike": sweep(
            "vasic", "intercept", set={"opposition": "ally", "redirect": True}, grid=skills | opposed
        ),
        "disrupt, by two distances": sweep("vasic", "disrupt", grid={"tolerance": miles, "max_error": miles}),
        "fight": sweep("barrier", "fight", set={"target_numbers": "fixed"}, grid=fights),
        "one roll, no two cells alike": sweep(str(rolls), "roll", grid={"bonus": "1..1000", "target": "1..1000"}),
    }


def every_contest() -> None:
    heading("Each contest on one thread", "contest", "ns a contest")
    files = {contest: sweep(rules, contest) for rules, contests in CONTESTS.items() for contest in contests}
    for name, file in (files | {file.parent.name: file for file in PUBLISHED}).items():
        count = len(cells(run(file, "--trials", 100, repeats=1)[1]))
        trials = 200_000_000 // count
        simulated, _ = run(file, "--trials", trials, "--threads", 1, repeats=1)
        line(name, figure(1e9 * simulated.processor_seconds / trials / count))


def million_cells() -> None:
    heading("A million cells of 1,000 trials", "grid", "seconds", "µs a cell", "of which contests", "the rest", "MB")
    for name, file in large_grids().items():
        once, twice = (run(file, "--trials", trials, repeats=1)[0] for trials in (1_000, 2_000))
        whole, contests = once.processor_seconds, twice.processor_seconds - once.processor_seconds
        line(name, *map(figure, [once.seconds, whole, contests, whole - contests, once.megabytes]))


def scaling() -> None:
    heading("Ten times the work", "ten times the work", "seconds", "seconds for ten times", "ratio")
    one_cell = sweep("vasic", "disrupt")
    for name, small, large in [
        ("10⁸ and 10⁹ trials in one cell", (one_cell, 10**8), (one_cell, 10**9)),
        ("10⁴ and 10⁵ cells of 1,000", (disruptions(1), 1_000), (disruptions(10), 1_000)),
    ]:
        before, after = (run(file, "--trials", trials)[0].seconds for file, trials in (small, large))
        line(name, figure(before), figure(after), figure(after / before))

    heading(
        "Two threads beside two one-thread processes", "job", "processes: seconds each", "threads: seconds", "share"
    )
    for name, file, trials in [
        ("one cell of 10⁹", one_cell, 10**9),
        ("10⁵ cells of 1,000", disruptions(10), 1_000),
    ]:
        pair = quickest(
            side_by_side([run_command(file, fresh_path(), "--trials", trials, "--threads", 1) for _ in range(2)])
            for _ in range(REPEATS)
        )
        threads, _ = run(file, "--trials", trials, "--threads", 2)
        line(name, figure(pair.seconds), figure(threads.seconds), f"{pair.seconds / 2 / threads.seconds:.0%}")


def commands() -> None:
    heading("Commands", "command", "ms")
    thousand = sweep("vasic", "disrupt", grid={"attacker_skill": "1..40", "defender_skill": "6..10", "actions": "1..5"})
    precise = fresh_path(".toml")
    precise.write_text("precision = 0.001\n" + thousand.read_text())
    before, after = run(thousand, repeats=1)[1], run(thousand, "--set", "action_penalty=-1", repeats=1)[1]
    timed(ODDSMITH, "check", thousand, "--accept", "--quiet", repeats=1)
    tuning = "sweeps/tuning/house-rule.toml"
    lines: dict[str, list[str | Path]] = {
        "`odds 4d6kh3`": ["odds", "4d6kh3"],
        "`odds vasic intercept`": ["odds", "vasic", "intercept"],
        "`odds barrier fight`": ["odds", "barrier", "fight"],
        "`run`, 1,000 cells of 100,000, no report": ["run", thousand, "--out", fresh_path(), "--no-report"],
        "the same with its report": ["run", thousand, "--out", fresh_path()],
        "the same to ±0.1%, no report": ["run", precise, "--out", fresh_path(), "--no-report"],
        "`report` of those cells": ["report", before],
        "`check` of those cells": ["check", thousand],
        "`diff` of those cells": ["diff", before, after],
        f"`tune {tuning}`": ["tune", ROOT / tuning],
    }
    for name, arguments in lines.items():
        line(name, figure(1e3 * timed(ODDSMITH, *arguments, "--quiet", statuses=(0, 1)).seconds))
    line("`table` of those cells", figure(1e3 * timed(ODDSMITH, "table", before).seconds))


if __name__ == "__main__":
    run_parts(contests=every_contest, grids=million_cells, threads=scaling, commands=commands)
