//! Editing an input without leaving its format: the ground that `shrink` and `edit` share.
//!
//! A [`Specimen`] is a valid input seen as a list of [`Atom`]s. A [`Draft`] is a copy of one that
//! has been changed freely. Settling a draft fits it to the format, mends the `require` lines that
//! it breaks, writes it and reads it back, so whatever comes out is valid.

mod atom;
mod blame;
mod cut;
mod fit;
pub(crate) mod mutation;
mod stretch;
mod wiring;

use std::collections::BTreeMap;

pub(crate) use atom::{Atom, Change, Family, Kind};
pub(crate) use cut::{Cut, Links};
pub(crate) use stretch::GROWTH;
pub(crate) use wiring::Wiring;

use crate::input::Value;
use crate::{Format, Input};
use fit::{Fitter, Report};

/// Mending the conditions of one draft may walk over this many atoms in all.
const MENDING_WORK: usize = 20_000;
/// And may take this many tries, however small the draft is.
const MENDING_TRIES: usize = 150;
/// The most atoms of one array that are tried for one unmet comparison.
const SUSPECTS: usize = 12;

/// A valid input and its text.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub input: Input,
    pub text: Vec<u8>,
}

impl Candidate {
    /// What the validator makes of the text of `tree`, if it accepts it. That is another tree when
    /// an earlier alternative of a `one of` fits too.
    pub(crate) fn read_back(format: &Format, tree: &Input) -> Option<Self> {
        let text = format.write(tree);
        let input = format.read_strict(&text).ok()?;
        Some(Self { input, text })
    }
}

/// An input laid open for editing.
#[derive(Debug)]
pub(crate) struct Specimen<'f> {
    format: &'f Format,
    values: Vec<Value>,
    pub atoms: Vec<Atom>,
}

impl<'f> Specimen<'f> {
    /// None when `input` belongs to some quite different format.
    pub(crate) fn new(format: &'f Format, input: &Input) -> Option<Self> {
        let elements: usize = input.values().iter().map(Value::elements).sum();
        Draft {
            format,
            values: input.values().to_vec(),
            cut: None,
        }
        .into_specimen(elements + GROWTH)
    }

    pub(crate) fn with(&self, changes: &[Change]) -> Draft<'f> {
        let mut values = self.values.clone();
        atom::assign(
            &self.format.syntax().root,
            &mut values,
            &self.atoms,
            changes,
        );
        Draft {
            format: self.format,
            values,
            cut: None,
        }
    }

    pub(crate) fn without(&self, cut: Cut) -> Draft<'f> {
        Draft {
            cut: Some(cut),
            ..self.with(&[])
        }
    }

    /// The numbers of the atoms that `is_wanted`, family by family in the order of the format.
    pub(crate) fn families(&self, is_wanted: impl Fn(&Atom) -> bool) -> Vec<Vec<usize>> {
        let mut families: BTreeMap<Family, Vec<usize>> = BTreeMap::new();
        for (index, atom) in self
            .atoms
            .iter()
            .enumerate()
            .filter(|(_, atom)| is_wanted(atom))
        {
            families.entry(atom.family).or_default().push(index);
        }
        families.into_values().collect()
    }

    /// The numbers of the atoms that `is_wanted`.
    pub(crate) fn select(&self, is_wanted: impl Fn(&Atom) -> bool) -> Vec<usize> {
        (0..self.atoms.len())
            .filter(|&index| is_wanted(&self.atoms[index]))
            .collect()
    }
}

/// An edited tree, which may break its format in any way.
pub(crate) struct Draft<'f> {
    format: &'f Format,
    pub values: Vec<Value>,
    cut: Option<Cut>,
}

impl<'f> Draft<'f> {
    /// Fits the draft, leaving its conditions unmended, for a further edit. `room` bounds the
    /// number of its elements.
    pub(crate) fn into_specimen(mut self, room: usize) -> Option<Specimen<'f>> {
        let atoms = self.fit(room, true)?.atoms;
        Some(Specimen {
            format: self.format,
            values: self.values,
            atoms,
        })
    }

    /// A valid input near the draft that `is_wanted`. The test lets mending look past the obvious
    /// repair, which is to undo the edit.
    pub(crate) fn settle(
        mut self,
        room: usize,
        is_wanted: &dyn Fn(&Candidate) -> bool,
    ) -> Option<Candidate> {
        if self.fit(room, false)?.blame.penalty == 0 {
            return self.read_back().filter(is_wanted);
        }
        self.mend(room, is_wanted)
    }

    /// Changes one suspect at a time, keeping the change that leaves the least penalty.
    fn mend(mut self, room: usize, is_wanted: &dyn Fn(&Candidate) -> bool) -> Option<Candidate> {
        let mut report = self.fit(room, true)?;
        let mut tries = (MENDING_WORK / (report.atoms.len() + 1)).clamp(2, MENDING_TRIES);
        loop {
            let repairs = repairs(&report);
            let broken = Specimen {
                format: self.format,
                values: self.values,
                atoms: report.atoms,
            };
            let mut best = (report.blame.penalty, None);
            for repair in repairs {
                tries = tries.checked_sub(1)?;
                let mut draft = broken.with(&[repair]);
                match draft.fit(room, false).map(|report| report.blame.penalty) {
                    Some(0) => {
                        if let Some(candidate) = draft.read_back().filter(is_wanted) {
                            return Some(candidate);
                        }
                    }
                    Some(penalty) if penalty < best.0 => best = (penalty, Some(draft)),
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
            let fitter = Fitter::new(self.format.syntax(), room).cutting(self.cut.take());
            let fitter = if is_recording {
                fitter.recording()
            } else {
                fitter
            };
            let report = fitter.fit(&mut self.values).ok()?;
            if !report.is_unsettled {
                return Some(report);
            }
        }
        None
    }

    fn read_back(self) -> Option<Candidate> {
        Candidate::read_back(self.format, &Input::new(self.format.syntax(), self.values))
    }
}

/// Single changes that might close the gap of an unmet comparison.
fn repairs(report: &Report) -> Vec<Change> {
    let mut repairs = Vec::new();
    for suspects in &report.blame.suspects {
        let stride = suspects.atoms.len().div_ceil(SUSPECTS).max(1);
        for index in suspects.atoms.clone().step_by(stride) {
            let atom = &report.atoms[index];
            let steps = [-suspects.gap, suspects.gap].map(|step| atom.value.saturating_add(step));
            // A condition on letters tells nothing of which letter it wants.
            let letters = if atom.family.kind == Kind::Letter {
                0..4
            } else {
                0..1
            };
            for value in steps
                .into_iter()
                .chain(letters)
                .map(|value| atom.clamp(value))
            {
                if value != atom.value && !repairs.contains(&(index, value)) {
                    repairs.push((index, value));
                }
            }
        }
    }
    repairs
}
