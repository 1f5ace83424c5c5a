//! Shells, terminals and file systems other than the developer's.

use oddsmith::format::shell_word;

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
