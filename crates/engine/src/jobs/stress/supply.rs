//! The stream of cases: what stands at each position.

use std::path::Path;

use judge_generator::{Enumerator, Extent, Format, Input};
use judge_problem::{InputFormat, Problem, REGRESSION, SAMPLE, text};
use judge_runner::Blob;
use parking_lot::Mutex;

use super::panel::Rig;
use super::seen::Fingerprint;
use super::trial::Question;
use super::{Origin, StressError, StressOptions};
use crate::exec::{GeneratorProgram, Start};
use crate::jobs::inputs::describe_misfit;
use crate::{Error, Result};

/// One drawn case in this many also runs cold, as a check on the warm runs.
const COLD_SHARE: u64 = 1024;
/// So do the first few, which settle early a program that is never true when warm.
const FIRST_COLD: u64 = 2;

/// An input to try.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) position: u64,
    pub(super) origin: Origin,
    pub(super) question: Question,
    /// Its values, if there is a format and it fits.
    pub(super) tree: Option<Input>,
    pub(super) extent: Extent,
    pub(super) fingerprint: Fingerprint,
    pub(super) also_cold: bool,
}

impl Case {
    pub(super) fn new(position: u64, origin: Origin, input: Blob, tree: Option<Input>) -> Self {
        let by_tokens = || Extent {
            size: text::count_tokens(&input) as u64,
            magnitude: 0,
        };
        Self {
            position,
            also_cold: true,
            origin,
            extent: tree.as_ref().map_or_else(by_tokens, Input::extent),
            tree,
            fingerprint: Fingerprint::of(&input),
            question: input.into(),
        }
    }

    /// Whether a cap leaves this case in. Only drawn cases are ever left out.
    pub(super) fn fits(&self, cap: Extent) -> bool {
        !matches!(self.origin, Origin::Drawn(_))
            || (self.extent.size <= cap.size && self.extent.magnitude <= cap.magnitude)
    }
}

/// What stands at a position.
pub(super) enum Draw {
    Case(Case),
    /// A case past the cap.
    Skipped,
    /// A case that the validator refuses.
    Discarded,
    /// The format could not make this case. It may still make others.
    GaveUp(Box<Error>),
    /// Nothing, here or at any later position.
    End,
}

pub(super) struct Supply<'a> {
    options: &'a StressOptions,
    format: Option<&'a InputFormat>,
    has_generator: bool,
    known: Vec<Case>,
    enumerator: Option<Mutex<Enumerator<'a>>>,
}

