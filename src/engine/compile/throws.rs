//! Rolling a pool's dice one by one, and rolling them again.

use std::rc::Rc;

use super::Compiler;
use super::heaps::Heaps;
use super::pools::{Fallen, Part, Pool, UNREPEATABLE};
use super::rolls::Handful;
use super::val::Val;
use crate::engine::dice::Reading;
use crate::engine::kernel::Arithmetic;
use crate::engine::span::Span;
use crate::error::Error;
use crate::lang::program::{Bits, Comparison, Die, End, Fault, Op, Site};

/// What is done to each die as soon as it has fallen.
type Touch<'t, 'a> = &'t mut dyn FnMut(&mut Compiler<'a>, Fallen) -> Option<Fallen>;

impl<'a> Compiler<'a> {
    pub(super) fn throw_all(&mut self, pool: &Pool) -> Option<Pool> {
        let order = match &pool.parts[..] {
            [Part::Handful(only)] => only.keep.map(|(end, _)| end),
            _ => pool.order,
        };
        let size = self.size_of(pool);
        let fallen = Pool { size, ..Pool::of(self.throw_each(pool, &mut |_, die| Some(die))?, order) };
        Some(self.heaps_of(&fallen).map_or(fallen, Heaps::pool))
    }

    fn throw_each(&mut self, pool: &Pool, touch: Touch<'_, 'a>) -> Option<Vec<Fallen>> {
        let mut dice = Vec::new();
        for part in &pool.parts {
            match part {
                Part::Fallen(die) => dice.push(touch(self, *die)?),
                Part::Handful(handful @ Handful { keep: None, .. }) => {
                    dice.extend(self.throw(handful, touch)?)
                }
                Part::Handful(handful @ Handful { keep: Some((end, kept)), .. }) => {
                    let all = self.throw_all(&Pool::in_hand(Handful { keep: None, ..handful.clone() }))?;
                    for die in self.best_fallen(&all, *end, *kept)?.fallen() {
                        dice.push(touch(self, die)?);
                    }
                }
            }
        }
        Some(dice)
    }

    fn throw(&mut self, handful: &Handful, touch: Touch<'_, 'a>) -> Option<Vec<Fallen>> {
        let count = self.check(Fault::PoolSize, handful.count, handful.site)?;
        let (sides, custom) = match handful.is_listed {
            true => (Val::constant(handful.faces.len() as Bits), self.custom_kind(handful)),
            false => (handful.faces[0], 0),
        };
        let doubled = self.graph.arithmetic(Arithmetic::Add, sides, sides);
        let rank = self.graph.arithmetic(Arithmetic::Add, doubled, Val::constant(handful.explodes.into()));
        let like = Fallen { face: Val::FALSE, copies: Val::FALSE, rank, custom: Val::constant(custom) };
        if let Some(sides) = handful.heaps() {
            if self.target.has_heaps() {
                return Some(self.throw_heaps(&Handful { count, ..handful.clone() }, sides, like));
            }
            self.most_unheaped = self.most_unheaped.max(count.span.high);
        }
        let dice = (0..count.span.high).map(|position| {
            let copies = self.graph.compare(Comparison::Greater, count, Val::constant(position));
            let face = self.throw_one(handful, copies)?;
            touch(self, Fallen { face, copies, ..like })
        });
        dice.collect()
    }

    fn throw_one(&mut self, like: &Handful, wanted: Val) -> Option<Val> {
        let face =
            self.draw(&Handful { count: Val::TRUE, keep: None, ..like.clone() }, Reading::Sum, &[], wanted);
        Some(self.graph.plain(face))
    }

    fn custom_kind(&mut self, handful: &Handful) -> Bits {
        let Some(faces) = handful.faces.iter().map(|face| face.known()).collect() else {
            self.has_unrepeatable_die = true;
            return UNREPEATABLE;
        };
        let die = Die::custom(faces, handful.explodes);
        let known = self.custom_dice.iter().position(|known| *known == die);
        1 + known.unwrap_or_else(|| {
            self.custom_dice.push(die);
            self.custom_dice.len() - 1
        }) as Bits
    }

