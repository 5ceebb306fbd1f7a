//! Trees and graphs.
//!
//! A graph is built on vertices numbered so that its promises are easy to keep (a parent before its
//! children, the edges of an acyclic graph upwards, one side of a bipartite graph first), and is
//! then renumbered, turned and shuffled.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use super::{Biases, DrawState, Drawn, Random, mix};
use crate::graph::{Edge, MAX_VERTICES};
use crate::lookahead::Conflict;
use crate::syntax::{Graph, NameId, Properties};

#[derive(Clone, Copy)]
enum TreeShape {
    /// Any earlier vertex as the parent: shallow and bushy.
    Random,
    /// A parent among the so many before; 1 gives a path.
    Deep(u32),
    /// So many children each: a star, a binary tree.
    Branching(u32),
    /// A path of so many vertices, with the rest as leaves along it.
    Caterpillar(u32),
    /// A path of so many vertices, with the rest as leaves at its end.
    Broom(u32),
    /// So many paths from one centre.
    Spider(u32),
}

impl TreeShape {
    fn parent(self, vertex: u32, random: &mut Random) -> u32 {
        let mut below = |bound: u32| random.below(bound.into()) as u32;
        match self {
            Self::Random => below(vertex),
            Self::Deep(window) => vertex - 1 - below(window.min(vertex)),
            Self::Branching(children) => (vertex - 1) / children,
            Self::Caterpillar(spine) if vertex >= spine => below(spine),
            Self::Caterpillar(spine) | Self::Broom(spine) => vertex.min(spine) - 1,
            Self::Spider(legs) => vertex.saturating_sub(legs),
        }
    }
}

/// The vertices that edges may join.
#[derive(Clone, Copy)]
struct VertexSet {
    properties: Properties,
    vertices: u32,
    /// In a bipartite graph, how many are on the first side.
    left: u32,
}

impl VertexSet {
    fn allows(self, [from, to]: Edge) -> bool {
        (from != to || self.properties.allows_loops())
            && (from <= to || self.properties.allows_both_ways())
            && (!self.properties.bipartite || (from < self.left) != (to < self.left))
    }

    /// How many different edges there are.
    fn capacity(self) -> i128 {
        let simple = Properties {
            multi: false,
            ..self.properties
        };
        if !simple.bipartite {
            return simple.edge_limits(self.vertices.into())[1];
        }
        let ways = if simple.allows_both_ways() { 2 } else { 1 };
        i128::from(self.left) * i128::from(self.vertices - self.left) * ways
    }
}

/// Edges are hashed often and by no adversary.
#[derive(Default)]
struct EdgeHasher(u64);

impl Hasher for EdgeHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 ^= super::digest(bytes);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = mix(key);
    }
}

