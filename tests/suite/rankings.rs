//! `[[rank]]`: tiers, matchups and costs.

use oddsmith::EngineChoice::{Exact, Simulate};
use oddsmith::{Answers, Results, Sweep};
use serde_json::{Value as Json, json};

use crate::games::{game, play, ran, squeezed};
use crate::support::{Project, assert_says};

const MATCHUP: &str = "[[rank]]\nname = \"Units\"\nof = \"unit\"\nagainst = \"enemy\"\n";

/// Rules in which `u<i>` beats `u<j>` with a chance of `chances[i][j]` in a thousand, and their grid.
pub fn roster(chances: &[Vec<i32>]) -> (String, String) {
    let names: Vec<String> = (0..chances.len()).map(|unit| format!("u{unit}")).collect();
    let number = |side: &str| {
        let terms = names.iter().enumerate().map(|(at, name)| format!("{at} * int({side} == \"{name}\")"));
        terms.collect::<Vec<_>>().join(" + ")
    };
    let rules = format!(
        "input unit = \"u0\" in {names:?}\ninput enemy = \"u0\" in {names:?}\nconst chances = {chances:?}
         contest game {{\nlet won = d1000 <= chances[{}][{}]\nmeasure won = won\nmeasure lost = not won\n}}",
        number("unit"),
        number("enemy")
    );
    // The two sides need not be written in the same order.
    let backward: Vec<&String> = names.iter().rev().collect();
    (rules, format!("[grid]\nunit = {names:?}\nenemy = {backward:?}\n"))
}

pub fn matchup(chances: &[Vec<i32>], settings: &str, keys: &str) -> Sweep {
    let (rules, grid) = roster(chances);
    game(&rules, &format!("{settings}\n{grid}{MATCHUP}{keys}"))
}

/// A matchup in which each of a pair's chances is the rest of the other's.
fn even_handed(count: usize, mut edge: impl FnMut(usize, usize) -> i32) -> Vec<Vec<i32>> {
    let mut chances = vec![vec![500; count]; count];
    for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (b, a))) {
        let edge = edge(a, b);
        (chances[a][b], chances[b][a]) = (500 + edge, 500 - edge);
    }
    chances
}

/// Rock, paper and scissors, and a rock that does worse against all.
fn hands() -> Vec<Vec<i32>> {
    even_handed(4, |a, b| [[0, -200, 100, 100], [0, 0, -100, 300], [0, 0, 0, -50]][a][b])
}

fn ranked(results: &Results) -> Json {
    json!(Answers::of(results).unwrap())["ranks"][0].take()
}

/// A key of every option, in the order of the options' names.
fn by_name(ranking: &Json, key: &str) -> Vec<Json> {
    let mut options: Vec<&Json> = ranking["options"].as_array().unwrap().iter().collect();
    options.sort_by_key(|option| option["option"].as_str().map(|name| (name.len(), name)));
    options.iter().map(|option| option[key].clone()).collect()
}

#[track_caller]
fn assert_near(ranking: &Json, key: &str, wanted: &[f64], within: f64) {
    let got = by_name(ranking, key);
    let is_near =
        |(got, wanted): (&Json, &f64)| got.as_f64().is_some_and(|got| (got - wanted).abs() <= within);
    assert!(
        got.len() == wanted.len() && got.iter().zip(wanted).all(is_near),
        "{key}: {got:?}, not {wanted:?}"
    );
}

#[test]
fn a_matchup_gives_the_order_the_dominated_the_circles_and_the_mix() {
    for keys in ["", "metric = \"lost\"\nbest = \"lowest\""] {
        for engine in [Exact, Simulate] {
            let ranking = ranked(&play(&matchup(&hands(), "", keys), engine, 1));
            assert_eq!(by_name(&ranking, "place"), [2, 1, 3, 4]);
            assert_eq!(json!(by_name(&ranking, "dominated_by")), json!([null, null, null, "u0"]));
            assert_eq!(ranking["matchup"]["circles"], json!([["u1", "u0", "u2"], ["u1", "u3", "u2"]]));
            assert_near(&ranking, "mix", &[0.25, 0.25, 0.5, 0.0], if engine == Exact { 1e-7 } else { 0.02 });
        }
    }
    let ranking = ranked(&play(&matchup(&hands(), "", ""), Exact, 1));
    assert_near(&ranking, "score", &[0.5, 0.6, 0.4875, 0.4125], 1e-12);
}

