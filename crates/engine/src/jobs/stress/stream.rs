//! The stream of cases: what stands at each position.

use judge_generator::{Enumerator, Extent, Input};
use judge_problem::Problem;
use judge_runner::Blob;
use parking_lot::Mutex;

use super::{Origin, StressOptions, examples};
use crate::exec::{Case, Start, Worker};
use crate::search::{Candidate, Fingerprint, InputSource, Search, SearchError, is_within, mix};
use crate::{Error, Result};

/// One drawn case in this many also runs cold, as a check on the warm runs.
pub(super) const COLD_SHARE: u64 = 1024;
/// So do the first few, to notice early a program whose warm runs always differ from cold ones.
const FIRST_COLD: u64 = 2;

/// A case, with its place in the stream.
#[derive(Clone)]
pub(super) struct StreamCase {
    pub(super) position: u64,
    /// How many cases the queue admitted before it.
    pub(super) ordinal: u64,
    pub(super) origin: Origin,
    pub(super) case: Case,
    pub(super) values: Option<Input>,
    pub(super) extent: Extent,
    pub(super) fingerprint: Fingerprint,
    pub(super) also_cold: bool,
}

impl StreamCase {
    pub(super) fn new(position: u64, origin: Origin, candidate: Candidate) -> Self {
        Self {
            position,
            ordinal: 0,
            origin,
            fingerprint: Fingerprint::of(&candidate.case.input),
            case: candidate.case,
            values: candidate.values,
            extent: candidate.extent,
            also_cold: true,
        }
    }

    pub(super) fn is_drawn(&self) -> bool {
        matches!(self.origin, Origin::Drawn(_))
    }

    /// Whether the search made it, by drawing or by guidance.
    pub(super) fn is_generated(&self) -> bool {
        matches!(self.origin, Origin::Drawn(_) | Origin::Guided)
    }

    /// Whether a cap leaves this case in. Only generated cases are ever left out.
    pub(super) fn fits(&self, cap: Extent) -> bool {
        !self.is_generated() || is_within(self.extent, cap)
    }
}

/// What stands at a position.
#[expect(
    clippy::large_enum_variant,
    reason = "nearly all are cases, and a box would cost each an allocation"
)]
pub(super) enum Draw {
    Case(StreamCase),
    /// A case past the cap.
    Skipped,
    /// A case that the validator refuses.
    Discarded,
    /// The format could not make this case. It may still make others.
    GaveUp(Box<Error>),
    /// Nothing, here or at any later position.
    End,
}

pub(super) struct CaseStream<'a> {
    inputs: &'a InputSource<'a>,
    start: Start,
    /// The cases that come before the drawn ones.
    known: Vec<StreamCase>,
    suggested: Vec<Blob>,
    enumerator: Option<Mutex<Enumerator<'a>>>,
}

impl<'a> CaseStream<'a> {
    pub(super) fn new(
        problem: &Problem,
        options: &StressOptions,
        search: &'a Search<'a>,
    ) -> Result<Self> {
        let inputs = &search.inputs;
        let enumerated = inputs.format().filter(|_| options.exhaustive);
        let mut stream = Self {
            inputs,
            start: options.start(),
            known: Vec::new(),
            suggested: options.suggested.clone(),
            enumerator: enumerated.map(|format| Mutex::new(format.enumerate())),
        };
        if let Some(path) = &options.input {
            let given = inputs.given(path, Some(&mut search.programs.worker()))?;
            stream.push(Origin::Given, given);
        }
        if options.examples {
            let examples = examples::read(&search.engine, problem, options, inputs)?;
            // A proof is about the inputs of the format alone.
            for (name, example) in examples.into_iter().filter(|_| !options.exhaustive) {
                stream.push(Origin::Test(name), example);
            }
        }
        Ok(stream)
    }

    fn push(&mut self, origin: Origin, candidate: Candidate) {
        let position = self.known.len() as u64;
        self.known
            .push(StreamCase::new(position, origin, candidate));
    }

    /// How many cases come before the drawn ones. Neither the budget nor `--cases` leaves one out.
    pub(super) fn known(&self) -> u64 {
        self.known.len() as u64
    }

    /// The values of those cases that fit the format.
    pub(super) fn known_values(&self) -> impl Iterator<Item = &Input> {
        self.known.iter().filter_map(|it| it.values.as_ref())
    }

    /// The answers that people gave with those cases.
    pub(super) fn known_answers(&self) -> impl Iterator<Item = &[u8]> {
        self.known.iter().filter_map(|it| it.case.answer.as_deref())
    }

    /// Whether positions must be drawn in order.
    pub(super) fn is_serial(&self) -> bool {
        self.enumerator.is_some()
    }

    pub(super) fn draw(&self, position: u64, cap: Extent, worker: &mut Worker) -> Result<Draw> {
        let Some(index) = position.checked_sub(self.known.len() as u64) else {
            return Ok(Draw::Case(self.known[position as usize].clone()));
        };
        let inputs = self.inputs;
        let suggested = self.suggested.get(index as usize);
        let index = index
            .checked_sub(self.suggested.len() as u64)
            .unwrap_or(index);
        let candidate = match (&self.enumerator, inputs.format()) {
            _ if suggested.is_some() => match suggested.map(|it| inputs.read(it.clone())) {
                Some(Ok(candidate)) => Some(candidate),
                _ => return Ok(Draw::Skipped),
            },
            (Some(enumerator), Some(format)) => {
                let values = enumerator.lock().next().transpose();
                values
                    .map_err(SearchError::from)?
                    .map(|it| Candidate::of_values(format, it, inputs.ending))
            }
            (_, Some(_)) if !inputs.has_generator => match inputs.draw(index, cap) {
                Ok(None) => return Ok(Draw::Skipped),
                Ok(candidate) => candidate,
                Err(mistake) => return Ok(Draw::GaveUp(Box::new(mistake.into()))),
            },
            _ => inputs.generate(worker, index, self.start)?,
        };
        let Some(candidate) = candidate else {
            return Ok(Draw::End);
        };
        let mut drawn = StreamCase::new(position, Origin::Drawn(index), candidate);
        drawn.also_cold = index < FIRST_COLD || mix(!inputs.seed, index).is_multiple_of(COLD_SHARE);
        Ok(if !drawn.fits(cap) {
            Draw::Skipped
        } else if inputs.admits(worker, &drawn.case, self.start)? {
            Draw::Case(drawn)
        } else {
            Draw::Discarded
        })
    }
}