impl<'f> DrawState<'f, '_> {
    pub(super) fn graph(&mut self, name: NameId, graph: &Graph) -> Drawn<'f, Vec<Edge>> {
        let (env, properties) = (&mut self.lookahead.env, graph.properties);
        let counts = env
            .eval(&graph.vertices)
            .ok()
            .zip(env.eval(&graph.edges).ok());
        let possible = counts.filter(|&(vertices, edges)| {
            let [fewest, most] = properties.edge_limits(vertices);
            (0..=MAX_VERTICES).contains(&vertices) && (fewest..=most).contains(&edges)
        });
        let (vertices, count) = possible.ok_or(Conflict::Field(name))?;
        let (vertices, count) = (
            vertices as u32,
            usize::try_from(count).unwrap_or(usize::MAX),
        );
        self.spend(count.saturating_mul(2), 0, &self.syntax.names[name].origin)?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let set = self.set(properties, vertices, count);
        let mut edges = Vec::new();
        if properties.strong && set.vertices > 1 {
            edges = self.ears(set.vertices, count);
        } else if properties.connected || properties.is_forest() || self.random.one_in(2) {
            edges = self.spanning_tree(set);
            if edges.len() > count && self.random.one_in(2) {
                self.random.shuffle_front(&mut edges, count);
            }
            edges.truncate(count);
        }
        if properties.allows_both_ways() && !properties.rooted && self.random.one_in(2) {
            self.flip(&mut edges);
        }
        self.add_edges(set, &mut edges, count);
        self.relabel(properties, &mut edges, set.vertices, vertices);
        if properties.ordered {
            edges.iter_mut().for_each(|edge| edge.sort_unstable());
        }
        Ok(edges)
    }

    fn set(&mut self, properties: Properties, vertices: u32, count: usize) -> VertexSet {
        let holds = |vertices: u32| properties.edge_limits(vertices.into())[1] >= count as i128;
        let mut used = vertices.min((2 * count).try_into().unwrap_or(u32::MAX));
        if !properties.connected && self.applies(Biases::SHAPES) && self.random.one_in(2) {
            // A dense core, and the other vertices alone.
            let fewest = (1..used).find(|&it| holds(it)).unwrap_or(used);
            used = fewest + self.random.scaled((used - fewest).into()) as u32;
        }
        let mut set = VertexSet {
            properties,
            vertices: used,
            left: used / 2,
        };
        if properties.bipartite {
            let uneven = VertexSet {
                left: 1 + self.random.scaled((used / 2 - 1).into()) as u32,
                ..set
            };
            if uneven.capacity() >= count as i128 && self.random.one_in(2) {
                set = uneven;
            }
        }
        set
    }

    fn shape(&mut self, vertices: u32) -> TreeShape {
        if self.is_extreme() {
            return TreeShape::Deep(1);
        }
        let some = 1 + self.random.scaled((vertices / 2).into()) as u32;
        if !self.applies(Biases::SHAPES) && !self.applies(Biases::CORNERS) {
            return self.random.pick(&[
                TreeShape::Random,
                TreeShape::Random,
                TreeShape::Deep(some + 1),
            ]);
        }
        let half = vertices.div_ceil(2);
        self.random.pick(&[
            TreeShape::Deep(1),
            TreeShape::Deep(1),
            TreeShape::Deep(3),
            TreeShape::Branching(vertices),
            TreeShape::Branching(2),
            TreeShape::Branching(some),
            TreeShape::Caterpillar(half),
            TreeShape::Caterpillar(some),
            TreeShape::Broom(half),
            TreeShape::Spider(some),
        ])
    }

    /// Each edge runs from its lower vertex to its higher.
    fn spanning_tree(&mut self, set: VertexSet) -> Vec<Edge> {
        let shape = self.shape(set.vertices);
        if !set.properties.bipartite {
            return (1..set.vertices)
                .map(|vertex| [shape.parent(vertex, self.random), vertex])
                .collect();
        }
        // The sides take turns to add a vertex, joined to one that the other side already has.
        let (left, right) = (set.left, set.vertices - set.left);
        let mut edges = Vec::with_capacity(set.vertices as usize);
        for rank in 0..right {
            if (1..left).contains(&rank) {
                edges.push([rank, left + shape.parent(rank, self.random)]);
            }
            edges.push([shape.parent(left.min(rank + 1), self.random), left + rank]);
        }
        edges
    }

    /// A strongly connected graph of at most `count` edges, by its ear decomposition: each ear is a
    /// path of new vertices that starts and ends at earlier ones.
    fn ears(&mut self, vertices: u32, count: usize) -> Vec<Edge> {
        let spare = (count - vertices as usize).min(vertices as usize - 2);
        let more = if self.is_extreme() {
            0
        } else {
            self.random.scaled(spare as u128) as usize
        };
        let ends = self
            .random
            .ascending(more, u128::from(vertices).saturating_sub(3));
        let (mut edges, mut first) = (Vec::new(), 1);
        for last in ends
            .into_iter()
            .map(|rank| rank as u32 + 1)
            .chain([vertices - 1])
        {
            let [from, to] = [(); 2].map(|()| self.random.below(first.into()) as u32);
            edges.extend([[from, first], [last, to]]);
            edges.extend((first..last).map(|vertex| [vertex, vertex + 1]));
            first = last + 1;
        }
        edges
    }

    fn add_edges(&mut self, set: VertexSet, edges: &mut Vec<Edge>, count: usize) {
        if edges.len() == count {
            return;
        }
        let (properties, capacity) = (set.properties, set.capacity());
        let may_repeat =
            properties.allows_repeats() && (capacity < count as i128 || !self.random.one_in(4));
        let mut seen: HashSet<u64, BuildHasherDefault<EdgeHasher>> = HashSet::default();
        if !may_repeat {
            seen.reserve(count);
            seen.extend(edges.iter().map(|&edge| properties.key(edge)));
        }
        if !may_repeat && capacity <= 3 * count as i128 {
            let mut spare = Vec::new();
            for from in 0..set.vertices {
                let across = if from < set.left {
                    set.left..set.vertices
                } else {
                    0..set.left
                };
                let targets = if properties.bipartite {
                    across
                } else {
                    0..set.vertices
                };
                let all = targets.map(|to| [from, to]);
                spare.extend(
                    all.filter(|&edge| set.allows(edge) && !seen.contains(&properties.key(edge))),
                );
            }
            let missing = count - edges.len();
            self.random.shuffle_front(&mut spare, missing);
            edges.extend(spare.into_iter().take(missing));
            return;
        }
        let style = if self.applies(Biases::SHAPES) {
            self.random.below(5)
        } else {
            0
        };
        // The edge that closes a path into a ring comes first, now and then.
        let mut edge = [set.vertices - 1, 0];
        if !self.random.one_in(4) {
            edge = self.random_edge(set, style, edges);
        }
        while edges.len() < count {
            if !properties.allows_both_ways() {
                edge.sort_unstable();
            }
            let is_kept = set.allows(edge) && (may_repeat || seen.insert(properties.key(edge)));
            edges.extend(is_kept.then_some(edge));
            edge = self.random_edge(set, if is_kept { style } else { 0 }, edges);
        }
    }

    /// An edge that may or may not be allowed: anywhere, short, at a hub, or like an earlier one.
    fn random_edge(&mut self, set: VertexSet, style: u64, earlier: &[Edge]) -> Edge {
        let mut below = |bound: u32| self.random.below(bound.into()) as u32;
        let VertexSet { vertices, left, .. } = set;
        let mut edge = if set.properties.bipartite {
            [below(left), left + below(vertices - left)]
        } else {
            [below(vertices), below(vertices)]
        };
        match style {
            1 => edge[1] = (edge[0] + below(4)).min(vertices - 1),
            2 => edge[0] = 0,
            3 if !earlier.is_empty() && below(3) == 0 => {
                edge = earlier[self.random.index(earlier.len())]
            }
            4 if below(4) == 0 => edge[1] = edge[0],
            _ => {}
        }
        if self.random.one_in(2) {
            edge
        } else {
            [edge[1], edge[0]]
        }
    }

    fn flip(&mut self, edges: &mut [Edge]) {
        for edge in edges {
            let flipped = self.random.index(2);
            *edge = [edge[flipped], edge[1 - flipped]];
        }
    }

    /// Hides the order of construction, except in the inputs that are meant to show it.
    fn relabel(&mut self, properties: Properties, edges: &mut [Edge], used: u32, vertices: u32) {
        let is_plain = self.applies(Biases::ORDER) && self.random.one_in(2);
        if is_plain && self.random.one_in(2) {
            return;
        }
        if properties.rooted && properties.ordered {
            return self.random.shuffle(edges);
        }
        let mut labels: Vec<u32> = if used == vertices {
            (0..vertices).collect()
        } else {
            let ranks = self
                .random
                .ascending(used as usize, u128::from(vertices) - 1);
            ranks.into_iter().map(|rank| rank as u32).collect()
        };
        if self.random.one_in(2) {
            // Statements single out the first and the last vertex.
            labels[0] = 0;
            labels[used as usize - 1] = if used > 1 { vertices - 1 } else { 0 };
        }
        if is_plain {
            labels[usize::from(properties.rooted)..].reverse();
        } else {
            let kept = usize::from(properties.rooted || self.random.one_in(2));
            self.random.shuffle(&mut labels[kept..]);
            self.random.shuffle(edges);
        }
        for edge in &mut *edges {
            *edge = edge.map(|vertex| labels[vertex as usize]);
        }
        if !properties.directed {
            self.flip(edges);
        }
    }
}
