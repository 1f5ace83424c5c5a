//! What an expression does besides giving a value. One with no effects can be worked out ahead.

#![deny(clippy::wildcard_enum_match_arm)]

use super::{Expr, Heading, ScopeId, Slot};

/// Errors and loop passes are not among them, since a [`FixedValue`](super::FixedValue) keeps those
/// until a contest comes to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    is_random: bool,
    /// Whether it sets or reads a measure or what a choice knows, or tells `explain` something.
    uses_record: bool,
    /// Of the variables from outside it that it reads or sets.
    lowest_slot: Option<Slot>,
    /// Of the scopes around it that it may leave.
    outermost_scope: Option<ScopeId>,
}

impl Effects {
    pub const NONE: Self =
        Self { is_random: false, uses_record: false, lowest_slot: None, outermost_scope: None };

    pub fn and(self, other: Self) -> Self {
        Self {
            is_random: self.is_random || other.is_random,
            uses_record: self.uses_record || other.uses_record,
            lowest_slot: self.lowest_slot.into_iter().chain(other.lowest_slot).min(),
            outermost_scope: self.outermost_scope.into_iter().chain(other.outermost_scope).min(),
        }
    }

    /// Without the use of the slots from `first` up.
    fn below(self, first: Slot) -> Self {
        Self { lowest_slot: self.lowest_slot.filter(|&slot| slot < first), ..self }
    }
}

impl Expr {
    /// Its effects, given those of all its [parts](Self::each_part) together.
    pub fn effects(&self, parts: Effects) -> Effects {
        match self {
            Self::Roll(_) | Self::Choose(_) => Effects { is_random: true, ..parts },
            Self::Pool(_, op, ..) => parts.and(Effects { is_random: op.is_random(), ..Effects::NONE }),
            Self::Measure(..)
            | Self::Measured(_)
            | Self::Reached(_)
            | Self::Remember(..)
            | Self::Recall(_)
            | Self::Earn(..)
            | Self::Told(..) => Effects { uses_record: true, ..parts },
            Self::Local(slot)
            | Self::Let { slot, .. }
            | Self::Unpack(slot, _)
            | Self::Assign { slot, .. } => parts.and(Effects { lowest_slot: Some(*slot), ..Effects::NONE }),
            Self::Deck(slot, ..) => {
                parts.and(Effects { is_random: true, lowest_slot: Some(*slot), ..Effects::NONE })
            }
            Self::Change(change) => {
                let lowest_slot = change.holdings.iter().map(|holding| holding.slot).min();
                parts.and(Effects { lowest_slot, ..Effects::NONE })
            }
            Self::Each(each) => parts.below(each.slot),
            Self::Block(first, _) => parts.below(*first),
            Self::Loop(repeat) => match repeat.heading {
                Heading::For { slot, .. } => parts.below(slot),
                Heading::While(_) => parts,
            },
            Self::Leave(scope, _) => parts.and(Effects { outermost_scope: Some(*scope), ..Effects::NONE }),
            Self::Scope(own, _) => {
                Effects { outermost_scope: parts.outermost_scope.filter(|scope| scope < own), ..parts }
            }
            Self::Nothing
            | Self::Literal(_)
            | Self::Parameter(_)
            | Self::Fixed(_)
            | Self::Require(_)
            | Self::Chain(..)
            | Self::Until(..)
            | Self::Among(..)
            | Self::Step(..)
            | Self::List(_)
            | Self::Entry(..)
            | Self::Field(..)
            | Self::OfList(..)
            | Self::Identify(_)
            | Self::Check(..)
            | Self::If(..)
            | Self::Fail(..)
            | Self::Join(_) => parts,
        }
    }
}
