//! What a designer has just done, and the state that it would lead to.

use indexmap::IndexMap;

use super::address::{Address, Settings};
use super::edited::Edited;
use super::plotted::names_to_plot;
use super::slice::{plain_value, position_named};
use super::stale::Stale;
use crate::error::{Error, Result};

/// Parts of the address and their new values, where `None` takes one out. A few keys mean more:
///
/// | key | does |
/// |---|---|
/// | `value.NAME` | gives a control a value: that moves along an axis that has it, and else changes the setting |
/// | `x`, `y` | plots a name; the one that is plotted the other way swaps with it |
/// | `pin` | pins with `now`, goes back to the pinned settings with `back`, and else unpins |
/// | `all` | takes out every part |
pub struct Proposal(IndexMap<String, Option<String>>);

impl Proposal {
    pub fn read(json: &str) -> Result<Self> {
        let parts = serde_json::from_str(json);
        parts.map(Self).map_err(|error| Error::new(format!("the proposed change cannot be read: {error}")))
    }

    /// Whether it starts afresh, which needs no files and no state that works.
    pub fn clears_all(&self) -> bool {
        self.0.contains_key("all")
    }

    pub fn pins(&self) -> bool {
        self.0.get("pin").is_some_and(|how| how.as_deref() == Some("now"))
    }

    /// `edited` has the changes of `before`.
    pub fn applied(&self, edited: &Edited, before: &Address) -> Result<Address> {
        let mut address = before.clone();
        for (key, value) in &self.0 {
            match (key.as_str(), value.as_deref()) {
                (_, Some(text)) if let Some(name) = key.strip_prefix("value.") => {
                    give_value(&mut address, edited, name, text);
                }
                ("x" | "y", Some(name)) => plot(&mut address, edited, usize::from(key == "y"), name),
                ("pin", Some("now")) => {
                    let changes = edited.changes.iter().cloned().collect();
                    address.set("pin", Some(&edited.version.name));
                    address.replace_settings("pin.", &Settings { changes, at: before.under("at.") });
                }
                ("pin", Some("back")) => address.replace_settings("", &before.settings("pin.")?),
                ("pin", _) => {
                    address.replace_settings("pin.", &Settings::default());
                    ["pin", "show"].into_iter().for_each(|key| address.set(key, None));
                }
                (_, value) if Address::has_part(key) => {
                    address.set(key, value.filter(|text| !text.is_empty()))
                }
                _ => return Err(Error::new(format!("the address has no part `{key}`"))),
            }
        }
        Ok(address)
    }

    /// Fails if a part that it brought in does not fit, or if it has spoilt an earlier change. `stale` are
    /// the parts of `after` that do not fit.
    pub fn check(&self, edited: &Edited, before: &Address, after: &Address, stale: &[Stale]) -> Result<()> {
        let is_to_blame = |Stale { key, .. }: &&Stale| match key.split_once('.') {
            Some(("set", name)) if edited.change(name).is_some() => true,
            Some(("set", _)) => before.get(key) != after.get(key),
            _ => self.0.contains_key(key),
        };
        stale.iter().find(is_to_blame).map_or(Ok(()), |stale| Err(stale.error.clone()))
    }
}

fn give_value(address: &mut Address, edited: &Edited, name: &str, text: &str) {
    let (sweep, axis) = (&edited.sweep, edited.long_axis(name));
    if let Some(own) = axis.and_then(|axis| Some(axis.text(position_named(sweep, axis, text)?))) {
        return address.set(&format!("at.{name}"), Some(&own));
    }
    // A value that follows another is not the same as that value once the other moves.
    let in_files = sweep.rules().settable(name).and_then(|parameter| edited.version.info(parameter));
    let is_as_in_files = in_files.is_some_and(|info| match edited.names_parameters(&info.text) {
        true => info.text == text,
        false => info.value.is_some() && info.value == plain_value(sweep, name, text),
    });
    address.set(&format!("set.{name}"), Some(text).filter(|text| !text.is_empty() && !is_as_in_files));
}

/// `which` is 0 for across, and 1 for down.
fn plot(address: &mut Address, edited: &Edited, which: usize, name: &str) {
    let plotted = names_to_plot(edited, address);
    let mut names = [0, 1].map(|which| plotted.get(which).map_or("", String::as_str));
    if names[1 - which] == name {
        names.swap(0, 1);
    }
    names[which] = name;
    address.set("x", Some(names[0]));
    address.set("y", Some(names[1]));
}
