//! An input as a flat list of its decisions, so that one edit serves every form of the language.

use super::SlotKind;
use super::resize::{Element, GROWTH, resize};
use crate::input::Value;
use crate::syntax::{Block, Item, NameId, Rounds, Statement};

/// One decision of an input. Scalars are numbered in the order of the value tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar {
    pub variable: Variable,
    /// Shared by the elements of one array or row, the letters of one string, or one graph's ends.
    pub row: usize,
    pub value: i128,
    pub low: i128,
    pub high: i128,
    /// For a decimal, its places; the value counts units of the last.
    pub places: u32,
}

/// What a scalar is an instance of: `n`, the elements of `a`, the letters of `s`, or its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Variable {
    pub name: NameId,
    pub kind: SlotKind,
}

impl Variable {
    /// A `one of` has no name, so all of them are one variable.
    pub(crate) const BRANCH: Self = Self::new(NameId::MAX, SlotKind::Branch);

    pub(super) const fn new(name: NameId, kind: SlotKind) -> Self {
        Self { name, kind }
    }
}

impl Scalar {
    /// Whether lowering it removes elements.
    fn is_count(&self) -> bool {
        matches!(self.variable.kind, SlotKind::Size | SlotKind::Length)
    }

    pub(crate) fn can_fall(&self) -> bool {
        self.value != self.simplest()
    }

    pub(crate) fn can_grow(&self) -> bool {
        self.is_count() && self.value < self.high
    }

    /// Whether it can change without changing the input's shape.
    pub(crate) fn is_content(&self) -> bool {
        matches!(
            self.variable.kind,
            SlotKind::Number | SlotKind::Letter | SlotKind::Vertex
        ) && !self.is_fixed()
    }

    /// Whether it is content that can be more or less, which a vertex cannot.
    pub(crate) fn is_amount(&self) -> bool {
        self.is_content() && self.variable.kind != SlotKind::Vertex
    }

    /// How many elements a cut can take from this scalar.
    pub(crate) fn spare(&self) -> usize {
        match usize::try_from(self.value) {
            Ok(count) if self.is_count() => count - self.low.max(0) as usize,
            _ => 0,
        }
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.low == self.high
    }

    pub(crate) fn clamp(&self, value: i128) -> i128 {
        value.max(self.low).min(self.high)
    }

    /// The value nearest to zero, among those with the fewest decimal places.
    pub(crate) fn simplest(&self) -> i128 {
        let nearest = self.clamp(0);
        let mut rounded = (1..=self.places).rev().filter_map(|zeros| {
            let step = 10i128.pow(zeros);
            (nearest / step + (nearest % step).signum()).checked_mul(step)
        });
        rounded.find(|&it| self.clamp(it) == it).unwrap_or(nearest)
    }

    /// How many of its decimal places it needs.
    pub(crate) fn used_places(&self) -> u32 {
        (1..=self.places)
            .filter(|&zeros| self.value % 10i128.pow(zeros) != 0)
            .count() as u32
    }

    /// One in the last place that it needs.
    pub(crate) fn step(&self) -> i128 {
        10i128.pow(self.places - self.used_places())
    }
}

/// A scalar's number and its new value.
pub(crate) type Change = (usize, i128);

/// Writes `changes` into the tree that `scalars` describes. The result needs fitting.
pub(super) fn assign(root: &Block, values: &mut [Value], scalars: &[Scalar], changes: &[Change]) {
    let mut changes = changes.to_vec();
    changes.sort_by_key(|change| change.0);
    changes.dedup_by_key(|change| change.0);
    Assigner {
        scalars,
        changes: &changes,
        next: 0,
    }
    .block(root, values);
}

struct Assigner<'a> {
    scalars: &'a [Scalar],
    changes: &'a [Change],
    next: usize,
}

impl Assigner<'_> {
    /// Passes one scalar, and gives its new value if it has one.
    fn take(&mut self) -> Option<i128> {
        self.next += 1;
        let (&(scalar, value), rest) = self.changes.split_first()?;
        (scalar + 1 == self.next).then(|| {
            self.changes = rest;
            value
        })
    }

    /// The same for a scalar that is a length or a position, and so cannot wait to be clamped.
    fn take_position(&mut self) -> Option<usize> {
        let value = self.take()?;
        usize::try_from(self.scalars[self.next - 1].clamp(value)).ok()
    }

    /// A length that there is no room for is left as it was.
    fn resize<T: Element>(&self, items: &mut Vec<T>, length: Option<usize>, blank: T) {
        if let Some(length) = length {
            let _ = resize(items, length, blank, 2 * self.scalars.len() + GROWTH);
        }
    }

    fn block(&mut self, block: &Block, values: &mut [Value]) {
        for (statement, value) in block.statements.iter().zip(values) {
            if self.changes.is_empty() {
                return;
            }
            match (statement, value) {
                (Statement::Field(field), value) => self.field(&field.item, value),
                (Statement::Repeat(repeat), Value::Rounds(rounds)) => {
                    let is_open = matches!(repeat.rounds, Rounds::Until { .. });
                    let length = if is_open { self.take_position() } else { None };
                    rounds
                        .iter_mut()
                        .for_each(|round| self.block(&repeat.body, round));
                    self.resize(rounds, length, Vec::new());
                }
                (Statement::Choice(choice), Value::Branch(taken, values)) => {
                    let is_free = choice.condition.is_none();
                    let switch = if is_free { self.take_position() } else { None };
                    self.block(&choice.branches[*taken as usize], values);
                    *taken = switch.map_or(*taken, |branch| branch as u32);
                }
                _ => {}
            }
        }
    }

    fn field(&mut self, item: &Item, value: &mut Value) {
        match value {
            Value::Number(number) => *number = self.take().unwrap_or(*number),
            Value::Numbers(numbers) => {
                for number in numbers {
                    *number = self.take().unwrap_or(*number);
                }
            }
            Value::Text(text) => self.text(item, text),
            Value::Texts(texts) => texts.iter_mut().for_each(|text| self.text(item, text)),
            Value::Rows(rows) => rows.iter_mut().for_each(|row| self.field(item, row)),
            Value::Edges(edges) => {
                for end in edges.as_flattened_mut() {
                    *end = self.take_position().map_or(*end, |vertex| vertex as u32);
                }
            }
            Value::Empty | Value::Rounds(_) | Value::Branch(..) => {}
        }
    }

    fn text(&mut self, item: &Item, text: &mut Vec<u8>) {
        let Item::Text(spec) = item else { return };
        let length = self.take_position();
        for letter in text.iter_mut() {
            *letter = self
                .take_position()
                .map_or(*letter, |rank| spec.alphabet[rank]);
        }
        self.resize(text, length, spec.alphabet[0]);
    }
}
