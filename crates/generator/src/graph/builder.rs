//! A graph that grows edge by edge, and knows which edges its properties still allow.

use std::collections::{HashMap, HashSet};

use super::Edge;
use crate::syntax::Properties;

pub(crate) struct GraphBuilder {
    properties: Properties,
    edges: usize,
    components: usize,
    taken: HashSet<u64>,
    /// Each vertex that is not the root of its component: its parent, and whether the two are on
    /// opposite sides. It is sparse, since a graph may have far more vertices than edges.
    parents: HashMap<u32, (u32, bool)>,
    /// The order along which the edges of a directed acyclic graph must run, if one is fixed. A
    /// vertex that is not listed comes after those that are.
    order: Option<HashMap<u32, usize>>,
}

impl GraphBuilder {
    /// An empty graph. It does not refuse the edge that closes a longer directed cycle.
    pub(crate) fn new(vertices: u32, properties: Properties) -> Self {
        Self {
            properties,
            edges: 0,
            components: vertices as usize,
            taken: HashSet::new(),
            parents: HashMap::new(),
            order: None,
        }
    }

    /// An empty graph that stays free of directed cycles, and allows all of `edges` if they are.
    pub(crate) fn ordered_by(vertices: u32, properties: Properties, edges: &[Edge]) -> Self {
        let order = (properties.directed && properties.acyclic).then(|| topological_order(edges));
        Self {
            order,
            ..Self::new(vertices, properties)
        }
    }

    /// Whether `edge` can be the next one of a graph that ends up with `total`.
    pub(crate) fn admits(&mut self, edge: Edge, total: usize) -> bool {
        let (connected, bipartite) = (self.properties.connected, self.properties.bipartite);
        let is_refused = self.edges >= total
            || (edge[0] == edge[1] && !self.properties.allows_loops())
            || (!self.properties.multi && self.taken.contains(&self.properties.key(edge)))
            || self.oriented(edge) != edge;
        if is_refused || !(connected || self.properties.acyclic || bipartite) {
            return !is_refused;
        }
        let [(from_root, from_side), (to_root, to_side)] = edge.map(|end| self.root(end));
        let closes_a_forbidden_cycle =
            self.properties.is_forest() || (bipartite && from_side == to_side);
        let leaves_too_few = connected && total - self.edges < self.components;
        from_root != to_root || !(closes_a_forbidden_cycle || leaves_too_few)
    }

    pub(crate) fn add(&mut self, edge: Edge) {
        self.edges += 1;
        if !self.properties.multi {
            self.taken.insert(self.properties.key(edge));
        }
        let [(from_root, from_side), (to_root, to_side)] = edge.map(|end| self.root(end));
        if from_root != to_root {
            self.parents.insert(
                from_root.max(to_root),
                (from_root.min(to_root), from_side == to_side),
            );
            self.components -= 1;
        }
    }

    /// Adds `edge` if it is admitted.
    pub(crate) fn try_add(&mut self, edge: Edge, total: usize) -> bool {
        let is_admitted = self.admits(edge, total);
        if is_admitted {
            self.add(edge);
        }
        is_admitted
    }

    /// Whether a path joins the two vertices, ignoring directions.
    pub(crate) fn joins(&mut self, [from, to]: Edge) -> bool {
        self.root(from).0 == self.root(to).0
    }

    /// `edge`, turned around if it runs against the fixed order.
    pub(crate) fn oriented(&self, [from, to]: Edge) -> Edge {
        if self.properties.ordered {
            return [from.min(to), from.max(to)];
        }
        let Some(order) = &self.order else {
            return [from, to];
        };
        let place = |vertex| (order.get(&vertex).copied().unwrap_or(usize::MAX), vertex);
        if place(from) <= place(to) {
            [from, to]
        } else {
            [to, from]
        }
    }

    /// The root of the vertex's component, and whether the two are on opposite sides.
    fn root(&mut self, mut vertex: u32) -> (u32, bool) {
        let mut side = false;
        while let Some(&(mut link)) = self.parents.get(&vertex) {
            if let Some(&(grandparent, is_opposite)) = self.parents.get(&link.0) {
                link = (grandparent, link.1 != is_opposite);
                self.parents.insert(vertex, link);
            }
            (vertex, side) = (link.0, side != link.1);
        }
        (vertex, side)
    }
}

/// Reverse postorder: only an edge that closes a cycle runs against it.
fn topological_order(edges: &[Edge]) -> HashMap<u32, usize> {
    let mut sorted = edges.to_vec();
    sorted.sort_unstable();
    let first_edge = |vertex| sorted.partition_point(|edge| edge[0] < vertex);
    let mut order = HashMap::new();
    let mut place = 2 * edges.len();
    // The bottom of the stack stands for a vertex with an edge to the tail of every edge.
    let mut stack = vec![(None, 0)];
    while let Some((vertex, next)) = stack.pop() {
        let successor = sorted.get(next).and_then(|&[from, to]| match vertex {
            None => Some(from),
            Some(vertex) => (vertex == from).then_some(to),
        });
        if let Some(successor) = successor {
            stack.push((vertex, next + 1));
            order.entry(successor).or_insert_with(|| {
                stack.push((Some(successor), first_edge(successor)));
                0
            });
        } else if let Some(vertex) = vertex {
            order.insert(vertex, place);
            place -= 1;
        }
    }
    order
}
