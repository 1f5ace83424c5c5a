//! From a syntax tree to a [`Program`]: inlines calls, folds literals and finds each value's type.
//!
//! A variable's type depends on later lines (`let total = 0`, then `total += 0.5`), and so does
//! whether it must keep its dice apart. So the checker goes over a contest again until a pass
//! learns nothing new, and only that pass's program and doubts count.

mod assignments;
mod building;
mod builtins;
mod calls;
mod choices;
mod convert;
mod decks;
mod dice;
mod expressions;
mod groups;
mod labels;
mod lists;
mod loops;
mod measures;
mod numbers;
mod operators;
mod pieces;
mod rows;
mod statements;
mod subjects;
mod unrolled;
mod variables;
mod want;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

pub use builtins::{BUILTINS, builtin};
pub use labels::LabelUses;

use self::decks::UsedDeck;
use self::measures::MeasureFacts;
use self::subjects::Subject;
use self::variables::{Binding, Facts, Key};
use self::want::Want;
use super::declarations::Declarations;
use super::program::{Bits, Expr, Program, Remark, ScopeId, Site, Slot, Topic, Type, Variable};
use super::scoped::Scoped;
use super::syntax::ast;
use super::{Assumption, Measure, ParameterId, Player};
use crate::error::{Error, Place, Result};

const MAX_OPERATIONS: usize = 100_000;
/// The most that the checks of all of a rule set's contests may come to, and again of all its defaults.
pub const MAX_WORK: usize = 40 * MAX_OPERATIONS;
/// Each measure of a contest is up to ten columns of the results, and each label three.
pub const MAX_MEASURES: usize = 1_000;
const MAX_LABELS: usize = 4_096;
/// How deep expressions and blocks may lie once calls are inlined. Every later stage recurses as deep.
const MAX_DEPTH: usize = 256;
const MAX_PASSES: usize = 200;

/// What checking gives, for a contest or for a formula.
pub struct Checked {
    pub program: Program,
    pub ty: Type,
    /// Those that it names itself.
    pub parameters: Vec<ParameterId>,
    pub measures: Vec<Measure>,
    pub measure_types: Vec<Type>,
    pub players: Vec<Player>,
    /// The measure that they want.
    pub goal: Option<usize>,
    /// By name, in whatever piece. The others hold 0.
    pub read_fields: FxHashSet<Arc<str>>,
    pub assumptions: Vec<Assumption>,
    pub label_uses: LabelUses,
    /// The operations checked, over all passes.
    pub work: usize,
}

/// A sweep's own measure.
pub struct ExtraMeasure {
    pub name: String,
    pub value: ast::Expr,
}

pub struct Checker<'a> {
    declared: &'a Declarations,
    /// By id; a parameter is typed before anything that reads it is checked.
    parameter_types: &'a [Type],
    narrates: bool,
    allows_dice: bool,
    /// Whether a player's name is how he is set to play, and not the player.
    is_outside_the_rules: bool,
    learnt: Learnt,
    pass: Pass<'a>,
}

/// What outlives a pass.
#[derive(Default)]
struct Learnt {
    /// Numbers each chain of calls, from its caller's number and the call.
    paths: FxHashMap<Key, usize>,
    facts: FxHashMap<Key, Facts>,
    measures: IndexMap<String, MeasureFacts>,
    /// By name, in whatever piece. The others cost nothing.
    read_fields: FxHashSet<Arc<str>>,
    changed_fields: FxHashMap<Arc<str>, Type>,
    /// Whether it ever matters that two values are the same piece.
    needs_identities: bool,
    /// For each deck: the type of its cards.
    cards: FxHashMap<usize, Type>,
}

#[derive(Default)]
struct Pass<'a> {
    learnt_more: bool,
    /// Whether the types learnt so far are void, as when a variable is found to keep dice that were summed.
    voids_types: bool,
    /// The first error that a later pass, knowing more, may not find.
    doubt: Option<Error>,
    operations: usize,
    depth: usize,
    sites: Vec<Place>,
    remarks: Vec<Remark>,
    /// For each variable: its reads, where one inside a loop counts as two.
    reads: Vec<usize>,
    parameters: IndexSet<ParameterId>,
    assumptions: IndexMap<usize, Assumption>,
    label_uses: LabelUses,
    bindings: Scoped<'a, Binding<'a>>,
    next_slot: Slot,
    /// The slots that hold pieces, with their types, from the lowest up. They include those of callers.
    holders: Vec<(Slot, Type)>,
    /// In rules with players: the slots that have names, from the lowest up. They include those of callers.
    named: Vec<Variable>,
    /// Those who have had a choice, each with whether all of his had a habit.
    choosers: BTreeMap<ParameterId, bool>,
    decks: BTreeMap<usize, UsedDeck>,
    /// How many rolled numbers have been met, and how many rolls, draws and assignments. Only whether they grow matters.
    rolls: usize,
    events: usize,
    loop_depth: usize,
    activation: Activation<'a>,
    /// For each open scope: the measures that every path which left it had reached.
    scopes: Vec<Reached>,
    /// The outermost scope left since this was last reset.
    outermost_left: Option<ScopeId>,
    reached: Reached,
    /// While a sweep's measure is checked: the scope to leave where it needs a measure not reached.
    skip: Option<ScopeId>,
}

