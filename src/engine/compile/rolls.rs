//! Rolls whose dice need not be told apart, each of which is one draw.

use std::rc::Rc;

use smallvec::smallvec;

use super::Compiler;
use super::pools::{Part, Pool};
use super::val::{Sym, Val};
use crate::engine::dice::{Form, Meter, Question, Reading, Spans};
use crate::engine::kernel::{Action, Arithmetic, Operand};
use crate::engine::span::Span;
use crate::lang::program::{Bits, End, Fault, MAX_DICE, MAX_KEPT, Roll, Site};

/// Dice that are still in the hand. Nothing depends on when they fall, so they wait until it is
/// known what is asked of them.
#[derive(Clone, Debug)]
pub struct Handful {
    pub count: Val,
    /// The number of sides alone, or each listed face.
    pub faces: Rc<[Val]>,
    pub is_listed: bool,
    pub explodes: bool,
    pub keep: Option<(End, Val)>,
    pub site: Site,
}

impl Handful {
    fn question(&self, reading: Reading, extras: &[Val]) -> (Form, Vec<Val>) {
        let listed = if self.is_listed { self.faces.len() as u32 } else { 0 };
        let arguments = [self.count].iter().chain(&*self.faces).chain(extras).copied().collect();
        (Form { listed, explodes: self.explodes, reading }, arguments)
    }
}

impl Compiler<'_> {
    pub(super) fn roll(&mut self, roll: &Roll) -> Option<Sym> {
        let site = roll.site;
        let (count, faces) = (self.plain(&roll.count)?, self.evaluate(&roll.faces)?);
        let kept = match &roll.keep {
            Some((end, kept)) => Some((*end, self.plain(kept)?)),
            None => None,
        };
        let count = self.check(Fault::DiceCount, count, site)?;
        let is_listed = matches!(faces, Sym::List(_));
        let mut faces: Vec<Val> = faces.entries().iter().map(|face| self.graph.plain(face.val())).collect();
        if !is_listed {
            faces[0] = self.check(Fault::Sides, faces[0], site)?;
        }
        if roll.explodes {
            let mut extreme =
                |op| faces.iter().fold(faces[0], |extreme, &face| self.graph.arithmetic(op, extreme, face));
            let (low, top) =
                (if is_listed { extreme(Arithmetic::Min) } else { Val::TRUE }, extreme(Arithmetic::Max));
            let spread = self.graph.arithmetic(Arithmetic::Subtract, top, low);
            self.check(Fault::EndlessDie, spread, site)?;
        }
        let keep = match kept {
            Some((end, kept)) => Some((end, self.check(Fault::KeptCount, kept, site)?)),
            None => None,
        };
        let handful = Handful { count, faces: faces.into(), is_listed, explodes: roll.explodes, keep, site };
        Some(Sym::Pool(Rc::new(Pool::in_hand(handful))))
    }

    /// One draw, for the lanes of the path in which `wanted` holds.
    pub(super) fn draw(&mut self, handful: &Handful, reading: Reading, extras: &[Val], wanted: Val) -> Val {
        let (form, mut arguments) = handful.question(reading, extras);
        if !self.target.is_exact() {
            self.clamp_extras(handful, reading, &mut arguments[1 + handful.faces.len()..]);
            if let Some(drawn) = self.draw_from_table(form, &arguments) {
                return drawn;
            }
        }
        let span =
            self.span_of_law(form, &arguments).unwrap_or_else(|| widest_span(handful, reading, extras));
        let mask = self.graph.and(self.mask, wanted);
        let inputs = [mask].iter().chain(&arguments).map(|val| val.operand()).collect();
        Val::new(self.graph.add(Action::Roll(form), inputs), span)
    }

    /// One draw in place of sorting a pool's dice, if they are all still in one hand and that is better.
    pub(super) fn draw_ranked(&mut self, pool: &Pool, reading: Reading, extras: &[Val]) -> Option<Val> {
        let [Part::Handful(handful @ Handful { keep: None, .. })] = &pool.parts[..] else { return None };
        if handful.count.span.high > MAX_KEPT {
            return None;
        }
        if self.target.is_exact() {
            return Some(self.draw(handful, reading, extras, Val::TRUE));
        }
        let (form, arguments) = handful.question(reading, extras);
        self.draw_from_table(form, &arguments)
    }

    /// Brings extras to the values that make a difference, so that they need few rows.
    fn clamp_extras(&mut self, handful: &Handful, reading: Reading, extras: &mut [Val]) {
        let sides = handful.faces[0].span;
        let matters = match reading {
            Reading::Best(_) => Span::new(0, handful.count.span.high),
            Reading::Count(_) if handful.is_listed => return,
            // So deep an explosion is rarer than 2⁻⁴⁸.
            Reading::Count(_) if handful.explodes => {
                Span::new(0, sides.high * (1 + 48 / Bits::from(sides.low.max(2).ilog2())))
            }
            Reading::Count(_) => Span::new(0, sides.high + 1),
            Reading::Sum | Reading::Nth | Reading::LargestSet => return,
        };
        for extra in extras.iter_mut().filter(|extra| extra.span.count() > 16) {
            *extra = self.graph.arithmetic(Arithmetic::Max, *extra, Val::constant(matters.low));
            *extra = self.graph.arithmetic(Arithmetic::Min, *extra, Val::constant(matters.high));
        }
    }

    fn draw_from_table(&mut self, form: Form, arguments: &[Val]) -> Option<Val> {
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
        let table = self.dice.table(form, spans.clone())?;
        let span = Span::new(table.first, table.last);
        if !span.is_within(Span::new(i32::MIN.into(), i32::MAX.into())) {
            return None;
        }
        let row = self.graph.position(&digits);
        let values = table.values.clone();
        let table = self.tables.entry((form, spans)).insert_entry(table).index();
        // Paths that have no lane in common can use the same draw, and do so where their numbers agree.
        let inputs = smallvec![row.operand(), Operand::Constant(self.draws)];
        self.draws += 1;
        let outcome = Val::new(self.graph.share(Action::Draw(table as u32), inputs), span);
        Some(values.map_or(outcome, |values| self.graph.tabled(outcome, values)))
    }

    /// The span of a question that is the same in every lane, if its law is quickly found.
    fn span_of_law(&mut self, form: Form, arguments: &[Val]) -> Option<Span> {
        const QUICKLY: u64 = 100_000;
        let arguments = arguments.iter().map(|argument| argument.known()).collect::<Option<_>>()?;
        let is_whole_law = self.target.is_exact() && form.reading == Reading::Sum;
        let law = is_whole_law
            .then(|| self.dice.law(&Question { form, arguments }, &mut Meter::new(QUICKLY)).ok())??;
        Some(Span::new(law.low(), law.high()))
    }
}

fn widest_span(handful: &Handful, reading: Reading, extras: &[Val]) -> Span {
    let count = handful.count.span;
    let faces = handful.faces.iter().map(|face| face.span).reduce(Span::hull).unwrap_or(Span::ANY);
    let face = if handful.is_listed { faces } else { Span::new(1, faces.high) };
    let die = if handful.explodes { face.times(Span::new(1, Bits::MAX)) } else { face };
    match reading {
        Reading::Count(_) | Reading::LargestSet => Span::new(0, count.high),
        Reading::Nth => die,
        Reading::Sum => count.times(die),
        Reading::Best(_) => {
            Span::new(count.low.min(extras[0].span.low), count.high.min(extras[0].span.high)).times(die)
        }
    }
}