impl<'a> Supply<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        options: &'a StressOptions,
        rig: &mut Rig,
    ) -> Result<Self> {
        let format = problem.format.as_ref();
        let mut supply = Self {
            options,
            format,
            has_generator: rig.generator.is_some(),
            known: Vec::new(),
            enumerator: format
                .filter(|_| options.exhaustive)
                .map(|it| Mutex::new(it.format.enumerate())),
        };
        if let Some(path) = &options.input {
            supply.add_given(path, rig)?;
        }
        if options.examples && !options.exhaustive && problem.folder.is_some() {
            supply.add_tests(problem)?;
        }
        Ok(supply)
    }

    fn add_given(&mut self, path: &Path, rig: &mut Rig) -> Result<()> {
        let invalid = |reason| StressError::InvalidInput {
            path: path.to_owned(),
            reason,
        };
        let mut input = text::read_test(path)?;
        let mut tree = None;
        if let Some(format) = self.format() {
            let values = format
                .read(&input)
                .map_err(|error| invalid(describe_misfit(&error)))?;
            input = format.write(&values).into();
            tree = Some(values);
        }
        if let Some(validator) = &mut rig.validator {
            validator.validate(&input, Start::Cold)?.map_err(invalid)?;
        }
        self.known.push(Case::new(0, Origin::Given, input, tree));
        Ok(())
    }

    /// Saved counterexamples, then examples. One that a narrowed format leaves out is left out.
    fn add_tests(&mut self, problem: &Problem) -> Result<()> {
        let mut tests = problem.tests_on_disk()?;
        if let Some(package) = &problem.package {
            // A search checks every input in one way.
            tests.retain(|test| package.checks_as_usual(test));
        }
        for folder in [REGRESSION, SAMPLE] {
            for test in tests.iter().filter(|test| test.is_in(folder)) {
                let input = text::read_test(&test.input)?;
                let Ok(tree) = self.format().map(|format| format.read(&input)).transpose() else {
                    continue;
                };
                let mut case = Case::new(
                    self.known.len() as u64,
                    Origin::Test(test.name.clone()),
                    input,
                    tree,
                );
                // An example's answer is a person's word, and a check on the reference.
                if folder == SAMPLE && test.answer.is_file() {
                    case.question.stored = Some(text::read_raw(&test.answer)?);
                }
                self.known.push(case);
            }
        }
        Ok(())
    }

    pub(super) fn format(&self) -> Option<&'a Format> {
        self.format.map(|format| &format.format)
    }

    /// Whether positions must be drawn in order.
    pub(super) fn is_serial(&self) -> bool {
        self.enumerator.is_some()
    }

    pub(super) fn draw(&self, position: u64, cap: Extent, rig: &mut Rig) -> Result<Draw> {
        let Some(index) = position.checked_sub(self.known.len() as u64) else {
            return Ok(Draw::Case(self.known[position as usize].clone()));
        };
        let (seed, start) = (self.options.seed, self.options.start());
        let (input, tree) = match (&self.enumerator, &mut rig.generator, self.format) {
            (Some(enumerator), _, Some(format)) => match enumerator.lock().next() {
                Some(tree) => written(&format.format, tree.map_err(StressError::from)?),
                None => return Ok(Draw::End),
            },
            (_, Some(generator), _) => {
                let seed = mix(seed, index);
                let input = generator.generate(seed, start)?;
                match self.format().map(|format| (format, format.read(&input))) {
                    None => (input, None),
                    Some((format, Ok(tree))) => written(format, tree),
                    Some((_, Err(error))) => {
                        let (seed, reason) =
                            (GeneratorProgram::argument(seed), describe_misfit(&error));
                        return Err(StressError::Misfit { seed, reason }.into());
                    }
                }
            }
            (_, None, Some(format)) => match format.format.case(seed, index, cap) {
                Ok(Some(tree)) => written(&format.format, tree),
                Ok(None) => return Ok(Draw::Skipped),
                Err(error) => return Ok(Draw::GaveUp(Box::new(format.gave_up(&error).into()))),
            },
            (_, None, None) => return Ok(Draw::End),
        };
        let mut case = Case::new(position, Origin::Drawn(index), input, tree);
        case.also_cold = index < FIRST_COLD || mix(!seed, index).is_multiple_of(COLD_SHARE);
        if !case.fits(cap) {
            return Ok(Draw::Skipped);
        }
        Ok(if rig.admits(&case.question.input, start)? {
            Draw::Case(case)
        } else {
            Draw::Discarded
        })
    }

    /// One of the format's largest inputs, for the solution alone.
    pub(super) fn largest(&self, index: u64, position: u64, rig: &mut Rig) -> Result<Option<Case>> {
        let format = self.format().filter(|_| !self.has_generator);
        let Some((format, Ok(tree))) = format.map(|it| (it, it.largest(self.options.seed, index)))
        else {
            return Ok(None);
        };
        let (input, tree) = written(format, tree);
        let mut case = Case::new(position, Origin::Largest, input, tree);
        case.question.alone = true;
        Ok(rig
            .admits(&case.question.input, self.options.start())?
            .then_some(case))
    }

    /// Inputs from beside the stream, for timing the reference: those of `draws` within `cap`.
    pub(super) fn probes(
        &self,
        cap: Extent,
        draws: u64,
    ) -> impl Iterator<Item = (Extent, Blob)> + use<'a> {
        let (format, seed) = (
            self.format().filter(|_| !self.has_generator),
            !self.options.seed,
        );
        (0..draws).filter_map(move |index| {
            let tree = format?.case(seed, index, cap).ok()??;
            Some((tree.extent(), format?.write(&tree).into()))
        })
    }
}

impl Rig {
    /// Whether the input is not shunned, and the validator, if there is one, accepts it.
    pub(super) fn admits(&mut self, input: &Blob, start: Start) -> Result<bool> {
        match &mut self.validator {
            _ if self.shunned.contains(input) => Ok(false),
            Some(validator) => Ok(validator.validate(input, start)?.is_ok()),
            None => Ok(true),
        }
    }
}

fn written(format: &Format, tree: Input) -> (Blob, Option<Input>) {
    (format.write(&tree).into(), Some(tree))
}

/// The `index`th output of SplitMix64, started from a scrambled `seed`.
pub(crate) fn mix(seed: u64, index: u64) -> u64 {
    let scramble = |mut state: u64| {
        state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ (state >> 31)
    };
    scramble(scramble(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}