/// The measures reached on every path to a point; `None` if no path leads there.
type Reached = Option<BTreeSet<usize>>;

/// One call of the function, or the contest, that is being inlined.
#[derive(Default)]
struct Activation<'a> {
    function: Option<&'a ast::Function>,
    path: usize,
    calls: usize,
    first_binding: usize,
    returns_to: ScopeId,
    want: Want,
    /// The scope that `break` leaves. `continue` leaves the next one in.
    innermost_loop: Option<ScopeId>,
    subject: Option<Subject<'a>>,
}

#[derive(Clone)]
struct Typed {
    expr: Expr,
    ty: Type,
}

impl Typed {
    fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty }
    }

    fn nothing(expr: Expr) -> Self {
        Self::new(expr, Type::Nothing)
    }
}

/// The value of an expression that is known without parameters or dice.
fn literal(expr: &Expr) -> Option<Bits> {
    match expr {
        Expr::Literal(bits) => Some(*bits),
        Expr::Told(_, inside) => literal(inside),
        Expr::Block(_, items) => items.iter().try_fold(None, |_, item| literal(item).map(Some))?,
        _ => None,
    }
}

/// Tells apart the nodes of a syntax tree, which stay put while it is checked.
fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

impl<'a> Checker<'a> {
    pub fn new(declared: &'a Declarations, parameter_types: &'a [Type]) -> Self {
        let (learnt, pass) = Default::default();
        Self {
            declared,
            parameter_types,
            narrates: false,
            allows_dice: true,
            is_outside_the_rules: false,
            learnt,
            pass,
        }
    }

    /// For an expression in a sweep or on the command line.
    pub fn outside_the_rules(self) -> Self {
        Self { is_outside_the_rules: true, ..self }
    }

    /// Has the program tell what it does, for `explain`.
    pub fn narrating(self) -> Self {
        Self { narrates: true, ..self }
    }

    pub fn contest(self, contest: &'a ast::Function, extras: &'a [ExtraMeasure]) -> Result<Checked> {
        self.settle(&contest.name, |checker| {
            let items = checker.with_decks(|checker| {
                let mut items = vec![checker.contest_body(contest)?];
                for extra in extras {
                    items.push(checker.extra_measure(extra)?);
                }
                Ok(items)
            })?;
            Ok(Typed::nothing(Expr::Block(0, items)))
        })
    }

    /// An expression that rolls nothing, converted to `ty` if that is given.
    pub fn formula(self, formula: &'a ast::Expr, ty: Option<&Type>) -> Result<Checked> {
        Self { allows_dice: false, ..self }.settle(&formula.place, |checker| {
            let value = checker.value(formula, Want::NUMBER)?;
            let value = checker.as_name(value);
            if value.ty.record().is_some() {
                return Err(Error::at(&formula.place, format!("a default or a setting cannot be {}", value.ty))
                    .remedy("name a field, as in `foe.hp`; declare a list of records with `table`, a row of it as `input foe in bestiary`, and one record as `const goblin = { hp: 7 }`"));
            }
            match ty {
                Some(ty) => Ok(Typed::new(checker.convert(value, ty, &formula.place)?, ty.clone())),
                None => Ok(value),
            }
        })
    }

    fn settle(mut self, place: &Place, lower: impl Fn(&mut Self) -> Result<Typed>) -> Result<Checked> {
        let mut work = 0;
        for _ in 0..MAX_PASSES {
            self.pass = Pass { reached: Some(BTreeSet::new()), ..Pass::default() };
            let lowered = lower(&mut self);
            work += self.pass.operations;
            if self.pass.operations > MAX_OPERATIONS || work > 20 * MAX_OPERATIONS {
                lowered?;
                break;
            }
            if self.pass.voids_types {
                self.learnt.facts.values_mut().for_each(|facts| facts.ty = None);
            }
            if !self.pass.learnt_more {
                return match (self.pass.doubt.take(), lowered) {
                    (Some(error), _) | (None, Err(error)) => Err(error),
                    (None, Ok(body)) => self.finish(body, work, place),
                };
            }
        }
        Err(Error::at(place, "values are handed on through too many names to find their types")
            .remedy("start each variable with a value of the kind that it will hold, such as `0.0`"))
    }