/// The equilibrium by the simplex method: the most that Σy can be with (edges + 2)·y at most 1 in each row.
fn by_linear_program(chances: &[Vec<i32>]) -> Vec<f64> {
    let count = chances.len();
    let row = |a: usize| {
        let payoffs = (0..count).map(|b| f64::from(chances[a][b] - chances[b][a]) / 1000.0 + 2.0);
        payoffs.chain((0..count).map(|slack| f64::from(u8::from(slack == a)))).chain([1.0]).collect()
    };
    let mut rows: Vec<Vec<f64>> = (0..count).map(row).collect();
    rows.push((0..=2 * count).map(|column| if column < count { -1.0 } else { 0.0 }).collect());
    let mut basis: Vec<usize> = (count..2 * count).collect();
    while let Some(column) = (0..2 * count).find(|&column| rows[count][column] < -1e-12) {
        let ratio = |row: &usize| rows[*row][2 * count] / rows[*row][column];
        let candidates = (0..count).filter(|&row| rows[row][column] > 1e-12);
        let leaving = candidates.min_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap();
        let pivot: Vec<f64> = rows[leaving].iter().map(|entry| entry / rows[leaving][column]).collect();
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        (rows[leaving], basis[leaving]) = (pivot, column);
    }
    let share = |option| basis.iter().position(|&own| own == option).map_or(0.0, |row| rows[row][2 * count]);
    (0..count).map(|option| share(option) / rows[count][2 * count]).collect()
}

#[test]
fn the_mix_agrees_with_an_independent_linear_program() {
    let (mut state, mut mixed) = (7_u64, 0);
    for count in (2..=13).chain(2..=13).chain([30]) {
        // Odd edges make the equilibrium the only one (Laffond, Laslier and Le Breton 1997).
        let chances = even_handed(count, |_, _| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as i32 % 400 * 2 - 399
        });
        let wanted = by_linear_program(&chances);
        mixed += usize::from(wanted.iter().filter(|&&share| share > 0.0).count() > 2);
        assert_near(&ranked(&play(&matchup(&chances, "", ""), Exact, 1)), "mix", &wanted, 1e-6);
    }
    assert!(mixed > 12, "{mixed}");
}

#[test]
fn of_equally_good_mixes_the_most_even_is_given() {
    let mix_of = |chances: &[Vec<i32>], wanted: &[f64]| {
        assert_near(&ranked(&play(&matchup(chances, "", ""), Exact, 1)), "mix", wanted, 1e-6);
    };
    // Two rocks share one rock's third.
    let third = 1.0 / 3.0;
    mix_of(
        &even_handed(4, |a, b| [[0, 0, -100, 100], [0, 0, -100, 100], [0, 0, 0, -100]][a][b]),
        &[third / 2.0, third / 2.0, third, third],
    );
    // One that ties with all three may have any share.
    mix_of(&even_handed(4, |a, b| [[0, -100, 100, 0], [0, 0, -100, 0], [0; 4]][a][b]), &[0.25; 4]);
    // The first two tie, but the third would gain if the second had over a quarter.
    mix_of(&even_handed(3, |a, b| [[0, 0, 100], [0, 0, -300]][a][b]), &[0.75, 0.25, 0.0]);
}

#[test]
fn a_small_lead_in_one_cell_keeps_an_option_from_being_dominated_and_a_tie_does_not() {
    // Against u2, u1 leads u0 by three standard errors of the difference, or by nothing.
    let dominated = |lead: i32| {
        let chances = [vec![500, 800, 500], vec![200, 500, 500 + lead], vec![500, 500 - lead, 500]];
        let sweep = matchup(&chances, "trials = 10_000", "");
        let is_dominated =
            |&seed: &u64| by_name(&ranked(&play(&sweep, Simulate, seed)), "dominated_by")[1] == "u0";
        (0..40).filter(is_dominated).count()
    };
    assert!(dominated(21) <= 8 && dominated(0) >= 34, "{} and {}", dominated(21), dominated(0));
}

#[test]
fn identical_options_are_seldom_said_to_differ() {
    for (chance, trials) in [(500, 400), (20, 2_000)] {
        let (rules, grid) = roster(&vec![vec![chance; 6]; 6]);
        let sweep = game(
            &format!("{rules}\nconst points = 1"),
            &format!(
                "trials = {trials}\n{grid}{MATCHUP}cost = 'points + int(unit == \"u1\") + 2 * int(unit == \"u2\")'"
            ),
        );
        let claims_a_difference = |&seed: &u64| {
            let ranking = ranked(&play(&sweep, Simulate, seed));
            by_name(&ranking, "place").iter().any(|place| place != 1)
                || by_name(&ranking, "dominated").contains(&json!(true))
                || by_name(&ranking, "mix").iter().any(|mix| (mix.as_f64().unwrap() - 1.0 / 6.0).abs() > 1e-6)
                || by_name(&ranking, "fair_cost").iter().any(|fair| !fair.is_null())
                || ranking["matchup"]["all_circles"] != 0
        };
        assert!((0..100).filter(claims_a_difference).count() <= 3);
    }
}

