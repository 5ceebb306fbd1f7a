//! A graph, and what its properties allow: how many edges, and which.

use super::Expr;

/// A graph; a tree is a connected one with an edge fewer than it has vertices.
#[derive(Debug)]
pub struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    /// The number printed for the first vertex: 0 or 1.
    pub first: u32,
    pub properties: Properties,
    /// Whether expressions may read the ends of its edges.
    pub has_named_ends: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Properties {
    /// Ignoring directions.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub bipartite: bool,
    pub multi: bool,
    pub loops: bool,
    /// No edge has the greater vertex first.
    pub ordered: bool,
    /// Paths lead from the first vertex to all others.
    pub rooted: bool,
    /// Paths also lead back.
    pub strong: bool,
}

/// Its two ends, counted from 0.
pub type Edge = [u32; 2];

/// Vertices are held in 32 bits.
pub const MAX_VERTICES: i128 = u32::MAX as i128;

impl Properties {
    /// Whether an edge may join a vertex to itself.
    pub fn allows_loops(self) -> bool {
        self.loops && !self.acyclic && !self.bipartite
    }

    /// Whether two edges may join the same vertices.
    pub fn allows_repeats(self) -> bool {
        self.multi && !self.is_forest()
    }

    pub fn is_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// Whether `u v` and `v u` may both be edges, as different ones.
    pub fn allows_both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// The same for two edges exactly when they count as one edge repeated.
    #[inline]
    pub fn key(self, [from, to]: Edge) -> u64 {
        let [from, to] = if self.directed || from < to {
            [from, to]
        } else {
            [to, from]
        };
        u64::from(from) << 32 | u64::from(to)
    }

    /// The fewest and the most edges of a graph with so many vertices. Both rise with `vertices`.
    pub fn edge_limits(self, vertices: i128) -> [i128; 2] {
        let vertices = vertices.clamp(0, MAX_VERTICES);
        let spanning = (vertices - 1).max(0);
        let pairs = if self.is_forest() {
            spanning
        } else if self.bipartite {
            vertices * vertices / 4
        } else {
            vertices * spanning / 2
        };
        let ways = if self.allows_both_ways() { 2 } else { 1 };
        let most = match pairs * ways + if self.allows_loops() { vertices } else { 0 } {
            1.. if self.allows_repeats() => i128::MAX,
            most => most,
        };
        let closing = i128::from(self.strong && vertices > 1);
        [
            if self.connected {
                spanning + closing
            } else {
                0
            },
            most,
        ]
    }
}
