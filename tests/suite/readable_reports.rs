//! Pages that can be handed to someone who has never seen the rules file.

use oddsmith::EngineChoice::Exact;
use oddsmith::internals::analysis::FindingKind;
use oddsmith::internals::chart::{Chart, Heatmap, NARROW, Panel, Plot, Shading, Steps, WIDE};
use oddsmith::internals::format::Scale;
use oddsmith::{Report, Study};

use crate::games::{game, play, ran};
use crate::support::{Project, assert_says, repository};

const RULES: &str = r#"
input attacker_skill = 10
input wall_kind = "thin_ice" in ["thin_ice", "old_oak"]
const bonus = 0
contest game {
  let roll = d20 + attacker_skill + bonus - 4 * int(wall_kind == "old_oak")
  measure outcome = if roll > 20 { "barrier_wins" } else { "barrier_falls" }
  measure turns_taken = d4
}"#;

const SWEEP: &str = r#"
engine = "exact"
headline = "outcome_barrier_wins"
[grid]
wall_kind = ["thin_ice", "old_oak"]
attacker_skill = "6..16"
[[find]]
name = "Skill needed"
metric = "outcome_barrier_wins"
along = "attacker_skill"
reaches = 0.5
[[expect]]
metric = "outcome_barrier_wins"
where = { wall_kind = "old_oak" }
at_most = 0.5
"#;

fn sweep_file(lines: &str) -> String {
    format!("# What skill does it take?\nrules = \"game.rules\"\ncontest = \"game\"\n{lines}")
}

/// What a reader sees of some HTML or SVG, a line for each run of text.
fn visible(html: &str) -> String {
    let body = html.split_once("<body>").map_or(html, |(_, body)| body);
    let texts = body.split('<').filter(|tag| !tag.starts_with("script") && !tag.starts_with('!'));
    texts
        .filter_map(|tag| tag.split_once('>'))
        .filter(|(_, text)| !text.is_empty())
        .map(|(_, text)| format!("{text}\n"))
        .collect()
}

#[test]
fn a_report_is_in_the_readers_words_but_for_what_must_be_typed() {
    let (project, _) = ran(RULES, SWEEP, &[]);
    let page = project.read("out/report.html");
    let text = visible(page.split("<section id=\"table\"").next().unwrap());
    assert!(!text.contains('_') && !text.contains('`'), "{text}");
    assert_says(
        &text,
        &["Chance of “Barrier wins”, by Attacker skill and Wall kind", "Old oak", "Turns taken"],
    );
    assert_says(&page, &["<code class=\"typed\">attacker_skill</code>", "cell,wall_kind,attacker_skill,"]);
    assert!(!visible(&project.read("out/charts/heatmap-outcome-barrier-wins.svg")).contains('_'));
}

#[test]
fn names_gives_other_words_and_refuses_a_name_that_is_nothing() {
    let names = "[names]\noutcome_barrier_wins = \"The barrier holds\"\nattacker_skill = \"Magic\"\nold_oak = \"Oak (aged)\"";
    let (project, _) = ran(RULES, &format!("{SWEEP}{names}"), &[]);
    let sentence = "The first Magic at which the chance of “The barrier holds” is at least 50%.";
    assert_says(&project.read("out/report.html"), &[sentence]);
    assert_says(&project.ok(&["table", "out", "--find", "skill"]), &[sentence, "| Oak (aged) | 14 |"]);
    let csv = "find,wall_kind,attacker_skill,status\nSkill needed,thin_ice,10,found\n";
    assert_says(&project.ok(&["table", "out", "--find", "skill", "--format", "csv"]), &[csv]);
    project.write("game.toml", sweep_file(&format!("{SWEEP}[names]\natacker_skill = \"Magic\"")));
    assert_says(&project.refused(&["run", "game.toml"]), &["did you mean `attacker_skill`?"]);
}

