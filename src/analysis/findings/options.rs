//! Options that are never better than another.

use super::{Candidate, Change, Claim, Subject};
use crate::analysis::effects::Effect;
use crate::analysis::space::Dimension;
use crate::lang::Way;

/// An option must be shown not to lead anywhere by more than this share of the scale,
const UNSEEN_LEAD: f64 = 0.04;
/// and to trail somewhere by at least this share.
const LEAST: f64 = 0.01;
/// Options are held against this many of the best, which keeps the work in step with the cells.
const RIVALS: usize = 6;

/// How one option stands to another over all the lines.
enum Standing {
    /// It surely leads somewhere, or has a value where the other has none.
    Leads,
    Open,
    NeverLeads {
        /// The most that it could lead by, unseen.
        unseen: f64,
        /// The line where it surely trails most, and by how much; 0 if there is none.
        widest: (usize, f64),
    },
}

pub(super) fn find(subject: &Subject, effect: &Effect) -> Option<Candidate> {
    let (readings, dimension) = (subject.readings, &subject.space.dimensions[effect.dimension]);
    // How a player plays is no option of the game, and he may want the lower figure.
    if dimension.axis.values().all(|value| Way::named(&value.to_string()).is_some()) {
        return None;
    }
    let mut ranked: Vec<usize> = (0..dimension.steps()).collect();
    ranked.sort_by(|&a, &b| effect.averages[b].value.total_cmp(&effect.averages[a].value));
    let rivals = |loser| ranked.iter().take(RIVALS).map(move |&winner| (loser, winner));
    let mut pairs = ranked.iter().rev().flat_map(|&loser| rivals(loser));
    let (loser, winner, (line, gap)) =
        pairs.find_map(|(loser, winner)| match standing(subject, dimension, loser, winner) {
            Standing::NeverLeads { widest, .. } if widest.1 >= LEAST * readings.span() => {
                Some((loser, winner, widest))
            }
            _ => None,
        })?;

    let (mut others, mut open, mut most_unseen) = (Vec::new(), 0, 0.0_f64);
    for &option in ranked.iter().rev().filter(|&&option| option != winner) {
        match standing(subject, dimension, option, winner) {
            Standing::Leads => {}
            Standing::Open => open += 1,
            Standing::NeverLeads { unseen, .. } => {
                most_unseen = most_unseen.max(unseen);
                others.extend((option != loser).then(|| dimension.cell(line, option)));
            }
        }
    }
    let [from, to] = [loser, winner].map(|step| dimension.cell(line, step));
    let widest = Change { axis: dimension.index, from, to, rises: true };
    let lines = subject.lines_like(dimension, widest);
    let average = effect.averages[winner].value - effect.averages[loser].value;
    Some(Candidate {
        claim: Claim::NeverBetter { widest, lines, others, open, unseen: most_unseen },
        size: average.min(gap) / readings.span(),
    })
}

fn standing(subject: &Subject, dimension: &Dimension, option: usize, rival: usize) -> Standing {
    let readings = subject.readings;
    let (mut unseen, mut widest) = (0.0_f64, (0, 0.0));
    for line in dimension.lines() {
        let [own, other] = [option, rival].map(|step| readings[dimension.cell(line, step)]);
        if own.is_missing() {
            continue;
        }
        if other.is_missing() || own.exceeds(other) {
            return Standing::Leads;
        }
        unseen = unseen.max(own.minus(other).interval.map_or(f64::INFINITY, |lead| lead.high));
        if other.exceeds(own) && other.value - own.value > widest.1 {
            widest = (line, other.value - own.value);
        }
    }
    if unseen > UNSEEN_LEAD * readings.span() {
        Standing::Open
    } else {
        Standing::NeverLeads { unseen, widest }
    }
}
