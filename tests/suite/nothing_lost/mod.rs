//! Kills, full disks, other people's files and damaged tables.

mod replacing;

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use oddsmith::Results;
use oddsmith::internals::store::{Folder, Stale};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{Project, Ran, assert_says, rows};

const GRID: &str = "trials = 200\n[grid]\nskill = \"8..12\"\nfoe = \"8..12\"";
const INTO_OUT: [&str; 5] = ["run", "s.toml", "--no-report", "--out", "out"];

fn start(project: &Project, args: &[&str]) -> Child {
    project.command(args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn kill(mut child: Child) -> Ran {
    child.kill().unwrap();
    child.wait_with_output().unwrap().into()
}

fn names(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.path(folder)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn journal(project: &Project) -> Option<String> {
    let name = names(project, "out/.oddsmith").into_iter().find(|name| name.starts_with("unfinished"))?;
    Some(format!("out/.oddsmith/{name}"))
}

/// Runs a command until it has saved some work in a file of its journal, and kills it. `None` if it
/// finished first.
fn interrupt(project: &Project, args: &[&str], file: &str) -> Option<Ran> {
    let mut child = start(project, args);
    let saved =
        || journal(project).and_then(|journal| fs::metadata(project.path(&format!("{journal}/{file}"))).ok());
    let before = saved().map(|file| file.modified().unwrap());
    while saved().is_none_or(|file| file.len() <= 16 || Some(file.modified().unwrap()) == before) {
        if child.try_wait().unwrap().is_some() {
            return None;
        }
        sleep(Duration::from_millis(2));
    }
    Some(kill(child))
}

/// Interrupts a run with as few trials as take long enough on this machine, and gives them.
fn interrupted_trials(project: &Project, file: &str, least: u64) -> String {
    let mut trials = (0..).map(|doublings| ((least << doublings) + 1).to_string());
    trials
        .find(|trials| {
            interrupt(project, &[&INTO_OUT[..], &["--trials", trials]].concat(), file).is_some()
                && journal(project).is_some()
        })
        .unwrap()
}

#[test]
fn a_killed_run_goes_on_within_a_long_cell_despite_a_trial_run_in_between() {
    let project = Project::duel("");
    let trials = interrupted_trials(&project, "under-way", 8_000_000);
    let quick = project.run(&[&INTO_OUT[..], &["--trials", "100"]].concat()).exits(0);
    assert_eq!(quick.stderr, "", "changed input starts afresh");
    let resumed = project.run(&[&INTO_OUT[..], &["--trials", &trials]].concat()).exits(0);
    assert_says(&resumed.stderr, &["resuming"]);
    assert!(!resumed.stderr.contains(" 0% is done"), "{}", resumed.stderr);
    assert!(project.stored("out") == project.tables("unbroken", &["--trials", &trials]));
    assert_eq!(journal(&project), None);
}

#[test]
fn a_torn_journal_costs_only_the_cells_that_were_torn() {
    let project = Project::duel("[grid]\nskill = \"1..40\"\nfoe = \"1..40\"");
    let trials = interrupted_trials(&project, "finished", 4_000);
    let finished = format!("{}/finished", journal(&project).unwrap());
    let sound = project.bytes(&finished);
    project.write(&finished, [&sound[..], &sound[..sound.len().min(40)]].concat());
    assert!(
        project.tables("out", &["--trials", &trials]) == project.tables("unbroken", &["--trials", &trials])
    );
}

#[test]
fn after_a_kill_at_any_moment_the_folder_holds_one_whole_run() {
    let project = Project::duel("trials = 30_000\n[grid]\nskill = \"1..20\"\nfoe = \"1..10\"");
    let started = std::time::Instant::now();
    let runs = ["1", "2"].map(|seed| project.tables("out", &["--seed", seed]));
    let one_run = started.elapsed() / 2;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(8);
    for _ in 0..16 {
        let other = if project.stored("out") == runs[0] { "2" } else { "1" };
        let child = start(&project, &[&INTO_OUT[..], &["--seed", other]].concat());
        sleep(one_run.mul_f64((random.next_u64() % 1200) as f64 / 1000.0));
        kill(child);
        project.results("out");
        assert!(runs.contains(&project.stored("out")));
    }
    assert!(["1", "2"].map(|seed| project.tables("out", &["--seed", seed])) == runs);
}

#[test]
fn a_commit_that_was_cut_off_halfway_is_finished_by_the_next_reader() {
    let project = Project::duel(GRID);
    project.ok(&["run", "s.toml", "--out", "out"]);
    let newer = project.tables("newer", &["--seed", "2"]);
    project.write("out/cells.parquet", &newer[0]);
    project.write("out/.oddsmith/staged/distributions.parquet", &newer[1]);
    project.write("out/.oddsmith/next", project.bytes("newer/.oddsmith/files"));
    assert_eq!(project.results("out").description().method.seed, 2);
    assert!(project.stored("out") == newer && !project.path("out/report.html").exists());
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_leaves_the_earlier_results_and_baseline() {
    let project = Project::duel(GRID);
    let before = project.tables("out", &[]);
    project.ok(&["check", "s.toml", "--accept"]);
    let baseline = project.read("s.baseline.csv");
    project.write("duel.rules", project.read("duel.rules").replace("lead > 0", "lead > 1"));
    for (blocks, command) in [(8, "run s.toml --out out"), (1, "check s.toml --accept")] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {command}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_oddsmith")]).current_dir(project.path(""));
        assert_says(&Ran::from(shell.output().unwrap()).exits(2).stderr, &["cannot write"]);
    }
    assert!(project.stored("out") == before && project.read("s.baseline.csv") == baseline);
}

#[test]
fn a_run_removes_its_stale_files_and_no_others() {
    let project = Project::duel(GRID);
    project.ok(&["run", "s.toml", "--out", "out"]);
    let charts = names(&project, "out/charts");
    let edited = format!("out/charts/{}", charts[0]);
    project.write("out/charts/copy.png", project.bytes(&format!("out/charts/{}", charts[1])));
    project.write(&edited, "my own drawing");
    project.write("out/notes.txt", "mine");
    project.ok(&INTO_OUT);
    let (mut left, mut mine) = (names(&project, "out/charts"), [charts[0].as_str(), "copy.png"]);
    left.sort();
    mine.sort_unstable();
    assert_eq!(left, mine);
    assert!(!project.path("out/report.html").exists());
    assert_eq!([project.read("out/notes.txt"), project.read(&edited)], ["mine", "my own drawing"]);
}

#[test]
fn a_report_that_version_control_restored_in_part_can_still_be_replaced() {
    let project = Project::duel(GRID);
    project.ok(&["run", "s.toml", "--out", "out"]);
    let committed = ["out/.oddsmith/files", "out/report.html"].map(|path| (path, project.bytes(path)));
    project.ok(&["run", "s.toml", "--out", "out", "--seed", "2"]);
    committed.iter().for_each(|(path, bytes)| project.write(path, bytes));
    project.ok(&INTO_OUT);
    assert!(!project.path("out/charts").exists() && !project.path("out/report.html").exists());
}

#[test]
fn a_file_in_the_way_or_an_unwritable_folder_is_found_before_anything_is_played() {
    for name in ["cells.parquet", "report.html"] {
        let project = Project::duel("trials = 1e12");
        project.write(&format!("out/{name}"), "mine");
        assert_says(&project.refused(&["run", "s.toml", "--out", "out"]), &[name, "will not be overwritten"]);
        assert_eq!(project.read(&format!("out/{name}")), "mine");
        assert_says(
            &project.refused(&["run", "s.toml", "--out", "duel.rules/out"]),
            &["cannot write", "duel.rules/out"],
        );
    }
}

#[test]
fn a_list_of_files_cannot_reach_outside_its_folder() {
    let project =
        Project::with(&[("outside.parquet", "mine"), ("out/.oddsmith/files", "0 ../outside.parquet\n")]);
    Folder::claim(&project.path("out")).unwrap().commit(Stale::All).unwrap();
    assert_eq!(project.read("outside.parquet"), "mine");
}

#[test]
fn a_long_run_says_how_long_and_keeps_a_second_run_out_of_its_folder() {
    use std::io::{BufRead, BufReader};
    let project = Project::duel("trials = 1e12\n[grid]\nskill = [8, 9]");
    let mut first = start(&project, &INTO_OUT);
    let mut notice = String::new();
    BufReader::new(first.stderr.take().unwrap()).read_line(&mut notice).unwrap();
    let second = project.run(&[&INTO_OUT[..], &["--trials", "10"]].concat());
    kill(first);
    assert_says(&notice, &["2 cells", "2 trillion contests", "will take about"]);
    assert_says(&second.exits(2).stderr, &["in use by another run"]);
    project.tables("out", &["--trials", "10"]);
}

#[test]
fn a_closed_pipe_is_no_error_and_the_files_are_still_written() {
    let project = Project::duel(GRID);
    for command in [
        &INTO_OUT[..],
        &["table", "out"],
        &["odds", "d100"],
        &["explain", "barrier", "fight"],
        &["describe", "vasic", "--json"],
        &["completions", "bash"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Ran::from(project.command(command).stdout(writer).output().unwrap()).exits(0).stderr, "");
    }
    assert_eq!(rows(&project.results("out")).len(), 25);
}

#[test]
fn a_damaged_table_is_refused_by_name_and_never_misread() {
    let project = Project::duel(GRID);
    let sound = project.tables("out", &[]);
    let truth = rows(&project.results("out"));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(8);
    for (name, sound) in oddsmith::internals::store::TABLES.into_iter().zip(&sound) {
        let path = format!("out/{name}");
        for turn in 0..200 {
            let mut bytes = sound.clone();
            let at = random.next_u64() as usize % bytes.len();
            if turn % 10 == 0 {
                bytes.truncate(at)
            } else {
                bytes[at] ^= 1 << (turn % 8)
            }
            project.write(&path, bytes);
            match Results::open(&project.path("out")) {
                Ok(results) => assert_eq!(rows(&results), truth),
                Err(error) => assert_says(error.cause(), &[name]),
            }
        }
        project.write(&path, &sound[..sound.len() / 2]);
        assert_says(&project.refused(&["report", "out"]), &[name, "damaged"]);
        project.tables("out", &[]);
    }
}

#[test]
fn tables_of_a_newer_format_or_of_two_runs_are_refused() {
    let project = Project::duel(GRID);
    let [mut cells, _] = project.tables("out", &[]);
    project.write("out/distributions.parquet", &project.tables("other", &["--seed", "2"])[1]);
    assert_says(&project.refused(&["table", "out"]), &["distributions.parquet", "another run"]);
    // In the footer, a value follows its key after a byte of type and a byte of length.
    let key = b"oddsmith.format";
    let version = cells.windows(key.len()).rposition(|window| window == key).unwrap() + key.len() + 2;
    cells[version] = b'9';
    project.write("out/cells.parquet", cells);
    assert_says(&project.refused(&["table", "out"]), &["cells.parquet", "newer format 9"]);
}
