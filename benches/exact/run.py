"""Times the exact engine on the games of this folder, and holds it to their known odds.

Usage: python3 benches/exact/run.py [ODDSMITH]
"""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

from armies import battle

HERE = Path(__file__).parent
HANDS = {"straight_flush": 40, "four": 624, "full_house": 3_744, "flush": 5_108, "straight": 10_200, "pair": 1_098_240}


def solve(program: str, file: str, contest: str, known: dict[str, float], *settings: str) -> None:
    sets = [word for setting in settings for word in ("--set", setting)]
    command = [program, "odds", str(HERE / file), contest, "--engine", "exact", "--json", *sets]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{contest} was not solved")
    metrics = json.loads(output)["metrics"]
    for name, value in known.items():
        if not math.isclose(metrics[name], value, rel_tol=1e-7):
            sys.exit(f"{contest}: {name} is {metrics[name]}, not {value}")
    title = " ".join([contest, *settings])
    print(f"| {title} | {usage.ru_utime + usage.ru_stime:.2f} | {usage.ru_maxrss / 1000:.0f} |")


if __name__ == "__main__":
    oddsmith = sys.argv[1] if len(sys.argv) > 1 else str(HERE.parents[1] / "target/release/oddsmith")
    print("| game | seconds | MB |\n|---|--:|--:|")
    solve(oddsmith, "games.rules", "armies", dict(zip(["won", "rounds_mean"], battle(40), strict=True)))
    solve(oddsmith, "games.rules", "brawl", {"won": 0.952977744}, "dice=5")
    solve(oddsmith, "games.rules", "brawl", {"won": 0.926158333}, "dice=7")
    solve(oddsmith, "games.rules", "pig", {"won": 0.5346983})
    solve(oddsmith, "games.rules", "pig_alone", {"turns_mean": 12.636769})
    solve(oddsmith, "poker.rules", "poker", {f"hand_{name}": hands / 2_598_960 for name, hands in HANDS.items()})