    fn finish(self, body: Typed, work: usize, place: &Place) -> Result<Checked> {
        let (measures, measure_types) = self.measures();
        let (players, goal) = self.players_and_goal(&measures, place)?;
        let pass = self.pass;
        let program = Program {
            body: body.expr,
            sites: pass.sites,
            // A chooser sees every die that has been rolled, so then none may wait until it is read.
            read_once: pass.reads.iter().map(|&reads| reads <= 1 && players.is_empty()).collect(),
            measures: measures.len(),
            remarks: pass.remarks,
        };
        Ok(Checked {
            players,
            goal,
            read_fields: self.learnt.read_fields,
            program,
            ty: body.ty,
            parameters: pass.parameters.into_iter().collect(),
            measures,
            measure_types,
            assumptions: pass.assumptions.into_values().collect(),
            label_uses: pass.label_uses,
            work,
        })
    }

    fn count_operations(&mut self, count: usize, place: &Place) -> Result<()> {
        self.pass.operations = self.pass.operations.saturating_add(count);
        if self.pass.operations > MAX_OPERATIONS {
            return Err(Error::at(
                place,
                "the rules come to more than 100,000 operations once each call is written out",
            )
            .remedy("call large functions from fewer places, for instance from a loop"));
        }
        Ok(())
    }

    /// Runs `inner` one level deeper, as one more operation.
    fn deeper<T>(&mut self, place: &Place, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.count_operations(1, place)?;
        if self.pass.depth == MAX_DEPTH {
            return Err(too_deep(place));
        }
        self.pass.depth += 1;
        let result = inner(self);
        self.pass.depth -= 1;
        result
    }

    fn doubt(&mut self, error: Error) {
        self.pass.doubt.get_or_insert(error);
    }

    fn site(&mut self, place: &Place) -> Site {
        self.pass.sites.push(place.clone());
        Site(self.pass.sites.len() as u32 - 1)
    }

    fn told(&mut self, topic: impl FnOnce() -> Topic, place: &Place, value: Typed) -> Typed {
        if !self.narrates {
            return value;
        }
        self.pass.remarks.push(Remark { topic: topic(), place: place.clone(), ty: value.ty.clone() });
        Typed::new(Expr::Told(self.pass.remarks.len() - 1, Box::new(value.expr)), value.ty)
    }

    fn note_assumptions(&mut self, doc: &ast::Doc) {
        let subject = self.pass.activation.function.map_or("", |function| function.name.text());
        self.note_assumptions_of(subject, doc);
    }

    fn note_assumptions_of(&mut self, subject: &str, doc: &ast::Doc) {
        for assumed in &doc.assumed {
            self.pass
                .assumptions
                .entry(address(assumed))
                .or_insert_with(|| Assumption::new(subject, assumed));
        }
    }

    /// Runs `inner` in a scope, where paths that leave it join the one that reaches its end.
    fn scope(&mut self, inner: impl FnOnce(&mut Self, ScopeId) -> Result<Expr>) -> Result<Expr> {
        let scope = self.pass.scopes.len();
        self.pass.scopes.push(None);
        let inside = inner(self, scope)?;
        let Some(left) = self.pass.scopes.pop().flatten() else { return Ok(inside) };
        self.pass.reached = meet(self.pass.reached.take(), Some(left));
        Ok(Expr::Scope(scope, Box::new(inside)))
    }

    fn leave(&mut self, scope: ScopeId, value: Expr) -> Typed {
        self.pass.scopes[scope] = meet(self.pass.scopes[scope].take(), self.pass.reached.take());
        self.pass.outermost_left = Some(self.pass.outermost_left.map_or(scope, |other| other.min(scope)));
        Typed::new(Expr::Leave(scope, Box::new(value)), Type::Never)
    }
}

fn meet(a: Reached, b: Reached) -> Reached {
    match (a, b) {
        (Some(a), Some(b)) => Some(&a & &b),
        (a, b) => a.or(b),
    }
}

fn too_deep(place: &Place) -> Error {
    Error::at(place, "calls and blocks are nested too deep here")
        .remedy("keep calls within 64 of one another, and give inner parts names with `let`")
}
