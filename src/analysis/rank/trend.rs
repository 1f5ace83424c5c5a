//! The trend of score against cost: a Theil–Sen line, which a few points far from it do not move, on
//! scales that make it straight.

use crate::analysis::space::spread;

/// A score within this share of an end of an S-curve tells only that it is there.
const NEAR_AN_END: f64 = 0.01;
/// Each point is paired with this many others at most, which keeps the work in step with the points.
const PARTNERS: usize = 40;
/// A curve must leave less than this share of a plainer shape's scatter.
const WORTH_A_CURVE: f64 = 0.75;
const FEWEST_FOR_A_CURVE: usize = 5;

/// A cost and a score.
pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// If costs are on a log scale, what is added to them first, so that 0 has a place.
    log_shift: Option<f64>,
    /// For an S-curve, the scores at its two ends. A score's share of the way between them is taken as log-odds.
    ends: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trend {
    pub shape: Shape,
    /// Never 0.
    slope: f64,
    intercept: f64,
}

impl Shape {
    const STRAIGHT: Self = Self { log_shift: None, ends: None };

    /// A cost on the scale of the line.
    pub fn x(self, cost: f64) -> f64 {
        self.log_shift.map_or(cost, |shift| (cost + shift).ln())
    }

    fn y(self, score: f64) -> f64 {
        let share = self.share(score).map(|share| share.clamp(NEAR_AN_END, 1.0 - NEAR_AN_END));
        share.map_or(score, |share| (share / (1.0 - share)).ln())
    }

    fn share(self, score: f64) -> Option<f64> {
        self.ends.map(|(low, high)| (score - low) / (high - low))
    }

    pub fn is_at_an_end(self, score: f64) -> bool {
        self.share(score).is_some_and(|share| !(NEAR_AN_END..=1.0 - NEAR_AN_END).contains(&share))
    }

    /// `points` rise by cost. `None` if they give no slope.
    pub fn fit(self, points: &[Point]) -> Option<Trend> {
        let telling = points.iter().filter(|point| !self.is_at_an_end(point.1));
        let points: Vec<Point> = telling.map(|&(cost, score)| (self.x(cost), self.y(score))).collect();
        let slope = median(slopes(&points)).filter(|&slope| slope != 0.0)?;
        let intercept = median(points.iter().map(|(x, y)| y - slope * x).collect())?;
        Some(Trend { shape: self, slope, intercept })
    }
}

impl Trend {
    /// The plainest shape that fits. `None` if scores do not follow costs.
    pub fn of(points: &[Point], are_rates: bool) -> Option<Self> {
        let least_cost = points.first()?.0;
        let shift = match points.iter().find(|point| point.0 > 0.0) {
            Some(&(next, _)) if least_cost >= 0.0 => Some(if least_cost == 0.0 { next } else { 0.0 }),
            _ => None,
        };
        let seen = points
            .iter()
            .fold((0.0_f64, f64::MIN), |(low, high), point| (low.min(point.1), high.max(point.1)));
        let ends = Some(if are_rates { (0.0, 1.0) } else { seen });
        let curves =
            [(shift, None), (None, ends), (shift, ends)].map(|(log_shift, ends)| Shape { log_shift, ends });
        let has_enough = |shape: &Shape| {
            points.iter().filter(|point| !shape.is_at_an_end(point.1)).count() >= FEWEST_FOR_A_CURVE
        };
        let scatter = |trend: &Self| trend.misses(points).iter().sum::<f64>();
        let shapes = [Shape::STRAIGHT].into_iter().chain(curves.into_iter().filter(has_enough));
        let fits = shapes.filter_map(|shape| shape.fit(points));
        let best = fits
            .reduce(|best, next| if scatter(&next) < WORTH_A_CURVE * scatter(&best) { next } else { best });
        best.filter(|trend| points.len() > 2 && trend.is_followed_by(points))
    }

    fn misses(&self, points: &[Point]) -> Vec<f64> {
        points.iter().map(|&(cost, score)| (score - self.score_at(cost)).abs()).collect()
    }

    /// Whether it takes up most of the scores' spread, or Kendall's test shows that they go its way.
    fn is_followed_by(&self, points: &[Point]) -> bool {
        const SURE: f64 = 2.5;
        let middle = median(points.iter().map(|point| point.1).collect()).unwrap_or_default();
        let spread = median(points.iter().map(|point| (point.1 - middle).abs()).collect());
        let (slopes, count) = (slopes(points), points.len() as f64);
        let agreement = |slope: &f64| if *slope == 0.0 { 0.0 } else { (slope * self.slope).signum() };
        let tau = slopes.iter().map(agreement).sum::<f64>() / slopes.len() as f64;
        median(self.misses(points)).map(|miss| miss * 3.0) < spread
            || tau * (4.5 * count * (count - 1.0) / (2.0 * count + 5.0)).sqrt() > SURE
    }

    pub fn rises(&self) -> bool {
        self.slope > 0.0
    }

    pub fn score_at(&self, cost: f64) -> f64 {
        let y = self.intercept + self.slope * self.shape.x(cost);
        self.shape.ends.map_or(y, |(low, high)| low + (high - low) / (1.0 + (-y).exp()))
    }

    /// The cost at which it gives a score. Where an S-curve is flat many do, and it is the nearest to `own`.
    pub fn cost_for(&self, score: f64, own: f64) -> f64 {
        let y = self.shape.y(score);
        if y == self.shape.y(self.score_at(own)) {
            return own;
        }
        let x = (y - self.intercept) / self.slope;
        self.shape.log_shift.map_or(x, |shift| x.exp() - shift)
    }
}

/// Between pairs of points with different costs.
fn slopes(points: &[Point]) -> Vec<f64> {
    let pairs =
        spread(points.len(), PARTNERS).into_iter().flat_map(|apart| points.iter().zip(&points[apart..]));
    pairs.filter(|(a, b)| a.0 != b.0).map(|(a, b)| (b.1 - a.1) / (b.0 - a.0)).collect()
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    let last = values.len().checked_sub(1)?;
    let [low, high] =
        [last / 2, last.div_ceil(2)].map(|at| *values.select_nth_unstable_by(at, f64::total_cmp).1);
    Some(low.midpoint(high))
}
