//! Every input of a format exactly once, smallest first.
//!
//! An input is a list of decisions, and [`Decisions`] counts through those lists. It does so once
//! for each size, letting only inputs of exactly that size through, so it holds one input at a time.
//! A tree is let through only if its text reads back as that very tree: this drops what the reader
//! refuses, and gives a text that fits two alternatives to the first of them alone, and one
//! that many hidden values explain to the first of those.

use crate::backtrack::{Analysis, Causes, DeadEnd, Decisions, Walk};
use crate::read::Spacing;
use crate::{Format, Input};

/// The size of the largest input that is enumerated.
const LARGEST: u64 = 2_000_000;
/// The steps that may pass without an input, besides [`STEPS_PER_VALUE`] for each value given out so
/// far: a format that has yielded many inputs may also have long gaps.
const STEPS: u64 = 30_000_000;
const STEPS_PER_VALUE: u64 = 64;

/// Why an enumeration ended before its last input. Nothing is proved about the rest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EnumerateError {
    /// Valid inputs are too rare among those that the ranges allow.
    #[error(
        "the search for the next input of {size} values takes too long, because nearly all that the ranges allow are invalid; narrow the ranges"
    )]
    TooSparse {
        /// The size that was being searched. Every smaller input has been given out.
        size: u64,
    },
    /// The remaining inputs are too large.
    #[error("the remaining inputs have more than {LARGEST} values each; narrow the sizes")]
    TooLarge,
    /// See [`Format::interrupted_by`].
    #[error("the enumeration was interrupted")]
    Interrupted,
}

/// The inputs of a format, by rising [`Extent::size`](crate::Extent::size), and within one size
/// with values near zero first. If it ends without an error, it has given every one of them.
#[derive(Debug)]
pub struct Enumerator<'f> {
    format: &'f Format,
    analysis: Analysis,
    decisions: Decisions,
    /// The size being enumerated; none after the end.
    size: Option<u64>,
    /// No input has a size between that one and this.
    next_size: Option<u64>,
    values_given: u64,
    steps: u64,
}

impl Format {
    /// Every input exactly once, smallest first, lazily and in the memory of one input.
    ///
    /// ```
    /// let format = judge_generator::Format::parse("n: 1..2; a[n]: 0..1 sorted")?;
    /// let inputs = format.enumerate().collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(inputs.len(), 5);
    /// assert_eq!(format.write(&inputs[4]), b"2\n1 1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn enumerate(&self) -> Enumerator<'_> {
        Enumerator {
            format: self,
            analysis: Analysis::new(self.syntax()),
            decisions: Decisions::default(),
            size: Some(0),
            next_size: None,
            values_given: 0,
            steps: STEPS,
        }
    }
}

impl Enumerator<'_> {
    /// The same, for a caller that cannot wait long for the next input.
    pub(crate) fn within_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    fn search(&mut self) -> Result<Option<Input>, EnumerateError> {
        let syntax = self.format.syntax();
        let mut steps = self
            .steps
            .saturating_add(self.values_given.saturating_mul(STEPS_PER_VALUE));
        while let Some(size) = self.size {
            if size > LARGEST {
                return Err(EnumerateError::TooLarge);
            }
            let mut walk = Walk::new(syntax, &self.analysis, &mut self.decisions, size, steps);
            let built = walk.input();
            steps = walk.steps;
            let (found, causes) = match built {
                Ok(values) => {
                    let input = Input::new(syntax, values);
                    let read = self
                        .format
                        .read_as(&self.format.write(&input), Spacing::Strict);
                    match &read {
                        Err(error) if error.is_interrupted() => {
                            return Err(EnumerateError::Interrupted);
                        }
                        Ok(read) if read.unchecked_line.is_some() => {
                            return Err(EnumerateError::TooSparse { size });
                        }
                        _ => {}
                    }
                    (read.ok().filter(|read| *read == input), Causes::ALL)
                }
                Err(DeadEnd::Invalid(causes)) => (None, causes),
                Err(DeadEnd::Larger { at_least, causes }) => {
                    self.next_size =
                        Some(self.next_size.map_or(at_least, |next| next.min(at_least)));
                    (None, causes)
                }
                Err(DeadEnd::OutOfSteps) if syntax.interrupt.is_raised() => {
                    return Err(EnumerateError::Interrupted);
                }
                Err(DeadEnd::OutOfSteps) => return Err(EnumerateError::TooSparse { size }),
            };
            if !self.decisions.advance(causes) {
                self.size = self.next_size.take();
            }
            if found.is_some() {
                self.values_given = self.values_given.saturating_add(size);
                return Ok(found);
            }
        }
        Ok(None)
    }
}

impl Iterator for Enumerator<'_> {
    type Item = Result<Input, EnumerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.search().inspect_err(|_| self.size = None).transpose()
    }
}

impl std::iter::FusedIterator for Enumerator<'_> {}
