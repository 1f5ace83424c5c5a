//! The strongly connected parts of a graph, by Pearce's form of Tarjan's algorithm, with no recursion.

pub type Node = u32;

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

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
        // For each node: the earliest of the open nodes that it is known to reach, by their numbers in the search.
        let mut lowest = vec![UNSEEN; nodes];
        let (mut path, mut finished, mut seen) = (Vec::new(), Vec::<Node>::new(), 0);
        for root in 0..nodes as Node {
            let mut next = (lowest[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = next {
                    seen += 1;
                    lowest[node as usize] = seen;
                    path.push((node, seen, successors(node)));
                }
                let Some(&mut (node, number, ref mut onward)) = path.last_mut() else { break };
                let mut low = lowest[node as usize];
                next = onward.find(|&other| {
                    let other = lowest[other as usize];
                    low = if other == UNSEEN { low } else { low.min(other) };
                    other == UNSEEN
                });
                lowest[node as usize] = low;
                if next.is_some() {
                    continue;
                }
                path.pop();
                finished.push(node);
                if low == number {
                    let first = finished.iter().rposition(|&other| lowest[other as usize] < number);
                    for member in finished.drain(first.map_or(0, |before| before + 1)..) {
                        lowest[member as usize] = DONE;
                        parts.members.push(member);
                    }
                    parts.starts.push(parts.members.len() as u32);
                } else if let Some(&(parent, ..)) = path.last() {
                    lowest[parent as usize] = lowest[parent as usize].min(low);
                }
            }
        }
        parts
    }

    /// Each part comes after all that it leads to.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        self.starts.windows(2).map(|ends| &self.members[ends[0] as usize..ends[1] as usize])
    }
}
