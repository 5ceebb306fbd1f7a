//! Rows whose first two numbers are the ends of the edges of a tree or a graph.

use super::values::{Values, is_integer};
use super::{Guess, require};
use crate::expr::Expr;
use crate::model::{FieldId, Form, Graph, Rounds, Shape};

/// The most vertices of a graph whose size is not in the input.
const MAX_FIXED_SIZE: i128 = 30;

/// What the graphs of all the examples have in common. Those that are cut count only against.
#[derive(Default)]
struct Traits {
    graphs: usize,
    edges: usize,
    has_loop: bool,
    has_twin: bool,
    has_reverse: bool,
    is_split: bool,
    has_cycle: bool,
    has_descent: bool,
    /// The last vertex is not reached from the first.
    lacks_path: bool,
    lacks_directed_path: bool,
    /// Some vertex is the second end of two edges, or the first vertex is that of one.
    has_two_parents: bool,
    /// The edges that close a cycle, ignoring directions.
    closing: usize,
    /// The loops that chance would have given.
    expected_loops: f64,
    /// The graphs whose last vertex has an edge.
    full: usize,
}

/// Returns the fields that were found to be ends.
pub(super) fn guess(shape: &Shape, values: &mut Values, guesses: &mut Vec<Guess>) -> Vec<FieldId> {
    let mut ends = Vec::new();
    for u in values.seen().collect::<Vec<_>>() {
        let site = &values.sites[u];
        let (Some(Rounds::Count(count)), &[first, v, ..]) = (&site.rounds, &site.line[..]) else {
            continue;
        };
        let are_single = site.line.iter().all(|&it| shape[it].count.is_none());
        if first != u
            || !site.is_row
            || !are_single
            || !is_integer(shape, u)
            || !is_integer(shape, v)
        {
            continue;
        }
        let least = values.measures[u].iter().chain(&values.measures[v]).min();
        let Some(&base) = least.filter(|it| (0..=1).contains(*it)) else {
            continue;
        };
        let mut sizes: Vec<_> = values
            .earlier_integers(shape, u)
            .into_iter()
            .map(Expr::Field)
            .collect();
        let greatest = values.measures[u].iter().chain(&values.measures[v]).max();
        let fixed = greatest
            .map(|it| it + 1 - base)
            .filter(|it| (3..=MAX_FIXED_SIZE).contains(it));
        let graph_on = |vertices: &Expr| {
            let traits = traits(values, [u, v], vertices, base)?;
            let graph = graph(&traits, vertices.clone(), count, base, values.tests)?;
            let is_sure = site.doubt() == 1.0 || (graph.is_tree && traits.edges >= 8);
            is_sure.then_some((traits, graph))
        };
        // A number of vertices that no value gives is considered only if no value could be it.
        let greatest = |size: &Expr| {
            size.fields()
                .iter()
                .flat_map(|&it| &values.measures[it])
                .max()
                .copied()
        };
        if sizes
            .iter()
            .all(|size| size == count || greatest(size) < fixed)
            && values.tests >= 12
        {
            sizes.extend(fixed.map(Expr::Number));
        }
        let graphs = sizes.iter().filter_map(graph_on);
        // Of equals `max_by_key` takes the last, and the count of vertices usually comes first.
        let Some((traits, graph)) = graphs.rev().max_by_key(|it| (it.1.is_tree, it.0.full)) else {
            continue;
        };
        ends.extend([u, v]);
        values.counts.extend(graph.vertices.fields());
        // A path from the first vertex to the last is news only where not every vertex has one.
        let has = |name: &str| graph.traits.iter().any(|it| it == name);
        let may_lack_path = has("directed") || !(graph.is_tree || has("connected"));
        let is_missed = if has("directed") {
            traits.lacks_directed_path
        } else {
            traits.lacks_path
        };
        let path = (may_lack_path
            && !is_missed
            && traits.graphs >= 8
            && graph.vertices.constant().is_none()
            && ends.len() == 2)
            .then(|| {
                Expr::Written(
                    format!("reachable(edges, {base}, {{0}})"),
                    vec![graph.vertices.clone().plus(base - 1)],
                )
            });
        // The plainer graph stands in if the finer one cannot be drawn.
        let mut plain = graph.clone();
        plain.traits.retain(|it| it != "ordered" && it != "rooted");
        let versions = if plain == graph {
            vec![graph]
        } else {
            vec![plain, graph]
        };
        for graph in versions {
            guesses.push(Box::new(move |shape| {
                if let Some(repeat) = shape.repeat_around(u) {
                    let what = if graph.is_tree {
                        "a tree"
                    } else {
                        "such a graph"
                    };
                    repeat.notes = vec![format!("{what} in every example")];
                    repeat.form = Form::Graph(graph.clone());
                }
            }));
        }
        if let Some(path) = path {
            guesses.push(Box::new(move |shape| {
                require(shape, u, 1, path.clone(), "holds in every example")
            }));
        }
    }
    ends
}

