//! Whether a list of edges has the properties that its format asks for.

mod builder;
mod search;

use std::collections::HashSet;

pub(crate) use builder::GraphBuilder;
pub(crate) use search::{Way, flood, reached};

use crate::syntax::Properties;
pub(crate) use crate::syntax::{Edge, MAX_VERTICES};

/// How a list of edges breaks its properties.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct GraphError {
    /// The edge that shows it; none when it is the graph as a whole.
    pub edge: Option<usize>,
    pub problem: &'static str,
}

/// Checks edges whose ends are below `vertices`. Memory follows the edges, not the vertices.
pub(crate) fn check(
    properties: Properties,
    vertices: u32,
    edges: &[Edge],
) -> Result<(), GraphError> {
    let refuse = |edge, problem| Err(GraphError { edge, problem });
    if !properties.allows_loops()
        && let Some(edge) = edges.iter().position(|[from, to]| from == to)
    {
        return refuse(Some(edge), "joins a vertex to itself");
    }
    if properties.connected && edges.len() + 1 < vertices as usize {
        return refuse(None, "is not connected");
    }
    if properties.ordered
        && let Some(edge) = edges.iter().position(|[from, to]| from > to)
    {
        return refuse(Some(edge), "has the greater vertex first");
    }
    let misses_some = |way| reached(edges, vertices as usize, 0, way).contains(&false);
    if properties.rooted && misses_some(Way::Forward) {
        return refuse(None, "has a vertex that no path from the first one reaches");
    }
    if properties.strong && misses_some(Way::Backward) {
        return refuse(
            None,
            "has a vertex from which no path reaches the first one",
        );
    }
    // A tree keeps every other promise that a graph can make.
    if edges.len() + 1 == vertices as usize && is_tree(edges) {
        return Ok(());
    }
    let renamed = (vertices as usize > 4 * edges.len() + 64).then(|| compact(edges));
    let (vertices, edges) = match &renamed {
        Some(renamed) => (2 * renamed.len(), &renamed[..]),
        None => (vertices as usize, edges),
    };
    let (mut forest, mut first_cycle) = (None, None);
    if properties.connected || properties.is_forest() || properties.bipartite {
        let mut components = Components::new(vertices);
        let mut joined = 0;
        for (edge, &[from, to]) in edges.iter().enumerate() {
            match components.join(from, to) {
                Join::Joined => joined += 1,
                _ if properties.is_forest() => return refuse(Some(edge), "closes a cycle"),
                Join::OddCycle if properties.bipartite => {
                    return refuse(
                        Some(edge),
                        "closes a cycle of odd length, so the graph is not bipartite",
                    );
                }
                _ => first_cycle = first_cycle.or(Some(edge)),
            }
        }
        forest = Some(joined);
    }
    if forest == Some(edges.len()) && (!properties.connected || edges.len() + 1 >= vertices) {
        return Ok(());
    }
    if !properties.allows_repeats()
        && let Some(edge) = first_repeat(properties, edges)
    {
        return refuse(Some(edge), "repeats an earlier edge");
    }
    if properties.connected && forest.is_some_and(|joined| joined + 1 < vertices) {
        if edges.len() + 1 == vertices {
            return refuse(first_cycle, "closes a cycle, so the edges are not a tree");
        }
        return refuse(None, "is not connected");
    }
    if properties.acyclic && properties.directed && has_cycle(vertices, edges) {
        return refuse(None, "has a cycle");
    }
    Ok(())
}

