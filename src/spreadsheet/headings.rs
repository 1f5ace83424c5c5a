//! Finding the row of headings below any title, and the fields that they give.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Column;
use super::cell::Fault;
use super::grid::{Content, Grid, Line, TOP_ROWS};
use crate::error::Result;

/// The field of a first column that has no heading.
const NAME: &str = "name";

/// A column of the table, and where the sheet has it.
pub struct Headed {
    pub position: u32,
    pub column: Column,
    /// A fault of all its cells.
    pub fault: Option<Fault>,
}

/// The name by which rules read a column: `hit_points` for `Hit Points`. It is empty if there is no letter or digit.
pub fn field_name(heading: &str) -> String {
    let heading = heading.to_lowercase().replace(['\'', '’'], "");
    let words = heading.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if name.starts_with(char::is_numeric) { format!("_{name}") } else { name }
}

/// The row of the headings, and the columns. Apart from the first, a column whose heading gives no field is left out.
pub(super) fn find(grid: &Grid) -> Result<(u32, Vec<Headed>)> {
    let top: Vec<(u32, &Line)> = grid.lines().take(2 * TOP_ROWS).collect();
    if top.is_empty() {
        return Err(grid.error("there is nothing in it").remedy("give it a row of headings, and rows below"));
    }
    let at = heading_index(&top);
    let (row, headings) = top[at];
    // The corner above the names is often left blank, but a lone note in the margin names no row.
    let first_heading = headings.keys().copied().next().unwrap_or(1);
    let first =
        usual_columns(&top[at + 1..]).first().map_or(first_heading, |&usual| usual.min(first_heading));

    let mut columns: IndexMap<String, Headed> = IndexMap::new();
    let corner = headings.get(&first);
    let others = headings.range(first + 1..).map(|(&position, content)| (position, Some(content)));
    for (position, content) in [(first, corner)].into_iter().chain(others) {
        let heading = content.map_or("", Content::text).to_owned();
        let mut field = field_name(&heading);
        if field.is_empty() && position == first {
            let is_taken = headings.values().any(|other| field_name(other.text()) == NAME);
            field = if is_taken { format!("_{NAME}") } else { NAME.to_owned() };
        }
        if let Some(earlier) = columns.get_mut(&field) {
            earlier.fault.get_or_insert(Fault::SharedField(field.into(), position));
        } else if !field.is_empty() {
            columns
                .insert(field.clone(), Headed { position, column: Column { heading, field }, fault: None });
        }
    }
    Ok((row, columns.into_values().collect()))
}

/// Those that at least half of some rows fill.
fn usual_columns(lines: &[(u32, &Line)]) -> Vec<u32> {
    let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
    for &column in lines.iter().flat_map(|(_, line)| line.keys()) {
        *counts.entry(column).or_default() += 1;
    }
    counts.into_iter().filter(|&(_, count)| 2 * count >= lines.len()).map(|(column, _)| column).collect()
}

/// The first row with several cells that is no title. A title or a row of group names leaves out some
/// of the usual columns, and is followed by more words, where headings are followed by values.
fn heading_index(top: &[(u32, &Line)]) -> usize {
    let wide: Vec<(u32, &Line)> = top.iter().copied().filter(|(_, line)| line.len() > 1).collect();
    let usual = usual_columns(&wide);
    let covered = |line: &Line| usual.iter().filter(|column| line.contains_key(column)).count();
    let is_number =
        |content: &Content| content.text().trim_start_matches(['+', '-']).starts_with(char::is_numeric);
    let is_headings = |&(row, line): &(u32, &Line)| {
        let next = wide.iter().find(|(later, _)| *later > row);
        let is_above_values = next.is_none_or(|(_, next)| next.values().any(is_number));
        let covers_all = usual.iter().skip(1).all(|column| line.contains_key(column));
        line.len() > 1 && (covers_all || is_above_values && 2 * covered(line) > usual.len())
    };
    let candidates = &top[..top.len().min(TOP_ROWS)];
    let first_wide = || candidates.iter().position(|(_, line)| line.len() > 1);
    candidates.iter().position(is_headings).or_else(first_wide).unwrap_or(0)
}
