//! Which lines are the edges of the graph that a statement speaks of, and its traits as facts.

use super::{Candidate, Fact, Side};
use crate::example::integer;
use crate::expr::Expr;
use crate::model::{FieldId, Graph};
use crate::statement::claims::{Claim, Says, Trait};
use crate::statement::language::Term;
use crate::statement::layout::shifted;
use crate::statement::scope::Scope;

/// A repeat of one line that opens with two vertices.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Edges {
    pub ends: [FieldId; 2],
    vertices: Expr,
    from_zero: bool,
    /// There is one fewer of them than of vertices.
    are_fewest: bool,
}

/// Adds a candidate for each trait that is claimed.
pub(super) fn add(scope: &Scope, claims: &[Claim], candidates: &mut Vec<Candidate>) {
    let all: Vec<_> = scope
        .order
        .iter()
        .filter_map(|&id| edges(scope, id, candidates))
        .collect();
    let is_said = |wanted: Trait| {
        claims
            .iter()
            .any(|it| it.says == Says::Graph(wanted.clone()))
    };
    let is_directed = is_said(Trait::Directed) && !is_said(Trait::Undirected);
    let allowed = [
        (is_directed, Trait::Directed),
        (is_said(Trait::MayLoop), Trait::MayLoop),
        (is_said(Trait::MayRepeat), Trait::MayRepeat),
    ];
    let allowed: Vec<_> = allowed
        .into_iter()
        .filter(|it| it.0)
        .map(|it| it.1)
        .collect();
    // A graph is taken to be simple unless the statement or an example has it otherwise.
    let ways = |edges: &Edges, traits: &[Trait]| {
        let seen: [&[Trait]; 5] = [
            &[],
            &[Trait::Directed],
            &[Trait::MayRepeat],
            &[Trait::MayLoop],
            &[Trait::MayRepeat, Trait::MayLoop],
        ];
        let way = |seen: &[Trait]| {
            traits
                .iter()
                .chain(&allowed)
                .chain(seen)
                .map(|it| Fact::Graph(edges.clone(), it.clone()))
                .collect()
        };
        seen.into_iter().map(way).collect::<Vec<Vec<_>>>()
    };
    // Pairs that are all different, where the pairs have weights.
    for candidate in candidates.iter_mut() {
        let Some([Fact::DistinctRows(columns)]) = candidate.ways.first().map(Vec::as_slice) else {
            continue;
        };
        if let Some(edges) = all
            .iter()
            .find(|it| it.ends[..] == columns[..] && scope.sites[it.ends[0]].line.len() > 2)
        {
            let traits = [Trait::Simple, Trait::Directed];
            candidate.ways.splice(
                0..0,
                ways(
                    edges,
                    &traits[..2 - usize::from(is_said(Trait::Undirected))],
                ),
            );
        }
    }
    for (at, claim) in claims.iter().enumerate() {
        let Says::Graph(stated) = &claim.says else {
            continue;
        };
        let trees = all.iter().filter(|it| it.are_fewest);
        let chosen: Vec<_> = match stated {
            Trait::Directed
            | Trait::Undirected
            | Trait::Rooted
            | Trait::MayLoop
            | Trait::MayRepeat => continue,
            Trait::Tree => trees.collect(),
            _ => all.iter().take(1).collect(),
        };
        for edges in chosen {
            let ways = match stated {
                Trait::Tree | Trait::Connected if edges.are_fewest => {
                    let tree = Fact::Graph(edges.clone(), Trait::Tree);
                    let rooted = (is_directed && is_said(Trait::Rooted))
                        .then(|| vec![tree.clone(), Fact::Graph(edges.clone(), Trait::Rooted)]);
                    rooted.into_iter().chain([vec![tree]]).collect()
                }
                Trait::Connected if is_directed => [
                    ways(edges, &[Trait::StronglyConnected]),
                    ways(edges, &[Trait::Connected]),
                ]
                .concat(),
                Trait::Reaches(from, to) => {
                    let known = |term: &Term| match term {
                        Term::Number(number) => Some(Term::Known(Expr::Number(*number))),
                        term => Some(Term::Known(Expr::Field(
                            scope.mentions(term, claim.sentence).pop()?.field,
                        ))),
                    };
                    let Some((from, to)) = known(from).zip(known(to)) else {
                        continue;
                    };
                    // With no word on directions, a path that follows them is safe either way.
                    let directed = (!is_said(Trait::Undirected)).then(|| {
                        ways(
                            edges,
                            &[Trait::Reaches(from.clone(), to.clone()), Trait::Directed],
                        )
                    });
                    [
                        directed.unwrap_or_default(),
                        ways(edges, &[Trait::Reaches(from, to)]),
                    ]
                    .concat()
                }
                _ => ways(edges, std::slice::from_ref(stated)),
            };
            candidates.push(Candidate {
                claim: Some(at),
                is_firm: claim.is_firm,
                ways,
            });
        }
    }
}

fn edges(scope: &Scope, first: FieldId, candidates: &[Candidate]) -> Option<Edges> {
    let site = &scope.sites[first];
    let (count, &[start, second, ..]) = (site.rows.as_ref()?, &site.line[..]) else {
        return None;
    };
    if start != first || scope.is_string(first) || scope.is_string(second) {
        return None;
    }
    let bounds = candidates
        .iter()
        .filter_map(|it| it.ways.first())
        .flatten()
        .filter_map(|fact| match fact {
            Fact::Bound(bound)
                if !bound.is_later && (bound.field == first || bound.field == second) =>
            {
                Some(bound)
            }
            _ => None,
        });
    let has_zero = |id: FieldId| {
        scope.columns[id]
            .words
            .iter()
            .any(|it| integer(it) == Some(0))
    };
    let from_zero = has_zero(first)
        || has_zero(second)
        || bounds
            .clone()
            .any(|it| it.side == Side::Low && it.expr == Expr::Number(0) && it.gap == 0);
    let highs: Vec<_> = bounds.filter(|it| it.side == Side::High).collect();
    let stated = highs
        .iter()
        .find(|it| it.field == second && it.expr.constant().is_none());
    let vertices = match stated {
        Some(bound) => shifted(bound.expr.clone(), i128::from(from_zero) - bound.gap),
        None if highs.is_empty() => Expr::Field(scope.order.iter().copied().find(|&id| {
            scope.sites[id].path.len() + 1 == site.path.len() && scope.is_in_hand(id, first)
        })?),
        None => return None,
    };
    Some(Edges {
        ends: [first, second],
        are_fewest: shifted(count.clone(), 1) == vertices,
        vertices,
        from_zero,
    })
}

impl Edges {
    /// The graph with these traits. `words` are more of them, as the format has them.
    pub(super) fn graph(&self, traits: &[&Trait], words: Vec<String>) -> Graph {
        let is_tree = traits.contains(&&Trait::Tree);
        let named = [
            (Trait::Connected, "connected"),
            (Trait::StronglyConnected, "strongly connected"),
            (Trait::Directed, "directed"),
            (Trait::Acyclic, "acyclic"),
            (Trait::Bipartite, "bipartite"),
            (Trait::MayRepeat, "multi"),
            (Trait::MayLoop, "loops"),
            (Trait::Rooted, "rooted"),
        ];
        let named = named
            .into_iter()
            .filter(|it| traits.contains(&&it.0) && is_tree == (it.0 == Trait::Rooted))
            .map(|it| it.1);
        let first = self.from_zero.then_some("from 0");
        Graph {
            vertices: self.vertices.clone(),
            is_tree,
            traits: named.chain(first).map(str::to_owned).chain(words).collect(),
        }
    }
}
