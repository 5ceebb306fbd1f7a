//! What every search for a failing or a slow input is made of.
//!
//! Inputs come from one [`InputSource`], kept within a [`SizeCap`] if the reference is slow. The
//! program that is to fail is a [`Subject`], and the runs on one case make a [`CaseResult`]. A
//! failure is confirmed by cold runs (`confirm.rs`) and made smaller by a [`Shrinker`]. A
//! [`Climber`] looks for the input that is highest by a [`Metric`]. In what order inputs are tried,
//! and by which worker, is each job's own affair.

mod cap;
mod case_result;
mod climb;
mod confirm;
mod constants;
mod ending;
mod guided;
mod independent;
mod input_set;
mod inputs;
mod metric;
mod probe;
mod seen;
mod shrink;
mod silence;
mod subject;
#[cfg(test)]
mod tests;
mod undefined;

use std::collections::BTreeSet;
use std::path::PathBuf;

use judge_problem::Fault;
use parking_lot::{Mutex, RwLock};

pub(crate) use cap::{SizeCap, is_tiny, is_within};
pub(crate) use case_result::CaseResult;
pub(crate) use climb::Climber;
pub(crate) use confirm::{Counterexample, LONGER_WAIT};
pub use confirm::{Flakiness, WarmMismatch};
pub(crate) use ending::InputEnding;
pub(crate) use guided::Observer;
pub use independent::AGREEING;
pub use input_set::InputSet;
pub use inputs::Candidate;
pub use inputs::InputSource;
pub(crate) use inputs::mix;
pub use metric::Metric;
pub(crate) use seen::{Fingerprint, Seen};
pub(crate) use shrink::Shrinker;
pub use shrink::Shrinking;
pub use silence::likely_cause;
pub(crate) use subject::{Solution, Subject};
pub use undefined::UndefinedBehaviour;
pub(crate) use undefined::VariantCheck;

use crate::exec::{Excerpt, Programs};
use crate::role::describe_input;
use crate::{Engine, JobError, Warning};

/// The most of an input that a warning holds.
const LONGEST_REPORTED: usize = 64 << 10;

/// What the workers of one search share.
pub(crate) struct Search<'a> {
    pub(crate) engine: Engine,
    pub(crate) programs: Programs,
    pub(crate) inputs: InputSource<'a>,
    /// Held for reading while programs run, and for writing to time one alone. Taken before a cap.
    pub(crate) machine: RwLock<()>,
    pub(crate) mismatches: Mutex<Vec<WarmMismatch>>,
    /// Whether a reference that is too slow for a case that is being confirmed gets more time.
    pub(crate) retries_reference: bool,
    warned: Mutex<BTreeSet<&'static str>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(engine: &Engine, programs: Programs, inputs: InputSource<'a>) -> Self {
        Self {
            engine: engine.clone(),
            programs,
            inputs,
            machine: RwLock::default(),
            mismatches: Mutex::default(),
            retries_reference: true,
            warned: Mutex::default(),
        }
    }

    /// Reports a warning about an input, unless one of its kind has been reported.
    pub(crate) fn report_once(
        &self,
        kind: &'static str,
        input: &[u8],
        message: impl FnOnce(String) -> String,
    ) {
        if self.is_first_warning(kind) {
            let shown = Excerpt::around(input, None, LONGEST_REPORTED).bytes;
            self.engine.report(Warning {
                input: Some(String::from_utf8_lossy(&shown).into_owned()),
                ..Warning::new(kind, message(describe_input(input)))
            });
        }
    }

    fn is_first_warning(&self, what: &'static str) -> bool {
        self.warned.lock().insert(what)
    }
}

/// Why a search could not go on.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// The input given is not one of the problem's.
    #[error("{} is not a valid input: {reason}", path.display())]
    InvalidInput {
        /// Its file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The format has inputs that cannot be listed.
    #[error("cannot try every input: {0}")]
    Enumeration(#[from] judge_generator::EnumerateError),
    /// The generator and the format disagree.
    #[error(
        "given the seed {seed}, the generator printed an input that does not fit the format: {reason}"
    )]
    Misfit {
        /// The generator's argument.
        seed: u64,
        /// Where it does not fit.
        reason: String,
    },
    /// The program that gave the answers never printed any, probably for this cause.
    #[error("{0} printed nothing on any input, so no output was checked: {1}")]
    NoOutput(&'static str, String),
    /// There is no reference, and only this many programs could take its place.
    #[error(
        "there is no reference, and answers by agreement need {AGREEING} programs that pass every test and are not copies, \
        of which there are {0}: give --reference FILE, or more programs"
    )]
    TooFewAgreeing(usize),
    /// Nothing was checked, so nothing can be said.
    #[error("no case was checked: {0}")]
    NothingChecked(&'static str),
}

impl JobError for SearchError {
    fn fault(&self) -> Fault {
        match self {
            Self::InvalidInput { .. } | Self::Enumeration(_) | Self::TooFewAgreeing(_) => {
                Fault::User
            }
            Self::Misfit { .. } | Self::NoOutput(..) | Self::NothingChecked(_) => Fault::Judge,
        }
    }
}
