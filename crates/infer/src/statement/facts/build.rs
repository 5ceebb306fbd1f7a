//! Writing facts into the layout's shape.

use std::collections::BTreeSet;

use super::kinds::Kinds;
use super::ranges::ranges;
use super::resolve::written;
use super::{Fact, Requirement, Side};

use crate::expr::Expr;
use crate::model::{FieldId, Form, Kind, Node, Rounds, Shape};
use crate::print::prints_as_arrays;
use crate::statement::claims::Trait;
use crate::statement::language::Term;

use crate::statement::scope::Scope;

/// None if the format language cannot hold all the facts together.
pub(super) fn build(scope: &Scope, kinds: &Kinds, facts: &[Fact]) -> Option<Shape> {
    let mut shape = scope.layout.shape.clone();
    name(&mut shape, scope);
    let mut spoken_of = Vec::new();
    for fact in facts {
        match fact {
            Fact::Bound(bound) => {
                spoken_of.extend(bound.expr.fields().into_iter().chain([bound.field]));
                bound
                    .arrays
                    .iter()
                    .try_for_each(|&id| as_arrays(&mut shape, id))?;
            }
            Fact::Also(id, value) if !shape[*id].also.contains(value) => {
                shape[*id].also.push(*value)
            }
            Fact::Distinct(id) => shape[*id].distinct = true,
            Fact::DistinctCells(id) => {
                shape[*id].distinct = true;
                as_arrays(&mut shape, *id)?;
            }
            Fact::Ordered(id, order) => shape[*id].order = Some(*order),
            Fact::Note(id, note) if !shape[*id].notes.contains(note) => {
                shape[*id].notes.push(note.clone())
            }
            Fact::Require(it) => spoken_of.extend(
                it.in_blocks
                    .iter()
                    .chain(&it.in_arrays)
                    .flat_map(|it| it.expr.fields()),
            ),
            Fact::Rounds(side, count) => {
                let Some(Node::Repeat(repeat)) = shape.root.last_mut() else {
                    return None;
                };
                let Rounds::Until { low, high, .. } = &mut repeat.rounds else {
                    return None;
                };
                low.get_or_insert(Expr::Number(1));
                *(if *side == Side::Low { low } else { high }) = Some(count.clone());
            }
            _ => {}
        }
    }
    for &id in &scope.order {
        let stated = facts.iter().find_map(|fact| match fact {
            Fact::Kind(field, kind) if *field == id => Some(kind),
            _ => None,
        });
        // A field of which nothing is stated is left to the examples, unless they would mislead.
        let looks_numeric = scope.columns[id]
            .words
            .iter()
            .all(|it| crate::example::is_numeric(it));
        if stated.is_some()
            || spoken_of.contains(&id)
            || (looks_numeric && *kinds.of(id) != Kind::Integer)
            || scope.columns[id].words.is_empty()
        {
            shape[id].kind = Some(stated.unwrap_or(kinds.of(id)).clone());
        }
    }
    ranges(&mut shape, scope, kinds, facts);
    let graphs = graphs(&mut shape, scope, facts)?;
    conditions(&mut shape, scope, facts, &graphs)?;
    Some(shape)
}

