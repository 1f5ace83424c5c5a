//! A loop's limit is known from the program, whatever its names.

use oddsmith::EngineChoice::Exact;
use oddsmith::internals::analysis::{Claim, FindingKind};

use super::findings_of;
use crate::games::{game, play, ran};
use crate::support::assert_says;

/// The parameters, the value and the share of the finding about a contest with these lines.
fn found(body: &str, sweep: &str) -> Option<(Vec<String>, f64, f64)> {
    let rules = format!(
        "const grenze = 5\ninput zusatz = 0
         fn suche(bis) {{ for i in 1..bis {{ if d6 == 6 {{ return \"sieg\" }} }}\n return \"offen\" }}
         fn zaehle(bis) {{ for i in 1..bis {{ if d6 == 6 or i == bis {{ return i, 0 }} }} }}
         contest game {{\n measure muenze = d2 == 1\n{body}\n}}"
    );
    let finding = findings_of(&play(&game(&rules, sweep), Exact, 1), FindingKind::Cap).pop()?;
    let Claim::TurnCap { parameters, value, share, .. } = finding.claim else { unreachable!() };
    Some((parameters, value, share))
}

/// The chance of so many rolls of a d6 with no 6.
fn misses(rolls: i32) -> f64 {
    (5.0_f64 / 6.0).powi(rolls)
}

#[test]
fn a_count_of_passes_shows_the_limit_however_the_loop_is_written() {
    let loops = [
        ("let r = 0\nlet aus = false\nwhile not aus and r < grenze { r += 1; aus = d6 == 6 }", 5, 4),
        ("let r = 0\nwhile grenze > r { r = r + 1; if d6 == 6 { break } }", 5, 4),
        ("let r = 1\nwhile r <= grenze and d6 != 6 { r += 1 }", 6, 5),
        ("let r = 0\nwhile true { r += 1; if d6 == 6 or r >= grenze { break } }", 5, 4),
        (
            "let r = 0\nlet aus = false\nwhile not aus { if r == grenze { break }\nr += 1; aus = d6 == 6 }",
            5,
            4,
        ),
        ("let r = 0\nfor i in 1..grenze { r = i; if d6 == 6 { break } }", 5, 4),
        ("let r = 0\nfor i in 0..grenze - 1 { r += 1; if d6 == 6 { break } }", 5, 4),
        ("let r = 0\nlet rest = 2 * grenze\nwhile rest > 0 and d6 != 6 { rest -= 1; r += 1 }", 10, 10),
        ("let r, nichts = zaehle(grenze)", 5, 4),
    ];
    for (lines, limit, rolls) in loops {
        let (parameters, value, share) = found(&format!("{lines}\nmeasure runden = r"), "").expect(lines);
        assert_eq!((parameters, value), (vec!["grenze".to_owned()], f64::from(limit)), "{lines}");
        assert!((share - misses(rolls)).abs() < 1e-9, "{lines}: {share}");
    }
}

#[test]
fn an_outcome_that_only_the_limit_leads_to_shows_it() {
    let open = "let lp = 1\nlet r = 0\nwhile lp > 0 and r < grenze { r += 1; lp -= int(d6 == 6) }\n";
    let contests = [
        "measure ende = suche(grenze)".to_owned(),
        "let e = \"offen\"\nfor i in 1..grenze { if d6 == 6 { e = \"sieg\"; break } }\nmeasure ende = e".to_owned(),
        "let e = \"offen\"\nlet r = 0\nwhile e == \"offen\" and r < grenze { r += 1; if d6 == 6 { e = \"sieg\" } }
         measure ende = e"
            .to_owned(),
        format!("{open}measure ende = if lp <= 0 {{ \"sieg\" }} else {{ \"offen\" }}"),
        format!("{open}measure offen = lp > 0"),
    ];
    for lines in contests {
        let (parameters, _, share) = found(&lines, "").expect(&lines);
        assert!(parameters == ["grenze"] && (share - misses(5)).abs() < 1e-9, "{lines}: {share}");
    }
}

#[test]
fn nothing_else_is_taken_for_a_limit_whatever_it_is_called() {
    let open = "let lp = 1\nlet r = 0\nwhile lp > 0 and r < grenze { r += 1; lp -= int(d6 == 6) }\n";
    let contests = [
        // A loop that cannot end early has a length.
        "let turns = 0\nfor i in 1..grenze { turns += 1 }\nmeasure turns = turns".to_owned(),
        "let lp = 3\nfor i in 1..grenze { lp -= int(d6 > 3) }\nmeasure o = if lp <= 0 { \"won\" } else { \"timed_out\" }"
            .to_owned(),
        format!("{open}measure turns = min(d8, grenze)"),
        format!("{open}if d2 == 1 {{ r = 5 }}\nmeasure turns = r"),
        format!("{open}lp = d2 - 1\nmeasure o = if lp <= 0 {{ \"won\" }} else {{ \"timed_out\" }}"),
        format!("{open}measure o = if lp <= 0 and d2 == 1 {{ \"won\" }} else {{ \"timed_out\" }}"),
        "measure o = if d2 == 1 { suche(grenze) } else { \"offen\" }".to_owned(),
        "let e = \"offen\"\nif d2 == 1 { for i in 1..grenze { if d6 == 6 { e = \"sieg\"; break } } }\nmeasure ende = e"
            .to_owned(),
        "let e = \"offen\"\nfor i in 1..grenze { if d6 == 6 { e = \"sieg\"; break }\nif d6 == 1 { break } }\nmeasure ende = e"
            .to_owned(),
        "let r = 0\nwhile r < grenze and d6 != 6 { r += 1; if d2 == 1 { r += 1 } }\nmeasure turns = r".to_owned(),
    ];
    for lines in contests {
        assert_eq!(found(&lines, ""), None, "{lines}");
    }
}

#[test]
fn a_limit_may_differ_from_cell_to_cell() {
    let lines = "let r, nichts = zaehle(grenze)\nmeasure runden = r + zusatz";
    let sweeps = [
        ("[grid]\ngrenze = [9, 3, 40]", 3.0),
        ("[set]\ngrenze = \"zusatz + 1\"\n[grid]\nzusatz = [8, 2]", 5.0),
        ("[[case]]\nname = \"lang\"\ngrenze = 9\n[[case]]\nname = \"kurz\"\ngrenze = 3", 3.0),
    ];
    for (sweep, limit) in sweeps {
        let (_, value, share) = found(lines, sweep).expect(sweep);
        assert!(value == limit && (share - misses(2)).abs() < 1e-9, "{sweep}: {value}, {share}");
    }
}

#[test]
fn stored_results_give_the_limit_without_the_files_that_they_used() {
    let (project, _) = ran("contest game { measure hit = d2 == 1 }", "", &["--no-report"]);
    project.write(
        "parts/suche.rules",
        "fn suche(bis) { for i in 1..bis { if d6 == 6 or i == bis { return i } } }",
    );
    project.write(
        "game.rules",
        "use \"parts/suche.rules\"\nconst grenze = 3\ncontest game { measure runden = suche(grenze) }",
    );
    project.ok(&["run", "game.toml", "--out", "kept", "--engine", "exact", "--no-report"]);
    std::fs::remove_dir_all(project.path("parts")).unwrap();
    project.ok(&["report", "kept"]);
    assert_says(&project.read("kept/report.html"), &["“Grenze” puts on a loop", "reaches 3 in 69.4%"]);
}