#[test]
fn names_that_would_read_alike_are_told_apart() {
    let rules = r#"input a = "x_y" in ["x_y", "X y"]
        contest game { measure first = if d2 == 1 { "won" } else { "lost" }
        measure second = if d4 == 1 or a == "x_y" { "won" } else { "lost" } }"#;
    let read = play(&game(rules, "[grid]\na = [\"x_y\", \"X y\"]"), Exact, 1).description().for_readers();
    assert_eq!([read.grid.axes[0].text(0), read.grid.axes[0].text(1)], ["X y (x_y)", "X y"]);
    assert_eq!([&read.metrics[0].name, &read.metrics[2].name], ["First: Won", "Second: Won"]);
}

#[test]
fn a_report_opens_with_the_answer_to_its_question() {
    let lead = |lines: &str| Report::of(&play(&game(RULES, lines), Exact, 1)).unwrap().lead.join(" ");
    assert_eq!(
        lead(SWEEP),
        "Skill needed: 10 with Wall kind = Thin ice. Over the 2 combinations, it runs from 10 to 14."
    );
    assert_eq!(
        lead(&SWEEP.replace("6..16", "6..12")),
        "Skill needed: 10 with Wall kind = Thin ice. Of the 2 combinations, in 1 it is 10 and in 1 no value that was tried will do."
    );
    assert_eq!(lead(""), "The chance of “Barrier wins” is 50.0%.");
    let walls = "[grid]\nwall_kind = [\"thin_ice\", \"old_oak\"]";
    assert_eq!(
        lead(walls),
        "With Wall kind, the chance of “Barrier wins” goes from 30.0% at Old oak to 50.0% at Thin ice."
    );
    assert_eq!(
        lead(&format!("compare = {{ wall_kind = \"thin_ice\" }}\n{walls}")),
        "With Wall kind = Old oak, the chance of “Barrier wins” is lower. It is 30.0%, against 50.0% with Wall kind = Thin ice."
    );
    let text = visible(&Report::of(&play(&game(RULES, SWEEP), Exact, 1)).unwrap().html);
    assert!(text.lines().nth(2).unwrap().starts_with("Skill needed: 10"), "{text}");
}

#[test]
fn the_memo_has_each_sweeps_question_verdicts_answers_and_chart_in_one_file() {
    let other = sweep_file("[grid]\nattacker_skill = [6, 12]\n[[rank]]\nof = \"attacker_skill\"");
    let project = Project::with(&[("game.rules", RULES), ("a.toml", &sweep_file(SWEEP)), ("b.toml", &other)]);
    project.ok(&["run", "a.toml", "b.toml"]);
    let memo = project.read("reports/index.html");
    let parts = [
        "Skill needed: 10",
        "The expectation fails",
        "What skill does it take?",
        "10.0 points too high",
        "<th>Old oak</th>",
        "Of the 2, 12 comes first",
    ];
    assert_says(&memo, &parts);
    assert_eq!(["<figure", "<script", " src="].map(|part| memo.matches(part).count()), [2, 0, 0]);
}

#[test]
fn the_page_of_a_diff_shows_how_the_answers_moved() {
    let (project, _) = ran(RULES, &format!("{SWEEP}[[rank]]\nof = \"wall_kind\""), &["--no-report"]);
    project.ok(&["run", "game.toml", "--out", "after", "--set", "bonus=2", "--no-report"]);
    project.run(&["diff", "out", "after", "--out", "page"]);
    let text = visible(&project.read("page/diff.html"));
    let parts = [
        "The answer moved in both combinations.",
        "Thin ice\n10\n8\nOld oak\n14\n12\n",
        "Thin ice\n1\n1\n55.0%\n65.0%\n",
    ];
    assert_says(&text, &parts);
    assert!(!text.contains("barrier_wins"), "{text}");
}

#[test]
fn the_force_needed_is_one_table_of_nine_rows() {
    let project = Project::with(&[]);
    let sweep = repository("sweeps/barrier-fight.toml");
    project.ok(&["run", sweep.to_str().unwrap(), "--trials", "200", "--no-report", "--out", "out"]);
    let page = project.ok(&["table", "out", "--find", "Force needed", "--format", "html"]);
    assert_eq!(page.matches("<table").count(), 1);
    assert_eq!(page.split_once("<tbody>").unwrap().1.matches("<tr").count(), 9);
}

