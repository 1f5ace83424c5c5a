//! Text that a spreadsheet would not leave as it is, when it opens a CSV file.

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

/// Whether text needs an apostrophe before it, so as not to be taken for a formula or a value. Text that
/// starts with one needs another, so that a reader has every text back by dropping the first.
pub fn needs_guard(text: &str) -> bool {
    let word = text.trim().to_lowercase();
    text.starts_with(['\'', '\t', '\r'])
        || word.starts_with(['=', '+', '-', '@', '#'])
        || matches!(&*word, "true" | "false")
        || is_like_a_number_or_date(&word)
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
