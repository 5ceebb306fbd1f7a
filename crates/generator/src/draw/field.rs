//! One field, drawn into the environment and held to the conditions that follow it.

use super::forecast::Obstacle;
use super::habit::Habit;
use super::{Drawer, Drawn, Pin, Stop};
use crate::domain::Domain;
use crate::input::Value;
use crate::syntax::{Field, Item, Notation};

const FIELD_TRIES: u32 = 12;

/// Where a pin falls in a domain that is not empty.
pub(super) fn pinned(pin: Pin, domain: &Domain) -> i128 {
    match pin {
        Pin::Low => domain.low,
        Pin::High => domain.high,
        Pin::At(value) => domain.nearest(value),
    }
}

impl<'f> Drawer<'f, '_> {
    pub(super) fn field(&mut self, field: &'f Field) -> Drawn<'f, ()> {
        let facts = &self.facts.names[field.name];
        if facts.is_single {
            let value = self.single(field)?;
            self.forecast.env.set(field.name, Value::Number(value));
            return Ok(());
        }
        self.retrying(FIELD_TRIES, |drawer| {
            let drawn = drawer.compound(field);
            drawer.forget_indexes(field);
            drawer.forecast.env.set(field.name, drawn?);
            if !drawer.is_watched(field.name) {
                return Ok(());
            }
            let obstacle = drawer.repair(field);
            if obstacle.is_some() {
                drawer.forecast.env.take(field.name);
                drawer.forecast.stop_wishing();
            }
            obstacle.map_or(Ok(()), |obstacle| Err(obstacle.into()))
        })
    }

    pub(super) fn forget_indexes(&mut self, field: &Field) {
        for (index, _) in field.axes.iter().filter_map(|axis| axis.index.as_ref()) {
            self.forecast.env.take(*index);
        }
    }

    /// The values that the field's current element may take; there is at least one.
    #[inline]
    pub(super) fn domain(&mut self, field: &Field) -> Drawn<'f, Domain> {
        let domain = self.forecast.env.domain(&field.item).ok();
        domain
            .filter(|it| !it.is_empty())
            .ok_or(Obstacle::Field(field.name).into())
    }

    fn single(&mut self, field: &'f Field) -> Drawn<'f, i128> {
        let (name, domain) = (field.name, self.domain(field)?);
        let declared = &self.syntax.names[name];
        let value = if declared.is_size {
            self.size(name, &domain)?
        } else {
            let mut window = self.window(name, &domain, 1);
            if self.facts.names[name].feeds_total {
                window = self.affordable(name, &window);
            }
            let (wanted, is_exact) = match self.take_pin(name) {
                Some(pin) => (pinned(pin, &domain), true),
                None => {
                    let habit = self.habit(name);
                    (
                        self.number(name, habit, &window),
                        matches!(habit, Habit::Low | Habit::High | Habit::EitherEnd),
                    )
                }
            };
            self.settle(name, &domain, &window, wanted, is_exact)?
        };
        if declared.notation == Notation::Integer
            && value.unsigned_abs() > self.cap.magnitude
            && self.forecast.frames.len() == 1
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
            Item::Text(text) => self.texts(field, text, lengths.as_slice())?,
            _ => self.numbers(field, lengths.as_slice())?,
        };
        Ok(match (field.axes.len(), &mut rows) {
            (0, Value::Texts(texts)) => Value::Text(texts.pop().unwrap_or_default()),
            (2, Value::Numbers(numbers)) => cut(numbers, lengths.as_slice(), Value::Numbers),
            (2, Value::Texts(texts)) => cut(texts, lengths.as_slice(), Value::Texts),
            _ => rows,
        })
    }

    fn row_lengths(&mut self, field: &'f Field) -> Drawn<'f, Lengths> {
        let stuck = |_| Obstacle::Field(field.name);
        let Some(outer) = field.axes.first() else {
            return Ok(Lengths::Row([1]));
        };
        let count = self.forecast.env.length(outer).map_err(stuck)?;
        let Some(inner) = field.axes.get(1) else {
            return Ok(Lengths::Row([count]));
        };
        let used = self.used;
        self.spend(0, count, &self.syntax.names[field.name].origin)?;
        let env = &mut self.forecast.env;
        let lengths = (0..count).map(|row| env.step(outer, row).and_then(|()| env.length(inner)));
        let lengths: Vec<_> = lengths.collect::<Result<_, _>>().map_err(stuck)?;
        self.used = used + lengths.iter().filter(|&&length| length == 0).count() as u64;
        Ok(Lengths::Grid(lengths))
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
            self.forecast
                .env
                .step(axis, position)
                .map_err(|_| Obstacle::Field(field.name))?;
        }
        self.domain(field)
    }
}

/// The length of each row of a field.
enum Lengths {
    Row([usize; 1]),
    Grid(Vec<usize>),
}

impl Lengths {
    fn as_slice(&self) -> &[usize] {
        match self {
            Self::Row(length) => length,
            Self::Grid(lengths) => lengths,
        }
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

pub(super) fn population(lengths: &[usize]) -> usize {
    lengths
        .iter()
        .fold(0, |sum, &length| sum.saturating_add(length))
}
