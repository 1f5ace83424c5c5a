//! Exchange rates: what a change of one axis is worth in points of another.
//!
//! Each line along the currency's axis crosses some level of the metric at some point. A change of
//! another axis is worth as many points as it moves that crossing back.

use super::effects::Effect;
use super::readings::{Reading, Readings};
use super::space::{Dimension, Space, spread};
use crate::format::Scale;
use crate::value::Kind;

/// How many values of an axis are priced.
const MOST_PRICES: usize = 12;

pub struct Exchange {
    /// The dimension in whose points the prices are.
    pub currency: usize,
    /// The value of the metric at which lines are compared.
    pub level: f64,
    pub lists: Vec<PriceList>,
}

/// The worth of a dimension's steps against its usual one.
pub struct PriceList {
    pub dimension: usize,
    pub usual: usize,
    /// Rising by step; never empty.
    pub prices: Vec<Price>,
}

pub struct Price {
    pub step: usize,
    /// The average over the other axes; 0 if it is too small to tell from nothing.
    pub points: f64,
    /// The least and the most, if it truly depends on the other axes.
    pub range: Option<(f64, f64)>,
}

/// Where a line crosses the level, and how far off that may be.
#[derive(Clone, Copy)]
struct Crossing {
    at: f64,
    reach: f64,
}

impl Exchange {
    /// `None` if no axis can serve as a currency, or nothing has a price in it.
    pub fn of(space: &Space, readings: &Readings, effects: &[Effect]) -> Option<Self> {
        let currency = (effects.iter().rev())
            .filter(|effect| is_currency(&space.dimensions[effect.dimension], effect))
            .max_by_key(|effect| effect.averages.len())?;
        let (least, most) = readings.extent?;
        let (low, high) = currency.swing?;
        let pricing = |level| Pricing {
            readings,
            currency: &space.dimensions[currency.dimension],
            level,
            rises: low < high,
        };
        let [low, high] = [low, high].map(|step| currency.averages[step].value);
        // Even odds are where a designer prices things. Any other level is arbitrary, so there a
        // price counts only if it is much the same at levels on either side.
        let (level, checks) = match readings.scale {
            Scale::Rate if least < 0.4 && most > 0.6 => (0.5, Vec::new()),
            _ => (low.midpoint(high), vec![0.7 * low + 0.3 * high, 0.3 * low + 0.7 * high]),
        };
        let list = |effect: &Effect| {
            let mut list = pricing(level).list(space, effect.dimension);
            let spacing = pricing(level).spacing();
            for check in checks.iter().map(|&level| pricing(level).list(space, effect.dimension)) {
                list.prices
                    .retain(|price| check.prices.iter().all(|other| price.agrees_with(other, spacing)));
            }
            list.prices.iter().any(|price| price.points != 0.0).then_some(list)
        };
        let others =
            effects.iter().filter(|effect| effect.is_real() && effect.dimension != currency.dimension);
        let lists: Vec<PriceList> = others.filter_map(list).collect();
        (!lists.is_empty()).then_some(Self { currency: currency.dimension, level, lists })
    }
}

impl Price {
    fn agrees_with(&self, other: &Self, spacing: f64) -> bool {
        self.step != other.step
            || (self.points - other.points).abs() <= (spacing / 4.0).max(self.points.abs() / 4.0)
    }
}

/// A currency is a number that moves the metric one way only.
fn is_currency(dimension: &Dimension, effect: &Effect) -> bool {
    let pairs = || effect.averages.windows(2);
    matches!(dimension.axis.kind(), Kind::Whole | Kind::Decimal)
        && dimension.ordered
        && dimension.steps() >= 4
        && effect.swing.is_some()
        && !(pairs().any(|pair| pair[0].exceeds(pair[1])) && pairs().any(|pair| pair[1].exceeds(pair[0])))
}

struct Pricing<'a> {
    readings: &'a Readings,
    currency: &'a Dimension<'a>,
    level: f64,
    rises: bool,
}

impl Pricing<'_> {
    /// The currency's usual step.
    fn spacing(&self) -> f64 {
        let last = self.currency.steps() - 1;
        (self.currency.number(last) - self.currency.number(0)) / last as f64
    }

    fn list(&self, space: &Space, index: usize) -> PriceList {
        let dimension = &space.dimensions[index];
        let usual = dimension.step_of(space.home);
        let usual_lines = self.currency.lines().filter(|&line| dimension.cell(line, usual) == line);
        let usual_lines: Vec<(usize, Crossing)> =
            usual_lines.filter_map(|line| Some((line, self.crossing(line)?))).collect();
        let price = |step: usize| {
            let shifts = usual_lines.iter().filter_map(|&(line, before)| {
                let after = self.crossing(dimension.cell(line, step))?;
                Some(Crossing { at: before.at - after.at, reach: before.reach.hypot(after.reach) })
            });
            self.price(step, &shifts.collect::<Vec<_>>())
        };
        let steps = spread(dimension.steps(), MOST_PRICES).into_iter().filter(|&step| step != usual);
        PriceList { dimension: index, usual, prices: steps.filter_map(price).collect() }
    }

    /// `None` if the shifts are too few or too rough to say.
    fn price(&self, step: usize, shifts: &[Crossing]) -> Option<Price> {
        let spacing = self.spacing();
        let least = shifts.iter().min_by(|a, b| a.at.total_cmp(&b.at))?;
        let most = shifts.iter().max_by(|a, b| a.at.total_cmp(&b.at))?;
        let count = shifts.len() as f64;
        let points = shifts.iter().map(|shift| shift.at).sum::<f64>() / count;
        let reach = shifts.iter().map(|shift| shift.reach.powi(2)).sum::<f64>().sqrt() / count;
        let varies =
            most.at - least.at > (least.reach + most.reach).max(spacing / 2.0).max(points.abs() / 4.0);
        (reach <= (spacing / 2.0).max(points.abs() / 4.0)).then_some(Price {
            step,
            points: if points.abs() > reach.max(spacing / 8.0) { points } else { 0.0 },
            range: varies.then_some((least.at, most.at)),
        })
    }

    fn crossing(&self, line: usize) -> Option<Crossing> {
        let at = self.first_past(line, |reading| reading.value)?;
        let ends = (self.first_past(line, Reading::low)?, self.first_past(line, Reading::high)?);
        Some(Crossing { at, reach: (ends.0 - at).abs().max((ends.1 - at).abs()) })
    }

    /// The currency's value at which a line's `figure` passes the level, between two steps.
    fn first_past(&self, line: usize, figure: fn(Reading) -> f64) -> Option<f64> {
        let sign = if self.rises { 1.0 } else { -1.0 };
        let excess = |cell: usize| (figure(self.readings[cell]) - self.level) * sign;
        let step = self.currency.cells(line).position(|cell| excess(cell) >= -1e-9)?;
        let steps = [step.checked_sub(1)?, step];
        let [before, after] = steps.map(|step| excess(self.currency.cell(line, step)));
        let [from, to] = steps.map(|step| self.currency.number(step));
        Some(from + (to - from) * before / (before - after)).filter(|at| at.is_finite())
    }
}
