//! The strongly connected parts of a graph, by Pearce's form of Tarjan's algorithm, with no recursion.

pub type Node = u32;

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// Edges lead only within a part or to an earlier one.
#[derive(Default)]
pub struct Components {
    /// Each part's nodes, in the order in which a depth-first search has finished with them.
    members: Vec<Node>,
    /// Where each part ends.
    ends: Vec<u32>,
}

impl Components {
    pub fn of<I: Iterator<Item = Node>>(nodes: usize, successors: impl Fn(Node) -> I) -> Self {
        let mut parts = Self::default();
        each_part(nodes, successors, |members| parts.push(members));
        parts
    }

    pub fn push(&mut self, members: &[Node]) {
        self.members.extend_from_slice(members);
        self.ends.push(self.members.len() as u32);
    }

    /// Of all parts.
    pub fn members(&self) -> &[Node] {
        &self.members
    }

    /// Each part comes after all that it leads to.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        let start = |part: usize| part.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        self.ends.iter().enumerate().map(move |(part, &end)| &self.members[start(part)..end as usize])
    }
}

/// A node on the search's path.
struct Step {
    node: Node,
    number: u32,
    /// Where its successors start among those that are yet to be looked at.
    first: usize,
}

/// Gives `found` each part's members as [`Components`] has them, as soon as they are known.
pub fn each_part<I: Iterator<Item = Node>>(
    nodes: usize,
    successors: impl Fn(Node) -> I,
    mut found: impl FnMut(&[Node]),
) {
    // For each node: the earliest of the open nodes that it is known to reach, by their numbers in the search.
    let (mut lowest, mut seen) = (vec![UNSEEN; nodes], 0);
    let (mut path, mut waiting, mut finished) = (Vec::<Step>::new(), Vec::<Node>::new(), Vec::<Node>::new());
    for root in 0..nodes as Node {
        let mut next = (lowest[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = next.take() {
                seen += 1;
                lowest[node as usize] = seen;
                let (first, mut low) = (waiting.len(), seen);
                for other in successors(node) {
                    match lowest[other as usize] {
                        UNSEEN => waiting.push(other),
                        reached => low = low.min(reached),
                    }
                }
                waiting[first..].reverse();
                lowest[node as usize] = low;
                path.push(Step { node, number: seen, first });
            }
            let Some(&Step { node, number, first }) = path.last() else { break };
            // One that has been seen meanwhile lies below an earlier successor, which has handed on what it reaches.
            while next.is_none() && waiting.len() > first {
                next = waiting.pop().filter(|&other| lowest[other as usize] == UNSEEN);
            }
            if next.is_some() {
                continue;
            }
            path.pop();
            finished.push(node);
            let low = lowest[node as usize];
            if low == number {
                let before = finished.iter().rposition(|&other| lowest[other as usize] < number);
                let first = before.map_or(0, |before| before + 1);
                finished[first..].iter().for_each(|&member| lowest[member as usize] = DONE);
                found(&finished[first..]);
                finished.truncate(first);
            } else if let Some(parent) = path.last() {
                lowest[parent.node as usize] = lowest[parent.node as usize].min(low);
            }
        }
    }
}
