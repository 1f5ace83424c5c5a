"""Running the release binary and other programs against the clock."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow.parquet

ROOT = Path(__file__).resolve().parent.parent
ODDSMITH = ROOT / "target/release/oddsmith"
SIMULATE = ROOT / "target/release/examples/simulate"
RUST_PEERS = ROOT / "benches/peers/rust/target/release/peers"
PUBLISHED = sorted((ROOT / "tests/fixtures/published").glob("*/sweep.toml"))
REPEATS = 3
SETS = {"AVX-512": "avx512", "AVX2": "avx2", "NEON": "neon", "portable": "portable"}

Row = dict[str, Any]
Command = Sequence[str | Path | int]

_scratch = tempfile.TemporaryDirectory()
_numbers = count()


@dataclass(frozen=True)
class Timed:
    """Whole processes, from the first's start to the last's end."""

    seconds: float
    processor_seconds: float
    megabytes: float
    output: str


def fresh_path(suffix: str = "") -> Path:
    return Path(_scratch.name) / f"{next(_numbers)}{suffix}"


def side_by_side(commands: Iterable[Command], simd: str = "", statuses: Sequence[int] = (0,)) -> Timed:
    environment = os.environ | {"ODDSMITH_SIMD": simd}
    output, usage = fresh_path(), []
    with output.open("w") as sink:
        started = time.perf_counter()
        children = [
            subprocess.Popen([str(word) for word in command], stdout=sink, env=environment, cwd=ROOT / "benches")
            for command in commands
        ]
        for child in children:
            _, status, used = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode not in statuses:
                sys.exit(f"{child.args!r} ended with status {child.returncode}")
            usage.append(used)
        seconds = time.perf_counter() - started
    processor_seconds = sum(used.ru_utime + used.ru_stime for used in usage)
    return Timed(seconds, processor_seconds, max(used.ru_maxrss for used in usage) / 1024, output.read_text())


def instruction_sets(command: Command) -> dict[str, str]:
    """Those of `SETS` with which this machine can run the command."""

    def can_run(simd: str) -> bool:
        words, environment = [str(word) for word in command], os.environ | {"ODDSMITH_SIMD": simd}
        ran = subprocess.run(words, capture_output=True, check=False, env=environment, cwd=ROOT / "benches")
        return ran.returncode == 0

    return {title: simd for title, simd in SETS.items() if can_run(simd)}


def quickest(runs: Iterable[Timed]) -> Timed:
    return min(runs, key=lambda timed: timed.seconds)


def timed(*command: str | Path | int, simd: str = "", repeats: int = REPEATS, statuses: Sequence[int] = (0,)) -> Timed:
    return quickest(side_by_side([command], simd, statuses) for _ in range(repeats))


def sweep(rules: str, contest: str, **tables: Mapping[str, object]) -> Path:
    """Writes a sweep file; each keyword is one of its tables."""
    lines = [f'rules = "{rules}"', f'contest = "{contest}"']
    for name, table in tables.items():
        lines += [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
    path = fresh_path(".toml")
    path.write_text("\n".join(lines) + "\n")
    return path


def run_command(sweep: Path, out: Path, *options: str | int) -> Command:
    return [ODDSMITH, "run", sweep, "--out", out, "--quiet", "--no-report", *options]


def run(sweep: Path, *options: str | int, simd: str = "", repeats: int = REPEATS) -> tuple[Timed, Path]:
    """Times `oddsmith run` without a report, and gives a folder that it wrote."""
    folders = [fresh_path() for _ in range(repeats)]
    return quickest(side_by_side([run_command(sweep, out, *options)], simd) for out in folders), folders[0]


def cells(folder: Path) -> list[Row]:
    rows: list[Row] = pyarrow.parquet.read_table(folder / "cells.parquet").to_pylist()
    return rows


def heading(title: str, *columns: str, words: int = 1) -> None:
    """Starts a table whose first columns hold words, and the rest figures."""
    print(f"\n{title}\n")
    line(*columns)
    print("|" + "---|" * words + "--:|" * (len(columns) - words))


def line(*fields: str) -> None:
    """A row of a Markdown table."""
    print("| " + " | ".join(fields) + " |", flush=True)


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


def run_parts(**parts: Callable[[], None]) -> None:
    """Runs those that the command line names, or else all."""
    if unknown := [name for name in sys.argv[1:] if name not in parts]:
        sys.exit(f"there is no part called {unknown[0]}; the parts are {', '.join(parts)}")
    for name in sys.argv[1:] or parts:
        parts[name]()
