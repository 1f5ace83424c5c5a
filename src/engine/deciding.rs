//! Looking up best play for the lanes of a kernel.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::kernel::{Decision, Decisions};
use super::policy::Policy;
use crate::lang::program::Bits;

const MOST_VALUES_KEPT: usize = 4 << 20;

/// Putting lists and pools together is slow, so it keeps what it has found for them.
#[derive(Default)]
pub struct Decider {
    /// What `known` is of.
    policy: Weak<Policy>,
    /// By the decision's `id` and its inputs.
    known: FxHashMap<Box<[Bits]>, Bits>,
    values: usize,
    key: Vec<Bits>,
}

impl Decider {
    /// `None` if the policy has no such situation.
    #[inline]
    pub fn code(
        &mut self,
        all: &Decisions,
        decision: &Decision,
        input: &impl Fn(usize) -> Bits,
    ) -> Option<Bits> {
        let policy = all.policy.as_ref().expect("only a policy decides");
        if decision.is_plain {
            return policy
                .code_of_plain(decision.choice, decision.situation.iter().map(|shape| shape.bits(input)));
        }
        if self.policy.as_ptr() != Arc::as_ptr(policy) || self.values > MOST_VALUES_KEPT {
            *self = Self { policy: Arc::downgrade(policy), ..Self::default() };
        }
        self.key.clear();
        self.key.extend([decision.id].into_iter().chain((1..decision.first_of_options).map(input)));
        if let Some(&code) = self.known.get(&self.key[..]) {
            return Some(code);
        }
        let code = policy.code(decision.choice, all.situation(decision, input))?;
        self.values += self.key.len() + 6;
        self.known.insert(self.key[..].into(), code);
        Some(code)
    }
}
