//! Lanes of every width, on every instruction set and as machine code, give what the interpreter gives.

use std::path::Path;

use oddsmith::internals::engine::{BATCH, Engines, InstructionSet, Tally};
use oddsmith::{Contest, Rules};

use crate::odds_of::{contest_in, engine_at, solved, stray};
use crate::support::repository;

/// Enough for an optimised build to make machine code too.
const TRIALS: u64 = 32 * BATCH + 37;

/// What every instruction set gives, the portable one among them, which has no machine code.
#[track_caller]
fn on_every_set(contest: &Contest, trials: u64) -> Result<Tally, String> {
    let play = |set| {
        Engines::new(contest, 100_000, set)
            .engine()
            .simulate(3, 0..trials)
            .map_err(|error| error.cause().to_owned())
    };
    let sets = InstructionSet::available();
    let portable = play(sets[0]);
    for &set in sets.iter().filter(|set| !set.name.starts_with("sse")).skip(1) {
        assert!(play(set) == portable, "{} differs on {}", contest.name(), set.name);
    }
    portable
}

/// The core alone reads no disk.
fn rules_in(path: &Path) -> Rules {
    Rules::from_text("game.rules", &std::fs::read_to_string(path).unwrap()).unwrap()
}

fn trials() -> u64 {
    if cfg!(debug_assertions) { BATCH + 37 } else { TRIALS }
}

fn claiming(setup: &str, claims: &[&str]) -> Contest {
    let measures: String =
        claims.iter().enumerate().map(|(at, claim)| format!("measure m{at} = {claim}\n")).collect();
    contest_in(&format!("contest game {{\n{setup}\n{measures}}}")).unwrap()
}

/// Each of `claims` must hold in every contest, after `setup`.
#[track_caller]
fn always(setup: &str, claims: &[&str]) {
    let contest = claiming(setup, claims);
    for (histogram, claim) in on_every_set(&contest, trials()).unwrap().measures.iter().zip(claims) {
        assert!(histogram.bins.iter().all(|bin| bin.low == 1.0), "{claim} fails after {setup}");
    }
}

#[test]
fn the_whole_games_give_the_same_tallies_on_every_instruction_set() {
    let mut played = 0;
    for file in std::fs::read_dir(repository("benches/games")).unwrap() {
        let rules = rules_in(&file.unwrap().path());
        on_every_set(&rules.contest(rules.contest_names()[0]).unwrap(), 1_500).unwrap();
        played += 1;
    }
    assert!(played >= 8);
}

#[test]
fn division_rounds_down_in_lanes_of_every_width() {
    for number in
        ["d120 - d120", "d30000 - d30000", "d30000 * d30000 - d1000000 * 900", "d46000 * (d90000 - 45000)"]
    {
        for divisor in ["2", "3", "7", "64", "100", "16385", "32766", "(d50 + 1)"] {
            let setup = format!("let n = {number}\nlet by = {divisor}\nlet rest = mod(n, by)");
            always(&setup, &["rest >= 0 and rest < by", "n / by * by == n - rest"]);
        }
    }
}

#[test]
fn a_number_that_outgrows_its_lanes_is_played_again_in_wider_ones() {
    for doublings in [6, 7, 14, 15, 16, 29, 30] {
        let setup = format!(
            "let n = 1\nlet k = 0\nlet m = -1\nwhile k < {doublings} and d100 > 1 {{ n += n; m = m * 2; k += 1 }}"
        );
        let powers: Vec<_> = (0..=doublings).map(|power| (1i64 << power).to_string()).collect();
        always(&setup, &[&format!("n == [{}][k]", powers.join(", ")), "m == 0 - n"]);
    }
}

