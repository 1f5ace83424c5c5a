//! The graph of a loop's states. A state is played once, when weight first comes to it, and from then
//! on weight follows its edges.

use std::ops::Range;

use super::Unsolved;
use super::absorption::{Absorption, Chain, Weight};
use super::components::{Components, Node};
use super::distributions::Distributions;
use super::loops::MOST_EXITS;
use super::rounds::Rounds;
use super::stages::Stage;
use super::stepping::{Costs, Stepper, Target, share};
use super::unfollowed::Unfollowed;
use crate::engine::lanes::LANES;
use crate::engine::states::{StateId, States};

/// What solving cycles needs for each state, with its [`Expansion`].
const BYTES_A_STATE: usize = 48;

/// A route of a stage, and a state of the place that it leads to.
#[derive(Clone, Copy)]
struct Edge(u32);

impl Edge {
    const STATES: u32 = 1 << (u32::BITS - MOST_EXITS.ilog2());

    fn route(self) -> usize {
        (self.0 / Self::STATES) as usize
    }

    fn state(self) -> StateId {
        self.0 % Self::STATES
    }
}

/// A played state has an edge for each outcome of its distribution.
#[derive(Clone, Copy)]
struct Expansion {
    first_edge: u32,
    distribution: u32,
}

/// The edges from the states of one place.
#[derive(Default)]
struct Links {
    /// The place that each route leads to.
    targets: Vec<usize>,
    /// For the first so many states.
    expansions: Vec<Option<Expansion>>,
    edges: Vec<Edge>,
}

impl Links {
    fn expansion(&self, state: StateId) -> Option<Expansion> {
        *self.expansions.get(state as usize)?
    }
}

/// It has a place for each stage of the loop, and then one for each way out.
pub struct Graph {
    pub stages: Range<usize>,
    /// For each way out: a stage, and one of its routes.
    pub ways_out: Vec<(usize, usize)>,
    /// For each place. Their weights are those that wait there.
    pub states: Vec<States>,
    /// For each place: its states that have weight.
    pub waiting: Vec<Vec<StateId>>,
    links: Vec<Links>,
    /// The room taken by all but `states`.
    bytes: usize,
    /// Kept until the graph grows.
    order: Option<Order>,
}

/// One numbering of the states of all places, with their strongly connected parts.
struct Order {
    numbering: Numbering,
    parts: Components,
}

struct Numbering {
    /// The first node of each place, and then the number of nodes.
    firsts: Vec<Node>,
    /// For each node.
    places: Vec<u32>,
}

impl Graph {
    pub fn new(all: &[Stage], stages: Range<usize>) -> Self {
        let mut states: Vec<_> =
            all[stages.clone()].iter().map(|stage| States::new(stage.state.len())).collect();
        let (mut ways_out, mut links) = (Vec::new(), Vec::new());
        for stage in stages.clone() {
            let targets = all[stage].routes.iter().enumerate().map(|(position, route)| {
                if stages.contains(&route.target) {
                    return route.target - stages.start;
                }
                ways_out.push((stage, position));
                states.push(States::new(route.values.len()));
                states.len() - 1
            });
            links.push(Links { targets: targets.collect(), ..Links::default() });
        }
        links.resize_with(states.len(), Links::default);
        Self {
            stages,
            ways_out,
            waiting: vec![Vec::new(); states.len()],
            states,
            links,
            bytes: 0,
            order: None,
        }
    }

    pub fn nodes(&self) -> usize {
        self.states.iter().map(States::len).sum()
    }

    pub fn clear(&mut self, costs: &mut Costs) {
        self.states.iter_mut().for_each(|states| costs.clear(states));
        self.links.iter_mut().for_each(|links| (links.expansions, links.edges) = Default::default());
        costs.bytes -= std::mem::take(&mut self.bytes);
        self.order = None;
    }

    pub fn is_played(&self, place: usize, state: StateId) -> bool {
        self.links[place].expansion(state).is_some()
    }

