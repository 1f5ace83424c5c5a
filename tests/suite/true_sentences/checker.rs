//! Holds a claim and its sentences against a table of plain numbers, with none of the analyses' code.

use oddsmith::internals::analysis::{Change, Claim, Count, Extreme, Finding, Stretch, Stretches};

const ROUNDING: f64 = 1e-7;

pub struct Truth {
    /// For each axis, the rank of each of its values as written. The rank is also the value, or ends its label.
    pub orders: Vec<Vec<usize>>,
    /// For each cell, with the last axis fastest.
    pub values: Vec<Option<f64>>,
}

type Verdict = Result<(), String>;

macro_rules! ensure {
    ($holds:expr) => {
        if !$holds {
            return Err(stringify!($holds).to_owned());
        }
    };
}

fn above(a: f64, b: f64) -> bool {
    a > b + ROUNDING
}

impl Truth {
    /// If the claim was made from these very figures, then `is_exact`, and it must leave nothing open.
    pub fn check(&self, finding: &Finding, is_exact: bool) -> Verdict {
        let text = format!("{} {}", finding.statement, finding.figures);
        let counts = |count: Count, each: Vec<bool>| {
            let truth = each.iter().filter(|&&holds| holds).count();
            let is_hedged =
                count.open == 0 || count.sure == 0 || text.contains(&format!("at least {}", count.sure));
            count.of == each.len()
                && (count.sure..=count.sure + count.open).contains(&truth)
                && (count.open == 0 || !is_exact)
                && is_hedged
        };
        let rates = || self.values.iter().flatten().copied();
        let (is_under, is_over) = (|rate| above(0.05, rate), |rate| above(rate, 0.95));
        let is_live = |rate| !is_under(rate) && !is_over(rate);
        match &finding.claim {
            Claim::Live { cells } => ensure!(rates().all(is_live) && rates().count() == *cells),
            Claim::Foregone { under, over, either, always_under, always_over, live } => {
                ensure!(under.sure + over.sure == either.sure && either.sure > 0);
                ensure!(counts(*under, rates().map(is_under).collect()));
                ensure!(counts(*over, rates().map(is_over).collect()));
                ensure!(counts(*either, rates().map(|rate| !is_live(rate)).collect()));
                for axis in (0..self.orders.len()).filter(|&axis| self.orders[axis].len() > 1) {
                    for (claimed, test) in
                        [(always_under, &is_under as &dyn Fn(f64) -> bool), (always_over, &is_over)]
                    {
                        let said = claimed.iter().find(|one| one.axis == axis).map(|one| self.ranks(one));
                        let holds =
                            |rank: usize| self.lines(axis).iter().all(|line| line[rank].is_some_and(test));
                        ensure!(self.is_list_of(&said.unwrap_or_default(), axis, holds, is_exact));
                    }
                }
                if let Some(live) = live {
                    let line = self.line(live.axis, live.parts[0].first);
                    ensure!(self.is_list_of(
                        &self.ranks(live),
                        live.axis,
                        |rank| line[rank].is_some_and(is_live),
                        is_exact
                    ));
                }
            }
            &Claim::BreakEven { axis, ref crossings, lines, within } => {
                let all = self.lines(axis);
                ensure!(counts(lines, all.iter().map(|line| !crossings_of(line).is_empty()).collect()));
                let (first, last) = self.ends(axis, within);
                ensure!(
                    all.iter()
                        .flat_map(|line| crossings_of(line))
                        .all(|(from, to)| first <= from && to <= last)
                );
                let truth = crossings_of(&self.line(axis, crossings[0].first));
                let said: Vec<_> = crossings.iter().map(|&crossing| self.ends(axis, crossing)).collect();
                ensure!(said.iter().all(|said| truth.iter().any(|own| said.0 <= own.0 && own.1 <= said.1)));
                ensure!(said == truth || !is_exact);
                ensure!(
                    said[1..].iter().all(|(from, to)| text.contains(&format!("between {from} and {to}")))
                );
            }
            Claim::DeadZone { zones, missed } => {
                ensure!(*missed == 0.0 || (!is_exact && finding.statement.contains("these trials")));
                for &zone in &zones.parts {
                    let (first, last) = self.ends(zones.axis, zone);
                    ensure!(zones.axis == 2 || text.contains(&format!("from {first} to {last}")));
                    for line in self.lines(zones.axis) {
                        let zone = &line[first..=last];
                        let is_near = |(a, b): (f64, f64)| !above(a - b, *missed);
                        ensure!(zone.iter().all(|a| zone.iter().all(|b| a.zip(*b).map_or(a == b, is_near))));
                    }
                }
            }
            &Claim::Cliff { step, least, lines } => {
                ensure!(self.rank(step.axis, step.from) + 1 == self.rank(step.axis, step.to));
                ensure!(
                    self.goes(step).is_some_and(|size| !above(least, size)) && self.is_worded(step, &text)
                );
                ensure!(counts(lines, self.each_line(step, |size| !above(least, size))));
            }
            &Claim::Inversion { against, lines } => {
                ensure!(
                    self.goes(against).is_some_and(|size| above(size, 0.0)) && self.is_worded(against, &text)
                );
                ensure!(counts(lines, self.each_line(against, |size| above(size, 0.0))));
                let all = self.lines(against.axis);
                let trend: f64 = all.iter().filter_map(|line| Some(line[line.len() - 1]? - line[0]?)).sum();
                ensure!(if against.rises { above(0.0, trend) } else { above(trend, 0.0) });
            }
            &Claim::BothWays { rise, fall } => {
                ensure!(rise.rises && !fall.rises && rise.axis == fall.axis);
                ensure!([rise, fall].iter().all(|&one| self.goes(one).is_some_and(|size| above(size, 0.0))));
                ensure!(self.is_worded(rise, &text) && self.is_worded(fall, &text));
            }
            &Claim::BestInside { extreme, ref among, best, is_tie, lines, .. } => {
                let sign = if extreme == Extreme::Highest { 1.0 } else { -1.0 };
                ensure!(finding.statement.contains(if sign > 0.0 { "is highest" } else { "is lowest" }));
                let (line, said) = (self.line(among.axis, best), self.ranks(among));
                let truth = extremes_of(&line, sign);
                ensure!(truth.iter().all(|rank| said.contains(rank)) && (truth == said || !is_tie));
                ensure!(is_tie || !is_exact);
                ensure!(is_inside(&line, &said));
                let all = self.lines(among.axis);
                ensure!(counts(
                    lines,
                    all.iter().map(|line| is_inside(line, &extremes_of(line, sign))).collect()
                ));
            }
            &Claim::NeverBetter { widest, lines, ref others, open, unseen } => {
                let (axis, all) = (widest.axis, self.lines(widest.axis));
                let [loser, winner] = [widest.from, widest.to].map(|cell| self.rank(axis, cell));
                let never_leads = |rank: usize, by: f64| {
                    let trails = |own, best: Option<f64>| best.is_some_and(|best| !above(own, best + by));
                    rank != winner
                        && all.iter().all(|line| line[rank].is_none_or(|own| trails(own, line[winner])))
                };
                let said: Vec<usize> =
                    others.iter().map(|&cell| self.rank(axis, cell)).chain([loser]).collect();
                ensure!(
                    said.iter().all(|&rank| never_leads(rank, unseen) && text.contains(&format!("s{rank}")))
                );
                let left_out =
                    (0..all[0].len()).filter(|rank| never_leads(*rank, 0.0) && !said.contains(rank));
                ensure!(left_out.count() <= open && (!is_exact || (open, unseen) == (0, 0.0)));
                ensure!(counts(lines, self.each_line(widest, |gap| above(gap, 0.0))));
                let gap = self.goes(widest).unwrap_or_default();
                ensure!(
                    gap > 0.0
                        && (!is_exact || !self.each_line(widest, |own| above(own, gap)).contains(&true))
                );
            }
            Claim::TurnCap { .. } => return Err("these games have no loop".to_owned()),
        }
        Ok(())
    }

