"""Times the whole games beside their peers in Rust, having checked that both give the same answers.

Name some games to time only those.
"""

import math
import sys

from timing import REPEATS, ROOT, RUST_PEERS, Timed, can_run, figure, heading, line, side_by_side

SIMULATE = ROOT / "target/release/examples/simulate"
SETS = {"AVX-512": "avx512", "AVX2": "avx2", "NEON": "neon"}

# Each game's metrics, and the trials that take its peer about half a second.
GAMES = {
    "skirmish": ("won", "rounds_mean", 2_000_000),
    "board": ("first_ahead", "turns_mean", 5_000_000),
    "counts": ("both_best", "score_mean", 20_000_000),
    "interest": ("rich", "gold_mean", 8_000_000),
    "economy": ("grown", "gold_mean", 3_000_000),
    "dungeon": ("survived", "cleared_mean", 4_000_000),
    "battle": ("red_wins", "survivors_mean", 700_000),
    "modifiers": ("quick", "attacks_mean", 10_000_000),
    "party": ("wiped", "hp_left_mean", 1_500_000),
    "twenty_one": ("ahead", "chips_mean", 7_000_000),
    "pig": ("first_wins", "rounds_mean", 2_000_000),
    "outbreak": ("contained", "turns_mean", 2_000_000),
}


def check(game: str, metrics: list[str], own: Timed, peer: Timed) -> None:
    """Stops unless each metric is within five standard errors of the peer's."""
    estimates = {name: (float(value), float(error)) for name, value, error in map(str.split, own.output.splitlines())}
    for name, printed in zip(metrics, peer.output.splitlines(), strict=True):
        (value, error), (theirs, their_error) = estimates[name], map(float, printed.split())
        if abs(value - theirs) > 5 * math.hypot(error, their_error):
            sys.exit(f"{game} gives {name} as {value} ± {error}, and its peer as {theirs} ± {their_error}")


def nanoseconds(game: str, sets: list[str]) -> list[float]:
    """The processor time of one game: the peer's, then Oddsmith's with each instruction set."""
    truth, number, trials = GAMES[game]
    took = [math.inf] * (1 + len(sets))
    for _ in range(REPEATS):
        peer = side_by_side([[RUST_PEERS, game, trials]])
        own = [side_by_side([[SIMULATE, f"games/{game}.rules", trials]], simd) for simd in sets]
        for run in own:
            check(game, [truth, number], run, peer)
        took = [min(best, 1e9 * run.processor_seconds / trials) for best, run in zip(took, [peer, *own], strict=True)]
    return took


def main() -> None:
    sets = {title: simd for title, simd in SETS.items() if can_run([SIMULATE, "games/counts.rules", 100], simd)}
    heading("Whole games", "ns a game", "Rust", *sets, *(f"{title} against Rust" for title in sets))
    for game in sys.argv[1:] or GAMES:
        peer, *own = nanoseconds(game, list(sets.values()))
        line(game, *map(figure, [peer, *own]), *(f"{peer / took:.1f}×" for took in own))


if __name__ == "__main__":
    main()
