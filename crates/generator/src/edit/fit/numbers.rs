//! Fitting numbers: renumbered under a cut, clamped, kept apart and in order.

use super::{CannotFit, Fitter};
use crate::domain::Domain;
use crate::edit::cut::{ActiveCut, Links};
use crate::edit::{SlotKind, Variable};
use crate::input::Value;
use crate::prime::move_to_primes;
use crate::syntax::{Axis, Distinct, Field, NameId, Notation, Number, Order};

impl Fitter<'_> {
    pub(super) fn single_number(
        &mut self,
        field: &Field,
        number: &Number,
        edited: &Value,
    ) -> Result<Value, CannotFit> {
        let mut values = [edited.numbers().first().copied().unwrap_or(0)];
        self.renumber(field, number, &mut values);
        self.cut_size(field.name, &mut values);
        let domain = self.domain(field)?;
        values[0] = domain.nearest(values[0]);
        if number.is_prime {
            move_to_primes(&mut values, &domain, false);
        }
        let [value] = values;
        self.note(self.variable(field), value, (domain.low, domain.high));
        Ok(Value::Number(value))
    }

    pub(super) fn numbers(
        &mut self,
        field: &Field,
        number: &Number,
        axis: &Axis,
        edited: Value,
    ) -> Result<Value, CannotFit> {
        let mut values = match edited {
            Value::Numbers(values) => values,
            other => other.numbers().to_vec(),
        };
        self.renumber(field, number, &mut values);
        self.resize_along(axis, &mut values, 0)?;
        self.cut_size(field.name, &mut values);
        field.order.sort(&mut values);
        let variable = self.variable(field);
        if field.positional {
            for (position, value) in values.iter_mut().enumerate() {
                self.env.step(axis, position)?;
                let domain = self.domain(field)?;
                *value = domain.nearest(*value);
                self.note(variable, *value, (domain.low, domain.high));
            }
        } else if !values.is_empty() {
            let domain = self.domain(field)?;
            if field.distinct != Distinct::No {
                separate(&mut values, &domain, field.order)?;
            }
            if number.is_prime {
                move_to_primes(&mut values, &domain, field.distinct != Distinct::No);
            }
            for value in &mut values {
                *value = domain.nearest(*value);
                self.note(variable, *value, (domain.low, domain.high));
            }
        }
        Ok(Value::Numbers(values))
    }

    /// Makes the numbers of a grid distinct across its rows.
    pub(super) fn separate_cells(
        &mut self,
        field: &Field,
        rows: &mut [Value],
    ) -> Result<(), CannotFit> {
        let mut cells: Vec<_> = rows.iter().flat_map(Value::numbers).copied().collect();
        if field.positional || cells.is_empty() {
            return Ok(());
        }
        separate(&mut cells, &self.domain(field)?, field.order)?;
        let mut rest = &cells[..];
        for row in rows {
            let (own, later) = rest.split_at(row.len());
            self.report.needs_refit |= own != row.numbers();
            (*row, rest) = (Value::Numbers(own.to_vec()), later);
        }
        Ok(())
    }

    fn domain(&mut self, field: &Field) -> Result<Domain, CannotFit> {
        Some(self.env.domain(&field.item)?)
            .filter(|domain| !domain.is_empty())
            .ok_or(CannotFit)
    }

    fn variable(&self, field: &Field) -> Variable {
        let kind = if self.syntax.names[field.name].is_size {
            SlotKind::Size
        } else {
            SlotKind::Number
        };
        Variable::new(field.name, kind)
    }

    /// Opens the cut, if it is aimed at one of `values`, which are the next scalars.
    fn cut_size(&mut self, name: NameId, values: &mut [i128]) {
        let scalars = self.next_scalar..self.next_scalar + values.len();
        let Some(cut) = self.cut.take_if(|cut| scalars.contains(&cut.scalar)) else {
            return;
        };
        let value = &mut values[cut.scalar - scalars.start];
        if let Ok(before @ 1..) = usize::try_from(*value) {
            self.active_cut = Some(ActiveCut::new(cut, name, before));
            self.bases = vec![None; self.syntax.names.len()];
        }
        *value = value.saturating_sub(cut.count as i128);
    }

    /// Lets values that name positions follow their elements across the active cut.
    fn renumber(&mut self, field: &Field, number: &Number, values: &mut [i128]) {
        let Some(base) = self.base(field, number) else {
            return;
        };
        let Some(active_cut) = &mut self.active_cut else {
            return;
        };
        let position = |value: i128| usize::try_from(value.checked_sub(base)?).ok();
        // A parent array or a permutation links each position to another one.
        if let (1, Some(first @ 0..=1)) = (
            field.axes.len(),
            active_cut.before.checked_sub(values.len()),
        ) {
            let links = (first..).zip(&*values);
            active_cut.choose_merges(links.filter_map(|(from, &to)| Some((from, position(to)?))));
        }
        // In `l: 1..n, r: l..n` each end of the interval moves inward.
        let prefer_next = number.ranges[0].low.expr.constant().is_some();
        for value in values {
            if let Some(position) = position(*value) {
                *value = (active_cut.renumber(position, prefer_next) as i128).saturating_add(base);
            }
        }
    }

    fn base(&mut self, field: &Field, number: &Number) -> Option<i128> {
        let active_cut = self
            .active_cut
            .as_ref()
            .filter(|active_cut| active_cut.links != Links::Keep)?;
        if self.bases[field.name].is_none() {
            let after = active_cut.before as i128 - active_cut.gap.len() as i128;
            self.bases[field.name] = Some(self.find_base(field, number, active_cut.name, after));
        }
        self.bases[field.name].flatten()
    }

    /// Values are taken for positions when their upper bound is the size, one less, another
    /// position, or the index of an array of that size.
    fn find_base(
        &mut self,
        field: &Field,
        number: &Number,
        size: NameId,
        after: i128,
    ) -> Option<i128> {
        if number.notation != Notation::Integer || self.syntax.names[field.name].is_size {
            return None;
        }
        let range = number.ranges.last()?;
        let bounded_by = range.high.expr.names();
        let runs_along = |axis: &Axis| {
            let index = axis.index.as_ref().map(|index| index.0);
            index.is_some_and(|index| bounded_by.contains(&index))
                && axis.length.names().contains(&size)
        };
        let base = if bounded_by.contains(&size) {
            self.env
                .eval(&range.high.expr)
                .ok()?
                .checked_sub(after - 1)?
        } else if field.axes.iter().any(runs_along) {
            range.low.expr.constant()?
        } else {
            bounded_by
                .iter()
                .find_map(|&name| self.bases[name].flatten())?
        };
        (0..=1).contains(&base).then_some(base)
    }
}

/// Moves values as little as it can until they are distinct members of `domain`, in the same
/// relative order. What is left of a permutation becomes a permutation again.
fn separate(values: &mut [i128], domain: &Domain, order: Order) -> Result<(), CannotFit> {
    let spare = domain
        .len()
        .checked_sub(values.len() as u128)
        .ok_or(CannotFit)?;
    let mut ascending: Vec<_> = (0..values.len()).collect();
    if order == Order::Descending {
        ascending.reverse();
    }
    ascending.sort_by_key(|&position| values[position]);
    let mut least = 0;
    for (below, position) in (0..).zip(ascending) {
        let rank = domain
            .rank(domain.nearest(values[position]))
            .clamp(least, spare + below);
        values[position] = domain.nth(rank);
        least = rank.saturating_add(1);
    }
    Ok(())
}