/// A large constant that is all but never used keeps a kernel from lanes of a byte, and changes no draw.
#[test]
fn lanes_of_a_byte_give_what_wider_ones_do() {
    for sum in [
        "a * b",
        "a * -7 + b * 3",
        "(a * 9) / 7 + mod(b * 5, 3) + a / 4",
        "d(abs(a) + 1) - d(abs(b) + 100)",
        "[5, -120, 33, 126, 0, 9, 7, 1, 2, 3, 4, 5, 6, 7, 8, 9, -1, -2, 60][a + 9]",
        "a * a * b",
        "a + 118",
        "b - 118",
    ] {
        let play = |last: i32| {
            let setup = "let a = 0\nlet b = 0\nwhile d4 > 1 { a = d19 - 10; b = d19 - 10 }";
            let text =
                format!("contest game {{\n{setup}\nmeasure x = {sum}\nmeasure y = max(a, {last}) + b }}");
            let contest = contest_in(&text).unwrap();
            let kernel = engine_at(&contest, &[]).simulated_kernel_text(BATCH).unwrap();
            (kernel.contains("need 8 bits"), on_every_set(&contest, trials()).unwrap().measures.remove(0))
        };
        let (small, large) = (play(100), play(1_000));
        assert_eq!((small.0, large.0), (true, false), "{sum}");
        assert!(small.1 == large.1, "{sum}");
    }
}

#[test]
fn lanes_of_a_byte_keep_the_limit_on_passes() {
    let rules = "contest game {\nlet n = 0\nwhile d100 > 1 { n = 1 - n }\nmeasure n = n }";
    let contest = contest_in(rules).unwrap();
    for set in InstructionSet::available() {
        let play = |limit| Engines::new(&contest, limit, set).engine().simulate(3, 0..BATCH);
        // The longest of these contests takes about a thousand.
        assert!([100, 127, 300].iter().all(|&limit| play(limit).unwrap_err().cause().contains("passes")));
        assert!(play(3_000).unwrap() == play(100_000).unwrap());
    }
}

/// The four endings take each layout: a few draws, a pile for many and for a loop, and counts.
#[test]
fn a_deck_of_many_kinds_deals_each_card_once() {
    let drawing = "let seen = draw(cards)
        for turn in 1..5 { if d3 > 1 { seen += draw(cards) } }
        seen += sum(draw(cards, 3))";
    for (more, claim, has_piles) in [
        ("reshuffle(cards)\nseen = sum(draw(cards, 38))", "seen == 722 and len(cards) == 0", false),
        ("for card in 1..38 { if len(cards) > 0 { seen += draw(cards) } }", "seen == 722", true),
        (
            "while len(cards) > 0 { seen += draw(cards); if d60 == 1 { reshuffle(cards); seen = 0 } }",
            "seen == 722",
            true,
        ),
        ("if d2 == 1 { put(cards, 7); seen -= 7 }\nseen += draw(cards)", "seen + sum(cards) == 722", false),
    ] {
        let rules = format!(
            "deck cards = [1..36, 2 of 28]\ncontest game {{\n{drawing}\n{more}\nmeasure holds = {claim} }}"
        );
        let contest = contest_in(&rules).unwrap();
        let tally = on_every_set(&contest, trials()).unwrap();
        assert!(tally.measures[0].bins.iter().all(|bin| bin.low == 1.0), "{more}");
        assert_eq!(
            engine_at(&contest, &[]).simulated_kernel_text(BATCH).unwrap().contains("Pile"),
            has_piles,
            "{more}"
        );
    }
}

#[test]
fn decks_of_many_kinds_give_the_exact_odds_whichever_batch_is_played_first() {
    for drawing in
        ["gap = draw(cards) - first", "while turns < 2 and d2 == 1 { turns += 1; gap = draw(cards) - first }"]
    {
        let rules = format!(
            "deck cards = [1..32, 2 of 19]\ndeck others = [1..33]
            contest game {{
              let first = draw(cards)
              let gap = 0
              let turns = 0
              {drawing}
              measure gap = gap
              measure is_same = draw(others) == first
            }}"
        );
        let mut engine = engine_at(&contest_in(&rules).unwrap(), &[]);
        let later = engine.simulate(1, 4 * BATCH..8 * BATCH).unwrap();
        let (mut halves, whole) =
            (engine.simulate(1, 0..4 * BATCH).unwrap(), engine.simulate(1, 0..8 * BATCH).unwrap());
        halves.add(&later);
        assert!(halves == whole, "{drawing}");
        assert_eq!(stray(&whole, &solved(&mut engine).unwrap()), None);
    }
}

#[test]
fn drawing_from_an_empty_pile_is_an_error() {
    let rules =
        "deck cards = [1..40]\ncontest game { let n = 0; while d6 > 1 { n = draw(cards) }; measure n = n }";
    let error = on_every_set(&contest_in(rules).unwrap(), trials()).unwrap_err();
    assert!(error.contains("too few cards"), "{error}");
}

