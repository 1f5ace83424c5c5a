//! From a program and one cell's fixed values to a [`Kernel`].
//!
//! The compiler executes the program symbolically, along every path at once. Whatever
//! is constant in this cell folds away, and each value carries the span that it can lie in (interval
//! analysis), which decides the checks that it needs, the size of tables and the width of lanes.

pub mod bounds;
mod branches;
mod conditions;
mod derived_measures;
mod graph;
mod lists;
mod loops;
mod operations;
mod optimise;
mod pools;
mod rolls;
mod scalar;
mod schedule;
mod symbol;
mod tabulation;
mod width;

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::smallvec;

use self::branches::Ending;
use self::derived_measures::Derivation;
use self::graph::Graph;
use self::scalar::{NodeId, Scalar};
use self::symbol::Symbol;
use super::dice::{AliasTable, DiceCache, QueryShape, Spans};
use super::fixed::Fixed;
use super::kernel::{Action, Context, Kernel, Listing, PoolLayout, Readout, Width, verify};
use crate::error::{Error, Result};
use crate::lang::Contest;
use crate::lang::program::{Bits, Datum, Die, Expr, FixedValue, Lifted, Program, ScopeId, Site, Slot, Type};

/// The most nodes that compiling one cell may make, discarded iterations over loops included.
const MAX_NODES: usize = 1_500_000;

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
    max_passes: u32,
) -> Result<Kernel> {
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
        derivations: vec![Derivation::Unmeasured; program.measures],
        known,
        tables: IndexMap::default(),
        custom_dice: Vec::new(),
        has_unrepeatable_die: false,
        loops: loops::Loops::default(),
        most_rolled_singly: 0,
        keeps_a_pool: false,
        site: Site(0),
        refusal: None,
    };
    let finished = compiler.evaluate(&fixed.body);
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
    match target {
        Target::Exact { .. } => {
            compiler.graph.order_face_counts();
            compiler.graph.fuse_rolls();
        }
        Target::Simulate | Target::Neighbours => {
            compiler.graph.simplify_arithmetic();
            compiler.graph.shorten_live_ranges();
        }
    }
    let reached = compiler.graph.reached_blocks();
    let (blocks, uniforms, columns) = schedule::blocks(&compiler.graph, &reached, needless);
    let safe_rounds =
        (may_overrun && !counts_passes).then(|| compiler.loops.safe_rounds(&reached, max_passes));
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
        width: Width::Wide,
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
    /// For each measure.
    derivations: Vec<Derivation>,
    /// For each fixed part: its symbol, if it is a single value or has been read.
    known: Vec<Option<Symbol>>,
    tables: IndexMap<(QueryShape, Spans), Arc<AliasTable>, FxBuildHasher>,
    /// The kinds of die with listed faces that are in pools.
    custom_dice: Vec<Die>,
    has_unrepeatable_die: bool,
    loops: loops::Loops,
    /// The most dice in one roll that were rolled singly, and could have been face counts.
    most_rolled_singly: Bits,
    /// Whether some pool is in a variable, to be looked at more than once.
    keeps_a_pool: bool,
    /// Roughly how far it has come.
    site: Site,
    /// Why the cell cannot be compiled.
    refusal: Option<Error>,
}

impl<'a> Compiler<'a> {
    fn scalar(&mut self, expr: &Expr) -> Option<Scalar> {
        // These are most of a program, and need no copy of a symbol.
        Some(match expr {
            Expr::Literal(bits) => Scalar::constant(*bits),
            Expr::Local(slot) => self.state[self.first_slot + slot].scalar(),
            Expr::Fixed(lifted)
                if let Some(Symbol::Scalar(scalar)) = self.known[lifted.part]
                    && lifted.passes(self.fixed).is_none() =>
            {
                scalar
            }
            _ => self.evaluate(expr)?.scalar(),
        })
    }

    fn plain(&mut self, expr: &Expr) -> Option<Scalar> {
        let scalar = self.scalar(expr)?;
        Some(self.graph.plain(scalar))
    }

