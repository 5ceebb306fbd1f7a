//! Fitting graphs: contracted under a cut, then given the edges that their properties call for.

use super::{CannotFit, Fitter};
use crate::edit::cut::{ActiveCut, Links};
use crate::edit::{SlotKind, Variable};
use crate::graph::Edge;
use crate::graph::GraphBuilder;
use crate::input::Value;
use crate::syntax::{Expr, Graph, NameId, Properties};

/// An edge, and its position in the edited input unless it is new.
type Sourced = (Edge, Option<usize>);

impl Fitter<'_> {
    pub(super) fn graph(
        &mut self,
        name: NameId,
        graph: &Graph,
        edited: Value,
    ) -> Result<Value, CannotFit> {
        let vertices = u32::try_from(self.env.eval(&graph.vertices)?).map_err(|_| CannotFit)?;
        let demanded = usize::try_from(self.env.eval(&graph.edges)?).map_err(|_| CannotFit)?;
        let [fewest, _] = graph.properties.edge_limits(vertices.into());
        self.room = self
            .room
            .checked_sub(demanded.max(fewest as usize))
            .ok_or(CannotFit)?;
        let mut edges: Vec<Sourced> = match edited {
            Value::Edges(edges) => edges.into_iter().zip((0..).map(Some)).collect(),
            _ => Vec::new(),
        };
        let mut loses_vertices = false;
        if let Some(active_cut) = &mut self.active_cut {
            loses_vertices = graph.vertices.names().contains(&active_cut.name);
            if loses_vertices {
                contract(&mut edges, active_cut);
            } else if edges.len() > demanded {
                edges.drain(active_cut.place(edges.len(), edges.len() - demanded));
            }
        }
        // Edges that went with their vertices lower the printed count; they are not replaced.
        let counter = match graph.edges {
            Expr::Name(counter) if graph.edges != graph.vertices => Some(counter),
            _ => None,
        };
        let least = if loses_vertices && counter.is_some() {
            0
        } else {
            demanded
        };
        let edges = fit_edges(edges, vertices, least..=demanded, graph.properties);
        if edges.len() != demanded {
            self.env.set(
                counter.ok_or(CannotFit)?,
                Value::Number(edges.len() as i128),
            );
            self.report.needs_refit = true;
        }
        for &end in edges.iter().flat_map(|(edge, _)| edge) {
            self.note(
                Variable::new(name, SlotKind::Vertex),
                end.into(),
                (0, i128::from(vertices) - 1),
            );
        }
        self.edge_sources = Some(edges.iter().map(|it| it.1.unwrap_or(0)).collect());
        Ok(Value::Edges(edges.iter().map(|it| it.0).collect()))
    }
}

/// Rearranges a graph's weights as its edges were.
pub(super) fn follow_edges(weights: &mut Value, sources: &[usize]) {
    fn pick<T: Clone + Default>(items: &mut Vec<T>, sources: &[usize]) {
        *items = sources
            .iter()
            .map(|&source| items.get(source).cloned().unwrap_or_default())
            .collect();
    }
    match weights {
        Value::Numbers(numbers) => pick(numbers, sources),
        Value::Texts(texts) => pick(texts, sources),
        _ => {}
    }
}

fn contract(edges: &mut Vec<Sourced>, active_cut: &mut ActiveCut) {
    let pairs = edges.iter().map(|(edge, _)| edge.map(|end| end as usize));
    active_cut.choose_merges(pairs.flat_map(|[from, to]| [(from, to), (to, from)]));
    edges.retain_mut(|(edge, _)| {
        let is_severed = active_cut.links == Links::Keep
            && edge
                .iter()
                .any(|&end| active_cut.gap.contains(&(end as usize)));
        let was_loop = edge[0] == edge[1];
        *edge = edge.map(|end| active_cut.renumber(end as usize, true) as u32);
        !is_severed && (was_loop || edge[0] != edge[1])
    });
}

/// Drops the edges that `properties` forbid, then adds and drops others to come as near to `count` as
/// it can.
fn fit_edges(
    mut edges: Vec<Sourced>,
    vertices: u32,
    count: std::ops::RangeInclusive<usize>,
    properties: Properties,
) -> Vec<Sourced> {
    let Some(last) = vertices.checked_sub(1) else {
        return Vec::new();
    };
    edges
        .iter_mut()
        .for_each(|(edge, _)| *edge = edge.map(|end| end.min(last)));
    if properties.ordered {
        edges.iter_mut().for_each(|(edge, _)| edge.sort_unstable());
    }
    let mut plain: Vec<_> = edges.iter().map(|(edge, _)| *edge).collect();
    if count.contains(&plain.len()) && crate::graph::check(properties, vertices, &plain).is_ok() {
        return edges;
    }
    if properties.rooted {
        // Dropping any edge may lose a path, so the edges that are sure to keep them come first.
        let closing = (properties.strong && last > 0).then_some([last, 0]);
        let paths = (0..last).map(|vertex| [vertex, vertex + 1]).chain(closing);
        let any = Properties {
            multi: true,
            loops: true,
            acyclic: false,
            ..properties
        };
        if plain.len() > *count.end() || crate::graph::check(any, vertices, &plain).is_err() {
            plain = paths.collect();
            edges.splice(..0, plain.iter().map(|&edge| (edge, None)));
        }
    }
    let mut builder = GraphBuilder::ordered_by(vertices, properties, &plain);
    edges.retain(|&(edge, _)| builder.try_add(edge, *count.end()));
    if properties.connected {
        for vertex in 1..vertices {
            if !builder.joins([0, vertex]) {
                let edge = builder.oriented([0, vertex]);
                builder.add(edge);
                edges.push((edge, None));
            }
        }
    }
    // Traits can refuse nearly every pair, so the search is bounded to stay linear.
    let pairs =
        (0..vertices).flat_map(|to| (0..=to).flat_map(move |from| [[from, to], [to, from]]));
    for edge in pairs
        .cycle()
        .take(count.end().saturating_mul(16).saturating_add(64))
    {
        if edges.len() >= *count.start() {
            break;
        }
        if builder.try_add(edge, *count.end()) {
            edges.push((edge, None));
        }
    }
    edges
}
