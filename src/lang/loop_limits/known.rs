//! The abstract values.

use super::term::Term;
use crate::lang::ParameterId;
use crate::lang::program::{Bits, Op};

/// A limit goes by the parameters that it is worked out from.
pub type LimitName = Vec<ParameterId>;

/// What is known of a value in every contest.
#[derive(Clone, Default, PartialEq)]
pub enum Known {
    /// No path gives one.
    Nothing,
    Fixed(Term),
    /// One of some literals, each with the limit that must have been reached for it, if any.
    Among(Vec<(Bits, Option<LimitName>)>),
    /// It is `most` only if the limit was reached, or if `most` is 1 or less.
    Passes {
        most: Term,
        limit: LimitName,
    },
    Several(Vec<Known>),
    #[default]
    Unknown,
}

impl Known {
    pub fn term(&self) -> Option<Term> {
        match self {
            Self::Fixed(term) => Some(term.clone()),
            Self::Among(values) if let [(number, _)] = values[..] => Some(Term::number(number)),
            _ => None,
        }
    }

    /// Widens this to cover another value too.
    pub fn join(&mut self, other: Self) {
        *self = match (std::mem::take(self), other) {
            (one, other) if one == other => one,
            (Self::Nothing, known) | (known, Self::Nothing) => known,
            (passes @ Self::Passes { .. }, Self::Among(values))
            | (Self::Among(values), passes @ Self::Passes { .. })
                if values.iter().all(|&(number, _)| number <= 1) =>
            {
                passes
            }
            (Self::Among(mut values), Self::Among(more)) => {
                for (bits, limit) in more {
                    match values.iter_mut().find(|known| known.0 == bits) {
                        Some(known) => drop(known.1.take_if(|own| Some(&*own) != limit.as_ref())),
                        None => values.push((bits, limit)),
                    }
                }
                Self::Among(values)
            }
            (Self::Several(mut parts), Self::Several(others)) if parts.len() == others.len() => {
                parts.iter_mut().zip(others).for_each(|(part, other)| part.join(other));
                Self::Several(parts)
            }
            _ => Self::Unknown,
        };
    }
}

pub fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Min | Op::Max)
}

pub fn arithmetic(left: &Known, op: Op, right: &Known) -> Option<Known> {
    Some(match (left, op) {
        (Known::Passes { most, limit }, Op::Add | Op::Subtract) => {
            Known::Passes { most: most.apply(op, &right.term()?)?, limit: limit.clone() }
        }
        _ => Known::Fixed(left.term()?.apply(op, &right.term()?)?),
    })
}