/// Whether the edges span one more vertex than their number: peeling leaves off a tree leaves none.
/// Unlike those of disjoint sets, most of its reads of memory need not wait for the one before.
fn is_tree(edges: &[Edge]) -> bool {
    // Each vertex's degree, and the exclusive or of its neighbours: of a leaf, the neighbour itself.
    let mut vertices = vec![[0u32; 2]; edges.len() + 1];
    for &[from, to] in edges {
        for (vertex, neighbour) in [(from, to), (to, from)] {
            let [degree, neighbours] = &mut vertices[vertex as usize];
            (*degree, *neighbours) = (degree.wrapping_add(1), *neighbours ^ neighbour);
        }
    }
    let mut leaves: Vec<u32> = (0..)
        .zip(&vertices)
        .filter_map(|(vertex, [degree, _])| (*degree == 1).then_some(vertex))
        .collect();
    let (mut next, mut peeled) = (0, 0);
    while let Some(&leaf) = leaves.get(next) {
        next += 1;
        if let [1, parent] = std::mem::take(&mut vertices[leaf as usize]) {
            let [degree, neighbours] = &mut vertices[parent as usize];
            (*degree, *neighbours) = (degree.wrapping_sub(1), *neighbours ^ leaf);
            leaves.extend((*degree == 1).then_some(parent));
            peeled += 1;
        }
    }
    peeled == edges.len()
}

/// The same edges, with the vertices that they touch numbered from 0.
fn compact(edges: &[Edge]) -> Vec<Edge> {
    let mut touched = edges.as_flattened().to_vec();
    touched.sort_unstable();
    let rank = |vertex| touched.partition_point(|&it| it < vertex) as u32;
    edges.iter().map(|edge| edge.map(rank)).collect()
}

fn first_repeat(properties: Properties, edges: &[Edge]) -> Option<usize> {
    let mut keys: Vec<_> = edges.iter().map(|&edge| properties.key(edge)).collect();
    keys.sort_unstable();
    keys.windows(2).find(|pair| pair[0] == pair[1])?;
    let mut seen = HashSet::new();
    edges
        .iter()
        .position(|&edge| !seen.insert(properties.key(edge)))
}

/// Kahn's algorithm: a cycle is whatever never runs out of incoming edges.
fn has_cycle(vertices: usize, edges: &[Edge]) -> bool {
    const NONE: usize = usize::MAX;
    let (mut incoming, mut head) = (vec![0u32; vertices], vec![NONE; vertices]);
    let mut next = Vec::with_capacity(edges.len());
    for (edge, &[from, to]) in edges.iter().enumerate() {
        incoming[to as usize] += 1;
        next.push(std::mem::replace(&mut head[from as usize], edge));
    }
    let mut ready: Vec<_> = (0..vertices).filter(|&it| incoming[it] == 0).collect();
    let mut removed = 0;
    while let Some(vertex) = ready.pop() {
        let mut edge = head[vertex];
        while edge != NONE {
            let to = edges[edge][1] as usize;
            incoming[to] -= 1;
            if incoming[to] == 0 {
                ready.push(to);
            }
            (edge, removed) = (next[edge], removed + 1);
        }
    }
    removed < edges.len()
}

enum Join {
    Joined,
    EvenCycle,
    OddCycle,
}

#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    rank: u8,
    /// Whether the vertex and its parent get different colours.
    differs: bool,
}

/// Disjoint sets that also two-colour each component.
struct Components(Vec<Link>);

impl Components {
    fn new(vertices: usize) -> Self {
        let alone = |parent| Link {
            parent,
            rank: 0,
            differs: false,
        };
        Self((0..vertices as u32).map(alone).collect())
    }

    /// The root, and whether the vertex differs from it.
    fn find(&mut self, mut vertex: u32) -> (u32, bool) {
        let mut differs = false;
        while self.0[vertex as usize].parent != vertex {
            let above = self.0[self.0[vertex as usize].parent as usize];
            let link = &mut self.0[vertex as usize];
            (link.parent, link.differs) = (above.parent, link.differs ^ above.differs);
            (vertex, differs) = (link.parent, differs ^ link.differs);
        }
        (vertex, differs)
    }

    fn join(&mut self, from: u32, to: u32) -> Join {
        let ((mut low, first), (mut high, second)) = (self.find(from), self.find(to));
        if low == high {
            return if first == second {
                Join::OddCycle
            } else {
                Join::EvenCycle
            };
        }
        if self.0[low as usize].rank > self.0[high as usize].rank {
            (low, high) = (high, low);
        }
        let link = &mut self.0[low as usize];
        (link.parent, link.differs) = (high, first == second);
        let rank = link.rank + 1;
        self.0[high as usize].rank = self.0[high as usize].rank.max(rank);
        Join::Joined
    }
}
