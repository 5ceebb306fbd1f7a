//! Single numbers and letters of a field that is in the environment, for repairs to edit.

use super::DrawState;
use crate::domain::Domain;
use crate::graph::check;
use crate::input::{Value, first_repeat};
use crate::syntax::{Distinct, Field, Item, Place};

/// A row, an element of it, and a letter of that; each is 0 where the field has no such level.
pub(super) type Cell = [u32; 3];

impl<'f> DrawState<'f, '_> {
    /// The first cell within a place.
    pub(super) fn cell(&mut self, place: &Place) -> Option<Cell> {
        let skipped = 2 - self.facts.names[place.name].lengths.len();
        let mut cell = Cell::default();
        for (level, subscript) in cell[skipped..].iter_mut().zip(&place.subscripts) {
            *level = self.lookahead.exactly(subscript).ok()?.try_into().ok()?;
        }
        Some(cell)
    }

    /// Every cell within a place.
    pub(super) fn cells(&mut self, field: &Field, place: &Place) -> Option<Vec<Cell>> {
        let first = self.cell(place)?;
        let fixed = 2 - field.axes.len() + place.subscripts.len();
        let along = |level: usize, length: usize| {
            if level < fixed {
                first[level]..first[level] + 1
            } else {
                0..length as u32
            }
        };
        let rows = self.lookahead.env.get(field.name).rows();
        let mut cells = Vec::new();
        for row in along(0, rows.len()) {
            let elements = rows.get(row as usize)?;
            for element in along(1, elements.len()) {
                let letters = elements.texts().get(element as usize).map_or(1, Vec::len);
                cells.extend(along(2, letters).map(|letter| [row, element, letter]));
            }
        }
        self.lookahead.work += cells.len() as u64;
        Some(cells)
    }

    pub(super) fn cell_domain(&mut self, field: &Field, [row, element, _]: Cell) -> Option<Domain> {
        match &self.facts.names[field.name].letters {
            Some(letters) => Some(letters.clone()),
            None => self.domain_at(field, row as usize, element as usize).ok(),
        }
    }

    pub(super) fn read(&self, field: &Field, cell: Cell) -> Option<i128> {
        let [row, element, letter] = cell.map(|level| level as usize);
        if let Value::Edges(edges) = self.lookahead.env.get(field.name) {
            return Some((*edges.get(row)?.get(element)?).into());
        }
        match self.lookahead.env.get(field.name).rows().get(row)? {
            Value::Numbers(numbers) => numbers.get(element).copied(),
            texts => Some((*texts.texts().get(element)?.get(letter)?).into()),
        }
    }

    pub(super) fn store(&mut self, field: &Field, cell: Cell, value: i128) -> Option<()> {
        let [row, element, letter] = cell.map(|level| level as usize);
        let whole = self.lookahead.env.get_mut(field.name);
        if let Value::Edges(edges) = whole {
            *edges.get_mut(row)?.get_mut(element)? = value.try_into().ok()?;
            return Some(());
        }
        match whole.rows_mut().get_mut(row)? {
            Value::Numbers(numbers) => *numbers.get_mut(element)? = value,
            Value::Texts(texts) => {
                *texts.get_mut(element)?.get_mut(letter)? = value.try_into().ok()?
            }
            Value::Text(text) => *text.get_mut(letter)? = value.try_into().ok()?,
            _ => return None,
        }
        Some(())
    }

    /// Like [`Self::store`], but a distinct number that is already there changes places.
    pub(super) fn replace(&mut self, field: &Field, cell: Cell, value: i128) -> Option<()> {
        if field.distinct != Distinct::No {
            let rows = (0..).zip(self.lookahead.env.get(field.name).rows());
            let mut later =
                rows.filter(|(row, _)| field.distinct == Distinct::All || *row == cell[0]);
            let mut steps = 0;
            let holder = later.find_map(|(row, elements)| {
                steps += elements.len() as u64;
                Some([
                    row,
                    elements.numbers().iter().position(|&it| it == value)? as u32,
                    0,
                ])
            });
            self.lookahead.work += steps / 8;
            if let Some(holder) = holder {
                self.store(field, holder, self.read(field, cell)?)?;
            }
        }
        self.store(field, cell, value)
    }

    /// Sorts the field again if it is to be sorted, and checks all that its declaration promises.
    pub(super) fn is_valid(&mut self, field: &'f Field) -> bool {
        let mut value = self.lookahead.env.take(field.name);
        let mut is_kept = match (&field.item, &value) {
            (Item::Graph(graph), Value::Edges(edges)) => self.domain(field).is_ok_and(|vertices| {
                check(graph.properties, vertices.len() as u32, edges).is_ok()
            }),
            _ => true,
        };
        for (row, elements) in value.rows_mut().iter_mut().enumerate() {
            match (&field.item, &mut *elements) {
                (Item::Text(item), Value::Texts(texts)) => field.order.sort_texts(item.kind, texts),
                (_, Value::Numbers(numbers)) => field.order.sort(numbers),
                _ => {}
            }
            let mut fits = |position, size: i128| {
                !field.positional
                    || self
                        .domain_at(field, row, position)
                        .is_ok_and(|it| it.contains(size))
            };
            is_kept &= match &field.item {
                Item::Text(item) => (0..)
                    .zip(elements.texts())
                    .all(|(at, it)| item.first_invalid(it).is_none() && fits(at, it.len() as i128)),
                _ => (0..)
                    .zip(elements.numbers())
                    .all(|(at, &number)| fits(at, number)),
            };
            is_kept &= field.distinct != Distinct::Rows
                || first_repeat(std::slice::from_ref(elements)).is_none();
        }
        is_kept &= field.distinct != Distinct::All || first_repeat(value.rows()).is_none();
        self.forget_indexes(field);
        self.lookahead.env.set(field.name, value);
        is_kept
    }
}
