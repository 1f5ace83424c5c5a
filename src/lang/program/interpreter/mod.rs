//! Runs a program once, a value at a time: for parameters' defaults, for whatever needs no dice,
//! and for `explain`.

mod choices;
mod dice;
mod lists;

use super::{
    Bits, ChoiceRequest, Comparison, Datum, Die, DrawRequest, End, Expr, Fault, Heading, Lifted, Loop, Op,
    Program, Remark, ScopeId, Site, Slot,
};
use crate::error::{Error, Place, Result};

/// What the interpreter leaves to its caller: rolling dice, and telling what happens.
pub trait EffectHandler {
    fn roll(&mut self, request: &RollRequest) -> Result<RollResult>;
    /// The position of the card that is drawn.
    fn draw(&mut self, request: &DrawRequest) -> Result<usize>;
    /// The code of the option that best play takes.
    fn choose(&mut self, request: &ChoiceRequest) -> Result<Bits>;
    /// A piece of this name has been given an identity. Any piece that had a later one is gone.
    fn identified(&mut self, _identity: Bits, _name: Bits) {}
    fn begin(&mut self, _remark: &Remark) {}
    /// `value` is `None` if a `return`, `break` or `continue` cut it short.
    fn end(&mut self, _remark: &Remark, _value: Option<&Datum>) {}
}

/// Dice to be rolled together. There is at least one.
pub struct RollRequest<'a> {
    pub dice: &'a [Die],
    pub keep: Option<(End, Bits)>,
    /// Whether only the total of the kept dice matters.
    pub summed: bool,
    pub place: &'a Place,
}

pub enum RollResult {
    /// One for each die.
    Faces(Vec<Bits>),
    /// Only for a roll that is summed.
    Total(Bits),
}

/// The handler of programs that have no dice.
pub struct NoDice;

impl EffectHandler for NoDice {
    fn roll(&mut self, _: &RollRequest) -> Result<RollResult> {
        unreachable!("only expressions with no dice are worked out ahead")
    }

    fn draw(&mut self, _: &DrawRequest) -> Result<usize> {
        unreachable!("only expressions with no decks are worked out ahead")
    }

    fn choose(&mut self, _: &ChoiceRequest) -> Result<Bits> {
        unreachable!("only expressions with no choices are worked out ahead")
    }
}

/// What came of working out a fixed part in one cell.
pub struct FixedValue {
    pub value: Result<Datum>,
    pub passes: Option<Passes>,
}

/// Some loop passes, and the loop that took the last of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passes {
    pub count: u32,
    pub site: Site,
}

impl Lifted {
    /// Those that a contest takes here.
    pub fn passes(self, fixed: &[FixedValue]) -> Option<Passes> {
        fixed[self.part].passes.filter(|_| self.is_origin)
    }
}

enum Stop {
    Leave(ScopeId, Datum),
    Error(Error),
}

type Flow<T = Datum> = std::result::Result<T, Stop>;

pub struct Interpreter<'a, P> {
    program: &'a Program,
    parameters: &'a [Datum],
    fixed: &'a [FixedValue],
    handler: &'a mut P,
    max_passes: u32,
    passes: Option<Passes>,
    /// The expressions evaluated so far.
    pub steps: usize,
    /// Past this many, no further pass of a loop is begun.
    pub most_steps: usize,
    slots: Vec<Datum>,
    remembered: Vec<Datum>,
    /// As [`Fault::Nested`].
    nested: Bits,
    /// The measures reached so far; it may be shorter than their number.
    pub measures: Vec<Option<Bits>>,
}

impl<'a, P: EffectHandler> Interpreter<'a, P> {
    pub fn new(program: &'a Program, parameters: &'a [Datum], handler: &'a mut P, max_passes: u32) -> Self {
        Self {
            program,
            parameters,
            fixed: &[],
            handler,
            max_passes,
            passes: None,
            steps: 0,
            most_steps: usize::MAX,
            slots: Vec::new(),
            remembered: Vec::new(),
            nested: 1,
            measures: Vec::new(),
        }
    }

    /// For a program whose fixed parts have been lifted out.
    pub fn with_fixed(self, fixed: &'a [FixedValue]) -> Self {
        Self { fixed, ..self }
    }

    /// Works out a fixed part, which may read the `earlier` ones.
    pub fn fixed_part(mut self, part: &Expr, earlier: &'a [FixedValue]) -> FixedValue {
        self.fixed = earlier;
        FixedValue { value: self.run(part), passes: self.passes }
    }

    pub fn run(&mut self, expr: &Expr) -> Result<Datum> {
        match self.evaluate(expr) {
            Ok(value) | Err(Stop::Leave(_, value)) => Ok(value),
            Err(Stop::Error(error)) => Err(error),
        }
    }

    fn check(&self, fault: Fault, value: Bits, site: Site) -> Flow<Bits> {
        check(self.program, fault, value, site)
    }