#[test]
fn the_kernel_of_some_draws_does_not_grow_with_the_kinds_of_card() {
    for drawing in ["n = sum(draw(cards, 10))", "while d6 > 1 and n < 9 { n += mod(draw(cards), 3) }"] {
        let [few, many] = [300, 3_000].map(|kinds| {
            let rules =
                format!("deck cards = [1..{kinds}]\ncontest game {{\nlet n = 0\n{drawing}\nmeasure n = n }}");
            engine_at(&contest_in(&rules).unwrap(), &[]).simulated_kernel_text(BATCH).unwrap().lines().count()
        });
        assert_eq!(few, many, "{drawing}");
    }
}

#[test]
fn an_error_in_one_lane_of_many_is_reported_as_it_is_without_machine_code() {
    for (body, cause) in [
        ("let n = d46500\nmeasure x = n * n", "overflow"),
        ("let list = [d6, d6]\nmeasure x = list[d3000 / 1500]", "index 2 is out of range"),
        ("measure x = d6 / (d3000 - 1)", "division by zero"),
        ("let x = 1.5\nwhile d1000 > 1 { x = x * 1.2 }\nmeasure y = x", "too large to be finite"),
    ] {
        let error = on_every_set(&contest_in(&format!("contest game {{\n{body}\n}}")).unwrap(), trials())
            .unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_table_of_any_length_and_size_is_read_rightly() {
    for (length, step) in [
        (3, 1),
        (12, 1),
        (16, 7),
        (17, -256),
        (100, 3),
        (128, 1_001),
        (129, 5),
        (256, 3),
        (257, 3),
        (40, 1_300_000),
    ] {
        let entries: Vec<_> = (0..length).map(|at| (step * (at * at % 1_601) - 9).to_string()).collect();
        // The loop keeps the two sides from being worked out as one table.
        let setup =
            format!("let at = 0\nwhile d4 > 1 {{ at = d{length} - 1 }}\nlet same = at + d1000 / 1001");
        always(
            &setup,
            &[&format!("[{}][at] + d600 * 0 == {step} * mod(same * same, 1601) - 9", entries.join(", "))],
        );
    }
}

#[test]
fn a_die_of_any_number_of_sides_is_fair() {
    for (die, sides) in [
        ("d7", 7.0),
        ("d255", 255.0),
        ("d300", 300.0),
        ("d(max(d20, 20) + d2 / 3)", 20.0),
        ("d40000", 40_000.0),
    ] {
        let contest = contest_in(&format!("contest game {{ measure face = {die} }}")).unwrap();
        let bins = &on_every_set(&contest, TRIALS).unwrap().measures[0].bins;
        assert!(bins[0].low >= 1.0 && bins[bins.len() - 1].high == sides, "{die}");
        let due = TRIALS as f64 / sides;
        let unseen = (sides - bins.len() as f64) * due;
        let chi_squared = unseen + bins.iter().map(|bin| (bin.weight - due).powi(2) / due).sum::<f64>();
        assert!((chi_squared - sides).abs() < 5.0 * (2.0 * sides).sqrt(), "{die}: {chi_squared}");
    }
}

#[test]
fn a_loop_through_a_list_makes_no_block_of_its_own() {
    for game in ["skirmish", "counts"] {
        let rules = rules_in(&repository(&format!("benches/games/{game}.rules")));
        let mut engine = engine_at(&rules.contest(game).unwrap(), &[]);
        let kernel = engine.simulated_kernel_text(BATCH).unwrap();
        assert!(kernel.matches("\nblock ").count() <= 3, "{kernel}");
    }
}

#[test]
fn a_constant_factor_that_outgrows_the_lanes_is_played_again_in_wider_ones() {
    for (sides, factor) in
        [(1, 100), (2, 100), (327, 100), (328, 100), (328, -100), (10_000, 100_000), (20_000, -100_001)]
    {
        let setup =
            format!("let n = 0\nwhile d4 > 1 {{ n = d{sides} * (2 * d2 - 3) }}\nlet product = n * {factor}");
        always(&setup, &[&format!("product / {factor} == n"), "abs(product) >= 100 * abs(n)"]);
    }
}

/// Differences in a sum's last digits show once its larger term is taken away again.
#[test]
fn decimals_of_any_size_give_the_same_tallies_on_every_instruction_set() {
    let scales: Vec<_> = (-14..=12).map(|power| format!("{:.15}", 10f64.powi(power))).collect();
    let term = format!("(d900000 - 450000) * [{}][d{} - 1] * 0.777777", scales.join(", "), scales.len());
    let contest = contest_in(&format!(
        "contest game {{
          let x = {term}
          let y = {term}
          measure rest = x + y - x
          measure other = x - y + y - x
          measure nearer = min(abs(x), abs(y)) - max(x, y)
          measure share = (x + y) / (abs(y) + 0.3) * -0.25
          measure none = (x - x) * -3.5
        }}"
    ));
    let tally = on_every_set(&contest.unwrap(), trials()).unwrap();
    assert!(tally.measures[0].bins.len() > 5_000);
    assert_eq!(tally.measures[4].bins.iter().map(|bin| bin.low.to_bits()).collect::<Vec<_>>(), [0]);
}

