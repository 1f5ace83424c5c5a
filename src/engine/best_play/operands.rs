//! Marking the values that wait in an expression while a choice is made, as the die does in `d6 + choose(…)`.

use crate::lang::program::{Bits, Datum, Expr, FixedValue, Heading, IDENTITY, PoolOp, Slot};

/// What is known of a [remembered](Expr::Remember) value.
#[derive(Clone, Copy, Default)]
pub struct Operand {
    /// The variable that it is a copy of.
    pub slot: Option<Slot>,
    /// How many lists deep its pieces lie, if it has some.
    pub depth: Option<usize>,
}

pub struct Marker<'a> {
    fixed: &'a [FixedValue],
    /// By their numbers.
    pub operands: Vec<Operand>,
    pub choices: usize,
    /// Whether some die is rolled again, so that its kind matters.
    pub rolls_again: bool,
}

pub fn constant(expr: &Expr, fixed: &[FixedValue]) -> Option<Bits> {
    match expr {
        Expr::Literal(bits) => Some(*bits),
        Expr::Fixed(lifted) => match fixed[lifted.part] {
            FixedValue { value: Ok(Datum::One(bits)), passes: None } => Some(bits),
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Marker<'a> {
    /// Also numbers the choices, and drops the branches that the cell rules out.
    pub fn mark(body: &mut Expr, fixed: &'a [FixedValue]) -> Self {
        let mut marker = Self { fixed, operands: Vec::new(), choices: 0, rolls_again: false };
        marker.visit(body);
        marker
    }

    /// Tells whether it has a choice.
    fn visit(&mut self, expr: &mut Expr) -> bool {
        if let Expr::If(arms, otherwise) = expr {
            arms.retain(|(condition, _)| constant(condition, self.fixed) != Some(0));
            if let Some(sure) =
                arms.iter().position(|(condition, _)| constant(condition, self.fixed).is_some())
            {
                **otherwise = arms.drain(sure..).next().expect("it is there").1;
            }
        }
        let mut has_choice = Vec::new();
        expr.each_part(&mut |part| has_choice.push(self.visit(part)));
        let last_choice = |parts: &[bool]| parts.iter().rposition(|&has| has).unwrap_or(0);
        let mut waiting = match expr {
            Expr::Choose(choice) => {
                choice.number = self.choices;
                self.choices += 1;
                return true;
            }
            Expr::Chain(first, links) => {
                let mut done = 0;
                for link in (0..links.len()).filter(|link| has_choice[link + 1]) {
                    if link > done {
                        **first = Expr::Chain(std::mem::take(first), links.drain(..link - done).collect());
                    }
                    self.remember(first);
                    done = link;
                }
                0
            }
            Expr::Each(each) => {
                each.progress = has_choice[1].then(|| self.number(Operand::default()));
                0
            }
            Expr::Loop(repeat) if matches!(repeat.heading, Heading::For { .. }) => {
                last_choice(&has_choice[..3])
            }
            Expr::Block(..) | Expr::If(..) | Expr::Until(..) | Expr::Loop(_) => 0,
            _ => last_choice(&has_choice),
        };
        self.rolls_again |= matches!(expr, Expr::Pool(_, PoolOp::Reroll(_) | PoolOp::Explode(_), ..));
        expr.each_part(&mut |part| {
            if waiting > 0 {
                self.remember(part);
                waiting -= 1;
            }
        });
        has_choice.contains(&true)
    }

    fn number(&mut self, operand: Operand) -> usize {
        self.operands.push(operand);
        self.operands.len() - 1
    }

    fn remember(&mut self, value: &mut Expr) {
        let operand = match value {
            Expr::Nothing | Expr::Literal(_) | Expr::Fixed(_) => return,
            Expr::Local(slot) => Operand { slot: Some(*slot), depth: None },
            Expr::Identify(values) => Operand { slot: None, depth: Some(values[0].1) },
            // An identity means nothing without its piece.
            Expr::Field(piece, IDENTITY) if matches!(**piece, Expr::Identify(_)) => {
                return self.remember(piece);
            }
            _ => Operand::default(),
        };
        *value = Expr::Remember(self.number(operand), Box::new(std::mem::take(value)));
    }
}