    fn apply(&self, op: Op, a: Bits, b: Bits, site: Site) -> Flow<Bits> {
        op.apply(a, b).map_err(|fault| Stop::Error(self.program.error(fault, 0, site)))
    }

    fn bits(&mut self, expr: &Expr) -> Flow<Bits> {
        Ok(self.evaluate(expr)?.bits())
    }

    fn bind(&mut self, slot: Slot, value: Datum) {
        self.slots.resize(slot, Datum::NOTHING);
        self.slots.push(value);
    }

    fn evaluate(&mut self, expr: &Expr) -> Flow {
        self.steps += 1;
        Ok(match expr {
            Expr::Nothing => Datum::NOTHING,
            Expr::Literal(bits) => Datum::One(*bits),
            Expr::Parameter(id) => self.parameters[id.0].clone(),
            Expr::Fixed(lifted) | Expr::Require(lifted) => {
                let value = self.fixed[lifted.part].value.clone().map_err(Stop::Error)?;
                lifted.passes(self.fixed).map_or(Ok(()), |passes| self.count_passes(passes))?;
                value
            }
            Expr::Local(slot) => self.slots[*slot].clone(),
            Expr::Chain(first, links) => {
                let mut value = self.bits(first)?;
                for link in links {
                    let right = self.bits(&link.right)?;
                    value = self.apply(link.op, value, right, link.site)?;
                }
                Datum::One(value)
            }
            Expr::Until(stop, terms) => {
                for term in terms {
                    if self.bits(term)? == Bits::from(*stop) {
                        return Ok(Datum::One((*stop).into()));
                    }
                }
                Datum::One((!*stop).into())
            }
            Expr::Among(value, test, list) => {
                let (value, list) = (self.bits(value)?, self.evaluate(list)?);
                Datum::One(position(&list, *test, value).is_some().into())
            }
            Expr::Step(list, test, value, site) => {
                let (list, value) = (self.evaluate(list)?, self.bits(value)?);
                let length = list.entries().len();
                let found = position(&list, *test, value).unwrap_or(length);
                Datum::One(self.check(Fault::PastTable(length as u32), found as Bits, *site)?)
            }
            Expr::List(entries) => {
                Datum::List(entries.iter().map(|entry| self.evaluate(entry)).collect::<Flow<_>>()?)
            }
            Expr::Entry(list, index, site) => {
                let (list, index) = (self.evaluate(list)?, self.bits(index)?);
                list.entries()[self.index(&list, index, *site)?].clone()
            }
            Expr::Block(_, items) => items.iter().try_fold(Datum::NOTHING, |_, item| self.evaluate(item))?,
            Expr::If(arms, otherwise) => {
                for (condition, arm) in arms {
                    if self.bits(condition)? != 0 {
                        return self.evaluate(arm);
                    }
                }
                self.evaluate(otherwise)?
            }
            Expr::Scope(scope, inside) => match self.evaluate(inside) {
                Err(Stop::Leave(left, value)) if left == *scope => value,
                other => other?,
            },
            Expr::Leave(scope, value) => return Err(Stop::Leave(*scope, self.evaluate(value)?)),
            Expr::Measured(measure) => Datum::One(self.measured(*measure).unwrap_or(0)),
            Expr::Reached(measure) => Datum::One(self.measured(*measure).is_some().into()),
            Expr::Fail(fault, site) => return Err(Stop::Error(self.program.error(*fault, 0, *site))),
            Expr::Roll(roll) => self.roll(roll, false)?,
            Expr::Join(parts) => self.join(parts)?,
            Expr::Field(whole, field) => self.evaluate(whole)?.entries()[*field].clone(),
            Expr::OfList(list, op, site) => {
                let list = self.evaluate(list)?;
                op.apply(list.entries(), |fault, value| self.check(fault, value, *site))?
            }
            Expr::Each(each) => self.each(each)?,
            Expr::Identify(values) => self.identify(values)?,
            Expr::Change(change) => self.change(change)?,
            Expr::Deck(slot, op, cards, site) => self.deck(*slot, *op, cards, *site)?,
            Expr::Check(fault, value, site) => {
                let value = self.bits(value)?;
                Datum::One(self.check(*fault, value, *site)?)
            }
            Expr::Pool(pool, op, argument, site) => self.pool(pool, *op, argument, *site)?,
            Expr::Choose(choice) => Datum::One(self.choose(choice)?),
            Expr::Remember(number, value) => {
                let value = self.evaluate(value)?;
                self.remember(*number, value.clone());
                value
            }
            Expr::Recall(number) => self.remembered[*number].clone(),
            Expr::Earn(..) => unreachable!("only the solver of best play is given these"),
            Expr::Told(remark, inside) => {
                let remark = &self.program.remarks[*remark];
                self.handler.begin(remark);
                let value = self.evaluate(inside);
                self.handler.end(remark, value.as_ref().ok());
                match value {
                    Err(Stop::Error(error)) => return Err(Stop::Error(error.or_at(&remark.place))),
                    other => other?,
                }
            }
            Expr::Let { .. } | Expr::Unpack(..) | Expr::Assign { .. } | Expr::Measure(..) | Expr::Loop(_) => {
                self.perform(expr)?;
                Datum::NOTHING
            }
        })
    }

