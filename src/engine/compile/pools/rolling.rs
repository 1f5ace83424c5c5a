//! Rolling a pool's dice one by one, and rolling them again.

use std::rc::Rc;

use super::face_counts::FaceCounts;
use super::{Part, Pool, Rolled, UNREPEATABLE};
use crate::engine::compile::Compiler;
use crate::engine::compile::rolls::{PendingRoll, WholeDie};
use crate::engine::compile::scalar::Scalar;
use crate::engine::dice::Statistic;
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::lang::program::{Bits, Comparison, Die, End, Fault, Op, Site};

/// What is done to each die as soon as it is rolled.
type OnRolled<'t, 'a> = &'t mut dyn FnMut(&mut Compiler<'a>, Rolled) -> Option<Rolled>;

impl<'a> Compiler<'a> {
    pub fn roll_all(&mut self, pool: &Pool) -> Option<Pool> {
        let order = match &pool.parts[..] {
            [Part::Pending(only)] => only.keep.map(|(end, _)| end),
            _ => pool.order,
        };
        let size = self.size_of(pool);
        let rolled = Pool { size, ..Pool::of(self.roll_each(pool, &mut |_, die| Some(die))?, order) };
        Some(self.face_counts_of(&rolled).map_or(rolled, FaceCounts::pool))
    }

    fn roll_each(&mut self, pool: &Pool, on_rolled: OnRolled<'_, 'a>) -> Option<Vec<Rolled>> {
        let mut dice = Vec::new();
        for part in &pool.parts {
            match part {
                Part::Rolled(die) => dice.push(on_rolled(self, *die)?),
                Part::Pending(pending @ PendingRoll { keep: None, .. }) => {
                    dice.extend(self.roll_pending(pending, on_rolled)?)
                }
                Part::Pending(pending @ PendingRoll { keep: Some((end, kept)), .. }) => {
                    let all = self.roll_all(&Pool::pending(PendingRoll { keep: None, ..pending.clone() }))?;
                    for die in self.best_of_rolled(&all, *end, *kept)?.rolled() {
                        dice.push(on_rolled(self, die)?);
                    }
                }
            }
        }
        Some(dice)
    }

    fn roll_pending(&mut self, pending: &PendingRoll, on_rolled: OnRolled<'_, 'a>) -> Option<Vec<Rolled>> {
        let (count, like) = self.count_and_kind(pending)?;
        if let Some(sides) = pending.countable_sides() {
            if self.target.has_face_counts() {
                return Some(self.roll_face_counts(&PendingRoll { count, ..pending.clone() }, sides, like));
            }
            self.most_rolled_singly = self.most_rolled_singly.max(count.span.high);
        }
        let dice = (0..count.span.high).map(|position| {
            let copies = self.graph.compare(Comparison::Greater, count, Scalar::constant(position));
            let face = self.roll_one(pending, copies)?;
            on_rolled(self, Rolled { face, copies, ..like })
        });
        dice.collect()
    }

    /// How many dice there are, and one of them but for its face.
    fn count_and_kind(&mut self, pending: &PendingRoll) -> Option<(Scalar, Rolled)> {
        let like = |rank, custom| Rolled {
            face: Scalar::FALSE,
            copies: Scalar::FALSE,
            rank,
            custom: Scalar::constant(custom),
        };
        if let Some(WholeDie { rank, custom, beside }) = pending.part_of {
            let places = self.graph.arithmetic(Arithmetic::Add, pending.count, Scalar::constant(beside));
            let room = Span::new(0, self.check(Fault::PoolSize, places, pending.site)?.span.high - beside);
            return Some((
                Scalar::new(pending.count.node, pending.count.span.overlap(room)?),
                like(Scalar::constant(rank), custom),
            ));
        }
        let count = self.check(Fault::PoolSize, pending.count, pending.site)?;
        let (sides, custom) = match pending.is_listed {
            true => (Scalar::constant(pending.faces.len() as Bits), self.custom_kind(pending)),
            false => (pending.faces[0], 0),
        };
        let doubled = self.graph.arithmetic(Arithmetic::Add, sides, sides);
        Some((
            count,
            like(
                self.graph.arithmetic(Arithmetic::Add, doubled, Scalar::constant(pending.explodes.into())),
                custom,
            ),
        ))
    }

    fn roll_one(&mut self, like: &PendingRoll, wanted: Scalar) -> Option<Scalar> {
        let face = self.draw(
            &PendingRoll { count: Scalar::TRUE, keep: None, ..like.clone() },
            Statistic::Sum,
            &[],
            wanted,
        );
        Some(self.graph.plain(face))
    }

