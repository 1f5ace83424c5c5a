"""Times the whole games beside their peers in Rust, having checked that both give the same answers.

Name some games, or `growth`, to time only those.
"""

import math
import sys

from growth import growth
from timing import REPEATS, RUST_PEERS, SIMULATE, Command, Timed, figure, heading, instruction_sets, line, side_by_side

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
    "race": ("first_wins", "rounds_mean", 3_000_000),
    "builder": ("quick", "turns_mean", 2_000_000),
    "conquest": ("all_taken", "armies_mean", 3_000_000),
    "volleys": ("ahead", "turns_mean", 2_000_000),
    "upper_section": ("bonus", "score_mean", 5_000_000),
    "tricks": ("ahead", "points_mean", 10_000_000),
    "chase": ("caught", "turns_mean", 4_000_000),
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
    shares = [trials, *(trials // 8 if simd == "portable" else trials for simd in sets)]
    for _ in range(REPEATS):
        peer = side_by_side([[RUST_PEERS, game, trials]])
        commands: list[Command] = [[SIMULATE, f"games/{game}.rules", share] for share in shares[1:]]
        own = [side_by_side([command], simd) for command, simd in zip(commands, sets, strict=True)]
        for run in own:
            check(game, [truth, number], run, peer)
        runs = zip(took, [peer, *own], shares, strict=True)
        took = [min(best, 1e9 * run.processor_seconds / share) for best, run, share in runs]
    return took


def against_peers(games: list[str]) -> None:
    sets = instruction_sets([SIMULATE, "games/counts.rules", 100])
    heading("Whole games", "ns a game", "Rust", *sets, *(f"{title} against Rust" for title in sets))
    for game in games:
        peer, *own = nanoseconds(game, list(sets.values()))
        line(game, *map(figure, [peer, *own]), *(f"{peer / took:.2f}×" for took in own))


if __name__ == "__main__":
    names = sys.argv[1:] or [*GAMES, "growth"]
    if unknown := [name for name in names if name not in [*GAMES, "growth"]]:
        sys.exit(f"there is no game called {unknown[0]}")
    if games := [name for name in names if name in GAMES]:
        against_peers(games)
    if "growth" in names:
        growth()