    /// The earliest place that weight goes to from this one.
    pub fn first_after(&self, place: usize) -> usize {
        self.links[place].targets.iter().copied().fold(place + 1, usize::min)
    }

    pub fn add(&mut self, place: usize, state: StateId, weight: f64) {
        add(&mut self.states[place].weights, &mut self.waiting[place], state, weight);
    }

    /// Takes away the weight that waits at a place, into `taken`.
    pub fn take(&mut self, place: usize, taken: &mut Vec<(StateId, f64)>) {
        let weights = &mut self.states[place].weights;
        taken.clear();
        taken.extend(
            self.waiting[place].drain(..).map(|state| (state, std::mem::take(&mut weights[state as usize]))),
        );
    }

    /// Passes weight from states of a stage's place along their edges, playing those that have none yet.
    pub fn pass_on(
        &mut self,
        place: usize,
        weights: &[(StateId, f64)],
        stepper: &mut Stepper,
        unfollowed: &mut Unfollowed,
    ) -> Result<(), Unsolved> {
        let states = weights.iter().map(|&(state, _)| state);
        let new: Vec<_> = states.filter(|&state| !self.is_played(place, state)).collect();
        new.chunks(LANES).try_for_each(|batch| self.play(place, batch, stepper))?;
        let (links, mut work) = (&self.links[place], 20);
        for &(state, weight) in weights {
            let Expansion { first_edge, distribution } = links.expansion(state).expect("it has been played");
            let distribution = &stepper.distributions[distribution as usize];
            unfollowed.add_share(weight, distribution.lost);
            let edges = links.edges[first_edge as usize..].iter().zip(&distribution.chances);
            work += 4 + 3 * edges.len() / 2;
            if let [target] = links.targets[..] {
                let (weights, waiting) = (&mut self.states[target].weights[..], &mut self.waiting[target]);
                edges.for_each(|(edge, &chance)| add(weights, waiting, edge.state(), share(weight, chance)));
                continue;
            }
            for (edge, &chance) in edges {
                let target = links.targets[edge.route()];
                add(
                    &mut self.states[target].weights,
                    &mut self.waiting[target],
                    edge.state(),
                    share(weight, chance),
                );
            }
        }
        Ok(stepper.costs.meter.charge(work as u64)?)
    }

    fn play(&mut self, place: usize, batch: &[StateId], stepper: &mut Stepper) -> Result<(), Unsolved> {
        let Links { targets, expansions, edges } = &mut self.links[place];
        let (first, mut taken) = (edges.len(), 0);
        stepper.solver.batch.load(&self.states[place], batch);
        stepper.play(self.stages.start + place, &mut |target, mut arrivals| {
            let Target::Route(route) = target else { unreachable!("no measure is counted in a graph") };
            let (states, start) = (&mut self.states[targets[route]], first + arrivals.earlier);
            let bytes = size_of::<Edge>() * (start + arrivals.lanes() - edges.len());
            self.bytes += bytes;
            arrivals.hold(bytes)?;
            edges.resize(start + arrivals.lanes(), Edge(0));
            arrivals.find_in(states, |lane, state, _| {
                edges[start + lane] = Edge(route as u32 * Edge::STATES + state);
                taken += 1;
            })?;
            if states.len() > Edge::STATES as usize { Err(Unsolved::TooManyStates) } else { Ok(()) }
        })?;
        assert_eq!(first + taken, edges.len(), "every lane of a loop's block takes one exit");
        expansions.resize(self.states[place].len(), None);
        let mut first_edge = first as u32;
        for (&state, &distribution) in batch.iter().zip(&stepper.solver.batch.distributions) {
            expansions[state as usize] = Some(Expansion { first_edge, distribution: distribution as u32 });
            first_edge += stepper.distributions[distribution].values.len() as u32;
        }
        self.order = None;
        self.bytes += BYTES_A_STATE * batch.len();
        stepper.costs.hold(BYTES_A_STATE * batch.len())
    }