    fn stride(&self, axis: usize) -> usize {
        self.orders[axis + 1..].iter().map(Vec::len).product()
    }

    fn position(&self, axis: usize, cell: usize) -> usize {
        cell / self.stride(axis) % self.orders[axis].len()
    }

    fn rank(&self, axis: usize, cell: usize) -> usize {
        self.orders[axis][self.position(axis, cell)]
    }

    fn ends(&self, axis: usize, stretch: Stretch) -> (usize, usize) {
        (self.rank(axis, stretch.first), self.rank(axis, stretch.last))
    }

    fn ranks(&self, stretches: &Stretches) -> Vec<usize> {
        let ends = stretches.parts.iter().map(|&part| self.ends(stretches.axis, part));
        ends.flat_map(|(first, last)| first..=last).collect()
    }

    /// The values along an axis through a cell, by rank.
    fn line(&self, axis: usize, cell: usize) -> Vec<Option<f64>> {
        let mut line = vec![None; self.orders[axis].len()];
        let start = cell - self.position(axis, cell) * self.stride(axis);
        for (position, &rank) in self.orders[axis].iter().enumerate() {
            line[rank] = self.values[start + position * self.stride(axis)];
        }
        line
    }

    fn lines(&self, axis: usize) -> Vec<Vec<Option<f64>>> {
        let starts = (0..self.values.len()).filter(|&cell| self.position(axis, cell) == 0);
        starts.map(|cell| self.line(axis, cell)).collect()
    }