#[test]
fn a_heatmap_of_names_lies_as_the_table_does_and_is_sorted() {
    let names = ["ant", "elk", "bat", "doe", "cat"];
    let consts: String =
        names.iter().enumerate().map(|(at, name)| format!("const {name} = {at}\n")).collect();
    let rules = format!(
        "{consts}const might = [1, 9, 2, 6, 4]\ninput a = 0\ninput b = 0\ncontest game {{ measure win = d20 <= 10 + might[a] - might[b] }}"
    );
    let (project, printed) =
        ran(&rules, &format!("[grid]\na = {names:?}\nb = {names:?}"), &["--engine", "exact"]);
    assert_says(&printed, &["a \\ b"]);
    let chart = visible(&project.read("out/charts/heatmap-win.svg"));
    let sorted = "Elk\nDoe\nCat\nBat\nAnt\n";
    assert_says(&chart, &[&format!("A\n{sorted}B\n{sorted}50%\n65%\n75%\n85%\n90%\n")]);

    // Consts that only number the names put them in no order.
    let results = project.results("out");
    let kinds: Vec<FindingKind> =
        Study::of(&results).unwrap().findings.iter().map(|one| one.claim.kind()).collect();
    assert!(kinds.contains(&FindingKind::NeverBetter), "{kinds:?}");
    assert!(
        !kinds.iter().any(|kind| matches!(
            kind,
            FindingKind::Cliff | FindingKind::Inversion | FindingKind::BestInside
        ))
    );
}

fn heatmap(columns: &[String], rows: &[String]) -> Plot {
    let steps = |labels: &[String]| Steps { title: "x".to_owned(), labels: labels.to_vec(), ordered: false };
    let data = vec![Some(0.42); columns.len() * rows.len()];
    Plot::Heatmap(Heatmap {
        metric: "won".to_owned(),
        unit: Scale::Rate,
        shading: Shading::Level,
        columns: steps(columns),
        rows: steps(rows),
        panels: vec![Panel { title: String::new(), data }],
    })
}

#[test]
fn at_any_width_long_labels_keep_what_tells_them_apart_and_squares_keep_their_figures() {
    let long = "Longsword, two-handed, ".repeat(8);
    let swords = ["masterwork", "rusty", "enchanted"].map(|kind| format!("{long}({kind})"));
    let many: Vec<String> = (0..40).map(|at| format!("Unit {at}")).collect();
    for width in [NARROW, WIDE] {
        for plot in [heatmap(&many, &swords), heatmap(&swords, &many)] {
            let text = visible(&plot.draw(width).svg());
            assert_says(&text, &["(masterwork)", "(rusty)", "(enchanted)"]);
            assert!(many.iter().all(|name| text.replace('\n', " ").contains(&format!("{name} "))), "{text}");
            assert_eq!(text.lines().filter(|line| line.starts_with("42")).count(), 120);
        }
    }
}

fn roster() -> Vec<String> {
    (0..60)
        .map(|at| format!("Imperial Household Guard of the Northern Marches, with halberds and shield {at}"))
        .collect()
}

#[test]
fn a_tall_chart_comes_in_pieces_that_fit_a_sheet_and_lose_nothing() {
    let columns = ["a", "b"].map(str::to_owned);
    for (plot, squares) in [(heatmap(&columns, &roster()), 120), (heatmap(&roster(), &roster()), 3_600)] {
        let drawing = plot.draw(WIDE);
        let pieces = drawing.svg_pieces(1_150.0);
        for piece in &pieces {
            let height = piece.split('"').skip_while(|part| *part != " height=").nth(1).unwrap();
            assert!(height.parse::<f64>().unwrap() <= 1_150.0 && piece.contains("Imperial"), "{height}");
        }
        let text = visible(&pieces.concat());
        assert_eq!(
            text.lines().filter(|line| ["42", "42%"].contains(line)).count(),
            squares + 2 * usize::from(squares > 120)
        );
        assert!(!text.contains('…') && !visible(&plot.draw(NARROW).svg()).contains('…'));
    }
}