    /// The exact engine holds every die that is still needed. So dice that have fallen are sorted
    /// first, which leaves fewer states, and those in the hand are each rolled again as they fall.
    pub(super) fn reroll(
        &mut self,
        pool: &Pool,
        comparison: Comparison,
        targets: &[Val],
        site: Site,
    ) -> Option<Pool> {
        let thrown = if self.target.has_heaps() { Some(self.throw_all(pool)?) } else { None };
        let pool = thrown.as_ref().unwrap_or(pool);
        if let Some(heaps) = self.heaps_of(pool) {
            return self.reroll_heaps(heaps, comparison, targets, site);
        }
        self.require_single_dice(pool)?;
        let needs_sorting =
            self.target.is_exact() && pool.has_all_fallen() && pool.order != Some(End::Lowest);
        let sorted = needs_sorting.then(|| self.graph.sorted(pool));
        let dice = self.throw_each(sorted.as_ref().unwrap_or(pool), &mut |compiler, die| {
            let passes = compiler.graph.passing(die, comparison, targets);
            Some(Fallen { face: compiler.again(die, passes, site)?, ..die })
        })?;
        Some(Pool::of(dice, None))
    }

    /// The die's face, rolled again in the lanes where it is `wanted`: a draw for each kind that it may be.
    fn again(&mut self, die: Fallen, wanted: Val, site: Site) -> Option<Val> {
        let mut face = die.face;
        // In a loop the span may have no bound.
        let least = if self.has_unrepeatable_die { UNREPEATABLE } else { 0 };
        for custom in
            die.custom.span.low.max(least)..=die.custom.span.high.min(self.custom_dice.len() as Bits)
        {
            let is_custom = self.graph.compare(Comparison::Equal, die.custom, Val::constant(custom));
            let wanted = self.graph.and(wanted, is_custom);
            for (handful, is_kind) in self.kinds(die, custom, site)? {
                let wanted = self.graph.and(wanted, is_kind);
                if !wanted.is(false) {
                    let new = self.throw_one(&handful, wanted)?;
                    face = self.graph.select(wanted, new, face);
                }
            }
        }
        Some(face)
    }

    /// The kinds that a die with this `custom` value may be, each with the lanes in which it is.
    pub(super) fn kinds(&mut self, die: Fallen, custom: Bits, site: Site) -> Option<Vec<(Handful, Val)>> {
        let one = |faces: Rc<[Val]>, is_listed, explodes| Handful {
            count: Val::TRUE,
            faces,
            is_listed,
            explodes,
            keep: None,
            site,
        };
        if custom == UNREPEATABLE {
            let place = &self.program.sites[site.0 as usize];
            self.refusal = Some(
                Error::at(place, "a die whose faces vary within a contest cannot be rerolled")
                    .remedy("give the die fixed faces, and change what it shows afterwards"),
            );
            return None;
        }
        if let Some(Die { custom: Some(faces), explodes, .. }) = self.custom_dice.get((custom - 1) as usize) {
            return Some(vec![(
                one(faces.iter().map(|&face| Val::constant(face)).collect(), true, *explodes),
                Val::TRUE,
            )]);
        }
        let (sides, odd) = (
            self.apply(Op::Divide, die.rank, Val::constant(2), site)?,
            self.apply(Op::Mod, die.rank, Val::constant(2), site)?,
        );
        let (sides, explodes) = (self.graph.plain(sides), self.graph.plain(odd));
        let Some(real) = sides.span.overlap(Span::new(1, Bits::MAX)) else { return Some(Vec::new()) };
        let is_die = self.graph.compare(Comparison::Greater, sides, Val::FALSE);
        let is_plain = self.graph.not(explodes);
        let faces: Rc<[Val]> = Rc::new([Val::new(sides.node, real)]);
        Some(vec![
            (one(Rc::clone(&faces), false, false), self.graph.and(is_die, is_plain)),
            (one(faces, false, true), explodes),
        ])
    }
}
