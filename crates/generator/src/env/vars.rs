//! The values of `var` names, and undoing them when a walk backs out of a block.

use indexmap::IndexMap;

use super::Env;
use crate::input::Value;
use crate::syntax::{Assign, EvalError, Key, Syntax, TotalId};

/// The entries that differ from the table's initial value. Their order follows from the
/// assignments alone, so drawing may pick one by its position.
type Table = IndexMap<Vec<Value>, i128>;

#[derive(Clone, Debug)]
pub(super) struct Tables {
    tables: Vec<Table>,
    journal: Vec<(TotalId, Undo)>,
}

#[derive(Clone, Debug)]
enum Undo {
    Table(Box<Table>),
    Entry(Vec<Value>, Option<i128>),
}

/// The totals and each `var`, as they were at one moment.
pub(crate) struct Checkpoint(Vec<i128>, usize);

impl Tables {
    pub(super) fn new(syntax: &Syntax) -> Self {
        let count = if syntax.has_vars { syntax.totals } else { 0 };
        Self {
            tables: (0..count).map(|_| Table::new()).collect(),
            journal: Vec::new(),
        }
    }

    fn put(&mut self, var: TotalId, key: Vec<Value>, value: Option<i128>) -> Option<i128> {
        match value {
            Some(value) => self.tables[var].insert(key, value),
            None => self.tables[var].swap_remove(&key),
        }
    }
}

impl Env<'_> {
    #[inline]
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.totals.clone(), self.tables.journal.len())
    }

    pub(crate) fn restore(&mut self, Checkpoint(totals, length): &Checkpoint) {
        self.totals.clone_from(totals);
        for (var, undo) in self.tables.journal.split_off(*length).into_iter().rev() {
            match undo {
                Undo::Table(table) => self.tables.tables[var] = *table,
                Undo::Entry(key, value) => _ = self.tables.put(var, key, value),
            }
        }
    }

    pub(crate) fn entries(&self, var: TotalId) -> &Table {
        &self.tables.tables[var]
    }

    pub(crate) fn assign(&mut self, assign: &Assign) -> Result<(), EvalError> {
        let (var, value) = (assign.var, self.eval(&assign.value.expr)?);
        let undo = if assign.keys.is_empty() {
            self.totals[var] = value;
            if self.entries(var).is_empty() {
                return Ok(());
            }
            Undo::Table(Box::new(std::mem::take(&mut self.tables.tables[var])))
        } else {
            let (key, value) = (self.key(&assign.keys)?, Some(value));
            let value = value.filter(|&value| value != self.totals[var]);
            Undo::Entry(key.clone(), self.tables.put(var, key, value))
        };
        self.tables.journal.push((var, undo));
        Ok(())
    }

    pub(super) fn var(&mut self, var: TotalId, keys: &[Key]) -> Result<i128, EvalError> {
        if self.stale >> (var % 64) & 1 == 1 {
            return Err(EvalError::Unknown);
        }
        let key = self.key(keys)?;
        Ok(*self.entries(var).get(&key).unwrap_or(&self.totals[var]))
    }

    fn key(&mut self, keys: &[Key]) -> Result<Vec<Value>, EvalError> {
        let parts = keys.iter().map(|key| match key {
            Key::Number(number) => self.eval(number).map(Value::Number),
            Key::Text(text) => {
                let path = self.text_path(text)?;
                let text = self.text(text, path)?.to_vec();
                self.spend(text.len() as u128 / 8)
                    .map(|()| Value::Text(text))
            }
        });
        parts.collect()
    }
}
