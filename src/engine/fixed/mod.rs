//! The parts of a contest that need no dice, such as a level with all its modifiers.
//!
//! They are lifted out of the program once, and worked out for a cell only when a parameter that
//! they read has changed. Cells that agree on them play the same game, and share a kernel.

mod lifting;
mod neighbours;

use std::hash::Hash;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use self::lifting::{Part, each_read, lift_from};
use self::neighbours::{bucket_of, each_pinned};
use super::span::Span;
use crate::lang::program::{Bits, Datum, Expr, FixedValue, Interpreter, NoDice, Program};

pub struct Fixed {
    /// The contest, with [`Expr::Fixed`] in place of each part.
    pub body: Expr,
    parts: Vec<Part>,
    /// For each part.
    uses: Vec<Use>,
    /// For each part; empty until the first cell.
    pub values: Vec<FixedValue>,
    /// What the body can see of each part that it reads.
    digests: Vec<u128>,
    /// The same, with the start of its bucket for a number that neighbours need not agree on.
    neighbour_digests: Vec<u128>,
}

/// What the body does with a part.
struct Use {
    /// Its place among the digests, if the body reads it.
    digest: Option<usize>,
    /// Whether the body reads its value.
    is_seen: bool,
    /// Whether neighbours agree on it.
    is_pinned: bool,
}

impl Fixed {
    pub fn new(program: &Program) -> Self {
        let mut body = program.body.clone();
        let parts = lift_from(&mut body);
        let mut uses: Vec<_> =
            parts.iter().map(|part| Use { digest: None, is_seen: false, is_pinned: !part.varies }).collect();
        let mut digests = Vec::new();
        each_read(&mut body, &mut |read| {
            if let Expr::Fixed(lifted) | Expr::Require(lifted) = read {
                uses[lifted.part].is_seen |= matches!(read, Expr::Fixed(_));
                uses[lifted.part].digest.get_or_insert_with(|| {
                    digests.push(0);
                    digests.len() - 1
                });
            }
        });
        each_pinned(&mut body, &mut |part| uses[part].is_pinned = true);
        Self { body, parts, uses, values: Vec::new(), neighbour_digests: digests.clone(), digests }
    }

    /// Moves to the cell with these parameters, where `changed` tells by id which differ from the last.
    pub fn update(&mut self, program: &Program, parameters: &[Datum], changed: &[bool], max_passes: u32) {
        let mut is_new = vec![false; self.parts.len()];
        for (index, part) in self.parts.iter().enumerate() {
            let is_stale =
                part.parameters.iter().any(|id| changed[id.0]) || part.parts.iter().any(|&read| is_new[read]);
            if index < self.values.len() && !is_stale {
                continue;
            }
            let new = Interpreter::new(program, parameters, &mut NoDice, max_passes)
                .fixed_part(&part.expr, &self.values);
            match self.values.get_mut(index) {
                Some(old) if is_same(old, &new) => continue,
                Some(old) => *old = new,
                None => self.values.push(new),
            }
            is_new[index] = true;
            if let Use { digest: Some(place), is_seen, .. } = self.uses[index] {
                let FixedValue { value, passes } = &self.values[index];
                let own = match value {
                    Err(_) => 1 << 127,
                    Ok(_) if !is_seen => 0,
                    Ok(Datum::One(bits)) => bits.cast_unsigned().into(),
                    Ok(other) => digest_of(other),
                };
                let shared = self.bucket(index).map_or(own, |bucket| bucket.low.cast_unsigned().into());
                let with_passes = |digest| passes.map_or(digest, |passes| digest_of((digest, passes)));
                self.digests[place] = with_passes(own);
                self.neighbour_digests[place] = with_passes(shared);
            }
        }
    }

    /// Equal for two cells if they play the same game.
    pub fn key(&self) -> u128 {
        xxh3_128(bytemuck::cast_slice(&self.digests))
    }

    /// Equal for two cells if they are [neighbours].
    pub fn neighbour_key(&self) -> u128 {
        xxh3_128(bytemuck::cast_slice(&self.neighbour_digests))
    }

    /// What a part is in the cell's neighbours, if that varies.
    pub fn bucket(&self, part: usize) -> Option<Span> {
        let Use { is_seen, is_pinned, .. } = self.uses[part];
        let bucket = bucket_of(self.number(part).filter(|_| is_seen && !is_pinned)?);
        (bucket.low < bucket.high).then_some(bucket)
    }

    /// A part's value, if that is a single one.
    pub fn number(&self, part: usize) -> Option<Bits> {
        if let Ok(Datum::One(bits)) = self.values[part].value { Some(bits) } else { None }
    }
}

/// No two errors count as the same.
fn is_same(old: &FixedValue, new: &FixedValue) -> bool {
    old.passes == new.passes && matches!((&old.value, &new.value), (Ok(old), Ok(new)) if old == new)
}

fn digest_of(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
