//! `explode`, with no loop. Each die that passes starts a chain of new dice, of which all but the
//! last pass too. How many pass is one roll of an exploding die that shows 1 where the real one
//! passes. What they show, and what the last ones show, are then plain rolls of those faces alone.

use indexmap::IndexMap;

use super::{Part, Pool, UNREPEATABLE};
use crate::engine::compile::Compiler;
use crate::engine::compile::rolls::{PendingRoll, WholeDie};
use crate::engine::compile::scalar::Scalar;
use crate::engine::dice::Statistic;
use crate::engine::kernel::Arithmetic;
use crate::lang::program::{Bits, Comparison, Die, Fault, Site};

const MOST_SIDES: Bits = 1_000;
/// Each kind of die that a place may hold, with each number that it may be compared with, has its own rolls.
const MOST_CASES: Bits = 256;

/// A die's rank and custom kind, and the targets.
type Case = ([Bits; 2], Vec<Bits>);

impl Compiler<'_> {
    pub fn explode(
        &mut self,
        pool: &Pool,
        comparison: Comparison,
        targets: &[Scalar],
        site: Site,
    ) -> Option<Pool> {
        let rolled = self.roll_all(pool)?;
        let cases = self.cases(&rolled, comparison, targets, site)?;
        let beside =
            cases.values().fold(rolled.parts.len() as Bits, |places, chains| places + chains.span.high);
        let mut parts = rolled.parts;
        for (([rank, custom], targets), chains) in cases {
            let die = self
                .custom_dice
                .get((custom - 1) as usize)
                .cloned()
                .unwrap_or(Die::plain(rank / 2, rank % 2 == 1));
            let passes = |face: &Bits| targets.iter().any(|target| comparison.holds(face, target));
            let (passing, failing): (Vec<_>, Vec<_>) =
                (0..die.sides).map(|side| die.face(side)).partition(passes);
            if die.explodes || failing.is_empty() {
                let has_none = self.graph.compare(Comparison::Equal, chains, Scalar::FALSE);
                self.check(
                    if die.explodes { Fault::ExplodesTwice } else { Fault::EndlessPool },
                    has_none,
                    site,
                )?;
                continue;
            }
            let of_faces = |count, faces: &[Bits], beside| PendingRoll {
                faces: faces.iter().copied().map(Scalar::constant).collect(),
                is_listed: true,
                part_of: Some(WholeDie { rank, custom, beside }),
                ..PendingRoll::plain(count, Scalar::FALSE, site)
            };
            parts.push(Part::Pending(of_faces(chains, &failing, 0)));
            if !passing.is_empty() {
                let marks = [vec![0; failing.len()], vec![1; passing.len()]].concat();
                let counter = PendingRoll { explodes: true, ..of_faces(chains, &marks, 0) };
                let more = self.draw(&counter, Statistic::Sum, &[], Scalar::TRUE);
                let more = self.graph.plain(more);
                parts.push(Part::Pending(of_faces(
                    self.check_size(Fault::DiceCount, more, site)?,
                    &passing,
                    beside,
                )));
            }
        }
        Some(Pool::of_parts(parts))
    }

    /// How many dice pass, in each case.
    fn cases(
        &mut self,
        rolled: &Pool,
        comparison: Comparison,
        targets: &[Scalar],
        site: Site,
    ) -> Option<IndexMap<Case, Scalar>> {
        let mut cases = IndexMap::new();
        for die in rolled.rolled() {
            let unknowns: Vec<_> =
                [die.rank, die.custom].iter().chain(targets).map(|&one| self.graph.plain(one)).collect();
            let ways = unknowns.iter().fold(1, |ways: Bits, one| ways.saturating_mul(one.span.count()));
            if ways > MOST_CASES
                || unknowns[0].span.high > 2 * MOST_SIDES + 1
                || unknowns[1].span.low <= UNREPEATABLE
            {
                return self.refuse(
                    site,
                    "`explode` takes dice of up to 1,000 fixed faces, and a target that can be only a few numbers",
                    "cap the target with `min` and `max`, or roll the new dice in a `while` loop",
                );
            }
            let passing = self.graph.passing(die, comparison, targets);
            for mut way in 0..ways {
                let (mut values, mut chains) = (Vec::new(), passing);
                for &one in &unknowns {
                    let value = one.span.low + way % one.span.count();
                    let is_so = self.graph.compare(Comparison::Equal, one, Scalar::constant(value));
                    chains = self.graph.select(is_so, chains, Scalar::FALSE);
                    way /= one.span.count();
                    values.push(value);
                }
                // A number has no rank, and adds no die.
                if values[0] > 1 && !chains.is(false) {
                    let all =
                        cases.entry(([values[0], values[1]], values[2..].to_vec())).or_insert(Scalar::FALSE);
                    *all = self.graph.arithmetic(Arithmetic::Add, *all, chains);
                }
            }
        }
        Some(cases)
    }
}