fn kernel_of(setup: &str, claims: &[&str]) -> String {
    let contest = claiming(setup, claims);
    engine_at(&contest, &[]).simulated_kernel_text(BATCH).unwrap()
}

#[test]
fn a_long_list_is_read_and_changed_in_place_and_its_copies_stay_as_they_were() {
    for (length, step) in [(50, 1), (60, 1_000)] {
        let setup = format!(
            "let list = [{length} of 0]
            let before = list
            let total = 0
            let at = 0
            let gain = 0
            while d4 > 1 {{
              before = list
              at = d{length} - 1
              gain = 0
              if d3 > 1 {{ gain = {step} * (at + 1); list[at] += gain }}
              total += gain
            }}"
        );
        let is_its_own = format!("mod(list[at], {step} * (at + 1)) == 0");
        let claims = [
            "sum(list) == total",
            "sum(before) == total - gain",
            "list[at] == before[at] + gain",
            &is_its_own,
        ];
        let kernel = kernel_of(&setup, &claims);
        assert!(kernel.contains("Pick(") && kernel.contains("Put("), "{kernel}");
        always(&setup, &claims);
    }
}

/// Each of those who stand strikes once, in their order, at one who stands.
fn volley(size: usize) -> String {
    format!(
        "let red = [{size} of {{ hp: 1, place: 0 }}]
        let blue = [{size} of {{ hp: 3, place: 0 }}]
        let places = 0
        for unit in red {{ places += 1; unit.place = places; unit.hp = d3 - 1 }}
        let struck = 0
        let last = 0
        let is_in_order = true
        for unit in keep(red.hp > 0) {{
          let target = random(keep(blue.hp > 0))
          target.hp -= unit.hp
          target.place += 1
          struck += unit.place
          is_in_order = is_in_order and unit.place > last
          last = unit.place
        }}"
    )
}

#[test]
fn a_loop_through_a_large_group_takes_each_piece_once() {
    let claims = [
        "sum(blue.hp) + sum(red.hp) == 3 * len(blue)",
        "sum(blue.place) == count(red.hp > 0)",
        "struck == sum(keep(red.hp > 0).place)",
        "is_in_order and count(blue.hp < -1) == 0",
    ];
    for (size, has_a_loop) in [(5, false), (50, true)] {
        assert_eq!(kernel_of(&volley(size), &claims).contains("block 1"), has_a_loop);
        always(&volley(size), &claims);
    }
}

#[test]
fn the_kernel_of_a_loop_through_a_large_group_grows_only_as_the_group_does() {
    let [smaller, larger] = [70, 280].map(|size| kernel_of(&volley(size), &["sum(blue.hp)"]).lines().count());
    assert!(larger < 5 * smaller, "{smaller} lines became {larger}");
}

#[test]
fn moving_a_whole_deck_takes_no_draws() {
    let rules = "deck pile = [9 of 1]\ndeck discard = [200 of 1..3]\ncontest game {
      if d2 == 1 { put(pile, draw(discard, len(discard))) }
      measure worth = sum(pile)
    }";
    let kernel = engine_at(&contest_in(rules).unwrap(), &[]).simulated_kernel_text(BATCH).unwrap();
    assert!(kernel.lines().count() < 40, "{kernel}");
}
