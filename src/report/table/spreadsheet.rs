//! Fields of a CSV file that a spreadsheet reads as they are meant.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// How a file starts. Excel reads UTF-8 only after the mark, but some scripts take it for part of the
/// first heading, so a file that is all ASCII goes without.
pub fn byte_order_mark(is_ascii: bool) -> &'static [u8] {
    if is_ascii { b"" } else { "\u{feff}".as_bytes() }
}

/// A number that reads back exactly, or nothing.
pub fn figure(number: Option<f64>) -> String {
    match number {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string(),
        Some(number) => format!("{number:?}"),
        None => String::new(),
    }
}

/// An apostrophe guards text that would be taken for a formula or a value. Text that starts with one
/// gets another, so a script has every text back by dropping the first.
pub fn text(text: &str) -> String {
    let word = text.trim().to_lowercase();
    let needs_guard = text.starts_with(['\'', '\t', '\r'])
        || word.starts_with(['=', '+', '-', '@', '#'])
        || matches!(&*word, "true" | "false")
        || is_like_a_number_or_date(&word);
    if needs_guard { format!("'{text}") } else { text.to_owned() }
}

/// `01`, `1e3`, `1/2`, `$5`, `50%`, `3 pm` and `may 4` are; `2d6`, `e4` and `1 mi` are not.
fn is_like_a_number_or_date(word: &str) -> bool {
    let Some(first_digit) = word.find(char::is_numeric) else { return false };
    let is_month =
        |letters: &str| letters.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(letters));
    let is_suffix = |letters: &str| matches!(letters, "e" | "t" | "z" | "a" | "p" | "am" | "pm");
    word.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || "+-−.,'/:%()$€£¥".contains(c))
        && runs_of_letters(&word[..first_digit]).all(is_month)
        && runs_of_letters(&word[first_digit..]).all(|letters| is_month(letters) || is_suffix(letters))
}

fn runs_of_letters(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|letters| !letters.is_empty())
}
