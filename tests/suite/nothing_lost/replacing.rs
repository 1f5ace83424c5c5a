//! Results that another run would replace, and files that a commit or an upload leaves behind.

use std::collections::BTreeMap;
use std::fs;

use super::*;

/// Every file under a folder, through links too, with its bytes. Oddsmith's own notes are left out.
fn files(project: &Project, folder: &str) -> BTreeMap<String, Option<Vec<u8>>> {
    let paths = names(project, folder)
        .into_iter()
        .filter(|name| name != ".oddsmith")
        .map(|name| format!("{folder}/{name}"));
    let entries = paths.flat_map(|path| {
        let inside = files(project, &path);
        inside.into_iter().chain([(path.clone(), fs::read(project.path(&path)).ok())])
    });
    entries.collect()
}

/// Two games, each with a `fight.toml`.
fn two_games() -> Project {
    let sweep = "rules = 'game.rules'\ncontest = 'fight'\ntrials = 100";
    Project::with(&[
        ("a/game.rules", "contest fight { measure won = d6 > 2 }"),
        ("b/game.rules", "contest fight { measure won = d20 > 2 }"),
        ("a/fight.toml", sweep),
        ("b/fight.toml", sweep),
    ])
}

#[test]
fn a_sweep_does_not_replace_the_results_of_another_with_its_name_unless_told_to() {
    let (here, elsewhere) = (two_games(), two_games());
    let outside = |path| elsewhere.path(path).display().to_string();
    for (first, second, keeps_notes) in [
        ("a/fight.toml".to_owned(), "b/fight.toml".to_owned(), true),
        ("a/fight.toml".to_owned(), "b/fight.toml".to_owned(), false),
        (outside("a/fight.toml"), outside("b/fight.toml"), true),
    ] {
        here.ok(&["run", &first, "--no-report"]);
        if !keeps_notes {
            fs::remove_dir_all(here.path("reports/fight/.oddsmith")).unwrap();
        }
        let before = files(&here, "reports");
        assert_says(&here.refused(&["run", &second]), &["another sweep file", "--out"]);
        assert!(files(&here, "reports") == before);
        here.ok(&["run", &second, "--no-report", "--out", "reports/fight"]);
        here.ok(&["run", &second, "--no-report"]);
        here.refused(&["run", &first]);
        fs::remove_dir_all(here.path("reports")).unwrap();
    }
}

#[test]
fn a_sweep_that_was_edited_or_moved_replaces_its_own_results() {
    let project = two_games();
    let run = |path: &str| project.ok(&["run", path, "--no-report"]);
    run("a/fight.toml");
    project.write("a/game.rules", "contest brawl { measure hurt = d8 }");
    project.write("a/fight.toml", "title = 'Brawl'\nrules = 'game.rules'\ncontest = 'brawl'");
    run("./b/../a/fight.toml");
    run(project.path("a/fight.toml").to_str().unwrap());
    fs::rename(project.path("a"), project.path("my game")).unwrap();
    run("my game/fight.toml");
    fs::remove_dir_all(project.path("reports/fight/.oddsmith")).unwrap();
    project.write("my game/game.rules", "contest brawl { measure hurt = d10 }");
    run("my game/fight.toml");
    assert_says(&project.results("reports/fight").description().rules[0].text, &["d10"]);
}

#[test]
fn sweeps_whose_names_differ_only_in_letter_case_are_not_run_together() {
    let project = two_games();
    fs::rename(project.path("b/fight.toml"), project.path("b/Fight.toml")).unwrap();
    assert_says(&project.refused(&["run", "a/fight.toml", "b/Fight.toml"]), &["would share a folder"]);
}