    fn measured(&self, measure: usize) -> Option<Bits> {
        self.measures.get(measure).copied().flatten()
    }

    fn perform(&mut self, statement: &Expr) -> Flow<()> {
        match statement {
            Expr::Let { slot, variable, value, site, .. } => {
                let value = self.evaluate(value)?;
                if !self.program.read_once[*variable] {
                    self.check_kept(&value, *site)?;
                }
                self.bind(*slot, value);
            }
            Expr::Unpack(first, list) => {
                let list = self.evaluate(list)?;
                (*first..).zip(list.entries()).for_each(|(slot, entry)| self.bind(slot, entry.clone()));
            }
            Expr::Assign { slot, indexes, value, site } => {
                let indexes: Vec<Bits> = indexes.iter().map(|index| self.bits(index)).collect::<Flow<_>>()?;
                let value = self.evaluate(value)?;
                self.check_kept(&value, *site)?;
                self.slots[*slot] = self.replaced(&self.slots[*slot], &indexes, value, *site)?;
            }
            Expr::Measure(measure, value) => {
                let value = self.bits(value)?;
                self.measures.resize(self.program.measures, None);
                self.measures[*measure] = Some(value);
            }
            Expr::Loop(repeat) => self.repeat(repeat)?,
            _ => unreachable!("only statements are performed"),
        }
        Ok(())
    }

    fn check_kept(&self, value: &Datum, site: Site) -> Flow<()> {
        if let Datum::Pool(faces) = value {
            self.check(Fault::PoolSize, faces.len() as Bits, site)?;
        }
        Ok(())
    }

    fn index(&self, list: &Datum, index: Bits, site: Site) -> Flow<usize> {
        Ok(self.check(Fault::Index(list.entries().len() as u32), index, site)? as usize)
    }

    fn replaced(&self, old: &Datum, indexes: &[Bits], value: Datum, site: Site) -> Flow {
        let [index, deeper @ ..] = indexes else { return Ok(value) };
        let index = self.index(old, *index, site)?;
        let mut entries = old.entries().to_vec();
        entries[index] = self.replaced(&entries[index], deeper, value, site)?;
        Ok(Datum::List(entries.into()))
    }

    fn repeat(&mut self, repeat: &Loop) -> Flow<()> {
        match &repeat.heading {
            Heading::While(condition) => {
                while self.bits(condition)? != 0 {
                    self.pass(repeat)?;
                }
            }
            Heading::For { slot, ends: [from, to, by] } => {
                let (mut counter, to, by) = (self.bits(from)?, self.bits(to)?, self.bits(by)?);
                self.check(Fault::ZeroStep, by.abs(), repeat.site)?;
                while if by > 0 { counter <= to } else { counter >= to } {
                    (*slot..).zip([counter, to, by]).for_each(|(slot, end)| self.bind(slot, Datum::One(end)));
                    self.pass(repeat)?;
                    counter += by;
                }
            }
        }
        Ok(())
    }

    fn count_passes(&mut self, Passes { count, site }: Passes) -> Flow<()> {
        let total = Bits::from(count) + self.passes.map_or(0, |before| before.count.into());
        let count = self.check(Fault::Passes(self.max_passes), total, site)? as u32;
        self.passes = Some(Passes { count, site });
        Ok(())
    }

    fn pass(&mut self, repeat: &Loop) -> Flow {
        self.count_passes(Passes { count: 1, site: repeat.site })?;
        self.check_work(repeat.site)?;
        self.evaluate(&repeat.body)
    }

    fn check_work(&self, site: Site) -> Flow<()> {
        if self.steps > self.most_steps {
            let place = &self.program.sites[site.0 as usize];
            let error =
                Error::at(place, "this loop is too much work for a default or a setting, and may never end");
            return Err(Stop::Error(error.remedy("see that it ends, or call it from a contest")));
        }
        Ok(())
    }
}

fn check(program: &Program, fault: Fault, value: Bits, site: Site) -> Flow<Bits> {
    fault.check(value).map_err(|fault| Stop::Error(program.error(fault, value, site)))
}

/// Of the first entry for which the test against a value holds.
fn position(list: &Datum, test: Op, value: Bits) -> Option<usize> {
    let mut entries = list.entries().iter();
    match test {
        // A row is found by its name in every cell of a sweep, among thousands.
        Op::Compare(Comparison::Equal) => {
            entries.position(|entry| matches!(entry, Datum::One(bits) if *bits == value))
        }
        _ => entries.position(|entry| test.apply(entry.bits(), value) == Ok(1)),
    }
}
