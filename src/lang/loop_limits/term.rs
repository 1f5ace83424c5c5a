//! Numbers that the parameters fix.

use crate::lang::program::{Bits, Op};
use crate::lang::{ParameterId, Situation};
use crate::value::Value;

/// Arithmetic on whole numbers and parameters.
#[derive(Clone, PartialEq)]
pub struct Term(Vec<Postfix>);

#[derive(Clone, Copy, PartialEq)]
enum Postfix {
    Number(Bits),
    Parameter(ParameterId),
    Apply(Op),
}

impl Term {
    /// Without a bound, a chain of `let`s could double a term's length with each line.
    const LONGEST: usize = 32;

    pub fn value(&self, situation: &Situation) -> Option<i64> {
        let mut stack = Vec::new();
        for &part in &self.0 {
            let value = match part {
                Postfix::Number(number) => number,
                Postfix::Parameter(id) if let Value::Whole(number) = situation.value(id) => number.into(),
                Postfix::Parameter(_) => return None,
                Postfix::Apply(op) => {
                    let right = stack.pop()?;
                    op.apply(stack.pop()?, right).ok()?
                }
            };
            stack.push(value);
        }
        stack.pop()
    }

    pub fn parameters(&self) -> Vec<ParameterId> {
        let named =
            self.0.iter().filter_map(|part| if let Postfix::Parameter(id) = part { Some(*id) } else { None });
        named.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn parameter(id: ParameterId) -> Self {
        Self(vec![Postfix::Parameter(id)])
    }

    pub(super) fn number(number: Bits) -> Self {
        Self(vec![Postfix::Number(number)])
    }

    /// Added numbers gather at the end, so that `n - 1 + 1` equals `n`.
    pub(super) fn apply(&self, op: Op, right: &Self) -> Option<Self> {
        use Postfix::{Apply, Number};
        let parts = match (&self.0[..], op, &right.0[..]) {
            (&[Number(a)], _, &[Number(b)]) => vec![Number(op.apply(a, b).ok()?)],
            (_, Op::Add, [Number(0)]) => self.0.clone(),
            (_, Op::Subtract, &[Number(b)]) => return self.apply(Op::Add, &Self::number(b.checked_neg()?)),
            ([Number(_)], Op::Add, _) => return right.apply(op, self),
            (&[ref rest @ .., Number(a), Apply(Op::Add)], Op::Add, &[Number(b)]) => {
                return Self(rest.to_vec()).apply(op, &Self::number(a.checked_add(b)?));
            }
            (left, _, right) => [left, right, &[Apply(op)]].concat(),
        };
        (parts.len() <= Self::LONGEST).then_some(Self(parts))
    }
}
