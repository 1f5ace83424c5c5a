//! A rate, a share or a mean as a field of a baseline, without the last digits that any change in the
//! order of a sum would stir.

use super::text_field::{read_number, write_text};
use crate::check::figure::{Figure, NEARLY_ONE, NOISE_AT_ONE};
use crate::stats::{Estimate, Interval, rounded_up, to_digits};
use crate::value::on_paper;

pub fn write_figure(Figure { estimate, doubt }: Figure) -> String {
    match estimate {
        Estimate::Rate { count, n } => format!("{count} of {n}"),
        Estimate::RoughMean { mean, sd, n } => {
            format!("mean {:?} sd {:?} of {n}", on_paper(mean), on_paper(sd))
        }
        Estimate::Mean { mean, sd, n, interval } => {
            let [mean, sd, low, high] = [mean, sd, interval.low, interval.high].map(on_paper);
            format!("mean {mean:?} sd {sd:?} of {n} from {low:?} to {high:?}")
        }
        exact => write_exact(exact.value(), doubt),
    }
}

/// Nine digits, or ten from 1 up: as many as a spreadsheet saves of a number that is not small.
fn write_exact(value: f64, doubt: f64) -> String {
    let short = 1.0 - value;
    let digits = if value > NEARLY_ONE && short > NOISE_AT_ONE {
        format!("1 less {}", write_number(to_digits(short, 6)))
    } else {
        write_number(to_digits(on_paper(value), if value.abs() < 1.0 { 9 } else { 10 }))
    };
    // A doubt that lies past the last digit is left off.
    match doubt > 1e-10 * value.abs().min(short.abs()) {
        true => format!("{}{digits} within {:e}", if value < 0.0 { "'" } else { "" }, rounded_up(doubt)),
        false if digits.contains(' ') => digits,
        false => write_text(&digits).into_owned(),
    }
}

/// It reads back to the last bit: `12`, `0.25`, `1.5e-7`.
pub fn write_number(number: f64) -> String {
    if number == 0.0 || (1e-4..1e16).contains(&number.abs()) {
        (number + 0.0).to_string()
    } else {
        format!("{number:e}")
    }
}

/// `None` if the field is no figure.
pub fn read_figure(field: &str) -> Option<Figure> {
    let words: smallvec::SmallVec<&str, 10> = field.trim_start_matches('\'').split_whitespace().collect();
    let contests = |n: &str| n.parse().ok().filter(|&n: &u64| n > 0);
    let (words, doubt) = match words[..] {
        [ref figure @ .., "within", doubt] => (figure, read_size(doubt)?),
        ref figure => (figure, 0.0),
    };
    let estimate = match *words {
        [value] => Estimate::Exact(read_number(value)?),
        ["1", "less", short] => Estimate::Exact(1.0 - read_size(short)?),
        _ if doubt > 0.0 => return None,
        [count, "of", n] => {
            let n = contests(n)?;
            Estimate::Rate { count: count.parse().ok().filter(|&count| count <= n)?, n }
        }
        ["mean", mean, "sd", sd, "of", n] => {
            Estimate::RoughMean { mean: read_number(mean)?, sd: read_size(sd)?, n: contests(n)? }
        }
        ["mean", mean, "sd", sd, "of", n, "from", low, "to", high] => {
            let interval = Interval { low: read_number(low)?, high: read_number(high)? };
            Estimate::Mean { mean: read_number(mean)?, sd: read_size(sd)?, n: contests(n)?, interval }
        }
        _ => return None,
    };
    Some(Figure { estimate, doubt })
}

/// A number that cannot be under 0.
pub fn read_size(text: &str) -> Option<f64> {
    read_number(text).filter(|&size| size >= 0.0)
}
