//! The fields of a baseline, written so that a spreadsheet leaves their meaning alone.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

use crate::stats::{Estimate, Interval};
use crate::value::on_paper;

/// The spelling that Oddsmith gives a number or a truth, which a spreadsheet may have changed.
fn usual(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    match ["true", "false"].into_iter().find(|truth| truth.eq_ignore_ascii_case(text)) {
        Some(truth) => truth.into(),
        // Whole numbers stay as they are, since a seed has more digits than a decimal holds.
        None if text.parse::<u64>().is_ok() && !text.starts_with(['0', '+']) => text.into(),
        None => read_number(text).map_or(text.into(), |number| number.to_string().into()),
    }
}

/// An apostrophe guards any text that would be read as a formula, a comment or another spelling.
pub fn write_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@']) && read_number(text).is_none();
    if is_formula || text.is_empty() || text.starts_with(['\'', '#']) || usual(text) != text {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Its accents are composed, as those of rules and sweeps are.
pub fn read_text(field: &str) -> Cow<'_, str> {
    let text = field.trim_start().strip_prefix('\'').map_or_else(|| usual(field), Cow::from);
    if text.is_ascii() { text } else { text.nfc().collect::<String>().into() }
}

/// Takes a decimal comma too. The checksum tells if that was a wrong guess.
fn read_number(text: &str) -> Option<f64> {
    let number = text.parse().or_else(|_| text.replace(',', ".").replace('−', "-").parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

/// A figure as a baseline keeps it, without the last digits that any change in the order of a sum
/// would stir. An exact one has the ten digits that a spreadsheet saves, which leave it
/// [`equal`](crate::stats::equal) to what it was.
pub fn shortened(estimate: Estimate) -> Estimate {
    match estimate {
        Estimate::Exact(value) | Estimate::Seen { value, .. } => {
            let value = on_paper(value);
            let digits = if value.abs() < 1.0 { format!("{value:.9}") } else { format!("{value:.9e}") };
            Estimate::Exact(digits.parse().unwrap_or(value) + 0.0)
        }
        Estimate::Rate { .. } => estimate,
        Estimate::RoughMean { mean, sd, n } => {
            Estimate::RoughMean { mean: on_paper(mean), sd: on_paper(sd), n }
        }
        Estimate::Mean { mean, sd, n, interval: Interval { low, high } } => {
            let interval = Interval { low: on_paper(low), high: on_paper(high) };
            Estimate::Mean { mean: on_paper(mean), sd: on_paper(sd), n, interval }
        }
    }
}

/// Its decimals read back to the last bit.
pub fn write_figure(estimate: Option<Estimate>, out: &mut String) {
    let written = match estimate {
        None => Ok(()),
        Some(Estimate::Exact(value) | Estimate::Seen { value, .. }) => write!(out, "{value}"),
        Some(Estimate::Rate { count, n }) => write!(out, "{count} of {n}"),
        Some(Estimate::RoughMean { mean, sd, n }) => write!(out, "mean {mean:?} sd {sd:?} of {n}"),
        Some(Estimate::Mean { mean, sd, n, interval: Interval { low, high } }) => {
            write!(out, "mean {mean:?} sd {sd:?} of {n} from {low:?} to {high:?}")
        }
    };
    written.expect("writing to a string cannot fail");
}

/// `None` if the field is no figure, and `Some(None)` if it is empty.
pub fn read_figure(field: &str) -> Option<Option<Estimate>> {
    let words: smallvec::SmallVec<[&str; 10]> = field.split_whitespace().collect();
    let contests = |n: &str| n.parse().ok().filter(|&n: &u64| n > 0);
    let spread = |sd: &str| read_number(sd).filter(|&sd| sd >= 0.0);
    Some(Some(match words[..] {
        [] => return Some(None),
        [value] => Estimate::Exact(read_number(value)?),
        [count, "of", n] => {
            let n = contests(n)?;
            Estimate::Rate { count: count.parse().ok().filter(|&count| count <= n)?, n }
        }
        ["mean", mean, "sd", sd, "of", n] => {
            Estimate::RoughMean { mean: read_number(mean)?, sd: spread(sd)?, n: contests(n)? }
        }
        ["mean", mean, "sd", sd, "of", n, "from", low, "to", high] => {
            let interval = Interval { low: read_number(low)?, high: read_number(high)? };
            Estimate::Mean { mean: read_number(mean)?, sd: spread(sd)?, n: contests(n)?, interval }
        }
        _ => return None,
    }))
}
