//! The row of totals that designers keep below a table.

use super::{Cell, Row};

/// `Average` is not among them, since it is also a grade of difficulty, and then often the mean of the others.
const NAMES: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// The last row goes only if both its name and one of its numbers show that it adds up the others.
pub fn remove(rows: &mut Vec<Row>) {
    let Some((last, above)) = rows.split_last() else { return };
    let number = |cell: &Cell| cell.written().parse::<f64>().ok();
    let is_sum = |(column, cell): (usize, &Cell)| {
        let sum: f64 = above.iter().filter_map(|row| number(&row.cells[column])).sum();
        number(cell).is_some_and(|shown| sum != 0.0 && (shown / sum - 1.0).abs() < 1e-9)
    };
    if NAMES.contains(&last.name.to_lowercase().trim_end_matches(':'))
        && last.cells.iter().enumerate().any(is_sum)
    {
        rows.pop();
    }
}
