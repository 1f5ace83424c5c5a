//! A checksum of what a baseline says, and not of its bytes. Sorting its rows or columns, or saving
//! it with other line ends, quotes or separators, leaves this as it was.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Baseline;
use super::distribution_field::write_distribution;
use crate::check::figure::Figure;
use crate::stats::{Estimate, Interval};

impl Baseline {
    /// It starts with a letter, so that no spreadsheet takes it for a number.
    pub(super) fn checksum(&self) -> String {
        let outline = &self.outline;
        let pair = |name: &str, text: &str| xxh3_64_with_seed(text.as_bytes(), xxh3_64(name.as_bytes()));
        let settings = outline.settings.iter().map(|setting| pair(&setting.name, &setting.text));
        let rules = outline.rules.iter().map(|rule| pair(&rule.name, &rule.lines.join("\n")));
        let tables = outline.tables.iter().flat_map(|table| {
            table
                .columns
                .iter()
                .map(|column| pair(&table.name, &[&*column.field, &column.cells.join("\n")].join("\n")))
        });
        let [metrics, measures] = [&outline.metrics, &outline.distributions]
            .map(|names| names.iter().map(|name| xxh3_64(name.as_bytes())).collect::<Vec<u64>>());
        let cells = (0..outline.cells()).map(|cell| {
            let keys = outline
                .positions_backward(cell)
                .map(|(axis, at)| pair(&outline.axes[axis].name, &outline.axes[axis].values[at]));
            let key = sum(keys);
            let figures = self.figures.iter().zip(&metrics).map(|(column, &metric)| {
                xxh3_64_with_seed(words(column[cell]).map(u64::to_le_bytes).as_flattened(), key ^ metric)
            });
            let distributions = self.distributions.iter().zip(&measures).map(|(column, &measure)| {
                xxh3_64_with_seed(write_distribution(column[cell].as_ref()).as_bytes(), key ^ measure)
            });
            sum(figures.chain(distributions))
        });
        format!("x{:016x}", sum(settings.chain(tables).chain(rules).chain(cells)))
    }
}

fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

fn words(figure: Option<Figure>) -> [u64; 6] {
    let Some(Figure { estimate, doubt }) = figure else { return [0; 6] };
    match estimate {
        Estimate::Rate { count, n } => [2, count, n, 0, 0, 0],
        Estimate::RoughMean { mean, sd, n } => [3, bits(mean), bits(sd), n, 0, 0],
        Estimate::Mean { mean, sd, n, interval: Interval { low, high } } => {
            [4, bits(mean), bits(sd), n, bits(low), bits(high)]
        }
        exact => [1, bits(exact.value()), bits(doubt), 0, 0, 0],
    }
}

/// Adding 0 makes -0 and 0 alike.
fn bits(value: f64) -> u64 {
    (value + 0.0).to_bits()
}
