//! Shells, terminals and file systems other than the developer's.

use oddsmith::internals::format::shell_word;

use crate::support::{Project, Ran, assert_says};

#[test]
fn words_are_printed_bare_or_in_the_double_quotes_that_every_shell_reads() {
    for word in ["sweeps/a-1.toml", "skill=8..12", "stance=épée"] {
        assert_eq!(shell_word(word), word);
    }
    // PowerShell acts on a bare comma or `@`.
    for word in
        ["range=1 mi", "a=[1, 2]", "a=1,000", "@a", "it's", "a=b != c", "a=50%", r"my game\a.toml", ""]
    {
        assert_eq!(shell_word(word), format!("\"{word}\""));
    }
}

#[cfg(unix)]
#[test]
fn a_posix_shell_gets_back_every_word_that_is_printed() {
    for word in
        ["a b", "it's", "$HOME", "`x`", "\"a\"", r"a\\b", r"a\", r"a\b", "d6!+1", "%a%", "*", "~", "a;b", "#"]
    {
        let script = format!("printf %s {}", shell_word(word));
        let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
        assert_eq!(Ran::from(output).exits(0).stdout, word);
    }
}

#[test]
fn an_error_is_coloured_only_where_that_is_wanted() {
    let project = Project::duel("trails = 1");
    let error = |variables: &[&str]| {
        let mut command = project.command(&["run", "s.toml"]);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env("TERM", "xterm");
        command.envs(variables.iter().map(|name| (name, "1")));
        Ran::from(command.output().unwrap()).exits(2).stderr
    };
    let plain = error(&[]);
    assert_says(&plain, &["error: a sweep has no key `trails`"]);
    assert!(!plain.contains('\x1b') && error(&["CLICOLOR_FORCE"]).contains('\x1b'));
    assert_eq!(error(&["CLICOLOR_FORCE", "NO_COLOR"]), plain);
}

/// A shell of Unix would have expanded the pattern.
#[cfg(windows)]
#[test]
fn a_wildcard_names_every_sweep_that_it_matches() {
    let project = Project::duel("trials = 10");
    project.write("t.toml", project.read("s.toml"));
    project.ok(&["run", "*.toml", "--no-report"]);
    assert!(project.path("reports/s").exists() && project.path("reports/t").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_disk_without_locks_a_run_works_and_gives_way_to_a_later_one() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let project = Project::duel("trials = 1e12");
    project.write(
        "no-locks.c",
        "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }\n",
    );
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "no-locks.c", "-o", "no-locks.so"]).current_dir(project.path(""));
    assert!(compiler.status().unwrap().success());
    let run = |options: &[&str]| {
        let mut command =
            project.command(&[&["run", "s.toml", "--no-report", "--out", "out"], options].concat());
        command.env("LD_PRELOAD", project.path("no-locks.so")).stderr(Stdio::piped());
        command
    };
    let mut earlier = run(&[]).spawn().unwrap();
    let (mut messages, mut said) = (BufReader::new(earlier.stderr.take().unwrap()), String::new());
    // It has the folder by the time it says how long it will take.
    messages.read_line(&mut said).unwrap();
    let later = Ran::from(run(&["--trials", "100"]).output().unwrap());
    if later.status != Some(0) {
        earlier.kill().unwrap();
    }
    messages.read_to_string(&mut said).unwrap();
    assert_eq!(earlier.wait().unwrap().code(), Some(2), "{later:?}");
    assert_says(&said, &["in use by another run"]);
    assert!(project.stored("out") == project.tables("locked", &["--trials", "100"]));
}
