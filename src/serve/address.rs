//! What a page asks to see, as its address has it.

use indexmap::IndexMap;

use crate::error::{Error, Result};

const MOST_CHANGES: usize = 200;

#[derive(Debug, Default)]
pub struct Address {
    pub now: Settings,
    /// The version of the files that was pinned, if anything is.
    pub pin: Option<String>,
    pub pinned: Settings,
    pub metric: Option<String>,
    /// The axes across and down. An empty name is no axis.
    pub x: Option<String>,
    pub y: Option<String>,
    /// The measure whose distribution is drawn.
    pub measure: Option<String>,
    /// Whether the heatmap shows values although something is pinned.
    pub shows_values: bool,
    /// The seed of the contest that is played out, if one is.
    pub roll: Option<u64>,
    /// For a table or a list, the row or the position whose controls are wanted.
    pub rows: IndexMap<String, String>,
    /// The room for the main charts, and for the chosen cell's, in CSS pixels.
    pub width: Option<u32>,
    pub cell_width: Option<u32>,
}

/// Names, and values as typed.
#[derive(Debug, Default)]
pub struct Settings {
    /// Each is as one `--set`.
    pub changes: IndexMap<String, String>,
    /// The chosen cell's place on each axis.
    pub at: IndexMap<String, String>,
}

impl Address {
    pub fn read(pairs: Vec<(String, String)>) -> Result<Self> {
        let mut address = Self::default();
        for (key, value) in pairs {
            let not_a_number = |_| Error::new(format!("`{key}` in the address should be a whole number"));
            match key.as_str() {
                "metric" => address.metric = Some(value),
                "x" => address.x = Some(value),
                "y" => address.y = Some(value),
                "measure" => address.measure = Some(value),
                "pin" => address.pin = Some(value),
                "show" => address.shows_values = value == "values",
                "roll" => address.roll = Some(value.parse().map_err(not_a_number)?),
                "width" => address.width = Some(value.parse().map_err(not_a_number)?),
                "cell_width" => address.cell_width = Some(value.parse().map_err(not_a_number)?),
                _ if let Some(table) = key.strip_prefix("row.") => {
                    address.rows.insert(table.to_owned(), value);
                }
                _ => match key.strip_prefix("pin.") {
                    Some(key) => address.pinned.add(key, value)?,
                    None => address.now.add(&key, value)?,
                },
            }
        }
        Ok(address)
    }
}

impl Settings {
    fn add(&mut self, key: &str, value: String) -> Result<()> {
        let (list, name) = match key.split_once('.') {
            Some(("set", name)) => (&mut self.changes, name),
            Some(("at", name)) => (&mut self.at, name),
            _ => return Err(Error::new(format!("the address has an unknown part, `{key}`"))),
        };
        list.insert(name.to_owned(), value);
        if list.len() > MOST_CHANGES {
            return Err(Error::new(format!("the address is over the limit of {MOST_CHANGES} changes")));
        }
        Ok(())
    }
}
