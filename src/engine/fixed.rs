//! The parts of a contest that need no dice, such as a level with all its modifiers.
//!
//! They are lifted out of the program once, and worked out for a cell only when a parameter that
//! they read has changed. Cells that agree on them play the same game, and share a kernel.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::neighbours::{bucket_of, each_pinned};
use super::span::Span;
use crate::error::Result;
use crate::lang::ParameterId;
use crate::lang::program::{Bits, Datum, Expr, Heading, Interpreter, NoDice, Program, ScopeId, Slot};

pub struct Fixed {
    /// The contest, with [`Expr::Fixed`] in place of each part.
    pub body: Expr,
    /// Each reads only those before it.
    parts: Vec<Part>,
    /// Empty until the first cell.
    pub values: Vec<Result<Datum>>,
    /// What the body can see of each value that it reads.
    digests: Vec<u128>,
    /// The same, with the start of its bucket for a number that neighbours need not agree on.
    neighbour_digests: Vec<u128>,
}

struct Part {
    expr: Expr,
    parameters: Vec<ParameterId>,
    parts: Vec<usize>,
    /// Its place among the digests, if the body reads it.
    digest: Option<usize>,
    /// Whether the body reads more of it than whether it fails.
    is_seen: bool,
    /// Whether neighbours agree on it.
    is_pinned: bool,
}

impl Fixed {
    pub fn new(program: &Program) -> Self {
        let mut lifter = Lifter::default();
        let mut body = program.body.clone();
        lifter.visit(&mut body);
        let mut parts = lifter.parts;
        let mut digests = Vec::new();
        each_read(&mut body, &mut |read| {
            if let Expr::Fixed(index) | Expr::Require(index) = read {
                parts[*index].is_seen |= matches!(read, Expr::Fixed(_));
                parts[*index].digest.get_or_insert_with(|| {
                    digests.push(0);
                    digests.len() - 1
                });
            }
        });
        each_pinned(&mut body, &mut |index| parts[index].is_pinned = true);
        Self { body, parts, values: Vec::new(), neighbour_digests: digests.clone(), digests }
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
            let value = Interpreter::new(program, parameters, &mut NoDice, max_passes)
                .with_fixed(&self.values)
                .run(&part.expr);
            match self.values.get_mut(index) {
                Some(old) if matches!((&*old, &value), (Ok(old), Ok(new)) if old == new) => continue,
                Some(old) => *old = value,
                None => self.values.push(value),
            }
            is_new[index] = true;
            if let Some(place) = part.digest {
                self.digests[place] = part.digest_of(&self.values[index]);
                self.neighbour_digests[place] = (self.bucket(index))
                    .map_or(self.digests[place], |bucket| bucket.low.cast_unsigned().into());
            }
        }
    }

    /// Equal for two cells if they play the same game.
    pub fn key(&self) -> u128 {
        xxh3_128(bytemuck::cast_slice(&self.digests))
    }

    /// Equal for two cells if they are [neighbours](super::neighbours).
    pub fn neighbour_key(&self) -> u128 {
        xxh3_128(bytemuck::cast_slice(&self.neighbour_digests))
    }

    /// What a part is in the cell's neighbours, if that varies.
    pub fn bucket(&self, part: usize) -> Option<Span> {
        let Part { is_seen, is_pinned, .. } = self.parts[part];
        let bucket = bucket_of(self.number(part).filter(|_| is_seen && !is_pinned)?);
        (bucket.low < bucket.high).then_some(bucket)
    }

    /// A part's value, if that is a single one.
    pub fn number(&self, part: usize) -> Option<Bits> {
        if let Ok(Datum::One(bits)) = self.values[part] { Some(bits) } else { None }
    }
}

impl Part {
    fn digest_of(&self, value: &Result<Datum>) -> u128 {
        match value {
            Err(_) => 1 << 127,
            Ok(_) if !self.is_seen => 0,
            Ok(Datum::One(bits)) => bits.cast_unsigned().into(),
            Ok(other) => {
                let mut hasher = Xxh3Default::new();
                other.hash(&mut hasher);
                hasher.digest128()
            }
        }
    }
}

fn each_read(expr: &mut Expr, visit: &mut dyn FnMut(&Expr)) {
    match expr {
        Expr::Parameter(_) | Expr::Fixed(_) | Expr::Require(_) => visit(expr),
        _ => expr.each_part(&mut |part| each_read(part, visit)),
    }
}

/// What ties an expression to the contest around it.
#[derive(Clone, Copy, Default)]
struct Dependencies {
    dice_or_measures: bool,
    lowest_slot: Option<Slot>,
    outermost_scope: Option<ScopeId>,
}

impl Dependencies {
    fn is_free(self) -> bool {
        !self.dice_or_measures && self.lowest_slot.is_none() && self.outermost_scope.is_none()
    }

    fn and(self, other: Self) -> Self {
        Self {
            dice_or_measures: self.dice_or_measures || other.dice_or_measures,
            lowest_slot: self.lowest_slot.into_iter().chain(other.lowest_slot).min(),
            outermost_scope: self.outermost_scope.into_iter().chain(other.outermost_scope).min(),
        }
    }
}

