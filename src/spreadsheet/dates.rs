//! The dates that a spreadsheet writes into a CSV where a designer typed `1/4` or `1-3`.

/// As Excel shortens them in English, German, French and Spanish.
const MONTHS: [&str; 29] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mär", "mrz", "mai",
    "okt", "dez", "janv", "févr", "mars", "avr", "juin", "juil", "août", "sept", "déc", "ene", "abr", "dic",
];

/// Whether a text is as `4-Jan`, `Jan-04`, `04. Jan`, `1/4/2027` or `2027-01-04`. `May 4` and `3/4/5` may be labels.
pub fn is_date(text: &str) -> bool {
    let parts: Vec<&str> = text.trim_end_matches('.').splitn(4, ['-', '/', '.']).map(str::trim).collect();
    let within =
        |part: &str, most: u32| part.len() <= 2 && part.parse().is_ok_and(|n: u32| (1..=most).contains(&n));
    let is_digits = |part: &str, count| part.len() == count && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_year = |part: &str| is_digits(part, 4) && (part.starts_with("19") || part.starts_with("20"));
    let is_month = |part: &str| MONTHS.contains(&&*part.to_lowercase());
    let is_day = |part: &str| within(part, 31);
    match parts[..] {
        [first, second] => {
            is_day(first) && is_month(second) || is_month(first) && (is_day(second) || is_digits(second, 2))
        }
        [first, second, third] => {
            // A time may follow.
            let third = third.split([' ', 'T']).next().unwrap_or(third);
            is_year(first) && within(second, 12) && is_day(third)
                || is_day(first) && is_day(second) && is_year(third)
                || is_day(first) && is_month(second) && (is_year(third) || is_digits(third, 2))
        }
        _ => false,
    }
}
