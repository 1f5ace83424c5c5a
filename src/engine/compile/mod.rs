//! From a program and one cell's fixed values to a [`Kernel`].
//!
//! The compiler executes the program symbolically, along every path at once. Whatever is constant
//! in this cell folds away, and each value carries the span that it can lie in (interval analysis),
//! which decides the checks that it needs, the size of tables and the width of lanes.

mod allocation;
pub mod bounds;
mod branches;
mod choices;
mod conditions;
mod cycles;
mod decks;
mod derived_measures;
mod each;
mod expressions;
mod forms;
mod graph;
mod growth;
mod list_functions;
mod list_walks;
mod lists;
mod liveness;
mod loops;
mod merging;
mod operations;
mod optimise;
mod pieces;
mod pools;
mod rolls;
mod scalar;
mod schedule;
mod symbol;
mod tabulation;
mod width;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::branches::Ending;
pub use self::choices::Choices;
use self::decks::{Dealing, DeckLayouts};
use self::derived_measures::Derivation;
use self::graph::Graph;
use self::scalar::{NodeId, Scalar};
use self::symbol::Symbol;
use super::dice::{AliasTable, DiceCache, QueryShape, Spans};
use super::fixed::Fixed;
use super::kernel::{Action, Context, Decisions, Kernel, Listing, PoolLayout, Readout, Width, verify};
use crate::error::{Error, Result};
use crate::lang::Contest;
use crate::lang::program::{Bits, Datum, Die, FixedValue, Program, ScopeId, Site, Slot, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Simulate,
    /// A brief simulation of the cell and any of its neighbours.
    Neighbours,
    /// Counting each state's loop passes keeps states apart, so it is left out unless it must be.
    Exact {
        counts_passes: bool,
        pools: PoolLayout,
    },
}

impl Target {
    fn is_exact(self) -> bool {
        matches!(self, Self::Exact { .. })
    }

    fn has_face_counts(self) -> bool {
        matches!(self, Self::Exact { pools: PoolLayout::FaceCounts, .. })
    }
}

pub fn compile(
    contest: &Contest,
    fixed: &Fixed,
    dice: &mut DiceCache,
    target: Target,
    choices: Option<Choices>,
    max_passes: u32,
) -> Result<Kernel> {
    compile_with(contest, fixed, dice, target, choices, max_passes, DeckLayouts::default())
}

fn compile_with(
    contest: &Contest,
    fixed: &Fixed,
    dice: &mut DiceCache,
    target: Target,
    choices: Option<Choices>,
    max_passes: u32,
    deck_layouts: DeckLayouts,
) -> Result<Kernel> {
    let (body, policy) = match choices {
        None => (&fixed.body, None),
        Some(Choices::Open(body)) => (body, None),
        Some(Choices::Decided(body, policy)) => (body, Some(Arc::clone(policy))),
    };
    let program = contest.program();
    let mut state = vec![Symbol::Scalar(Scalar::FALSE); PASSES + 1];
    (0..program.measures).for_each(|_| state.extend([Symbol::Unset, Symbol::Scalar(Scalar::FALSE)]));
    let mut graph = Graph::new();
    let known = (0..fixed.values.len()).map(|part| {
        let bucket = if target == Target::Neighbours { fixed.bucket(part) } else { None };
        match bucket {
            Some(bucket) => Some(Symbol::Scalar(graph.uniform(part, bucket))),
            None => fixed.number(part).map(|bits| Symbol::Scalar(Scalar::constant(bits))),
        }
    });
    let known = known.collect();
    let mut compiler = Compiler {
        program,
        fixed: &fixed.values,
        dice,
        target,
        max_passes,
        graph,
        mask: Scalar::TRUE,
        first_slot: state.len(),
        state,
        draws: 0,
        parked: Vec::new(),
        remembered: Vec::new(),
        decisions: Decisions { policy, ..Decisions::default() },
        derivations: vec![Derivation::Unmeasured; program.measures],
        known,
        tables: IndexMap::default(),
        custom_dice: Vec::new(),
        has_unrepeatable_die: false,
        cards: IndexMap::default(),
        deck_layouts,
        dealing: Dealing::default(),
        nested: 1,
        loops: loops::Loops::default(),
        most_rolled_singly: 0,
        keeps_a_pool: false,
        sorts_a_pool: false,
        site: Site(0),
        refusal: None,
    };
    let finished = compiler.evaluate(body).filter(|_| !matches!(choices, Some(Choices::Open(_))));
    if std::mem::take(&mut compiler.deck_layouts.have_changed) {
        let layouts = std::mem::take(&mut compiler.deck_layouts);
        drop(compiler);
        return compile_with(contest, fixed, dice, target, choices, max_passes, layouts);
    }
    if let Some(refusal) = compiler.refusal {
        return Err(refusal);
    }
    let (readouts, counters) = match finished {
        Some(_) => compiler.tally(contest.measure_types()),
        None => ((0..program.measures).map(|_| None).collect(), 0),
    };
    let may_overrun = compiler.loops.most_passes > u64::from(max_passes);
    let counts_passes = may_overrun && !matches!(target, Target::Exact { counts_passes: false, .. });
    let needless: &[NodeId] = if counts_passes { &[] } else { &compiler.loops.pass_checks };
    let safe_rounds = (may_overrun && !(counts_passes && target.is_exact()))
        .then(|| compiler.loops.safe_rounds(&compiler.graph.reached_blocks(), max_passes));
    match target {
        Target::Exact { .. } => {
            compiler.graph.order_face_counts();
            compiler.graph.fuse_rolls();
        }
        Target::Simulate | Target::Neighbours => {
            compiler.graph.simplify_arithmetic();
            compiler.graph.shorten_live_ranges(needless);
            compiler.graph.store_in_place();
        }
    }
    let reached = compiler.graph.reached_blocks();
    let (blocks, uniforms, columns) = schedule::blocks(&compiler.graph, &reached, needless, target);
    let layouts = compiler.layouts();
    let (lookups, tables) = (compiler.graph.lookups, compiler.tables.into_values().collect());
    let mut kernel = Kernel {
        blocks,
        columns,
        uniforms,
        lookups,
        tables,
        readouts,
        counters,
        decisions: Decisions { custom_dice: compiler.custom_dice, ..compiler.decisions },
        width: Width::default(),
        safe_rounds,
        layouts,
    };
    kernel.width = width::needed(&kernel);
    if cfg!(debug_assertions) {
        let context = Context {
            is_exact: target.is_exact(),
            fixed_parts: fixed.values.len(),
            sites: program.sites.len(),
            measures: program.measures,
        };
        if let Err(flaw) = verify(&kernel, context) {
            panic!("{flaw}\n{}", Listing { kernel: &kernel, contest });
        }
    }
    Ok(kernel)
}