#[test]
fn a_report_shows_the_columns_that_it_rests_on() {
    let rules = "table units from \"u.csv\"\ninput unit in units\ncontest game { measure won = d20 <= unit.hit_bonus }";
    let units = "Name,Hit bonus,Notes\n<Levy>,7,secret\nGuard,13,\n";
    let sweep = sweep_file("engine = 'exact'\n[grid]\nunit = 'units'");
    let project = Project::with(&[("u.csv", units), ("game.rules", rules), ("game.toml", &sweep)]);
    project.ok(&["run", "game.toml", "--out", "out"]);
    let page = project.read("out/report.html");
    let table = visible(page.split_once("The table <code>units</code>").unwrap().1);
    assert_says(&table, &["Hit bonus", "Levy", "\n7\nGuard\n13\n"]);
    assert!(!page.contains("secret") && !page.contains("<Levy>"));
}

#[test]
fn a_report_leaves_out_none_of_sixty_names_and_quotes_those_with_commas() {
    let rows: String = roster().iter().zip(0..).map(|(name, at)| format!("\"{name}\",{at}\n")).collect();
    let rules = "table units from \"u.csv\"\ninput unit in units\ninput edge = 0\ncontest game { measure won = d100 <= unit.aim + edge }";
    let sweep = sweep_file(
        "engine = 'exact'\n[grid]\nunit = 'units'\nedge = [0, 25, 50]\n[[find]]\nmetric = 'won'\nalong = 'edge'\nreaches = 0.5",
    );
    let project =
        Project::with(&[("u.csv", &format!("name,aim\n{rows}")), ("game.rules", rules), ("s.toml", &sweep)]);
    let said = project.ok(&["run", "s.toml"]);
    assert!(roster().iter().all(|name| said.contains(&format!("{name} "))), "{said}");
    let chart = visible(&project.read("reports/s/charts/heatmap-won.svg"));
    assert!((0..60).all(|at| chart.contains(&format!("shield {at}\n"))), "{chart}");
    assert_says(&project.read("reports/s/report.html"), &[&format!("with Unit = “{}”", roster()[0])]);
}

#[test]
fn a_chart_shows_a_certainty_only_where_the_odds_are_exact() {
    let rules = "input a = 0\ninput b = 0\ncontest game { measure won = d6 + a + b > 6 }";
    for (engine, ends) in [("exact", ["0%", "100%"]), ("simulate", ["&lt;1%", "&gt;99%"])] {
        let (project, _) = ran(rules, "[grid]\na = [0, 3]\nb = [0, 3]", &["--engine", engine]);
        let text = visible(&project.read("out/charts/heatmap-won.svg"));
        let squares: Vec<&str> = text.lines().rev().take(4).collect();
        assert_eq!([squares[3], squares[0]], ends, "{text}");
    }
}

#[test]
fn labels_keep_their_backticks_and_files_their_letters() {
    let rules = "input style = \"a `b` c\" in [\"a `b` c\", \"plain\"]\ncontest game { measure épée = d20 > 8 + 6 * int(style != \"plain\") }";
    let (project, _) = ran(rules, "[grid]\nstyle = [\"a `b` c\", \"plain\"]", &["--engine", "exact"]);
    assert_says(
        &project.read("out/report.html"),
        &["Style = a `b` c never makes the chance of “Épée” higher"],
    );
    assert!(project.path("out/charts/curves-épée.png").exists());
}

#[test]
fn a_png_sets_hebrew_from_the_right() {
    // A tall lamed and then three low yods: the ink that reaches highest must be at the right.
    let plot = heatmap(&["a".to_owned()], &["b".to_owned()]);
    let file = Chart { title: "לייי".to_owned(), subtitle: String::new(), plot }.draw(NARROW).png().unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(&file[..])).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let inked: Vec<usize> = (0..width * 96).filter(|&at| pixels[at * 4] < 128).map(|at| at % width).collect();
    let middle = inked.iter().min().unwrap().midpoint(*inked.iter().max().unwrap());
    assert!(inked[0] > middle, "the top of the title is at {}, and its middle at {middle}", inked[0]);
}
