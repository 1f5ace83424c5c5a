//! Results that are the played cells themselves.

use super::{Bar, CellSource, Description, Played, Results, Row, Totals};
use crate::error::Result;
use crate::stats::Estimate;
use crate::sweep::Sweep;

struct InMemory {
    sweep: Sweep,
    played: Vec<Played>,
    totals: Totals,
}

impl Results {
    /// From every cell of a sweep, in order.
    pub(crate) fn of(sweep: &Sweep, played: Vec<Played>) -> Result<Self> {
        debug_assert!(played.iter().map(|played| played.cell).eq(0..sweep.grid().cells()));
        let description = Description::of(sweep)?;
        let (mut totals, mut situation) = (Totals::new(&description), None);
        for played in &played {
            totals.add(&description, &played.row(sweep, &mut situation)?);
        }
        Ok(Self::new(description, InMemory { sweep: sweep.clone(), played, totals }))
    }
}

impl CellSource for InMemory {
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
        self.played.iter().for_each(|played| visit(played.cell, metric.estimate(&played.tally)));
        Ok(())
    }

    fn rows<'a>(&'a self, _: &'a Description) -> Box<dyn Iterator<Item = Result<Row>> + 'a> {
        let mut situation = None;
        Box::new(self.played.iter().map(move |played| played.row(&self.sweep, &mut situation)))
    }

    fn histograms(&self, _: &Description, cells: &[usize]) -> Result<Vec<Vec<Vec<Bar>>>> {
        Ok(cells.iter().map(|&cell| self.played[cell].histograms()).collect())
    }
}