/// A ranking of `x` from 0, with these chances in a thousand and these costs.
fn priced(chances: &[i32], costs: &[f64]) -> Sweep {
    let rules = format!(
        "input x = 0\nconst chances = {chances:?}\nconst costs = {costs:?}\ncontest game {{ measure won = d1000 <= chances[x] }}"
    );
    game(
        &rules,
        &format!("[grid]\nx = \"0..{}\"\n[[rank]]\nof = \"x\"\ncost = \"costs[x]\"", chances.len() - 1),
    )
}

#[test]
fn equals_share_the_better_place() {
    let sweep = priced(&[500, 900, 500, 100], &[1.0; 4]);
    for engine in [Exact, Simulate] {
        assert_eq!(by_name(&ranked(&play(&sweep, engine, 1)), "place"), [2, 1, 2, 4]);
    }
}

#[test]
fn a_mispriced_option_is_named_with_the_cost_that_would_fit() {
    let sweep = priced(&[100, 200, 300, 700, 500, 600, 250, 800], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    for engine in [Exact, Simulate] {
        let ranking = ranked(&play(&sweep, engine, 1));
        assert_near(
            &ranking,
            "fair_cost",
            &[1.0, 2.0, 3.0, 7.0, 5.0, 6.0, 2.5, 8.0],
            if engine == Exact { 1e-9 } else { 0.1 },
        );
        assert_eq!(
            json!(by_name(&ranking, "off_trend")),
            json!([null, null, null, "over", null, null, "under", null])
        );
    }
}

#[test]
fn the_sentence_on_costs_gives_the_figures_of_the_table() {
    let said = |chances: &[i32]| {
        let results = play(&priced(chances, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]), Exact, 1);
        Answers::of(&results).unwrap().rankings[0].remarks(results.description()).remove(0).text
    };
    let off = "Over the trend: 3 (costs 4; 7 would fit). Under the trend: 6 (costs 7; 2.5 would fit).";
    assert_eq!(said(&[100, 200, 300, 700, 500, 600, 250, 800]), off);
    assert_says(
        &said(&[800, 700, 600, 500, 400, 300, 200, 100]),
        &["No option stands out", "dearer options rank lower"],
    );
    assert_says(&said(&[500; 8]), &["no clear trend"]);
}

#[test]
fn where_the_contest_reads_the_cost_the_uneven_are_named_and_tune_is_advised() {
    let said = |chance: &str| {
        let rows = [(10, 8), (20, 5), (30, 15), (40, 10), (50, 35), (60, 30)];
        let rows = rows
            .map(|(points, might)| format!("{{ name: \"u{points}\", points: {points}, might: {might} }}"));
        let rules = format!(
            "table units = [{}]\ninput unit in units\ncontest game {{ measure won = d100 <= {chance} }}",
            rows.join(", ")
        );
        let sweep = game(&rules, "[grid]\nunit = 'units'\n[[rank]]\nof = 'unit'\ncost = 'unit.points'");
        let results = play(&sweep, Exact, 1);
        Answers::of(&results).unwrap().rankings[0].remarks(results.description()).remove(0).text
    };
    assert_says(
        &said("100 * unit.might / unit.points"),
        &[
            "average of 50.0% for its cost, u10 and u50 are too cheap; u40 and u20 are too dear.",
            "oddsmith tune",
        ],
    );
    assert!(!said("unit.might").contains("tune"));
}

#[test]
fn the_trend_may_be_a_curve_with_flat_ends() {
    let costs: Vec<f64> = (0..40).map(|at| f64::from(at / 2) + 1.0).collect();
    let mut chances: Vec<i32> =
        costs.iter().map(|cost| (1000.0 / (1.0 + (9.0 - cost).exp())).round() as i32).collect();
    (chances[2], chances[36]) = (chances[20], chances[14]);
    let ranking = ranked(&play(&priced(&chances, &costs), Exact, 1));
    let mut wanted = costs.clone();
    (wanted[2], wanted[36]) = (11.0, 8.0);
    assert_near(&ranking, "fair_cost", &wanted, 0.1);
    assert_eq!(by_name(&ranking, "off_trend").iter().filter(|side| !side.is_null()).count(), 2);
}

