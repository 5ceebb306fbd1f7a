//! One field, drawn into the environment and held to the conditions that follow it.

use super::distribution::Distribution;
use super::{DrawState, Drawn, Stop};
use crate::domain::Domain;
use crate::input::Value;
use crate::lookahead::Conflict;
use crate::syntax::{Field, Item, KeyPart, MAX_STEPS, Notation};

const FIELD_TRIES: u32 = 12;

impl<'f> DrawState<'f, '_> {
    pub(super) fn field(&mut self, field: &'f Field) -> Drawn<'f, ()> {
        let facts = &self.facts.names[field.name];
        if let Some(part) = field.key {
            return self.retrying(FIELD_TRIES, |state| state.existing_key(field, part));
        }
        if facts.is_single {
            let value = self.single(field)?;
            self.lookahead.env.set(field.name, Value::Number(value));
            return Ok(());
        }
        if facts.is_constrained && self.facts.has_loops && self.plan.max_steps.is_some() {
            let frame = self.lookahead.frame();
            let (block, at) = (frame.block, frame.at);
            if self.lookahead.steps(block, at) > MAX_STEPS.into() {
                return Err(Stop::TooSlow(&self.syntax.names[field.name].origin));
            }
        }
        self.retrying(FIELD_TRIES, |state| {
            let drawn = state.compound(field);
            state.forget_indexes(field);
            state.lookahead.env.set(field.name, drawn?);
            if !state.is_constrained(field.name) {
                return Ok(());
            }
            let conflict = state.repair(field);
            if conflict.is_some() {
                state.lookahead.env.take(field.name);
                state.lookahead.drop_target_branches();
            }
            conflict.map_or(Ok(()), |conflict| Err(conflict.into()))
        })
    }

    /// Takes the field's value from a key that its table has.
    fn existing_key(&mut self, field: &'f Field, part: KeyPart) -> Drawn<'f, ()> {
        let (stuck, count) = (
            Conflict::Field(field.name),
            self.lookahead.env.entries(part.var).len(),
        );
        if part.is_first {
            let position = (count > 0)
                .then(|| self.random_position(count))
                .ok_or(stuck)?;
            let entry = self.lookahead.env.entries(part.var).get_index(position);
            self.key = entry.map(|(key, _)| key.clone()).unwrap_or_default();
        }
        let (env, value) = (&mut self.lookahead.env, self.key.get(part.position));
        let value = value
            .filter(|value| env.allows(&field.item, value))
            .ok_or(stuck)?
            .clone();
        self.spend(value.len().max(1), 1, &self.syntax.names[field.name].origin)?;
        self.lookahead.env.set(field.name, value);
        self.lookahead.conflict(false).map_or(Ok(()), |conflict| {
            self.lookahead.env.take(field.name);
            Err(conflict.into())
        })
    }

    pub(super) fn forget_indexes(&mut self, field: &Field) {
        for (index, _) in field.axes.iter().filter_map(|axis| axis.index.as_ref()) {
            self.lookahead.env.take(*index);
        }
    }

    /// The values that the field's current element may take; there is at least one.
    #[inline]
    pub(super) fn domain(&mut self, field: &Field) -> Drawn<'f, Domain> {
        let domain = self.lookahead.env.domain(&field.item).ok();
        domain
            .filter(|it| !it.is_empty())
            .ok_or(Conflict::Field(field.name).into())
    }

    fn single(&mut self, field: &'f Field) -> Drawn<'f, i128> {
        let (name, domain) = (field.name, self.domain(field)?);
        let declared = &self.syntax.names[name];
        let value = if declared.is_size {
            self.size(name, &domain)?
        } else {
            let mut window = self.window(name, &domain, 1);
            if self.facts.names[name].feeds_total {
                window = self.within_budget(name, &window);
            }
            let (wanted, is_exact) = match self.take_pin(name) {
                Some(pin) => (domain.at(pin), true),
                None => {
                    let distribution = self.distribution(name);
                    (
                        {
                            let number = self.number(name, distribution, &window);
                            self.or_word(name, &domain, number)
                        },
                        matches!(
                            distribution,
                            Distribution::Low | Distribution::High | Distribution::EitherEnd
                        ),
                    )
                }
            };
            self.feasible(name, &domain, &window, wanted, is_exact)?
        };
        if declared.notation == Notation::Integer
            && value.unsigned_abs() > self.cap.magnitude
            && self.lookahead.frames.len() == 1
        {
            return Err(Stop::OverCap(&declared.origin));
        }
        if declared.is_size {
            self.remember(value);
        }
        self.spend(1, 1, &declared.origin)?;
        Ok(value)
    }

    fn compound(&mut self, field: &'f Field) -> Drawn<'f, Value> {
        if let Item::Graph(graph) = &field.item {
            return self.graph(field.name, graph).map(Value::Edges);
        }
        let lengths = self.row_lengths(field)?;
        let mut rows = match &field.item {
            Item::Text(text) => self.texts(field, text, &lengths)?,
            _ => self.numbers(field, &lengths)?,
        };
        Ok(match (field.axes.len(), &mut rows) {
            (0, Value::Texts(texts)) => Value::Text(texts.pop().unwrap_or_default()),
            (2, Value::Numbers(numbers)) => cut(numbers, &lengths, Value::Numbers),
            (2, Value::Texts(texts)) => cut(texts, &lengths, Value::Texts),
            _ => rows,
        })
    }

    fn row_lengths(&mut self, field: &'f Field) -> Drawn<'f, Vec<usize>> {
        let stuck = |_| Conflict::Field(field.name);
        let Some(outer) = field.axes.first() else {
            return Ok(vec![1]);
        };
        let count = self.lookahead.env.length(outer).map_err(stuck)?;
        let Some(inner) = field.axes.get(1) else {
            return Ok(vec![count]);
        };
        let used = self.used;
        self.spend(0, count, &self.syntax.names[field.name].origin)?;
        let env = &mut self.lookahead.env;
        let lengths = (0..count).map(|row| env.step(outer, row).and_then(|()| env.length(inner)));
        let lengths: Vec<_> = lengths.collect::<Result<_, _>>().map_err(stuck)?;
        self.used = used + lengths.iter().filter(|&&length| length == 0).count() as u64;
        Ok(lengths)
    }

    /// Gives the field's indexes the values that they have at an element, and gives its domain.
    pub(super) fn domain_at(
        &mut self,
        field: &Field,
        row: usize,
        position: usize,
    ) -> Drawn<'f, Domain> {
        let positions = &[row, position][2 - field.axes.len()..];
        for (axis, &position) in field.axes.iter().zip(positions) {
            self.lookahead
                .env
                .step(axis, position)
                .map_err(|_| Conflict::Field(field.name))?;
        }
        self.domain(field)
    }
}

fn cut<T>(elements: &mut Vec<T>, lengths: &[usize], row: fn(Vec<T>) -> Value) -> Value {
    let mut rest = elements.drain(..);
    Value::Rows(
        lengths
            .iter()
            .map(|&length| row(rest.by_ref().take(length).collect()))
            .collect(),
    )
}

/// The rows of a field whose elements lie end to end.
pub(super) fn rows_of<'e, T>(
    mut elements: &'e mut [T],
    lengths: &[usize],
) -> impl Iterator<Item = &'e mut [T]> {
    lengths
        .iter()
        .map_while(move |&length| elements.split_off_mut(..length))
}

pub(super) fn element_count(lengths: &[usize]) -> usize {
    lengths
        .iter()
        .fold(0, |sum, &length| sum.saturating_add(length))
}
