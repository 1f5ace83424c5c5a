//! The parts of an address that do not fit the files, as after a rename. They stay in it, in case the files
//! change back, and the page says that they are left out.

use super::address::Address;
use super::panes::Entries;
use super::slice::{Slice, position_named};
use crate::error::{Error, suggest};

pub struct Stale {
    pub key: String,
    /// `The change to luck`
    pub what: String,
    pub error: Error,
}

pub fn stale_parts(slice: &Slice, address: &Address) -> Vec<Stale> {
    let stale = |(key, value): (&str, &str)| {
        let (what, error) = why_stale(slice, key, value)?;
        Some(Stale { key: key.to_owned(), what, error })
    };
    address.parts().filter_map(stale).collect()
}

fn why_stale(slice: &Slice, key: &str, value: &str) -> Option<(String, Error)> {
    let (edited, description) = (&slice.edited, &slice.description);
    Some(match key.split_once('.').unwrap_or((key, "")) {
        ("set", name) => {
            let refused = edited.refused.iter().find(|refused| refused.name == name)?;
            (format!("The change to {name}"), refused.error.clone())
        }
        ("at", name) => {
            let cause = match edited.long_axis(name) {
                Some(axis) if position_named(&edited.sweep, axis, value).is_some() => return None,
                Some(_) => format!("the axis `{name}` has no value `{value}`"),
                None => format!("the sweep has no axis `{name}`"),
            };
            ("The chosen cell's place".to_owned(), Error::new(cause))
        }
        ("row", name) if !Entries::has_choice(slice, name, value) => {
            ("The picked row".to_owned(), Error::new(format!("the rules have no `{value}` in `{name}`")))
        }
        ("x" | "y", _) if !value.is_empty() && edited.long_axis(value).is_none() => {
            (format!("The plot along {value}"), edited.plottable(value).err()?)
        }
        ("metric", _) => ("The plotted metric".to_owned(), description.metric_named(value).err()?),
        ("measure", _) if description.measures.iter().all(|measure| measure.name != value) => {
            let remedy = suggest(value, description.measures.iter().map(|measure| measure.name.as_str()));
            let error = Error::new(format!("the contest has no measure `{value}`")).remedy(remedy);
            ("The picked distribution".to_owned(), error)
        }
        ("roll", _) if value.parse::<u64>().is_err() => (
            "The played contest".to_owned(),
            Error::new(format!("a seed is a whole number from 0 up, not `{value}`")),
        ),
        _ => return None,
    })
}