    fn bind(&mut self, slot: Slot, value: Symbol) {
        self.state.resize(self.first_slot + slot, Symbol::Unset);
        self.state.push(value);
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Symbol> {
        Some(match expr {
            Expr::Nothing => Symbol::Unset,
            Expr::Literal(bits) => Symbol::Scalar(Scalar::constant(*bits)),
            Expr::Fixed(lifted) => self.fixed_part(*lifted)?,
            Expr::Require(lifted) => self.require(*lifted).map(|_| Symbol::Unset)?,
            Expr::Local(slot) => self.state[self.first_slot + slot].clone(),
            Expr::Measured(measure) => self.state[measure_place(*measure)].clone(),
            Expr::Reached(measure) => self.state[measure_place(*measure) + 1].clone(),
            Expr::Leave(scope, value) => {
                let value = self.evaluate(value)?;
                let ending = self.ending(value)?;
                self.parked.push((*scope, ending));
                return None;
            }
            _ => return self.work(expr),
        })
    }

    fn work(&mut self, expr: &Expr) -> Option<Symbol> {
        if let Expr::Let { site, .. }
        | Expr::Assign { site, .. }
        | Expr::Pool(.., site)
        | Expr::Entry(.., site) = expr
        {
            self.site = *site;
        }
        if self.graph.size() > MAX_NODES {
            self.refusal.get_or_insert_with(|| {
                let place = &self.program.sites[self.site.0 as usize];
                Error::at(place, "by here, the contest comes to over a million operations once its pools, lists and loops are laid out")
                    .remedy("keep fewer dice in pools, or cap their number with `min`")
            });
            return None;
        }
        self.leave_sealed_block();
        Some(match expr {
            Expr::Nothing
            | Expr::Literal(_)
            | Expr::Fixed(_)
            | Expr::Require(_)
            | Expr::Local(_)
            | Expr::Measured(_)
            | Expr::Reached(_)
            | Expr::Leave(..) => unreachable!("these take no work"),
            Expr::Chain(first, links) => {
                let mut left = self.scalar(first)?;
                for link in links {
                    let right = self.scalar(&link.right)?;
                    left = self.apply(link.op, left, right, link.site)?;
                }
                Symbol::Scalar(left)
            }
            Expr::Until(stop, terms) => Symbol::Scalar(self.short_circuit(*stop, terms)?),
            Expr::Among(value, test, list) => Symbol::Scalar(self.among(value, *test, list)?),
            Expr::Step(list, test, value, site) => Symbol::Scalar(self.step(list, *test, value, *site)?),
            Expr::List(entries) => {
                Symbol::List(entries.iter().map(|entry| self.forced(entry)).collect::<Option<_>>()?)
            }
            Expr::Entry(list, index, site) => {
                let (list, index) = (self.evaluate(list)?, self.plain(index)?);
                self.entry(list.entries(), index, *site)?
            }
            Expr::Block(first, items) => {
                let mut value = Symbol::Unset;
                for item in items {
                    value = self.evaluate(item)?;
                }
                self.state.truncate(self.first_slot + first);
                value
            }
            Expr::If(arms, otherwise) => self.if_convert(arms, otherwise)?,
            Expr::Scope(scope, inside) => self.scope(*scope, inside)?,
            Expr::Fail(fault, site) => Symbol::Scalar(self.check(*fault, Scalar::FALSE, *site)?),
            Expr::Roll(roll) => self.roll(roll)?,
            Expr::Join(parts) => self.join_pools(parts)?,
            Expr::Pool(pool, op, argument, site) => {
                let (pool, argument) = (self.evaluate(pool)?, self.evaluate(argument)?);
                self.pool_op(&pool, *op, &argument, *site)?
            }
            Expr::Let { .. } | Expr::Unpack(..) | Expr::Assign { .. } | Expr::Measure(..) | Expr::Loop(_) => {
                self.perform(expr).map(|()| Symbol::Unset)?
            }
            Expr::Parameter(_) | Expr::Told(..) => {
                unreachable!("parameters have been lifted out, and only `explain` has remarks")
            }
        })
    }

    fn perform(&mut self, statement: &Expr) -> Option<()> {
        match statement {
            Expr::Let { slot, variable, value, site, .. } => {
                let value = if self.program.read_once[*variable] {
                    self.evaluate(value)?
                } else {
                    self.kept(value, *site)?
                };
                self.bind(*slot, value);
            }
            Expr::Unpack(first, list) => {
                let list = self.evaluate(list)?;
                (*first..).zip(list.entries()).for_each(|(slot, entry)| self.bind(slot, entry.clone()));
            }
            Expr::Assign { slot, indexes, value, site } => {
                let indexes: Vec<Scalar> =
                    indexes.iter().map(|index| self.plain(index)).collect::<Option<_>>()?;
                let value = self.kept(value, *site)?;
                let old = self.state[self.first_slot + slot].clone();
                self.state[self.first_slot + slot] =
                    self.replaced(&old, &indexes, Scalar::TRUE, &value, *site)?;
            }
            Expr::Measure(measure, value) => {
                self.state[measure_place(*measure)] = Symbol::Scalar(self.scalar(value)?);
                self.state[measure_place(*measure) + 1] = Symbol::Scalar(Scalar::TRUE);
                self.note_derivation(*measure);
            }
            Expr::Loop(repeat) => self.repeat(repeat)?,
            _ => unreachable!("only statements are performed"),
        }
        Some(())
    }

    fn fixed_part(&mut self, lifted: Lifted) -> Option<Symbol> {
        let datum = self.require(lifted)?;
        Some(self.known[lifted.part].get_or_insert_with(|| constant(datum)).clone())
    }

    /// Has the contest meet a fixed part's error, or take its loop passes.
    fn require(&mut self, lifted: Lifted) -> Option<&'a Datum> {
        let Ok(datum) = &self.fixed[lifted.part].value else {
            self.graph.add(Action::Raise(lifted.part as u32), smallvec![self.mask.operand()]);
            return None;
        };
        lifted.passes(self.fixed).map_or(Some(()), |passes| self.count_passes(passes))?;
        Some(datum)
    }

    /// Counts the measures at the end of the contest. Two that follow from one node share a counter.
    fn tally(&mut self, types: &[Type]) -> (Vec<Option<Readout>>, usize) {
        self.leave_sealed_block();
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

fn constant(datum: &Datum) -> Symbol {
    match datum {
        Datum::One(bits) => Symbol::Scalar(Scalar::constant(*bits)),
        Datum::List(entries) => Symbol::List(entries.iter().map(constant).collect()),
        Datum::Pool(faces) => Symbol::Pool(Rc::new(pools::Pool::of_numbers(
            faces.iter().map(|face| Scalar::constant(face.shown)),
        ))),
    }
}
