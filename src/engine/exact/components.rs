//! The strongly connected parts of a graph, by Pearce's form of Tarjan's algorithm, with no recursion.

pub type Node = u32;

const UNSEEN: u32 = 0;

/// Edges lead only within a part or to an earlier one.
pub struct Components {
    /// Each part's nodes, in the order in which a depth-first search has finished with them.
    members: Vec<Node>,
    /// Where each part starts, and where the last ends.
    starts: Vec<u32>,
}

impl Components {
    pub fn of<I: Iterator<Item = Node>>(nodes: usize, successors: impl Fn(Node) -> I) -> Self {
        let mut parts = Self { members: Vec::with_capacity(nodes), starts: vec![0] };
        each_part(nodes, successors, |members, _| {
            parts.members.extend_from_slice(members);
            parts.starts.push(parts.members.len() as u32);
        });
        parts
    }

    /// Each part comes after all that it leads to.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        self.starts.windows(2).map(|ends| &self.members[ends[0] as usize..ends[1] as usize])
    }
}

/// For each node of the parts that have been found: its place among their members.
///
/// A place is held with its bits inverted, and so lies above the numbers of the search. For an open node it holds the
/// earliest of those that the node is known to reach.
pub struct Places(Vec<u32>);

impl Places {
    #[inline(always)]
    pub fn of(&self, node: Node) -> Node {
        !self.0[node as usize]
    }
}

/// A node on the search's path.
struct Step {
    node: Node,
    number: u32,
    /// Where its successors start among those that are yet to be looked at.
    first: usize,
}

/// Gives `found` each part's members as [`Components`] has them, while the processor's cache still holds their edges.
pub fn each_part<I: Iterator<Item = Node>>(
    nodes: usize,
    successors: impl Fn(Node) -> I,
    mut found: impl FnMut(&[Node], &Places),
) -> Places {
    let (mut places, mut seen, mut placed) = (Places(vec![UNSEEN; nodes]), 0, 0);
    let (mut path, mut waiting, mut finished) = (Vec::<Step>::new(), Vec::<Node>::new(), Vec::<Node>::new());
    for root in 0..nodes as Node {
        let mut next = (places.0[root as usize] == UNSEEN).then_some(root);
        loop {
            let lowest = &mut places.0[..];
            if let Some(node) = next.take() {
                seen += 1;
                lowest[node as usize] = seen;
                let (first, mut low) = (waiting.len(), seen);
                successors(node).for_each(|other| match lowest[other as usize] {
                    UNSEEN => waiting.push(other),
                    reached => low = low.min(reached),
                });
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
                for &member in &finished[first..] {
                    lowest[member as usize] = !placed;
                    placed += 1;
                }
                found(&finished[first..], &places);
                finished.truncate(first);
            } else if let Some(parent) = path.last() {
                lowest[parent.node as usize] = lowest[parent.node as usize].min(low);
            }
        }
    }
    places
}
