//! Writing a run's two tables as its cells come in.

use std::mem;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::distributions::Distribution;
use super::parquet::Writer;
use super::{Shard, cells, distributions};
use crate::error::Result;
use crate::results::{Description, Played, Row, Totals};
use crate::sweep::Sweep;

pub(super) const RUN_KEY: &str = "oddsmith.run";
pub(super) const TOTALS_KEY: &str = "oddsmith.totals";
pub(super) const SHARD_KEY: &str = "oddsmith.shard";
/// The first cell of each row group of `distributions.parquet`.
pub(super) const STARTS_KEY: &str = "oddsmith.first_cells";
const UNITS_KEY: &str = "oddsmith.units";

/// A row group is cut at the first cell that brings it to so many estimates, or so many bars. That
/// depends on the results alone, so the files do not depend on threads, shards or interruptions.
const ESTIMATES_IN_A_GROUP: usize = 1 << 18;
const BARS_IN_A_GROUP: usize = 1 << 16;

/// The tables of a run under way. They are whole only after [`TableWriter::finish`].
pub struct TableWriter<'a> {
    description: &'a Description,
    shard: Shard,
    totals: Totals,
    cells: Writer,
    distributions: Writer,
    rows: Groups<Row>,
    bars: Groups<Distribution>,
    starts: Vec<usize>,
}

/// Cuts a stream into row groups.
struct Groups<T> {
    full: Vec<Vec<T>>,
    open: Vec<T>,
    size: usize,
    limit: usize,
}

impl<T> Groups<T> {
    /// Merging holds a group of every shard at once, so theirs are smaller.
    fn new(limit: usize, shard: Shard) -> Self {
        Self {
            full: Vec::new(),
            open: Vec::new(),
            size: 0,
            limit: (limit / shard.of().div_ceil(16)).max(512),
        }
    }

    fn push(&mut self, item: T, size: usize) {
        self.open.push(item);
        self.size += size;
        if self.size >= self.limit {
            self.cut();
        }
    }

    fn cut(&mut self) {
        if mem::take(&mut self.size) > 0 {
            self.full.push(mem::take(&mut self.open));
        }
    }
}

impl<'a> TableWriter<'a> {
    pub fn create(folder: &Path, description: &'a Description, shard: Shard) -> Result<Self> {
        Ok(Self {
            description,
            shard,
            totals: Totals::new(description),
            cells: Writer::create(&folder.join(cells::FILE), &cells::columns(description, &[]))?,
            distributions: Writer::create(
                &folder.join(distributions::FILE),
                &distributions::columns(description, &[]),
            )?,
            rows: Groups::new(ESTIMATES_IN_A_GROUP, shard),
            bars: Groups::new(BARS_IN_A_GROUP, shard),
            starts: Vec::new(),
        })
    }

    /// Adds the next cells of the sweep.
    pub fn add(&mut self, sweep: &Sweep, played: Vec<Played>) -> Result<()> {
        // A sweep may have thousands of labels, and its rows are then far bigger than its tallies.
        for played in played.chunks((4 * ESTIMATES_IN_A_GROUP).div_ceil(sweep.metrics().len())) {
            let records = played.par_iter().with_min_len(64).map_init(
                || None,
                |situation, played| {
                    Ok((
                        played.row(sweep, situation)?,
                        Distribution { cell: played.cell, measures: played.histograms() },
                    ))
                },
            );
            for record in records.collect::<Vec<Result<_>>>() {
                let (row, distribution) = record?;
                self.push(row, Some(distribution));
            }
            self.write_full()?;
        }
        Ok(())
    }

    pub(super) fn push(&mut self, row: Row, distribution: Option<Distribution>) {
        self.totals.add(self.description, &row);
        // Few metrics should not make a group's rows too many to hold.
        self.rows.push(row, self.description.metrics.len().max(8));
        if let Some((bars @ 1.., distribution)) =
            distribution.map(|distribution| (distribution.bars(), distribution))
        {
            self.bars.push(distribution, bars);
        }
    }

    /// How many row groups are waiting for [`Self::write_full`].
    pub(super) fn waiting(&self) -> usize {
        self.rows.full.len() + self.bars.full.len()
    }

    pub(super) fn write_full(&mut self) -> Result<()> {
        let (rows, bars) = (mem::take(&mut self.rows.full), mem::take(&mut self.bars.full));
        self.starts.extend(bars.iter().map(|group| group[0].cell));
        let description = self.description;
        let (cells, distributions) = rayon::join(
            || self.cells.write(rows, |group| cells::columns(description, &group)),
            || self.distributions.write(bars, |group| distributions::columns(description, &group)),
        );
        cells.and(distributions)
    }

    pub fn finish(mut self) -> Result<Totals> {
        self.rows.cut();
        self.bars.cut();
        self.write_full()?;
        let mut shared = metadata(self.description);
        shared.push((TOTALS_KEY, json(&self.totals)));
        shared.extend((self.shard != Shard::WHOLE).then(|| (SHARD_KEY, json(&self.shard))));
        let own = [shared.clone(), vec![(STARTS_KEY, json(&self.starts))]].concat();
        let (cells, distributions) =
            rayon::join(|| self.cells.finish(shared), || self.distributions.finish(own));
        cells.and(distributions).map(|()| self.totals)
    }
}

/// What every table of a run says of it.
pub(super) fn metadata(description: &Description) -> Vec<(&'static str, String)> {
    let units = serde_json::json!({ "distances": "miles", "distance_columns": cells::in_miles(description) });
    vec![(UNITS_KEY, units.to_string()), (RUN_KEY, json(description))]
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("metadata has only text keys")
}
