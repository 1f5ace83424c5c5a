//! Register allocation for a block whose nodes are in order, where the registers are columns.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use crate::engine::kernel::{Action, Arithmetic, Exit, Inputs, Instruction, Operand};

const KEPT_TO_THE_END: usize = usize::MAX;

pub struct Allocator<'a> {
    graph: &'a Graph,
    uniforms: usize,
    // These two are for each node of the block at hand.
    last_reads: Vec<usize>,
    columns: Vec<usize>,
    free: Vec<usize>,
    used: usize,
    /// What goes round a loop is best worked out in its input's column. For each such node: that column.
    homes: FxHashMap<usize, usize>,
    /// For each column that is kept for that: whether it is done with.
    is_vacant: Vec<bool>,
    pub most_columns: usize,
}

impl<'a> Allocator<'a> {
    pub fn new(graph: &'a Graph, uniforms: usize) -> Self {
        Self {
            graph,
            uniforms,
            last_reads: vec![0; graph.nodes.len()],
            columns: vec![0; graph.nodes.len()],
            free: Vec::new(),
            used: 0,
            homes: FxHashMap::default(),
            is_vacant: Vec::new(),
            most_columns: 1,
        }
    }

    /// `held` are the uniforms and the block's inputs. The exits are given columns for their nodes, and
    /// `round` is the one whose values should be left where the block takes them again.
    pub fn allocate(
        &mut self,
        held: &[usize],
        nodes: &[usize],
        exits: &mut [Exit],
        round: Option<usize>,
    ) -> Vec<Instruction> {
        let graph = self.graph;
        self.find_last_reads(nodes, exits, &held[..self.uniforms]);
        held.iter().zip(0..).for_each(|(&input, column)| self.columns[input] = column);
        self.free.clear();
        self.used = held.len();
        let going_round = round.into_iter().flat_map(|exit| &exits[exit].values).zip(self.uniforms..);
        self.homes = going_round.filter_map(|(value, home)| Some((value.column()?, home))).collect();
        self.is_vacant = vec![false; if round.is_some() { held.len() } else { 0 }];

        let (mut instructions, mut put) = (Vec::with_capacity(nodes.len()), Inputs::new());
        for (position, &id) in nodes.iter().enumerate() {
            let node = &graph.nodes[id];
            let inputs: Inputs = node.inputs.iter().map(|&input| self.placed(input)).collect();
            if node.action == Action::Put {
                instructions.extend(self.own_entry(id, position));
                add_entry(&mut put, &inputs, self.columns[id]);
                if nodes.get(position + 1).is_none_or(|&next| graph.priorities[next] != graph.priorities[id])
                {
                    let output = self.unused_column();
                    instructions.push(Instruction {
                        action: Action::Put,
                        inputs: std::mem::take(&mut put),
                        output,
                        suits_bytes: true,
                    });
                    self.free.push(output);
                }
            } else {
                instructions.push(Instruction {
                    action: node.action,
                    inputs,
                    output: self.output_for(id),
                    suits_bytes: node.suits_bytes,
                });
            }
            for done in node.inputs.iter().filter_map(|input| input.column()).chain([id]) {
                if self.last_reads[done] == position {
                    self.last_reads[done] = KEPT_TO_THE_END;
                    match self.is_vacant.get_mut(self.columns[done]) {
                        Some(is_vacant) => *is_vacant = true,
                        None => self.free.push(self.columns[done]),
                    }
                }
            }
        }
        for value in exits.iter_mut().flat_map(|exit| exit.values.iter_mut().chain([&mut exit.mask])) {
            *value = self.placed(*value);
        }
        self.most_columns = self.most_columns.max(self.used);
        instructions
    }

    fn find_last_reads(&mut self, nodes: &[usize], exits: &[Exit], uniforms: &[usize]) {
        for (position, &id) in nodes.iter().enumerate() {
            let reads = self.graph.nodes[id].inputs.iter().filter_map(|input| input.column());
            reads.chain([id]).for_each(|read| self.last_reads[read] = position);
        }
        let leaving = exits.iter().flat_map(|exit| exit.values.iter().chain([&exit.mask]));
        let kept = leaving.filter_map(|value| value.column()).chain(uniforms.iter().copied());
        kept.for_each(|read| self.last_reads[read] = KEPT_TO_THE_END);
    }

    fn unused_column(&mut self) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.used += 1;
            self.used - 1
        })
    }

    fn output_for(&mut self, node: usize) -> usize {
        let home = self.homes.get(&node).copied().filter(|&home| std::mem::take(&mut self.is_vacant[home]));
        self.columns[node] = home.unwrap_or_else(|| self.unused_column());
        self.columns[node]
    }

    /// Gives the node of an [`Action::Put`] the column of its old entry, unless that is still needed. Then
    /// it gives the instruction that makes a copy.
    fn own_entry(&mut self, node: usize, position: usize) -> Option<Instruction> {
        let (&old, others) = self.graph.nodes[node].inputs.split_last()?;
        if let Some(entry) =
            old.column().filter(|&entry| self.last_reads[entry] == position && !others.contains(&old))
        {
            (self.columns[node], self.last_reads[entry]) = (self.columns[entry], KEPT_TO_THE_END);
            return None;
        }
        let inputs = [self.placed(old), Operand::Constant(0)].into();
        Some(Instruction {
            action: Action::Arithmetic(Arithmetic::Add),
            inputs,
            output: self.output_for(node),
            suits_bytes: true,
        })
    }

    fn placed(&self, operand: Operand) -> Operand {
        operand.column().map_or(operand, |node| Operand::Column(self.columns[node] as u32))
    }
}

/// Adds a column to the inputs of an [`Action::Put`], as the entry at the place of one with the `own` inputs.
fn add_entry(put: &mut Inputs, own: &[Operand], column: usize) {
    if put.is_empty() {
        put.extend(&own[..3]);
    }
    let (Operand::Constant(first), Operand::Constant(place)) = (put[1], own[1]) else {
        unreachable!("places are constants")
    };
    put.resize(3 + (place - first) as usize, Operand::Constant(0));
    put.push(Operand::Column(column as u32));
}