/// Gives each field its name in the statement, with a number if another field has that.
fn name(shape: &mut Shape, scope: &Scope) {
    let mut taken: Vec<(String, FieldId)> = Vec::new();
    for &id in &scope.order {
        let names: Vec<_> = scope.layout.symbols[id]
            .names
            .iter()
            .map(|it| it.flat().replace('\'', "2").replace('-', "_"))
            .collect();
        let base: String = names
            .join("_")
            .chars()
            .filter(|it| it.is_ascii_alphanumeric() || *it == '_')
            .collect();
        let is_apart = |other: FieldId| {
            let (own, other) = (&scope.sites[id], &scope.sites[other]);
            own.rows.is_none() && other.rows.is_none() && !own.path.starts_with(&other.path)
        };
        let mut names = [base.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{base}_{number}")));
        shape[id].name = names
            .find(|name| taken.iter().all(|it| it.0 != *name || is_apart(it.1)))
            .filter(|_| !base.is_empty());
        taken.extend(shape[id].name.clone().map(|it| (it, id)));
    }
}

fn as_arrays(shape: &mut Shape, id: FieldId) -> Option<()> {
    let repeat = shape.repeat_around(id)?;
    if repeat.form == Form::Any {
        repeat.form = Form::Arrays;
    }
    Some(())
}

/// Gives each repeat with a graph's trait that form, and returns the ends of their edges.
fn graphs(shape: &mut Shape, scope: &Scope, facts: &[Fact]) -> Option<Vec<[FieldId; 2]>> {
    let stated = facts.iter().filter_map(|fact| match fact {
        Fact::Graph(edges, stated) => Some((edges, stated)),
        _ => None,
    });
    let mut done = Vec::new();
    for (edges, _) in stated.clone() {
        let [first, second] = edges.ends;
        if done.contains(&edges.ends) {
            continue;
        }
        done.push(edges.ends);
        let mut traits: Vec<_> = stated
            .clone()
            .filter(|it| it.0.ends == edges.ends)
            .map(|it| it.1)
            .collect();
        let is_ordered = shape[second]
            .low
            .as_ref()
            .is_some_and(|it| it.fields().contains(&first));
        let requirements = facts.iter().filter_map(|fact| match fact {
            Fact::Require(it) if it.rows.contains(&first) || it.rows.contains(&second) => Some(it),
            _ => None,
        });
        let (bans_loops, others): (Vec<_>, Vec<_>) =
            requirements.partition(|it| is_ban_on_loops(it, edges.ends));
        traits.retain(|it| **it != Trait::MayLoop || bans_loops.is_empty());
        let names = [first, second].map(|id| shape[id].name.clone().unwrap_or_default());
        let words = [
            is_ordered.then(|| "ordered".to_owned()),
            (!others.is_empty()).then(|| format!("as ({})", names.join(", "))),
        ];
        shape.repeat_around(first)?.form =
            Form::Graph(edges.graph(&traits, words.into_iter().flatten().collect()));
        for stated in traits.into_iter().filter(|_| done.len() == 1) {
            let Trait::Reaches(Term::Known(from), Term::Known(to)) = stated else {
                continue;
            };
            let fields = from.fields().into_iter().chain(to.fields()).chain([first]);
            let anchor = fields.max_by_key(|&id| scope.sites[id].rank)?;
            insert(
                shape,
                anchor,
                usize::from(anchor == first),
                written("reachable(edges, {0}, {1})", [from.clone(), to.clone()]),
            )?;
        }
    }
    Some(done)
}

fn is_ban_on_loops(requirement: &Requirement, ends: [FieldId; 2]) -> bool {
    requirement.is_inequality && ends.iter().all(|it| requirement.rows.contains(it))
}

fn conditions(
    shape: &mut Shape,
    scope: &Scope,
    facts: &[Fact],
    graphs: &[[FieldId; 2]],
) -> Option<()> {
    let requirements = facts.iter().filter_map(|fact| match fact {
        Fact::Require(it) if !graphs.iter().any(|ends| is_ban_on_loops(it, *ends)) => Some(it),
        _ => None,
    });
    // A repeat of one field is written as an array unless a condition stands inside it.
    let is_array = |shape: &mut Shape, id: FieldId| {
        let repeat = shape.repeat_around(id).cloned();
        repeat.is_some_and(|it| prints_as_arrays(shape, &it) || matches!(it.form, Form::Graph(_)))
    };
    let mut in_arrays = BTreeSet::new();
    for (at, requirement) in (0..2).flat_map(|_| requirements.clone().enumerate()) {
        if requirement.in_blocks.is_none() || requirement.rows.iter().any(|&id| is_array(shape, id))
        {
            requirement
                .rows
                .iter()
                .try_for_each(|&id| as_arrays(shape, id))?;
            in_arrays.insert(at);
        }
    }
    for fact in facts {
        let Fact::DistinctRows(columns) = fact else {
            continue;
        };
        let is_implied = columns.iter().any(|&id| shape[id].distinct)
            || graphs
                .iter()
                .any(|ends| ends.iter().all(|it| columns.contains(it)));
        if !is_implied {
            let (line, before) = (
                &scope.sites[columns[0]].line,
                shape.repeat_around(columns[0])?.clone(),
            );
            (before.form == Form::Any && (line.len() == 1 || !prints_as_arrays(shape, &before)))
                .then_some(())?;
            let repeat = shape.repeat_around(columns[0])?;
            match columns[..] {
                _ if columns == line => repeat.distinct = true,
                [first, second] => repeat.distinct_pair = Some([first, second]),
                _ => return None,
            }
        }
    }
    for (at, requirement) in requirements.enumerate() {
        let placed = if in_arrays.contains(&at) {
            &requirement.in_arrays
        } else {
            &requirement.in_blocks
        }
        .as_ref()?;
        let levels = scope.sites[requirement.anchor].path.len() - placed.depth;
        insert(shape, requirement.anchor, levels, placed.expr.clone())?;
    }
    Some(())
}

/// Adds a condition after the node that holds `id`, so many levels out, and after its conditions.
fn insert(shape: &mut Shape, id: FieldId, levels: usize, expr: Expr) -> Option<()> {
    let (block, at) = shape.block_around(id, levels)?;
    let (conditions, node) = (
        block[at + 1..]
            .iter()
            .take_while(|it| matches!(it, Node::Require(_)))
            .count(),
        Node::require(expr, ""),
    );
    if !block[at + 1..=at + conditions].contains(&node) {
        block.insert(at + 1 + conditions, node);
    }
    Some(())
}