#[cfg(target_os = "linux")]
#[test]
fn charts_linked_to_another_disk_are_replaced_with_the_rest() {
    let (project, disk) = (Project::duel(GRID), tempfile::tempdir_in("/dev/shm").unwrap());
    let run = ["run", "s.toml", "--out", "out", "--seed", "2"];
    project.ok(&run);
    let wanted = files(&project, "out");
    project.ok(&INTO_OUT);
    std::os::unix::fs::symlink(disk.path(), project.path("out/charts")).unwrap();
    project.ok(&run[..4]);
    project.ok(&run);
    assert!(files(&project, "out") == wanted);
    project.ok(&INTO_OUT);
    assert!(project.path("out/charts").is_symlink() && names(&project, "out/charts").is_empty());
}

#[cfg(unix)]
#[test]
fn charts_that_cannot_be_written_leave_the_earlier_results_and_nothing_else() {
    let project = Project::duel(GRID);
    project.tables("out", &[]);
    std::os::unix::fs::symlink("unplugged", project.path("out/charts")).unwrap();
    let before = files(&project, "out");
    assert_says(
        &project.refused(&["run", "s.toml", "--out", "out", "--seed", "2"]),
        &["cannot write", "charts"],
    );
    project.ok(&["table", "out"]);
    assert!(files(&project, "out") == before);
}

#[test]
fn a_commit_that_fails_halfway_is_taken_back() {
    let project = Project::duel(GRID);
    project.ok(&["run", "s.toml", "--out", "out"]);
    let before = files(&project, "out");
    let folder = Folder::claim(&project.path("out")).unwrap();
    fs::write(folder.staging().join("report.html"), "new").unwrap();
    // The last file then cannot be set aside, as on Windows while another program has it open.
    project.write("out/.oddsmith-swap/old/distributions.parquet/in-the-way", "");
    assert_says(folder.commit(Stale::All).unwrap_err().cause(), &["cannot replace", "distributions.parquet"]);
    drop(folder);
    project.ok(&["table", "out"]);
    assert!(files(&project, "out") == before);
}

#[cfg(unix)]
#[test]
fn what_a_killed_write_of_a_baseline_left_goes_with_the_next() {
    let project = Project::duel(GRID);
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "ulimit -c 0; ulimit -f 1; exec \"$0\" check s.toml --accept",
        env!("CARGO_BIN_EXE_oddsmith"),
    ]);
    assert_eq!(
        shell.current_dir(project.path("")).output().unwrap().status.code(),
        None,
        "killed as it wrote"
    );
    project.ok(&["check", "s.toml", "--accept"]);
    assert_eq!(
        Vec::from_iter(files(&project, ".").into_keys()),
        ["./duel.rules", "./s.baseline.csv", "./s.toml"]
    );
}

#[test]
fn folders_that_lost_their_hidden_files_in_an_upload_still_work() {
    let project = Project::duel(GRID);
    let upload = |folder: &str| fs::remove_dir_all(project.path(&format!("{folder}/.oddsmith"))).unwrap();
    for (shard, folder) in [("1/2", "one"), ("2/2", "two")] {
        project.tables(folder, &["--shard", shard, "--seed", "2"]);
        upload(folder);
    }
    project.ok(&["run", "s.toml", "--out", "out"]);
    for command in [
        &["report", "out"][..],
        &["merge", "one", "two", "--out", "out"],
        &["diff", "out", "out", "--out", "out"],
        &["diff", "out", "out", "--out", "out"],
        &INTO_OUT,
        &["table", "out"],
    ] {
        upload("out");
        project.ok(command);
    }
    assert_eq!(
        Vec::from_iter(files(&project, "out").into_keys()),
        ["out/cells.parquet", "out/distributions.parquet"]
    );
}

#[test]
fn a_page_that_was_edited_is_kept_although_the_hidden_files_are_lost() {
    let project = Project::duel(GRID);
    project.ok(&["run", "s.toml", "--out", "out"]);
    let page = project.read("out/report.html");
    for edited in [page.replace("<h1>", "<h1>Final: "), page + "<!-- mine -->\n"] {
        fs::remove_dir_all(project.path("out/.oddsmith")).unwrap();
        project.write("out/report.html", &edited);
        assert_says(&project.refused(&["report", "out"]), &["report.html", "will not be overwritten"]);
        assert!(project.read("out/report.html") == edited);
    }
}