    /// Whether something holds at each of `said`, and if `is_whole` at no other rank.
    fn is_list_of(&self, said: &[usize], axis: usize, holds: impl Fn(usize) -> bool, is_whole: bool) -> bool {
        (0..self.orders[axis].len())
            .all(|rank| if said.contains(&rank) { holds(rank) } else { !is_whole || !holds(rank) })
    }

    /// How far a line moves the way that a change is said to.
    fn size_in(&self, change: Change, line: &[Option<f64>]) -> Option<f64> {
        let rise = line[self.rank(change.axis, change.to)]? - line[self.rank(change.axis, change.from)]?;
        Some(if change.rises { rise } else { -rise })
    }

    fn goes(&self, change: Change) -> Option<f64> {
        self.size_in(change, &self.line(change.axis, change.from))
    }

    fn each_line(&self, change: Change, test: impl Fn(f64) -> bool) -> Vec<bool> {
        self.lines(change.axis).iter().map(|line| self.size_in(change, line).is_some_and(&test)).collect()
    }

    /// Whether a text has a change's values, from the lower to the higher, and then its verb.
    fn is_worded(&self, change: Change, text: &str) -> bool {
        let (from, to) = (self.rank(change.axis, change.from), self.rank(change.axis, change.to));
        let rests = text
            .match_indices(&format!("from {from} to {to}"))
            .map(|(at, found)| &text[at + found.len()..])
            .collect::<Vec<_>>();
        let verb = if change.rises { "raise" } else { "lower" };
        from < to
            && rests
                .iter()
                .any(|rest| rest.trim_start_matches([',', ' ']).trim_start_matches("can ").starts_with(verb))
    }
}

/// The nearest ranks on either side of each crossing of 50%.
fn crossings_of(line: &[Option<f64>]) -> Vec<(usize, usize)> {
    let rates = line.iter().enumerate().filter_map(|(rank, rate)| Some((rank, (*rate)? - 0.5)));
    let off: Vec<_> = rates.filter(|(_, lead)| lead.abs() > ROUNDING).collect();
    off.windows(2).filter(|pair| pair[0].1 * pair[1].1 < 0.0).map(|pair| (pair[0].0, pair[1].0)).collect()
}

fn extremes_of(line: &[Option<f64>], sign: f64) -> Vec<usize> {
    let best = line.iter().flatten().map(|value| sign * value).fold(f64::MIN, f64::max);
    (0..line.len()).filter(|&rank| line[rank].is_some_and(|value| !above(best, sign * value))).collect()
}

/// Whether there are values before and after all of some ranks.
fn is_inside(line: &[Option<f64>], ranks: &[usize]) -> bool {
    let has_value = |part: &[Option<f64>]| part.iter().any(Option::is_some);
    !ranks.is_empty() && ranks.iter().all(|&rank| has_value(&line[..rank]) && has_value(&line[rank + 1..]))
}