    fn custom_kind(&mut self, pending: &PendingRoll) -> Bits {
        let Some(faces) = pending.faces.iter().map(|face| face.known()).collect() else {
            self.has_unrepeatable_die = true;
            return UNREPEATABLE;
        };
        let die = Die::custom(faces, pending.explodes);
        let known = self.custom_dice.iter().position(|known| *known == die);
        1 + known.unwrap_or_else(|| {
            self.custom_dice.push(die);
            self.custom_dice.len() - 1
        }) as Bits
    }

    /// The exact engine holds every die that is still needed. So dice that are rolled already are
    /// sorted first, which leaves fewer states, and pending ones are each rerolled as soon as they are rolled.
    pub fn reroll(
        &mut self,
        pool: &Pool,
        comparison: Comparison,
        targets: &[Scalar],
        site: Site,
    ) -> Option<Pool> {
        let rolled = if self.target.has_face_counts() { Some(self.roll_all(pool)?) } else { None };
        let pool = rolled.as_ref().unwrap_or(pool);
        if let Some(groups) = self.face_counts_of(pool) {
            return self.reroll_face_counts(groups, comparison, targets, site);
        }
        self.require_single_dice(pool)?;
        let needs_sorting = self.target.is_exact() && pool.is_all_rolled() && pool.order != Some(End::Lowest);
        let sorted = needs_sorting.then(|| self.graph.sorted(pool));
        let dice = self.roll_each(sorted.as_ref().unwrap_or(pool), &mut |compiler, die| {
            let passes = compiler.graph.passing(die, comparison, targets);
            Some(Rolled { face: compiler.again(die, passes, site)?, ..die })
        })?;
        Some(Pool::of(dice, None))
    }

    /// The die's face, rolled again in the lanes where it is `wanted`: a draw for each kind that it may be.
    fn again(&mut self, die: Rolled, wanted: Scalar, site: Site) -> Option<Scalar> {
        let mut face = die.face;
        // In a loop the span may have no bound.
        let least = if self.has_unrepeatable_die { UNREPEATABLE } else { 0 };
        for custom in
            die.custom.span.low.max(least)..=die.custom.span.high.min(self.custom_dice.len() as Bits)
        {
            let is_custom = self.graph.compare(Comparison::Equal, die.custom, Scalar::constant(custom));
            let wanted = self.graph.and(wanted, is_custom);
            for (pending, is_kind) in self.kinds(die, custom, site)? {
                let wanted = self.graph.and(wanted, is_kind);
                if !wanted.is(false) {
                    let new = self.roll_one(&pending, wanted)?;
                    face = self.graph.select(wanted, new, face);
                }
            }
        }
        Some(face)
    }

    /// The kinds that a die with this `custom` value may be, each with the lanes in which it is.
    pub fn kinds(&mut self, die: Rolled, custom: Bits, site: Site) -> Option<Vec<(PendingRoll, Scalar)>> {
        let one = |faces: Rc<[Scalar]>, is_listed, explodes| PendingRoll {
            count: Scalar::TRUE,
            faces,
            is_listed,
            explodes,
            keep: None,
            part_of: None,
            site,
        };
        if custom == UNREPEATABLE {
            return self.refuse(
                site,
                "a die whose faces vary within a contest cannot be rerolled",
                "give the die fixed faces, and change what it shows afterwards",
            );
        }
        if let Some(Die { custom: Some(faces), explodes, .. }) = self.custom_dice.get((custom - 1) as usize) {
            return Some(vec![(
                one(faces.iter().map(|&face| Scalar::constant(face)).collect(), true, *explodes),
                Scalar::TRUE,
            )]);
        }
        let (sides, odd) = (
            self.apply(Op::Divide, die.rank, Scalar::constant(2), site)?,
            self.apply(Op::Mod, die.rank, Scalar::constant(2), site)?,
        );
        let (sides, explodes) = (self.graph.plain(sides), self.graph.plain(odd));
        let Some(real) = sides.span.overlap(Span::new(1, Bits::MAX)) else { return Some(Vec::new()) };
        let is_die = self.graph.compare(Comparison::Greater, sides, Scalar::FALSE);
        let is_plain = self.graph.not(explodes);
        let faces: Rc<[Scalar]> = Rc::new([Scalar::new(sides.node, real)]);
        Some(vec![
            (one(Rc::clone(&faces), false, false), self.graph.and(is_die, is_plain)),
            (one(faces, false, true), explodes),
        ])
    }
}
