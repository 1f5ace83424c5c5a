//! The two tables in a folder, opened.

use std::path::Path;

use super::distributions::Distribution;
use super::parquet::Reader;
use super::writer::{RUN_KEY, SHARD_KEY, STARTS_KEY, TOTALS_KEY};
use super::{Shard, cells, distributions, folder};
use crate::error::{Error, Result};
use crate::results::{Bar, CellSource, Description, Results, Row, Totals};
use crate::stats::Estimate;

pub(super) struct Stored {
    pub shard: Shard,
    totals: Totals,
    cells: Reader,
    distributions: Reader,
    starts: Vec<usize>,
}

impl Results {
    /// Opens the tables in a folder. Newer formats, damaged files and single shards are refused.
    pub fn open(folder: &Path) -> Result<Self> {
        let (description, stored) = Stored::open(folder)?;
        if stored.shard != Shard::WHOLE {
            return Err(Error::new(format!(
                "{} holds only shard {} of its sweep",
                folder.display(),
                stored.shard
            ))
            .remedy("join all the shards first, with `oddsmith merge DIR... --out DIR`"));
        }
        Ok(Self::new(description, stored))
    }
}

impl Stored {
    pub fn open(path: &Path) -> Result<(Description, Self)> {
        folder::finish_commit(path)?;
        if !path.join(cells::FILE).exists() {
            return Err(Error::new(format!(
                "there are no results in {}: it has no {}",
                path.display(),
                cells::FILE
            ))
            .remedy("name a folder that `oddsmith run` wrote, such as reports/<the sweep's name>"));
        }
        let cells = Reader::open(&path.join(cells::FILE))?;
        let distributions = Reader::open(&path.join(distributions::FILE))?;
        if [RUN_KEY, SHARD_KEY].iter().any(|key| cells.text(key) != distributions.text(key)) {
            return Err(distributions.damaged(format!("it is of another run than {}", cells::FILE)));
        }
        let description = cells.json(RUN_KEY)?;
        let shard = cells.json::<Option<Shard>>(SHARD_KEY)?.unwrap_or(Shard::WHOLE);
        let (totals, starts) = (cells.json(TOTALS_KEY)?, distributions.json(STARTS_KEY)?);
        Ok((description, Self { shard, totals, cells, distributions, starts }))
    }

    pub fn close_files(&mut self) {
        self.cells.close_file();
        self.distributions.close_file();
    }

    pub fn distributions<'a>(
        &'a self,
        description: &'a Description,
    ) -> impl Iterator<Item = Result<Distribution>> + 'a {
        flatten((0..self.distributions.groups()).map(|group| self.group(description, group)))
    }

    fn group(&self, description: &Description, group: usize) -> Result<Vec<Distribution>> {
        distributions::read(description, &self.distributions.read(group, None)?)
    }
}

impl CellSource for Stored {
    fn totals(&self) -> &Totals {
        &self.totals
    }

    fn each_estimate(
        &self,
        description: &Description,
        metric: usize,
        visit: &mut dyn FnMut(usize, Option<Estimate>),
    ) -> Result<()> {
        let metric = &description.metrics[metric];
        for number in 0..self.cells.groups() {
            let group = self.cells.read(number, Some(cells::needed_for(description, metric)))?;
            let estimates = cells::estimates(description, &self.totals, metric, &group)?;
            cells::cells(&group)?
                .into_iter()
                .zip(estimates)
                .for_each(|(cell, estimate)| visit(cell, estimate));
        }
        Ok(())
    }

    fn rows<'a>(&'a self, description: &'a Description) -> Box<dyn Iterator<Item = Result<Row>> + 'a> {
        Box::new(flatten(
            (0..self.cells.groups())
                .map(|group| cells::rows(description, &self.totals, &self.cells.read(group, None)?)),
        ))
    }

    /// Reads each row group that holds any of the cells, once.
    fn histograms(&self, description: &Description, cells: &[usize]) -> Result<Vec<Vec<Vec<Bar>>>> {
        let group_of = |cell: usize| self.starts.partition_point(|&start| start <= cell).checked_sub(1);
        let mut wanted: Vec<(usize, usize)> =
            cells.iter().enumerate().filter_map(|(i, &cell)| Some((group_of(cell)?, i))).collect();
        wanted.sort_unstable();
        let mut histograms = vec![vec![Vec::new(); description.measures.len()]; cells.len()];
        for wanted in wanted.chunk_by(|a, b| a.0 == b.0) {
            let group = self.group(description, wanted[0].0)?;
            for &(_, i) in wanted {
                if let Ok(found) = group.binary_search_by_key(&cells[i], |distribution| distribution.cell) {
                    histograms[i].clone_from(&group[found].measures);
                }
            }
        }
        Ok(histograms)
    }
}

fn flatten<T>(groups: impl Iterator<Item = Result<Vec<T>>>) -> impl Iterator<Item = Result<T>> {
    groups.flat_map(|group| {
        let (items, error) = group.map_or_else(|error| (Vec::new(), Some(error)), |items| (items, None));
        items.into_iter().map(Ok).chain(error.map(Err))
    })
}