fn graph(found: &Traits, vertices: Expr, count: &Expr, base: i128, tests: usize) -> Option<Graph> {
    let is_tree = *count == vertices.clone().plus(-1) && found.closing == 0 && found.edges >= 3;
    // Examples are typed in order whether or not that is promised, so it takes a few.
    let is_ordered = !found.has_descent && found.edges >= 16;
    let is_rooted = is_tree && !found.has_two_parents && found.edges >= 16;
    let mut traits = Vec::new();
    if is_tree {
        traits.extend(is_rooted.then_some("rooted"));
    } else {
        let is_connected = !found.is_split && found.graphs >= 2;
        let has_own_count = count.fields() != vertices.fields() && vertices.constant().is_none();
        let is_simple =
            !found.has_loop && found.expected_loops >= if has_own_count { 1.0 } else { 3.0 };
        // Pairs that may repeat, in order or equal, are as likely to be ranges or cells.
        let is_telling = (is_simple && !(found.has_twin && is_ordered))
            || (is_connected && found.graphs >= 6 && vertices.constant().is_none());
        if !is_telling || 2 * found.full < found.graphs.min(6) || found.edges < 3 {
            return None;
        }
        let is_acyclic = !found.has_cycle && found.has_descent && found.closing >= 12;
        let is_forest = found.closing == 0 && tests >= 6 && found.edges >= 30;
        traits.extend((is_acyclic || (found.has_reverse && !found.has_twin)).then_some("directed"));
        traits.extend((is_acyclic || is_forest).then_some("acyclic"));
        traits.extend(is_connected.then_some("connected"));
        traits.extend(found.has_twin.then_some("multi"));
        traits.extend(found.has_loop.then_some("loops"));
    }
    traits.extend((is_ordered && !found.has_loop).then_some("ordered"));
    traits.extend((base == 0).then_some("from 0"));
    let traits = traits.into_iter().map(str::to_owned).collect();
    Some(Graph {
        vertices,
        is_tree,
        traits,
    })
}

/// None if some end is no vertex.
fn traits(values: &Values, [u, v]: [FieldId; 2], vertices: &Expr, base: i128) -> Option<Traits> {
    let mut found = Traits::default();
    let mut join = values.join(v, vertices);
    for group in values.rows(v)? {
        let size = u32::try_from(join.at(group.first, 0)?).ok()?;
        let time = values.columns[v].occurrences[group.first].time;
        let start = values.columns[u]
            .occurrences
            .partition_point(|it| it.time < time);
        let vertex = |end: &i128| u32::try_from(end - base).ok().filter(|&it| it < size);
        let pairs = values.measures[u][start..]
            .iter()
            .zip(&values.measures[v][group.span.clone()]);
        let edges = pairs.map(|(u, v)| Some([vertex(u)?, vertex(v)?]));
        found.add(edges.collect::<Option<_>>()?, size, group.is_whole);
    }
    Some(found)
}

impl Traits {
    fn add(&mut self, mut edges: Vec<[u32; 2]>, size: u32, is_whole: bool) {
        self.edges += edges.len();
        self.graphs += usize::from(is_whole && size >= 3);
        self.full += usize::from(edges.as_flattened().contains(&size.wrapping_sub(1)));
        self.expected_loops += (edges.len() as f64 / f64::from(size.max(1))).min(2.0);
        self.has_loop |= edges.iter().any(|[u, v]| u == v);
        self.has_descent |= edges.iter().any(|[u, v]| u > v);
        self.has_two_parents |= edges.iter().any(|edge| edge[1] == 0);
        // The vertices are numbered afresh, since there may be far more of them than edges.
        let mut used = [edges.as_flattened(), &[0, size.saturating_sub(1)]].concat();
        used.sort_unstable();
        used.dedup();
        if used.len() < size as usize {
            edges
                .as_flattened_mut()
                .iter_mut()
                .for_each(|end| *end = used.partition_point(|it| it < end) as u32);
        }
        edges.sort_unstable();
        self.has_twin |= edges.windows(2).any(|pair| pair[0] == pair[1]);
        self.has_reverse = self.has_reverse
            || edges
                .iter()
                .any(|&[u, v]| u < v && edges.binary_search(&[v, u]).is_ok());
        let mut leaders: Vec<_> = (0..used.len()).collect();
        let (mut parents, mut joins) = (vec![0u32; used.len()], 0);
        for &[u, v] in &edges {
            let (first, second) = (
                leader(&mut leaders, u as usize),
                leader(&mut leaders, v as usize),
            );
            leaders[first] = second;
            joins += u32::from(first != second);
            parents[v as usize] += 1;
        }
        if is_whole {
            self.lacks_path |= leader(&mut leaders, 0) != leader(&mut leaders, used.len() - 1);
            self.lacks_directed_path =
                self.lacks_directed_path || !reaches_last(&edges, used.len());
        }
        self.closing += edges.len() - joins as usize;
        self.is_split |= is_whole && joins + 1 < size;
        self.has_two_parents |= parents.iter().any(|&count| count > 1);
        self.has_cycle = self.has_cycle || has_cycle(&edges, parents);
    }
}

fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}

/// The second ends of a vertex's edges, which are sorted.
fn successors(edges: &[[u32; 2]], vertex: u32) -> impl Iterator<Item = u32> {
    let start = edges.partition_point(|edge| edge[0] < vertex);
    edges[start..]
        .iter()
        .take_while(move |edge| edge[0] == vertex)
        .map(|edge| edge[1])
}

fn reaches_last(edges: &[[u32; 2]], size: usize) -> bool {
    let (mut is_reached, mut pending) = (vec![false; size], vec![0]);
    while let Some(vertex) = pending.pop() {
        if !std::mem::replace(&mut is_reached[vertex as usize], true) {
            pending.extend(successors(edges, vertex));
        }
    }
    is_reached[size - 1]
}

/// Takes away vertices with no edge into them, until only cycles are left. `edges` are sorted.
fn has_cycle(edges: &[[u32; 2]], mut parents: Vec<u32>) -> bool {
    let mut free: Vec<_> = (0..parents.len() as u32)
        .filter(|&it| parents[it as usize] == 0)
        .collect();
    while let Some(vertex) = free.pop() {
        for next in successors(edges, vertex) {
            parents[next as usize] -= 1;
            free.extend((parents[next as usize] == 0).then_some(next));
        }
    }
    parents.iter().any(|&count| count > 0)
}
