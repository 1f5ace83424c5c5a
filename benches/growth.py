"""Times games with ten times the pieces, cards or table rows."""

from collections.abc import Callable

from timing import REPEATS, ROOT, SIMULATE, figure, fresh_path, heading, line, side_by_side


def battle(pieces: int) -> str:
    return f'''use "{ROOT / "benches/games/battle.rules"}"
replace const size = {pieces // 2}'''


def hands(kinds: int, copies: int) -> str:
    return f"""deck cards = [{copies} of 1..{kinds}]
contest hands {{
  let best = 0
  for turn in 1..10 {{ best = max(best, draw(cards) + d6) }}
  measure best = best
}}"""


def turns(kinds: int, then: str = "") -> str:
    return f"""deck cards = [1..{kinds}]
contest turns {{
  let best = 0
  let turns = 0
  while d10 > 1 and turns < 50 {{
    turns += 1
    let card = draw(cards)
    best = max(best, card + d6)
    {then}
  }}
  measure best = best
}}"""


def encounters(rows: int, met: str) -> str:
    table = (f'{{ name: "m{row}", level: {row % 10 + 1}, gold: {row * 37 % 101} }}' for row in range(rows))
    return f"""table monsters = [{", ".join(table)}]
contest encounters {{
  let gold = 0
  for turn in 1..10 {{
    let danger = d10
    let monster = random({met})
    if d20 > monster.level + danger {{ gold += monster.gold }}
  }}
  measure gold = gold
}}"""


# The rules for a size, the smaller size, how many times the steps that the rules spell out grow, and the trials.
GAMES: dict[str, tuple[Callable[[int], str], int, int, int]] = {
    "pieces a side in `battle`": (battle, 20, 100, 30_000),
    "cards of 13 kinds, ten drawn": (lambda cards: hands(13, cards // 13), 52, 1, 10_000_000),
    "cards all unlike, ten drawn": (lambda cards: hands(cards, 1), 52, 1, 1_000_000),
    "cards all unlike, drawn in an open loop": (turns, 52, 1, 2_000_000),
    "the same, with some put back": (lambda cards: turns(cards, "if d6 == 1 { put(cards, card) }"), 52, 1, 500_000),
    "rows, ten picked from all": (lambda rows: encounters(rows, "monsters"), 100, 1, 5_000_000),
    "the same, of more rows": (lambda rows: encounters(rows, "monsters"), 400, 1, 5_000_000),
    "rows, ten picked from a selection": (
        lambda rows: encounters(rows, "keep(monsters.level <= danger)"),
        100,
        10,
        500_000,
    ),
}


def milliseconds(rules: str, trials: int) -> list[float]:
    """Of the processor: for reading and compiling the rules, and for the whole run."""
    file = fresh_path(".rules")
    file.write_text(rules + "\n")
    return [
        1e3 * min(side_by_side([[SIMULATE, file, count]]).processor_seconds for _ in range(repeats))
        for count, repeats in [(0, REPEATS), (trials, 2)]
    ]


def growth() -> None:
    columns = ["from", "games", "compiling, ms", "in all, ms", "growth in all", "growth of the rules' steps"]
    heading("Ten times the size", "ten times the", *columns)
    for name, (rules, size, steps, trials) in GAMES.items():
        small, large = (milliseconds(rules(size * times), trials) for times in (1, 10))
        both = [f"{figure(before)} → {figure(after)}" for before, after in zip(small, large, strict=True)]
        line(name, str(size), f"{trials:,}", *both, f"{figure(large[1] / small[1])}×", f"{steps}×")
