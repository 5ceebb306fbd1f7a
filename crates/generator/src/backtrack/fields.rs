//! The decisions that make up one field: numbers, strings and graphs.

use std::collections::HashSet;

use super::decisions::Causes;
use super::walk::{DeadEnd, Walk, Walked};
use crate::domain::Domain;
use crate::graph::GraphBuilder;
use crate::input::Value;
use crate::syntax::{
    Axis, Distinct, Field, Graph, Item, Layout, Order, Properties, Text, TextKind,
};

/// The most values in one hidden field.
const MAX_HIDDEN: u64 = 2_000_000;

/// The values that a distinct array or grid has used.
#[derive(Default)]
struct Used {
    numbers: HashSet<i128>,
    texts: HashSet<Vec<u8>>,
}

impl Walk<'_> {
    pub(super) fn field(&mut self, field: &Field) -> Walked<Value> {
        if !field.is_hidden {
            return self.values(field);
        }
        // Hidden values add nothing to the input's size, so they get a limit of their own.
        let (size, wanted) = (
            std::mem::take(&mut self.size),
            std::mem::replace(&mut self.wanted, MAX_HIDDEN),
        );
        let value = self.values(field);
        (self.size, self.wanted) = (size, wanted);
        value.map_err(|end| {
            if matches!(end, DeadEnd::Larger { .. }) {
                DeadEnd::OutOfSteps
            } else {
                end
            }
        })
    }

    fn values(&mut self, field: &Field) -> Walked<Value> {
        let mut used = Used::default();
        match (&field.item, &field.axes[..]) {
            (Item::Graph(graph), _) => self.graph(field, graph),
            (Item::Number(_), []) => self.single_number(field),
            (Item::Text(text), []) => self.text(field, text).map(Value::Text),
            (_, [axis]) => self.row(field, axis, &mut used),
            (_, axes) => {
                let mut rows = Vec::new();
                for position in 0..self.length(&axes[0], self.analysis.least_element(field, 1))? {
                    self.step(&axes[0], position)?;
                    if field.distinct == Distinct::Rows {
                        used = Used::default();
                    }
                    rows.push(self.row(field, &axes[1], &mut used)?);
                }
                Ok(Value::Rows(rows))
            }
        }
    }

    fn row(&mut self, field: &Field, axis: &Axis, used: &mut Used) -> Walked<Value> {
        let length = self.length(axis, self.analysis.least_element(field, 0))?;
        match &field.item {
            Item::Number(_) => self.numbers(field, (axis, length), &mut used.numbers),
            Item::Text(text) => self.texts(field, text, (axis, length), &mut used.texts),
            Item::Graph(graph) => self.graph(field, graph),
        }
    }

    /// Decides a part of the field, among the `options` that `admits` lets through.
    fn decide_for(
        &mut self,
        field: &Field,
        options: u128,
        admits: impl FnMut(u128) -> bool,
    ) -> Walked<u128> {
        self.decide(
            Causes::of(field.name),
            self.analysis.causes_of_name(field.name),
            options,
            admits,
        )
    }

    fn refuse<T>(&self, field: &Field) -> Walked<T> {
        Err(self.invalid(self.analysis.causes_of_name(field.name)))
    }

    fn domain(&mut self, field: &Field) -> Walked<Domain> {
        let domain = self.env.domain(&field.item);
        self.defined(domain, self.analysis.causes_of_name(field.name))
    }

    fn single_number(&mut self, field: &Field) -> Walked<Value> {
        self.occupy((!matches!(field.layout, Layout::Length { .. })).into())?;
        let domain = self.domain(field)?;
        let value = outward(&domain, self.decide_for(field, domain.len(), |_| true)?);
        // Once n is too large for the array that it counts, so is every later n.
        if let Some(floor) = self
            .analysis
            .floor(field.name)
            .filter(|_| domain.low >= 0 && !field.is_hidden)
        {
            let at_least = value.saturating_add(floor).clamp(0, u64::MAX.into()) as u64;
            let fits = self.expect_size(at_least, self.analysis.causes_of_name(field.name));
            fits.inspect_err(|_| self.decisions.close())?;
        }
        Ok(Value::Number(value))
    }

    fn numbers(
        &mut self,
        field: &Field,
        (axis, length): (&Axis, usize),
        used: &mut HashSet<i128>,
    ) -> Walked<Value> {
        self.occupy(length as u64)?;
        let is_distinct = field.distinct != Distinct::No;
        let mut values: Vec<i128> = Vec::new();
        for position in 0..length {
            self.step(axis, position)?;
            let mut domain = self.domain(field)?;
            // Distinct values must leave enough for those that follow.
            let later = if is_distinct && !field.positional {
                (length - position - 1) as u128
            } else {
                0
            };
            if domain.len() <= later + if later > 0 { used.len() as u128 } else { 0 } {
                return self.refuse(field);
            }
            let previous = values.last().copied();
            domain = match field.order {
                Order::Any => domain,
                Order::Ascending => domain.within(
                    previous.unwrap_or(domain.low),
                    domain.nth(domain.len() - 1 - later),
                ),
                Order::Descending => {
                    domain.within(domain.nth(later), previous.unwrap_or(domain.high))
                }
            };
            let is_free = |option| !is_distinct || used.insert(outward(&domain, option));
            values.push(outward(
                &domain,
                self.decide_for(field, domain.len(), is_free)?,
            ));
        }
        Ok(Value::Numbers(values))
    }

    fn texts(
        &mut self,
        field: &Field,
        spec: &Text,
        (axis, length): (&Axis, usize),
        used: &mut HashSet<Vec<u8>>,
    ) -> Walked<Value> {
        let mut texts: Vec<Vec<u8>> = Vec::new();
        for position in 0..length {
            self.step(axis, position)?;
            let text = self.text(field, spec)?;
            let is_in_order = texts.last().is_none_or(|previous| {
                field
                    .order
                    .compare_texts(spec.kind, previous, &text)
                    .is_le()
            });
            if !is_in_order || (field.distinct != Distinct::No && !used.insert(text.clone())) {
                return self.refuse(field);
            }
            texts.push(text);
        }
        Ok(Value::Texts(texts))
    }

    fn text(&mut self, field: &Field, spec: &Text) -> Walked<Vec<u8>> {
        let length = self.unprinted_length(&spec.length, 1)?;
        if spec.kind == TextKind::Brackets && length % 2 == 1 {
            return Err(self.invalid(Causes::default()));
        }
        self.occupy(length as u64)?;
        let (mut text, mut open) = (Vec::new(), Vec::new());
        for later in (0..length).rev() {
            let admits = |rank: u128| match spec.kind {
                TextKind::Digits => rank > 0 || length == 1 || !text.is_empty(),
                TextKind::Brackets if rank.is_multiple_of(2) => {
                    let has_room = open.len() < later;
                    open.extend(has_room.then_some(rank));
                    has_room
                }
                TextKind::Brackets => open.pop_if(|opener| *opener + 1 == rank).is_some(),
                TextKind::Word | TextKind::Line => true,
            };
            let rank = self.decide_for(field, spec.alphabet.len() as u128, admits)?;
            text.push(spec.alphabet[rank as usize]);
        }
        Ok(text)
    }

    /// Every order of the edges, and of the ends of each, is an input of its own.
    fn graph(&mut self, field: &Field, graph: &Graph) -> Walked<Value> {
        let (vertices, count) = (
            self.eval_shape(&graph.vertices)?,
            self.eval_shape(&graph.edges)?,
        );
        let [fewest, most] = graph.properties.edge_limits(vertices);
        let (Ok(vertices), true) = (u32::try_from(vertices), (fewest..=most).contains(&count))
        else {
            return Err(self.invalid(Causes::default()));
        };
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.occupy((count as u64).saturating_mul(2))?;
        let side = u128::from(vertices);
        let pair = |option: u128| [(option / side) as u32, (option % side) as u32];
        let mut builder = GraphBuilder::new(vertices, graph.properties);
        let mut edges = Vec::new();
        for _ in 0..count {
            edges.push(pair(self.decide_for(field, side * side, |option| {
                builder.try_add(pair(option), count)
            })?));
            if graph.properties.directed && graph.properties.acyclic {
                self.take_steps(edges.len() as u64)?;
                let so_far = Properties {
                    connected: false,
                    rooted: false,
                    ..graph.properties
                };
                if crate::graph::check(so_far, vertices, &edges).is_err() {
                    return self.refuse(field);
                }
            }
        }
        if graph.properties.rooted
            && crate::graph::check(graph.properties, vertices, &edges).is_err()
        {
            return self.refuse(field);
        }
        Ok(Value::Edges(edges))
    }
}

/// The members of a domain from the one nearest to zero outward: 0, 1, -1, 2 and so on.
fn outward(domain: &Domain, option: u128) -> i128 {
    let below = domain.rank(domain.nearest(0));
    let above = domain.rank(domain.high) - below;
    let paired = below.min(above);
    domain.nth(match option.div_ceil(2) {
        step if step <= paired && option % 2 == 1 => below + step,
        step if step <= paired => below - step,
        _ if above > below => below + (option - paired),
        _ => below - (option - paired),
    })
}
