//! Rolls whose dice need not be told apart, each of which is one draw.

use std::rc::Rc;

use super::Compiler;
use super::pools::{Part, Pool};
use super::scalar::Scalar;
use super::symbol::Symbol;
use crate::engine::dice::{QueryShape, Spans, Statistic};
use crate::engine::kernel::{Action, Arithmetic, Operand};
use crate::engine::span::Span;
use crate::lang::program::{Bits, End, Fault, MAX_DICE, MAX_KEPT, Roll, Site};

/// Dice that are rolled lazily. Nothing depends on when that is, so they wait until it is
/// known what is asked of them.
#[derive(Clone, Debug)]
pub struct PendingRoll {
    pub count: Scalar,
    /// The number of sides alone, or each listed face.
    pub faces: Rc<[Scalar]>,
    pub is_listed: bool,
    pub explodes: bool,
    pub keep: Option<(End, Scalar)>,
    /// For the new dice of an explosion, which are known to show one of these faces of some other die.
    pub part_of: Option<WholeDie>,
    pub site: Site,
}

#[derive(Clone, Copy, Debug)]
pub struct WholeDie {
    // These two are as a [`Rolled`](super::pools::Rolled) has them.
    pub rank: Bits,
    pub custom: Bits,
    /// The places of the pool that others take.
    pub beside: Bits,
}

impl PendingRoll {
    pub fn plain(count: Scalar, sides: Scalar, site: Site) -> Self {
        Self {
            count,
            faces: Rc::new([sides]),
            is_listed: false,
            explodes: false,
            keep: None,
            part_of: None,
            site,
        }
    }

    fn query(&self, statistic: Statistic, extras: &[Scalar]) -> (QueryShape, Vec<Scalar>) {
        let listed = if self.is_listed { self.faces.len() as u32 } else { 0 };
        let arguments = [self.count].iter().chain(&*self.faces).chain(extras).copied().collect();
        (QueryShape { listed, explodes: self.explodes, statistic }, arguments)
    }
}

impl Compiler<'_> {
    pub(super) fn roll(&mut self, roll: &Roll) -> Option<Symbol> {
        let site = roll.site;
        let (count, faces) = (self.plain(&roll.count)?, self.evaluate(&roll.faces)?);
        let kept = match &roll.keep {
            Some((end, kept)) => Some((*end, self.plain(kept)?)),
            None => None,
        };
        let count = self.check(Fault::DiceCount, count, site)?;
        let is_listed = matches!(faces, Symbol::List(_));
        let mut faces: Vec<Scalar> =
            self.sure_entries(&faces, site)?.into_iter().map(|face| self.graph.plain(face)).collect();
        if is_listed {
            self.check(Fault::Sides, Scalar::constant(faces.len() as Bits), site)?;
        } else {
            faces[0] = self.check(Fault::Sides, faces[0], site)?;
        }
        if roll.explodes {
            let mut extreme =
                |op| faces.iter().fold(faces[0], |extreme, &face| self.graph.arithmetic(op, extreme, face));
            let (low, top) =
                (if is_listed { extreme(Arithmetic::Min) } else { Scalar::TRUE }, extreme(Arithmetic::Max));
            let spread = self.graph.arithmetic(Arithmetic::Subtract, top, low);
            self.check(Fault::EndlessDie, spread, site)?;
        }
        let keep = match kept {
            Some((end, kept)) => Some((end, self.check(Fault::KeptCount, kept, site)?)),
            None => None,
        };
        let pending = PendingRoll {
            count,
            faces: faces.into(),
            is_listed,
            explodes: roll.explodes,
            keep,
            part_of: None,
            site,
        };
        Some(Symbol::Pool(Rc::new(Pool::pending(pending))))
    }

    /// One draw, for the lanes of the path in which `wanted` holds.
    pub(super) fn draw(
        &mut self,
        pending: &PendingRoll,
        statistic: Statistic,
        extras: &[Scalar],
        wanted: Scalar,
    ) -> Scalar {
        if statistic == Statistic::Sum
            && let Some(face) = self.face_of_one_die(pending)
        {
            return face;
        }
        let (shape, mut arguments) = pending.query(statistic, extras);
        if !self.target.is_exact() {
            self.clamp_extras(pending, statistic, &mut arguments[1 + pending.faces.len()..]);
            if let Some(drawn) = self.draw_from_table(shape, &arguments) {
                return drawn;
            }
        }
        let span = shape.span(|index| arguments[index].span);
        let mask = self.graph.and(self.mask, wanted);
        let inputs = [mask].iter().chain(&arguments).map(|scalar| scalar.operand()).collect();
        Scalar::new(self.graph.add(Action::Roll(shape), inputs), span)
    }

    /// One draw in place of sorting a pool's dice, if they are all of one pending roll and that is better.
    pub(super) fn draw_ranked(
        &mut self,
        pool: &Pool,
        statistic: Statistic,
        extras: &[Scalar],
    ) -> Option<Scalar> {
        let [Part::Pending(pending @ PendingRoll { keep: None, .. })] = &pool.parts[..] else { return None };
        if pending.count.span.high > MAX_KEPT {
            return None;
        }
        if self.target.is_exact() {
            return Some(self.draw(pending, statistic, extras, Scalar::TRUE));
        }
        let (shape, arguments) = pending.query(statistic, extras);
        self.draw_from_table(shape, &arguments)
    }

    /// Brings extras to the values that make a difference, so that they need few rows.
    fn clamp_extras(&mut self, pending: &PendingRoll, statistic: Statistic, extras: &mut [Scalar]) {
        let (shape, arguments) = pending.query(statistic, &[]);
        let Some(matters) = statistic.extras_that_matter(shape.roll_spans(|index| arguments[index].span))
        else {
            return;
        };
        for extra in extras.iter_mut().filter(|extra| extra.span.count() > 16) {
            *extra = self.graph.arithmetic(Arithmetic::Max, *extra, Scalar::constant(matters.low));
            *extra = self.graph.arithmetic(Arithmetic::Min, *extra, Scalar::constant(matters.high));
        }
    }

    fn draw_from_table(&mut self, shape: QueryShape, arguments: &[Scalar]) -> Option<Scalar> {
        /// Wide spans are rounded up to this, so that neighbouring cells share their large tables.
        const STRIDE: Bits = 8;
        let rounded = |span: Span| match span.count() {
            count @ 9..=MAX_DICE => {
                Span::new(span.low, span.low + (count + STRIDE - 1) / STRIDE * STRIDE - 1)
            }
            _ => span,
        };
        let digits: Vec<_> = arguments.iter().map(|&argument| (argument, rounded(argument.span))).collect();
        let spans: Spans = digits.iter().map(|(_, span)| (span.low, span.high)).collect();
        let table = self.dice.table(shape, spans.clone())?;
        let span = Span::new(table.first, table.last);
        if !span.is_within(Span::new(i32::MIN.into(), i32::MAX.into())) {
            return None;
        }
        let row = self.graph.position(&digits);
        let values = table.values.clone();
        let table = self.tables.entry((shape, spans)).insert_entry(table).index();
        // Paths that have no lane in common can use the same draw, and do so where their numbers agree.
        let inputs = [row.operand(), Operand::Constant(self.draws)].into();
        self.draws += 1;
        let outcome = Scalar::new(self.graph.value_numbered(Action::Draw(table as u32), inputs), span);
        Some(values.map_or(outcome, |values| self.graph.tabled(outcome, values)))
    }
}
