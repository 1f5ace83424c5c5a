//! What contests are compiled to, and that working parts out ahead changes nothing that a designer sees.

use oddsmith::Place;
use oddsmith::internals::engine::{BATCH, Dice, Engine};

use crate::odds_of::{contest_in, engine_at, solved};

const FIGHT: &str = "input health = 9
contest fight {
  let left = health
  let turns = 0
  while left > 0 {
    left -= [0, 1, 1, 4][d4 - 1]
    turns += 1
  }
  measure turns = turns
  measure spare = 2d6 - d8 > left
}";

#[test]
fn a_simulated_kernel_is_printed_with_its_uniforms_tables_and_blocks() {
    let mut engine = engine_at(&contest_in(FIGHT).unwrap(), &[]);
    insta::assert_snapshot!(engine.simulated_kernel_text(100).unwrap(), @r"
    kernel fight: 9 columns, whose constants need 16 bits
    uniform c0: fixed part 0
    table 0: rows 0..0, outcomes 2..12
    lookup 0: from 0 as [0, 1, 1, 4]

    block 0():
      go to block 1(0, c0, 0)

    block 1(c1, c2, c3), open-ended:
      c4 = Die[4](0)
      c5 = Guarded[Add](c1, 1)
      Check[Passes(100000), game.rules:5](1, c5)
      c6 = Add(-1, c4)
      c4 = Lookup[0](c6)
      c6 = Subtract(c2, c4)
      c4 = Guarded[Add](c3, 1)
      Check[Overflow, game.rules:7](1, c4)
      c7 = Less(0, c6)
      c8 = AtMost(c6, 0)
      if c7: go to block 1(c5, c6, c4)
      if c8: go to block 2(c6, c4)

    block 2(c1, c2):
      c3 = Draw[table 0](0, 0)
      c4 = Die[8](1)
      Tally[counter 0](1, c2)
      c5 = Subtract(c3, c4)
      c4 = Less(c1, c5)
      Tally[counter 1](1, c4)

    measure turns: counter 0, bounds 1..
    measure spare: counter 1, bounds 0..1
    ");
}

#[test]
fn an_exact_kernel_is_printed_with_its_rolls() {
    let mut engine = engine_at(&contest_in(FIGHT).unwrap(), &[]);
    insta::assert_snapshot!(engine.exact_kernel_text().unwrap(), @r"
    kernel fight: 4 columns, whose constants need 8 bits
    lookup 0: from 0 as [0, 1, 1, 4]

    block 0():
      go to block 1(9, 0)

    block 1(c0, c1), open-ended:
      c2 = Guarded[Add](c1, 1)
      Check[Overflow, game.rules:7](1, c2)
      c1 = Roll[Sum](1, 1, 4)
      c3 = Subtract(c1, 1)
      c1 = Lookup[0](c3)
      c3 = Subtract(c0, c1)
      c1 = Less(0, c3)
      c0 = AtMost(c3, 0)
      if c1: go to block 1(c3, c2)
      if c0: go to block 2(c3, c2)

    block 2(c0, c1):
      Tally[counter 0](1, c1)
      c2 = Rolls[Sum - Sum](1, 2, 6, 1, 8)
      c1 = Less(c0, c2)
      Tally[counter 1](1, c1)

    measure turns: counter 0, bounds 1..
    measure spare: counter 1, bounds 0..1
    ");
}

/// Whether `explain`, a brief and a long simulation, and the exact engine each keep within the limit.
fn keeps_within_passes(engine: &mut Engine) -> [bool; 4] {
    [
        engine.explain(&Dice::Seeded(1)).map(drop),
        engine.simulate(1, 0..100).map(drop),
        engine.simulate(1, 0..BATCH).map(drop),
        solved(engine).map(drop),
    ]
    .map(|outcome| {
        outcome.inspect_err(|error| assert!(error.cause().contains("loop passes"), "{error}")).is_ok()
    })
}

/// `work(n)` takes `n` passes, needs no dice and is always 1.
const WORK: &str = "input size = 10\nfn work(n) { let k = 0; while k < n { k += 1 }; return 1 }\n";

#[test]
fn loops_with_no_dice_count_towards_a_contests_passes_in_every_engine() {
    for (body, passes) in [
        ("measure x = work(size) + d6 + work(size)", 20),
        ("let a = work(size); let b = a; measure x = a + d6 + b + a", 10),
        ("let unread = work(size); measure x = d6 + work(3)", 13),
        ("let a = work(size); measure x = d6 + work(a + a) + work(size + a)", 23),
        ("let t = 0; for i in 1..3 { t += d6 + work(size) }; measure x = t", 33),
        ("let a = work(size); let t = 0; while t < 3 { t += a + 0 * d6 }; measure x = t", 13),
        ("let t = 0; while t < 2 + work(size) { t += 1 + 0 * d6 }; measure x = t", 43),
        ("let t = work(size); if d6 > 6 { t = work(size) }; measure x = t + work(2)", 12),
        ("measure x = d6 > 6 and work(size) > 0; measure y = work(size) + work(1)", 11),
    ] {
        let contest = contest_in(&format!("{WORK}contest c {{ {body} }}")).unwrap();
        for limit in [passes - 1, passes] {
            let mut engine = Engine::new(&contest, limit).unwrap();
            assert_eq!(keeps_within_passes(&mut engine), [limit == passes; 4], "{body}, within {limit}");
        }
    }
}

#[test]
fn cells_that_differ_only_in_their_passes_are_each_held_to_the_limit() {
    let contest =
        contest_in(&format!("{WORK}contest c {{ measure x = work(size) + d6 + work(size) }}")).unwrap();
    let rules = contest.rules();
    let mut engine = Engine::new(&contest, 20).unwrap();
    for (size, is_within) in [("10", true), ("11", false), ("9", true)] {
        let setting = rules.setting(rules.parameter_named("size").unwrap().id, &Place::whole("size", size));
        engine.set(&[setting.unwrap()]).unwrap();
        assert_eq!(keeps_within_passes(&mut engine), [is_within; 4], "size {size}");
    }
}