/// Where in the state a contest's loop passes are. After it come each measure's value and whether
/// that was reached, then the slots.
const PASSES: usize = 0;

fn measure_place(measure: usize) -> usize {
    PASSES + 1 + 2 * measure
}

/// Its methods give `None` where the path ends: it has left for an outer scope, or it fails.
struct Compiler<'a> {
    program: &'a Program,
    fixed: &'a [FixedValue],
    dice: &'a mut DiceCache,
    target: Target,
    max_passes: u32,
    /// Its current block is that of the path being compiled.
    graph: Graph,
    /// The lanes of that block that are on the path.
    mask: Scalar,
    state: Vec<Symbol>,
    draws: Bits,
    first_slot: usize,
    /// Paths that wait for the end of the scope that they left.
    parked: Vec<(ScopeId, Ending)>,
    /// As [`Expr::Remember`](crate::lang::program::Expr::Remember).
    remembered: Vec<Symbol>,
    decisions: Decisions,
    /// For each measure.
    derivations: Vec<Derivation>,
    /// For each fixed part: its symbol, if it is a single value or has been read.
    known: Vec<Option<Symbol>>,
    tables: IndexMap<(QueryShape, Spans), Arc<AliasTable>, FxBuildHasher>,
    /// The kinds of die with listed faces that are in pools.
    custom_dice: Vec<Die>,
    has_unrepeatable_die: bool,
    /// For the deck in each slot: every kind of card that it has been seen to hold.
    cards: IndexMap<Slot, IndexSet<Datum, FxBuildHasher>, FxBuildHasher>,
    deck_layouts: DeckLayouts,
    dealing: Dealing,
    /// As [`Fault::Nested`](crate::lang::program::Fault::Nested).
    nested: Bits,
    loops: loops::Loops,
    /// The most dice in one roll that were rolled singly, and could have been face counts.
    most_rolled_singly: Bits,
    /// Whether some pool is in a variable, to be looked at more than once.
    keeps_a_pool: bool,
    /// Whether the rules have all of some pool's dice sorted.
    sorts_a_pool: bool,
    /// Roughly how far it has come.
    site: Site,
    /// Why the cell cannot be compiled.
    refusal: Option<Error>,
}

impl Compiler<'_> {
    /// Counts the measures at the end of the contest. Two that follow from one node share a counter.
    fn tally(&mut self, types: &[Type]) -> (Vec<Option<Readout>>, usize) {
        self.leave_sealed_block();
        self.return_piles();
        let mut counters = FxHashMap::default();
        let readouts = types.iter().enumerate().map(|(measure, ty)| {
            let (value, reached) = (
                self.state[measure_place(measure)].scalar(),
                self.state[measure_place(measure) + 1].scalar(),
            );
            let mask = Some(self.graph.and(self.mask, reached)).filter(|&mask| !mask.is(false))?;
            let value =
                if value.known().is_some() { value } else { self.as_derived(measure).unwrap_or(value) };
            let inputs = [mask.operand(), value.index().operand()];
            let next = counters.len();
            let counter = *counters.entry(inputs).or_insert(next);
            if counter == next {
                self.graph.add(Action::Tally(counter as u32), inputs.into_iter().collect());
            }
            let table = self.graph.entries(value).map(|entries| (value.span.low, entries.to_vec()));
            Some(Readout { counter, bounds: bounds::of(value.span, table.as_ref(), ty), table })
        });
        (readouts.collect(), counters.len())
    }
}