#[derive(Default)]
struct Lifter {
    parts: Vec<Part>,
    /// For each slot whose `let` was lifted: what now stands for it.
    lifted: Vec<Option<Expr>>,
    /// The part that is just a parameter, by its id. One does for all its uses.
    of_parameters: FxHashMap<usize, usize>,
}

impl Lifter {
    /// Lifts the largest free parts inside `expr`, unless it is free as a whole.
    fn visit(&mut self, expr: &mut Expr) -> Dependencies {
        if let Expr::Local(slot) = expr
            && let Some(Some(lifted)) = self.lifted.get(*slot)
        {
            *expr = lifted.clone();
        }
        let mut of_parts = Vec::new();
        expr.each_part(&mut |part| of_parts.push(self.visit(part)));
        let mut dependencies = of_parts.iter().fold(Dependencies::default(), |all, &part| all.and(part));
        match expr {
            Expr::Let { slot, assigned: false, value, .. }
                if dependencies.is_free() && !may_be_pool(value) =>
            {
                self.lift(value);
                self.lifted.resize(*slot, None);
                self.lifted.push(Some(Expr::clone(value)));
                *expr = if let Expr::Fixed(index) = **value { Expr::Require(index) } else { Expr::Nothing };
                return dependencies;
            }
            Expr::Let { slot, .. }
            | Expr::Unpack(slot, _)
            | Expr::Assign { slot, .. }
            | Expr::Local(slot) => {
                dependencies =
                    dependencies.and(Dependencies { lowest_slot: Some(*slot), ..Dependencies::default() });
            }
            Expr::Leave(scope, _) => {
                dependencies = dependencies
                    .and(Dependencies { outermost_scope: Some(*scope), ..Dependencies::default() })
            }
            Expr::Roll(_) | Expr::Measure(..) | Expr::Measured(_) | Expr::Reached(_) => {
                dependencies.dice_or_measures = true
            }
            Expr::Block(first, _) => {
                self.lifted.truncate(*first);
                dependencies.lowest_slot = dependencies.lowest_slot.filter(|slot| slot < first);
            }
            Expr::Loop(repeat) => {
                if let Heading::For { slot: first, .. } = &repeat.heading {
                    dependencies.lowest_slot = dependencies.lowest_slot.filter(|slot| slot < first);
                }
            }
            Expr::Scope(own, _) => {
                dependencies.outermost_scope = dependencies.outermost_scope.filter(|scope| scope < own)
            }
            _ => {}
        }
        if !dependencies.is_free() {
            self.lift_parts(expr, &of_parts);
            tidy(expr);
        }
        dependencies
    }

    fn lift_parts(&mut self, expr: &mut Expr, mut dependencies: &[Dependencies]) {
        // In `skill + bonus - 3d6` the free start of the chain is one value.
        let free_start = dependencies.iter().take_while(|dependencies| dependencies.is_free()).count();
        if let Expr::Chain(first, links) = expr
            && free_start > 1
        {
            **first = Expr::Chain(std::mem::take(first), links.drain(..free_start - 1).collect());
            dependencies = &dependencies[free_start - 1..];
        }
        let mut dependencies = dependencies.iter();
        expr.each_part(&mut |part| {
            if dependencies.next().is_some_and(|dependencies| dependencies.is_free()) {
                self.lift(part);
            }
        });
    }

    fn lift(&mut self, expr: &mut Expr) {
        if matches!(
            expr,
            Expr::Nothing | Expr::Literal(_) | Expr::Fixed(_) | Expr::Require(_) | Expr::Fail(..)
        ) {
            return;
        }
        if let Expr::Parameter(id) = *expr {
            let part = *self.of_parameters.entry(id.0).or_insert(self.parts.len());
            if part < self.parts.len() {
                *expr = Expr::Fixed(part);
                return;
            }
        }
        let mut lifted = std::mem::replace(expr, Expr::Fixed(self.parts.len()));
        let (mut parameters, mut parts) = (Vec::new(), Vec::new());
        each_read(&mut lifted, &mut |read| match read {
            Expr::Parameter(id) => parameters.push(*id),
            Expr::Fixed(index) | Expr::Require(index) => parts.push(*index),
            _ => {}
        });
        let varies = !parameters.is_empty() || parts.iter().any(|&read| !self.parts[read].is_pinned);
        let part = Part { expr: lifted, parameters, parts, digest: None, is_seen: false, is_pinned: !varies };
        self.parts.push(part);
    }
}

/// Drops what lifting has left idle in a block, so that each cell's compiling need not pass it.
fn tidy(expr: &mut Expr) {
    let Expr::Block(_, items) = expr else { return };
    let Some(last) = items.pop() else { return };
    items.retain(|item| !matches!(item, Expr::Nothing | Expr::Literal(_)));
    if items.is_empty() && !matches!(last, Expr::Let { .. } | Expr::Unpack(..)) {
        *expr = last;
    } else {
        items.push(last);
    }
}

/// A pool's `let` stays where it is, since that is where its size is checked.
fn may_be_pool(value: &Expr) -> bool {
    matches!(value, Expr::Join(_))
}
