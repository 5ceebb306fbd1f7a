//! Trees and graphs.
//!
//! A graph is built on vertices numbered so that its promises are easy to keep (a parent before its
//! children, the edges of an acyclic graph upwards, one side of a bipartite graph first), and is
//! then renumbered, turned and shuffled.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use super::forecast::Obstacle;
use super::{Drawer, Drawn, Leanings, Random, mix};
use crate::graph::{Edge, MAX_VERTICES};
use crate::syntax::{Graph, NameId, Traits};

#[derive(Clone, Copy)]
enum Shape {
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

impl Shape {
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
struct Ground {
    traits: Traits,
    vertices: u32,
    /// In a bipartite graph, how many are on the first side.
    left: u32,
}

impl Ground {
    fn allows(self, [from, to]: Edge) -> bool {
        (from != to || self.traits.allows_loops())
            && (from <= to || self.traits.allows_both_ways())
            && (!self.traits.bipartite || (from < self.left) != (to < self.left))
    }

    /// How many different edges there are.
    fn capacity(self) -> i128 {
        let simple = Traits {
            multi: false,
            ..self.traits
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

impl<'f> Drawer<'f, '_> {
    pub(super) fn graph(&mut self, name: NameId, graph: &Graph) -> Drawn<'f, Vec<Edge>> {
        let (env, traits) = (&mut self.forecast.env, graph.traits);
        let counts = env
            .eval(&graph.vertices)
            .ok()
            .zip(env.eval(&graph.edges).ok());
        let possible = counts.filter(|&(vertices, edges)| {
            let [fewest, most] = traits.edge_limits(vertices);
            (0..=MAX_VERTICES).contains(&vertices) && (fewest..=most).contains(&edges)
        });
        let (vertices, count) = possible.ok_or(Obstacle::Field(name))?;
        let (vertices, count) = (
            vertices as u32,
            usize::try_from(count).unwrap_or(usize::MAX),
        );
        self.spend(count.saturating_mul(2), 0, &self.syntax.names[name].origin)?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let ground = self.ground(traits, vertices, count);
        let mut edges = Vec::new();
        if traits.connected || traits.is_forest() || self.random.one_in(2) {
            edges = self.spanning_tree(ground);
            if edges.len() > count && self.random.one_in(2) {
                self.random.shuffle_front(&mut edges, count);
            }
            edges.truncate(count);
        }
        if traits.allows_both_ways() && self.random.one_in(2) {
            self.turn(&mut edges);
        }
        self.add_edges(ground, &mut edges, count);
        self.disguise(traits, &mut edges, ground.vertices, vertices);
        Ok(edges)
    }

    fn ground(&mut self, traits: Traits, vertices: u32, count: usize) -> Ground {
        let holds = |vertices: u32| traits.edge_limits(vertices.into())[1] >= count as i128;
        let mut used = vertices.min((2 * count).try_into().unwrap_or(u32::MAX));
        if !traits.connected && self.leans_to(Leanings::SHAPES) && self.random.one_in(2) {
            // A dense core, and the other vertices alone.
            let fewest = (1..used).find(|&it| holds(it)).unwrap_or(used);
            used = fewest + self.random.scaled((used - fewest).into()) as u32;
        }
        let mut ground = Ground {
            traits,
            vertices: used,
            left: used / 2,
        };
        if traits.bipartite {
            let uneven = Ground {
                left: 1 + self.random.scaled((used / 2 - 1).into()) as u32,
                ..ground
            };
            if uneven.capacity() >= count as i128 && self.random.one_in(2) {
                ground = uneven;
            }
        }
        ground
    }

    fn shape(&mut self, vertices: u32) -> Shape {
        if self.is_extreme() {
            return Shape::Deep(1);
        }
        let some = 1 + self.random.scaled((vertices / 2).into()) as u32;
        if !self.leans_to(Leanings::SHAPES) && !self.leans_to(Leanings::CORNERS) {
            return self
                .random
                .pick(&[Shape::Random, Shape::Random, Shape::Deep(some + 1)]);
        }
        let half = vertices.div_ceil(2);
        self.random.pick(&[
            Shape::Deep(1),
            Shape::Deep(1),
            Shape::Deep(3),
            Shape::Branching(vertices),
            Shape::Branching(2),
            Shape::Branching(some),
            Shape::Caterpillar(half),
            Shape::Caterpillar(some),
            Shape::Broom(half),
            Shape::Spider(some),
        ])
    }

    /// Each edge runs from its lower vertex to its higher.
    fn spanning_tree(&mut self, ground: Ground) -> Vec<Edge> {
        let shape = self.shape(ground.vertices);
        if !ground.traits.bipartite {
            return (1..ground.vertices)
                .map(|vertex| [shape.parent(vertex, self.random), vertex])
                .collect();
        }
        // The sides take turns to add a vertex, joined to one that the other side already has.
        let (left, right) = (ground.left, ground.vertices - ground.left);
        let mut edges = Vec::with_capacity(ground.vertices as usize);
        for rank in 0..right {
            if (1..left).contains(&rank) {
                edges.push([rank, left + shape.parent(rank, self.random)]);
            }
            edges.push([shape.parent(left.min(rank + 1), self.random), left + rank]);
        }
        edges
    }

    fn add_edges(&mut self, ground: Ground, edges: &mut Vec<Edge>, count: usize) {
        if edges.len() == count {
            return;
        }
        let (traits, capacity) = (ground.traits, ground.capacity());
        let may_repeat =
            traits.allows_repeats() && (capacity < count as i128 || !self.random.one_in(4));
        let mut seen: HashSet<u64, BuildHasherDefault<EdgeHasher>> = HashSet::default();
        if !may_repeat {
            seen.reserve(count);
            seen.extend(edges.iter().map(|&edge| traits.key(edge)));
        }
        if !may_repeat && capacity <= 3 * count as i128 {
            let mut spare = Vec::new();
            for from in 0..ground.vertices {
                let across = if from < ground.left {
                    ground.left..ground.vertices
                } else {
                    0..ground.left
                };
                let targets = if traits.bipartite {
                    across
                } else {
                    0..ground.vertices
                };
                let all = targets.map(|to| [from, to]);
                spare.extend(
                    all.filter(|&edge| ground.allows(edge) && !seen.contains(&traits.key(edge))),
                );
            }
            let missing = count - edges.len();
            self.random.shuffle_front(&mut spare, missing);
            edges.extend(spare.into_iter().take(missing));
            return;
        }
        let taste = if self.leans_to(Leanings::SHAPES) {
            self.random.below(5)
        } else {
            0
        };
        // The edge that closes a path into a ring comes first, now and then.
        let mut edge = [ground.vertices - 1, 0];
        if !self.random.one_in(4) {
            edge = self.random_edge(ground, taste, edges);
        }
        while edges.len() < count {
            if !traits.allows_both_ways() {
                edge.sort_unstable();
            }
            let is_kept = ground.allows(edge) && (may_repeat || seen.insert(traits.key(edge)));
            edges.extend(is_kept.then_some(edge));
            edge = self.random_edge(ground, if is_kept { taste } else { 0 }, edges);
        }
    }

    /// An edge that may or may not be allowed: anywhere, short, at a hub, or like an earlier one.
    fn random_edge(&mut self, ground: Ground, taste: u64, earlier: &[Edge]) -> Edge {
        let mut below = |bound: u32| self.random.below(bound.into()) as u32;
        let Ground { vertices, left, .. } = ground;
        let mut edge = if ground.traits.bipartite {
            [below(left), left + below(vertices - left)]
        } else {
            [below(vertices), below(vertices)]
        };
        match taste {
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

    fn turn(&mut self, edges: &mut [Edge]) {
        for edge in edges {
            let turned = self.random.index(2);
            *edge = [edge[turned], edge[1 - turned]];
        }
    }

    /// Hides the order of construction, except in the inputs that are meant to show it.
    fn disguise(&mut self, traits: Traits, edges: &mut [Edge], used: u32, vertices: u32) {
        let is_plain = self.leans_to(Leanings::ORDER) && self.random.one_in(2);
        if is_plain && self.random.one_in(2) {
            return;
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
            labels.reverse();
        } else {
            let kept = usize::from(self.random.one_in(2));
            self.random.shuffle(&mut labels[kept..]);
            self.random.shuffle(edges);
        }
        for edge in &mut *edges {
            *edge = edge.map(|vertex| labels[vertex as usize]);
        }
        if !traits.directed {
            self.turn(edges);
        }
    }
}
