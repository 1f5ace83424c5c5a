//! A distribution as a field of a baseline: `counts 0:99950 10..12:50 sd 0.246`. It starts with a word,
//! so that a spreadsheet leaves it alone.

use super::figure_field::{read_size, write_number};
use super::text_field::read_number;
use crate::stats::{Fingerprint, Group, Grouped, Weights};

/// The checksum is of this text, so its spelling is part of the format.
pub fn write_distribution(distribution: Option<&Grouped>) -> String {
    let Some(Grouped { weights, groups, sd, fingerprint, .. }) = distribution else { return String::new() };
    let (kind, doubt) = match *weights {
        Weights::Counts { blur } => ("counts", blur),
        Weights::Chances { unfollowed } => ("chances", unfollowed),
    };
    let mut words = vec![kind.to_owned()];
    words.extend(groups.iter().map(|group| {
        let [low, high, weight] = [group.low, group.high, group.weight].map(write_number);
        if low == high { format!("{low}:{weight}") } else { format!("{low}..{high}:{weight}") }
    }));
    words.extend(sd.filter(|&sd| sd > 0.0).map(|sd| format!("sd {}", write_number(sd))));
    words.extend(fingerprint.map(|Fingerprint { coarse, fine }| format!("sums {coarse} {fine}")));
    words.extend((doubt > 0.0).then(|| format!("within {doubt:e}")));
    words.join(" ")
}

/// `None` if the field is no distribution. It does not hold the mean, which is left at 0.
pub fn read_distribution(field: &str) -> Option<Grouped> {
    let words: Vec<&str> = field.split_whitespace().collect();
    let (words, doubt) = match words[..] {
        [ref rest @ .., "within", doubt] => (rest, read_size(doubt)?),
        ref rest => (rest, 0.0),
    };
    let (words, fingerprint) = match *words {
        [ref rest @ .., "sums", coarse, fine] => {
            (rest, Some(Fingerprint { coarse: read_number(coarse)?, fine: read_number(fine)? }))
        }
        ref rest => (rest, None),
    };
    let (words, sd) = match *words {
        [ref rest @ .., "sd", sd] => (rest, Some(read_size(sd)?)),
        ref rest => (rest, None),
    };
    let (weights, groups) = match *words {
        ["counts", ref groups @ ..] => (Weights::Counts { blur: doubt }, groups),
        ["chances", ref groups @ ..] => (Weights::Chances { unfollowed: doubt }, groups),
        _ => return None,
    };
    let groups: Vec<Group> = groups.iter().map(|group| read_group(group)).collect::<Option<_>>()?;
    let sd = sd.or(matches!(groups[..], [only] if only.low == only.high).then_some(0.0));
    let is_sound = !groups.is_empty() && groups.is_sorted_by(|a, b| a.high < b.low);
    is_sound.then_some(Grouped { weights, groups, mean: 0.0, sd, fingerprint })
}

fn read_group(text: &str) -> Option<Group> {
    let (values, weight) = text.split_once(':')?;
    let (low, high) = values.split_once("..").unwrap_or((values, values));
    let group = Group { low: read_number(low)?, high: read_number(high)?, weight: read_size(weight)? };
    (group.low <= group.high).then_some(group)
}
