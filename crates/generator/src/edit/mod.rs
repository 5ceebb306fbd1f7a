//! Editing an input without leaving its format, for [`Format::shrink`] and [`Format::edit`].
//!
//! A [`FlatInput`] is an input seen as a list of [`Scalar`]s, and an [`Edited`] is a copy of one that
//! has been changed freely. [`Edited::into_valid`] fits it to the format, repairs the `require` lines
//! that it breaks, writes it and reads it back, so whatever comes out is valid.

mod cut;
mod editor;
mod fit;
mod neighbour;
pub(crate) mod random;
mod resize;
mod scalar;
mod violations;

use std::collections::BTreeMap;

pub(crate) use cut::{Cut, Links};
pub use editor::{Editor, Slot, SlotKind};
pub(crate) use resize::GROWTH;
pub(crate) use scalar::{Change, Scalar, Variable};

use crate::input::Value;
use crate::{Format, Input};
use fit::{Fitter, Report};

/// Repairing the conditions of one edited input may walk over this many scalars in all.
const REPAIR_WORK: usize = 20_000;
/// And may take this many tries, however small the edited input is.
const REPAIR_TRIES: usize = 150;
/// The most scalars of one array that are tried for one unmet comparison.
const TRIED_OPERANDS: usize = 12;

/// A valid input and its text.
#[derive(Clone, Debug)]
pub(crate) struct ValidInput {
    pub input: Input,
    pub text: Vec<u8>,
}

/// An input, with its scalars listed.
#[derive(Debug)]
pub(crate) struct FlatInput<'f> {
    format: &'f Format,
    values: Vec<Value>,
    pub scalars: Vec<Scalar>,
}

impl<'f> FlatInput<'f> {
    /// None when `input` belongs to some quite different format.
    pub(crate) fn new(format: &'f Format, input: &Input) -> Option<Self> {
        let elements: usize = input.values().iter().map(Value::elements).sum();
        Edited::new(format, input.values().to_vec()).into_flat(elements + GROWTH)
    }

    pub(crate) fn with(&self, changes: &[Change]) -> Edited<'f> {
        let mut values = self.values.clone();
        let root = &self.format.syntax().root;
        scalar::assign(root, &mut values, &self.scalars, changes);
        Edited::new(self.format, values)
    }

    pub(crate) fn without(&self, cut: Cut) -> Edited<'f> {
        Edited {
            cut: Some(cut),
            ..self.with(&[])
        }
    }

    /// The numbers of the scalars that `is_wanted`, variable by variable in the order of the format.
    pub(crate) fn variables(&self, is_wanted: impl Fn(&Scalar) -> bool) -> Vec<Vec<usize>> {
        let mut variables: BTreeMap<Variable, Vec<usize>> = BTreeMap::new();
        for index in self.select(is_wanted) {
            let variable = self.scalars[index].variable;
            variables.entry(variable).or_default().push(index);
        }
        variables.into_values().collect()
    }

    /// The numbers of the scalars that `is_wanted`.
    pub(crate) fn select(&self, is_wanted: impl Fn(&Scalar) -> bool) -> Vec<usize> {
        (0..self.scalars.len())
            .filter(|&index| is_wanted(&self.scalars[index]))
            .collect()
    }
}

/// An edited tree, which may break its format in any way.
pub(crate) struct Edited<'f> {
    format: &'f Format,
    pub values: Vec<Value>,
    cut: Option<Cut>,
}

impl<'f> Edited<'f> {
    fn new(format: &'f Format, values: Vec<Value>) -> Self {
        let cut = None;
        Self {
            format,
            values,
            cut,
        }
    }

    /// Fits the edited input, leaving its conditions unmended, for a further edit. `room` bounds the
    /// number of its elements.
    pub(crate) fn into_flat(mut self, room: usize) -> Option<FlatInput<'f>> {
        let scalars = self.fit(room, true)?.scalars;
        Some(FlatInput {
            format: self.format,
            values: self.values,
            scalars,
        })
    }

    /// A valid input near the edited input that `is_wanted`. The test lets repairing look past the obvious
    /// repair, which is to undo the edit.
    pub(crate) fn into_valid(
        mut self,
        room: usize,
        is_wanted: &dyn Fn(&ValidInput) -> bool,
    ) -> Option<ValidInput> {
        if self.fit(room, false)?.violations.penalty == 0 {
            return self.read_back().filter(is_wanted);
        }
        self.repair(room, is_wanted)
    }

    /// Changes one operand at a time, keeping the change that leaves the least penalty.
    fn repair(
        mut self,
        room: usize,
        is_wanted: &dyn Fn(&ValidInput) -> bool,
    ) -> Option<ValidInput> {
        let mut report = self.fit(room, true)?;
        let mut tries = (REPAIR_WORK / (report.scalars.len() + 1)).clamp(2, REPAIR_TRIES);
        loop {
            let repairs = repairs(&report);
            let broken = FlatInput {
                format: self.format,
                values: self.values,
                scalars: report.scalars,
            };
            let mut best = (report.violations.penalty, None);
            for repair in repairs {
                tries = tries.checked_sub(1)?;
                let mut edited = broken.with(&[repair]);
                match edited
                    .fit(room, false)
                    .map(|report| report.violations.penalty)
                {
                    Some(0) => {
                        if let Some(candidate) = edited.read_back().filter(is_wanted) {
                            return Some(candidate);
                        }
                    }
                    Some(penalty) if penalty < best.0 => best = (penalty, Some(edited)),
                    _ => {}
                }
            }
            self = best.1?;
            report = self.fit(room, true)?;
        }
    }

    fn fit(&mut self, room: usize, is_recording: bool) -> Option<Report> {
        // A walk may change an earlier value, as when a graph lowers its count of edges.
        for _ in 0..3 {
            let fitter = Fitter::new(self.format.syntax(), room, self.cut.take(), is_recording);
            let report = fitter.fit(&mut self.values).ok()?;
            if !report.needs_refit {
                return Some(report);
            }
        }
        None
    }

    fn read_back(self) -> Option<ValidInput> {
        let (input, text) = self
            .format
            .read_back(&Input::new(self.format.syntax(), self.values))?;
        Some(ValidInput { input, text })
    }
}

/// Single changes that might close the gap of an unmet comparison.
fn repairs(report: &Report) -> Vec<Change> {
    let mut repairs = Vec::new();
    for operands in &report.violations.operands {
        let stride = operands.scalars.len().div_ceil(TRIED_OPERANDS).max(1);
        for index in operands.scalars.clone().step_by(stride) {
            let scalar = &report.scalars[index];
            let steps = [-operands.gap, operands.gap].map(|step| scalar.value.saturating_add(step));
            // A condition on letters tells nothing of which letter it wants.
            let letters = if scalar.variable.kind == SlotKind::Letter {
                0..4
            } else {
                0..1
            };
            for value in steps
                .into_iter()
                .chain(letters)
                .map(|value| scalar.clamp(value))
            {
                if value != scalar.value && !repairs.contains(&(index, value)) {
                    repairs.push((index, value));
                }
            }
        }
    }
    repairs
}
