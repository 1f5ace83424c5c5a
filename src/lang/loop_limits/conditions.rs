//! What a condition says of how a loop ended.

use super::known::{Known, LimitName};
use super::term::Term;
use super::walker::Walker;
use crate::lang::program::{Comparison, Expr, Link, Op, Slot};

/// A comparison of a variable with a term.
#[derive(Clone, PartialEq)]
pub struct Test {
    pub slot: Slot,
    version: usize,
    pub comparison: Comparison,
    pub term: Term,
}

/// A loop has ended: at its limit, or else one of `exits` holds. `None` is an exit that is no [`Test`].
#[derive(Clone)]
pub struct Ended {
    pub limit: LimitName,
    pub exits: Vec<Option<Test>>,
}

impl Ended {
    pub fn reached(self) -> Option<LimitName> {
        self.exits.is_empty().then_some(self.limit)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Joined {
    And,
    Or,
}

impl Walker {
    /// What is known of the last loop's end where a condition holds, or fails.
    pub fn assuming(&self, condition: &Expr, holds: bool) -> Option<Ended> {
        let mut ended = self.ended.clone();
        for test in self.tests(condition, holds, Joined::And).into_iter().flatten() {
            if let Known::Passes { most, limit } = self.read(test.slot)
                && most == test.term
                && matches!(test.comparison, Comparison::AtLeast | Comparison::Equal)
            {
                return Some(Ended { limit, exits: Vec::new() });
            }
            let refuted = Some(Test { comparison: opposite(test.comparison), ..test });
            ended.iter_mut().for_each(|ended| ended.exits.retain(|exit| *exit != refuted));
        }
        ended
    }

    /// That a condition holds, or fails, as some tests joined by `and` or by `or`.
    pub fn tests(&self, condition: &Expr, holds: bool, joined: Joined) -> Vec<Option<Test>> {
        match condition {
            Expr::Until(is_or, terms) if (*is_or == holds) == (joined == Joined::Or) => {
                terms.iter().flat_map(|term| self.tests(term, holds, joined)).collect()
            }
            Expr::Chain(first, links) => self.tests_of_chain(first, links, holds, joined),
            &Expr::Local(slot) => {
                vec![self.test(
                    slot,
                    if holds { Comparison::NotEqual } else { Comparison::Equal },
                    Term::number(0),
                )]
            }
            _ => vec![None],
        }
    }

    fn tests_of_chain(&self, first: &Expr, links: &[Link], holds: bool, joined: Joined) -> Vec<Option<Test>> {
        match links {
            [] => self.tests(first, holds, joined),
            // `not`
            [inner @ .., Link { op: Op::Compare(Comparison::Equal), right: Expr::Literal(0), .. }] => {
                self.tests_of_chain(first, inner, !holds, joined)
            }
            [Link { op: Op::Compare(comparison), right, .. }] => {
                let comparison = if holds { *comparison } else { opposite(*comparison) };
                vec![match (first, right) {
                    (&Expr::Local(slot), other) if let Some(term) = self.term(other) => {
                        self.test(slot, comparison, term)
                    }
                    (other, &Expr::Local(slot)) if let Some(term) = self.term(other) => {
                        self.test(slot, mirrored(comparison), term)
                    }
                    _ => None,
                }]
            }
            _ => vec![None],
        }
    }

    pub fn test(&self, slot: Slot, comparison: Comparison, term: Term) -> Option<Test> {
        Some(Test { slot, version: self.variables.get(slot)?.version, comparison, term })
    }

    fn term(&self, expr: &Expr) -> Option<Term> {
        match expr {
            &Expr::Literal(number) => Some(Term::number(number)),
            &Expr::Parameter(id) => Some(Term::parameter(id)),
            &Expr::Local(slot) => self.read(slot).term(),
            Expr::Chain(first, links) => (links.iter())
                .try_fold(self.term(first)?, |left, link| left.apply(link.op, &self.term(&link.right)?)),
            _ => None,
        }
    }
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Less,
    }
}

/// With its sides swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        same => same,
    }
}
