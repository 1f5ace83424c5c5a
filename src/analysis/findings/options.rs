//! Options that are never better than another.

use super::{Evidence, Finding, FindingKind, Subject, listed, so_many};
use crate::analysis::effects::Effect;
use crate::analysis::space::Dimension;

/// An option must be shown not to lead anywhere by more than this share of the scale,
const UNSEEN_LEAD: f64 = 0.04;
/// and to trail somewhere by at least this share.
const LEAST: f64 = 0.01;
/// Options are held against this many of the best, which keeps the work in step with the cells.
const RIVALS: usize = 6;

/// How one option trails another.
struct Defeat {
    loser: usize,
    winner: usize,
    /// In how many lines it surely trails.
    lines: usize,
    /// The line where it trails most, and by how much.
    worst: (usize, f64),
    /// The most that it could lead by, unseen.
    unseen: f64,
}

pub(super) fn find(subject: &Subject, effect: &Effect) -> Option<Finding> {
    let Subject { space, readings, .. } = *subject;
    let dimension = &space.dimensions[effect.dimension];
    let mut ranked: Vec<usize> = (0..dimension.steps()).collect();
    ranked.sort_by(|&a, &b| effect.averages[b].value.total_cmp(&effect.averages[a].value));
    let defeats: Vec<Defeat> = (ranked.iter().rev())
        .filter_map(|&loser| {
            ranked.iter().take(RIVALS).find_map(|&winner| defeat(subject, dimension, loser, winner))
        })
        .collect();
    let Defeat { loser, winner, lines, worst: (line, gap), unseen } = *defeats.first()?;
    let [low, high] = [loser, winner].map(|step| dimension.cell(line, step));
    let (from, to, with) = (readings.show(low), readings.show(high), space.with(line, &[dimension.index]));
    let mut figures = match dimension.lines().len() {
        1 => format!("It gives {from} against {to}."),
        all => format!(
            "It is lower in {} combinations of the other axes, and most of all{with}: {from} against {to}.",
            so_many(lines, all),
        ),
    };
    if unseen > 0.0 {
        figures += &format!(" These trials could miss a lead of {}.", readings.show_gap(unseen));
    }
    let others = defeats[1..].iter().filter(|other| other.winner == winner).take(4);
    let others: Vec<String> = others.map(|other| dimension.text(other.loser)).collect();
    if !others.is_empty() {
        figures += &format!(" The same goes for {}.", listed(&others, "and"));
    }
    let average = effect.averages[winner].value - effect.averages[loser].value;
    Some(Finding {
        kind: FindingKind::NeverBetter,
        size: average.min(gap) / readings.span(),
        claim: format!(
            "{} = {} never gives a higher `{}` than {} does.",
            dimension.name(),
            dimension.text(loser),
            readings.name,
            dimension.text(winner),
        ),
        figures,
        evidence: Evidence::Line { dimension: effect.dimension, cell: low },
    })
}

fn defeat(subject: &Subject, dimension: &Dimension, loser: usize, winner: usize) -> Option<Defeat> {
    let (readings, span) = (subject.readings, subject.readings.span());
    let mut defeat = Defeat { loser, winner, lines: 0, worst: (0, 0.0), unseen: 0.0 };
    for line in dimension.lines().filter(|_| loser != winner) {
        let [low, high] = [loser, winner].map(|step| readings[dimension.cell(line, step)]);
        if low.is_missing() && high.is_missing() {
            continue;
        }
        let lead =
            low.minus(high).interval.filter(|lead| lead.high <= UNSEEN_LEAD * span && !low.exceeds(high))?;
        defeat.unseen = defeat.unseen.max(lead.high);
        if high.exceeds(low) {
            defeat.lines += 1;
            if high.value - low.value > defeat.worst.1 {
                defeat.worst = (line, high.value - low.value);
            }
        }
    }
    (defeat.worst.1 >= LEAST * span).then_some(defeat)
}