    /// Moves all weight on to states that have not been played, round any cycles on the way. Gives how
    /// many states it has passed through.
    pub fn solve_cycles(
        &mut self,
        stepper: &mut Stepper,
        unfollowed: &mut Unfollowed,
        rounds: &mut Rounds,
    ) -> Result<usize, Unsolved> {
        let (nodes, meter) = (self.nodes(), &mut *stepper.costs.meter);
        let (links, distributions, tilt) = (&self.links[..], &stepper.distributions, rounds.tilt);
        meter.charge(500 + 4 * nodes as u64)?;
        if self.order.as_ref().is_none_or(|order| order.numbering.places.len() != nodes) {
            meter.charge(
                (20 * nodes + 3 * links.iter().map(|links| links.edges.len()).sum::<usize>()) as u64,
            )?;
            let numbering = Numbering::of(&self.states);
            let chain = Numbered { links, numbering: &numbering, distributions, tilt };
            let parts = Components::of(nodes, |node| chain.edges(node).map(|(next, _)| next));
            self.order = Some(Order { numbering, parts });
        }
        let Order { numbering, parts } = self.order.as_ref().expect("it has just been found");
        let chain = Numbered { links, numbering, distributions, tilt };
        let mut weights = Vec::with_capacity(nodes);
        for states in &self.states {
            weights.extend(states.weights.iter().map(|&weight| Weight { plain: weight, tilted: weight }));
        }
        let mut absorption = Absorption::new(&chain, weights);
        absorption.run(parts, unfollowed.negligible(), meter)?;
        unfollowed.add_share(1.0, absorption.lost);
        let mut growth: f64 = 1.0;
        for ((states, waiting), &first) in
            self.states.iter_mut().zip(&mut self.waiting).zip(&numbering.firsts)
        {
            waiting.clear();
            for ((state, weight), found) in
                (0..).zip(&mut states.weights).zip(&absorption.weights[first as usize..])
            {
                *weight = found.plain;
                if found.plain > 0.0 {
                    waiting.push(state);
                    growth = growth.max(found.tilted / found.plain);
                }
            }
        }
        rounds.count_cycles(growth)?;
        Ok(absorption.passed)
    }
}

#[inline(always)]
fn add(weights: &mut [f64], waiting: &mut Vec<StateId>, state: StateId, weight: f64) {
    let held = &mut weights[state as usize];
    if *held == 0.0 {
        waiting.push(state);
    }
    *held += weight;
}

impl Numbering {
    fn of(states: &[States]) -> Self {
        let mut numbering = Self { firsts: vec![0], places: Vec::new() };
        for (place, states) in (0..).zip(states) {
            numbering.places.resize(numbering.places.len() + states.len(), place);
            numbering.firsts.push(numbering.places.len() as Node);
        }
        numbering
    }
}

/// The graph as a Markov chain.
struct Numbered<'a> {
    links: &'a [Links],
    numbering: &'a Numbering,
    distributions: &'a Distributions,
    tilt: f64,
}

impl Numbered<'_> {
    fn expansion(&self, node: Node) -> (usize, Option<Expansion>) {
        let place = self.numbering.places[node as usize] as usize;
        (place, self.links[place].expansion(node - self.numbering.firsts[place]))
    }
}

impl Chain for Numbered<'_> {
    #[inline(always)]
    fn edges(&self, node: Node) -> impl ExactSizeIterator<Item = (Node, Weight)> {
        let (place, expansion) = self.expansion(node);
        let links = &self.links[place];
        let (edges, chances) =
            expansion.map_or((&[][..], &[][..]), |Expansion { first_edge, distribution }| {
                (&links.edges[first_edge as usize..], &self.distributions[distribution as usize].chances[..])
            });
        edges.iter().zip(chances).map(move |(edge, &chance)| {
            let target = links.targets[edge.route()];
            let tilted = if target <= place { chance * self.tilt } else { chance };
            (self.numbering.firsts[target] + edge.state(), Weight { plain: chance, tilted })
        })
    }

    fn lost(&self, node: Node) -> f64 {
        self.expansion(node)
            .1
            .map_or(0.0, |expansion| self.distributions[expansion.distribution as usize].lost)
    }
}
