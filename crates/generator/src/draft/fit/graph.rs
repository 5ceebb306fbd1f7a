//! Fitting graphs: contracted under a cut, then given the edges that their traits call for.

use super::{Fitter, Misfit};
use crate::draft::atom::{Family, Kind};
use crate::draft::cut::{Links, Opening};
use crate::draft::wiring::Wiring;
use crate::graph::Edge;
use crate::input::Value;
use crate::syntax::{Expr, Graph, NameId, Traits};

/// An edge, and its position in the draft unless it is new.
type Sourced = (Edge, Option<usize>);

impl Fitter<'_> {
    pub(super) fn graph(
        &mut self,
        name: NameId,
        graph: &Graph,
        draft: Value,
    ) -> Result<Value, Misfit> {
        let vertices = u32::try_from(self.env.eval(&graph.vertices)?).map_err(|_| Misfit)?;
        let demanded = usize::try_from(self.env.eval(&graph.edges)?).map_err(|_| Misfit)?;
        let [fewest, _] = graph.traits.edge_limits(vertices.into());
        self.room = self
            .room
            .checked_sub(demanded.max(fewest as usize))
            .ok_or(Misfit)?;
        let mut edges: Vec<Sourced> = match draft {
            Value::Edges(edges) => edges.into_iter().zip((0..).map(Some)).collect(),
            _ => Vec::new(),
        };
        let mut loses_vertices = false;
        if let Some(opening) = &mut self.opening {
            loses_vertices = graph.vertices.names().contains(&opening.name);
            if loses_vertices {
                contract(&mut edges, opening);
            } else if edges.len() > demanded {
                edges.drain(opening.place(edges.len(), edges.len() - demanded));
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
        let edges = rewire(edges, vertices, least..=demanded, graph.traits);
        if edges.len() != demanded {
            self.env
                .set(counter.ok_or(Misfit)?, Value::Number(edges.len() as i128));
            self.report.is_unsettled = true;
        }
        for &end in edges.iter().flat_map(|(edge, _)| edge) {
            self.note(
                Family {
                    name,
                    kind: Kind::Vertex,
                },
                end.into(),
                (0, i128::from(vertices) - 1),
            );
        }
        self.edge_sources = Some(
            edges
                .iter()
                .map(|(_, source)| source.unwrap_or(0))
                .collect(),
        );
        Ok(Value::Edges(
            edges.into_iter().map(|(edge, _)| edge).collect(),
        ))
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

fn contract(edges: &mut Vec<Sourced>, opening: &mut Opening) {
    let pairs = edges.iter().map(|(edge, _)| edge.map(|end| end as usize));
    opening.inherit(pairs.flat_map(|[from, to]| [(from, to), (to, from)]));
    edges.retain_mut(|(edge, _)| {
        let is_severed = opening.links == Links::Keep
            && edge
                .iter()
                .any(|&end| opening.gap.contains(&(end as usize)));
        let was_loop = edge[0] == edge[1];
        *edge = edge.map(|end| opening.renumber(end as usize, true) as u32);
        !is_severed && (was_loop || edge[0] != edge[1])
    });
}

/// Drops the edges that `traits` forbid, then adds and drops others to come as near to `count` as
/// it can.
fn rewire(
    mut edges: Vec<Sourced>,
    vertices: u32,
    count: std::ops::RangeInclusive<usize>,
    traits: Traits,
) -> Vec<Sourced> {
    let Some(last) = vertices.checked_sub(1) else {
        return Vec::new();
    };
    edges
        .iter_mut()
        .for_each(|(edge, _)| *edge = edge.map(|end| end.min(last)));
    let plain: Vec<_> = edges.iter().map(|(edge, _)| *edge).collect();
    if count.contains(&plain.len()) && crate::graph::check(traits, vertices, &plain).is_ok() {
        return edges;
    }
    let mut wiring = Wiring::ordered_by(vertices, traits, &plain);
    edges.retain(|&(edge, _)| wiring.try_add(edge, *count.end()));
    if traits.connected {
        for vertex in 1..vertices {
            if !wiring.joins([0, vertex]) {
                let edge = wiring.oriented([0, vertex]);
                wiring.add(edge);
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
        if wiring.try_add(edge, *count.end()) {
            edges.push((edge, None));
        }
    }
    edges
}
