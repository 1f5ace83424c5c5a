//! Words of the commands that Oddsmith prints for a designer to paste.

/// A word as cmd, PowerShell and POSIX shells all read it, which is bare or in double quotes. A few
/// characters have no spelling common to the three, and a word with one is quoted for this system.
pub fn shell_word(word: &str) -> String {
    quoted(word, cfg!(windows))
}

fn quoted(word: &str, is_windows: bool) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=./:".contains(c)) {
        word.to_owned()
    } else if is_inert_in_double_quotes(word) {
        format!("\"{word}\"")
    } else if !is_windows {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else if word.contains(['$', '`']) {
        // Only single quotes keep PowerShell from acting on these.
        format!("'{}'", word.replace('\'', "''"))
    } else {
        // A program on Windows halves the backslashes that come before a quote.
        let doubled = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
        word.split('"').map(|part| format!("\"{}\"", doubled(part))).collect()
    }
}

fn is_inert_in_double_quotes(word: &str) -> bool {
    let is_inert = |(at, letter): (usize, char)| match letter {
        '"' | '$' | '`' | '“' | '”' | '„' => false,
        // Anything else after it recalls an earlier command in bash and zsh.
        '!' => word[at + 1..].starts_with([' ', '=']),
        '\\' => word[at + 1..].starts_with(|next| next != '\\'),
        _ => true,
    };
    // To cmd, `%name%` is a variable.
    word.char_indices().all(is_inert) && word.matches('%').count() < 2
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_word_with_no_common_spelling_is_quoted_for_the_system_at_hand() {
        for (word, posix, windows) in [
            ("die=d6!", "'die=d6!'", r#""die=d6!""#),
            (r#"names=["a"]"#, r#"'names=["a"]'"#, r#""names=[""a""]""#),
            ("it's $5", r"'it'\''s $5'", "'it''s $5'"),
            (r"my game\", r"'my game\'", r#""my game\\""#),
        ] {
            assert_eq!([quoted(word, false), quoted(word, true)], [posix, windows]);
        }
    }
}