#[test]
fn scores_that_do_not_follow_costs_give_no_fair_cost() {
    let sweep = priced(&[400, 700, 300, 600, 350, 650, 450, 500], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    assert!(by_name(&ranked(&play(&sweep, Exact, 1)), "fair_cost").iter().all(Json::is_null));
}

#[test]
fn an_option_with_no_value_somewhere_is_listed_last_and_not_ranked() {
    let rules = "input x = 0\ninput y = 0\ncontest game { if x + y > 0 { measure gain = d4 + x } }";
    let (_, printed) =
        ran(rules, "[grid]\nx = \"0..2\"\ny = [0, 1]\n[[rank]]\nof = \"x\"", &["--engine", "exact"]);
    assert_says(
        &squeezed(&printed),
        &["1 2 4.5\n2 1 3.5 2\n– 0 –\n", "Not ranked, since `gain_mean` has no value in some situation: 0."],
    );
}

#[test]
fn a_ranking_is_printed_stored_charted_and_tabled() {
    let (rules, grid) = roster(&hands());
    let (project, printed) = ran(&rules, &format!("{grid}{MATCHUP}"), &["--engine", "exact"]);
    let said = [
        "1 u1 60.0% 25.0%\n",
        "4 u3 41.2% 0% u0\n",
        "1 u1 50% 70% 40% 80%\n",
        "u0 dominates u3",
        "u1 beats u0 beats u2 beats u1",
        "ranks.parquet",
    ];
    assert_says(&squeezed(&printed), &said);
    let stored = project.bytes("out/ranks.parquet");
    std::fs::remove_file(project.path("out/ranks.parquet")).unwrap();
    project.ok(&["report", "out"]);
    assert!(project.bytes("out/ranks.parquet") == stored);
    let frame = {
        use polars::prelude::{ParquetReader, SerReader};
        ParquetReader::new(std::io::Cursor::new(stored)).finish().unwrap()
    };
    let columns = "rank,option,place,score,score_low,score_high,dominated,mix,fair_cost";
    assert_eq!(
        frame.get_column_names().iter().map(|name| name.as_str()).collect::<Vec<_>>().join(","),
        columns
    );
    assert_eq!(
        frame["dominated"].bool().unwrap().iter().flatten().collect::<Vec<_>>(),
        [false, false, false, true]
    );
    assert_eq!(frame["option"].str().unwrap().get(0), Some("u1"));

    assert_says(
        &project.read("out/report.html"),
        &["id=\"ranking-units\"", "id=\"matchup-units\"", "U0 dominates U3"],
    );
    assert!(project.bytes("out/charts/matchup-units.png").starts_with(b"\x89PNG"));
    let table = |format| project.ok(&["table", "out", "--rank", "units", "--format", format]);
    assert!(table("csv").starts_with(&format!("{columns}\nUnits,u1,1,0.")), "{}", table("csv"));
    assert_says(&table("md"), &["| 4 | U3 | 41.2% | 0% | U0 |", "| 1 | U1 | 50% | 70% | 40% | 80% |"]);
    assert_says(&table("html"), &["<th>U3</th>"]);
    assert_says(&project.refused(&["table", "out", "--rank", "Unist"]), &["did you mean `Units`"]);
    assert_says(&project.refused(&["table", "out", "--find", "Units"]), &["has no find"]);
}

#[test]
fn a_ranking_that_cannot_be_made_is_refused_before_any_play() {
    let rules = "input a = 0\ninput b = 0\ninput c = 0\ncontest game { measure won = d6 + a > b + c }";
    let refusals = [
        ("of = \"aa\"", "no axis `aa`"),
        ("against = \"b\"", "`of` is missing"),
        ("of = \"a\"\nagainst = \"a\"", "against itself"),
        ("of = \"a\"\nagainst = \"c\"", "`a` has 2, and `c` has not"),
        ("of = \"a\"\ncost = \"a + b\"", "changes with `b`"),
        ("of = \"a\"\ncost = \"a > 1\"", "a number for each option"),
        ("of = \"a\"\nbest = \"most\"", "not a kind of best"),
        ("of = \"a\"\n[[rank]]\nof = \"a\"", "two rankings"),
    ];
    for (keys, cause) in refusals {
        let sweep = format!(
            "rules = \"r.rules\"\ncontest = \"game\"\n[grid]\na = \"0..2\"\nb = \"0..2\"\nc = [0, 1]\n[[rank]]\n{keys}"
        );
        assert_says(
            &Project::with(&[("r.rules", rules), ("s.toml", &sweep)]).refused(&["run", "s.toml"]),
            &[cause],
        );
    }
    let (_, printed) =
        ran(rules, "[grid]\na = \"0..2\"\n[[rank]]\nof = \"a\"", &["--set", "a=1", "--no-report"]);
    assert_says(&printed, &["The ranking \"a\" is set aside"]);
}
