//! The slow checks themselves. Each takes a batch of passed cases, and says how many it got through.

use std::collections::HashSet;
use std::time::Instant;

use judge_runner::{Trace, UnreachedLines, Variant};

use crate::exec::{Background, Built, Case, Start, Traced, Tracer, Worker};
use crate::search::{UndefinedBehaviour, VariantCheck};
use crate::{Engine, Error, Result};

/// After so many suspect cases that cold runs do not bear out, a variant is of no use.
const MOST_FALSE_ALARMS: u32 = 8;

/// Traces cases, for the lines that they reach.
pub(super) struct LineCheck {
    tracer: Tracer,
    pub(super) traced: Traced,
    /// Each branch that was seen, with the bucket of its count.
    branches: HashSet<(u32, u8)>,
    pub(super) cases: u64,
    pub(super) has_reached_all: bool,
}

impl LineCheck {
    pub(super) fn new(traced: &Traced) -> Self {
        Self {
            tracer: Tracer::new(traced),
            traced: traced.clone(),
            branches: HashSet::new(),
            cases: 0,
            has_reached_all: false,
        }
    }

    /// For each case that it got through, whether it made the solution do something new.
    pub(super) fn run(
        &mut self,
        worker: &mut Worker,
        cases: &[Case],
        deadline: Instant,
    ) -> Result<Vec<bool>> {
        let traces = worker.trace(&mut self.tracer, cases, deadline)?;
        self.cases += traces.iter().flatten().count() as u64;
        let mut is_new = |trace: &Trace| {
            let known = self.branches.len();
            let taken = trace.branches.iter().map(|it| (it.site, it.bucket()));
            self.branches.extend(taken);
            self.branches.len() > known
        };
        let news = Vec::from_iter(traces.iter().map(|it| it.as_ref().is_some_and(&mut is_new)));
        if !self.has_reached_all {
            let unreached = self.traced.reader().and_then(|it| it.unreached());
            let is_complete =
                |files: Vec<UnreachedLines>| files.iter().all(|it| it.lines.is_empty());
            self.has_reached_all = self.cases > 0 && unreached.is_some_and(is_complete);
        }
        Ok(news)
    }
}

/// Runs cases in one variant, for undefined behaviour.
pub(super) struct UndefinedCheck {
    // Dropped first: its sandboxes show the build's files.
    pub(super) check: Option<VariantCheck>,
    pub(super) build: Background<Built>,
    plain: Built,
    /// How many cases the variant has passed.
    pub(super) cases: u64,
    false_alarms: u32,
    /// Why it stopped, although it was built.
    pub(super) failure: Option<String>,
    pub(super) found: Option<(Case, UndefinedBehaviour)>,
}

impl UndefinedCheck {
    pub(super) fn start(engine: &Engine, plain: &Built, variant: Variant) -> Self {
        Self {
            check: None,
            build: engine.start_variant(plain, variant, Start::Warm, Some),
            plain: plain.clone(),
            cases: 0,
            false_alarms: 0,
            failure: None,
            found: None,
        }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.build.ready().is_some() && self.failure.is_none()
    }

    pub(super) fn run(
        &mut self,
        worker: &mut Worker,
        cases: &[Case],
        deadline: Instant,
    ) -> Result<usize> {
        match self.try_run(worker, cases, deadline) {
            Err(error) if !matches!(error, Error::Interrupted) => {
                tracing::debug!(%error, "a variant cannot be run");
                self.failure = Some(error.to_string());
                Ok(cases.len())
            }
            other => other,
        }
    }

    fn try_run(&mut self, worker: &mut Worker, cases: &[Case], deadline: Instant) -> Result<usize> {
        let Some(variant) = self.build.ready() else {
            return Ok(0);
        };
        let check = (self.check).get_or_insert_with(|| VariantCheck::new(variant, &self.plain));
        let verdicts = check.screen(worker, cases, deadline)?;
        for (case, &verdict) in cases.iter().zip(&verdicts) {
            self.cases += u64::from(check.has_passed(verdict));
            if !check.is_suspect(verdict) {
                continue;
            }
            if let Some(found) = check.confirm(worker, case)? {
                self.cases += 1;
                self.found = Some((case.clone(), found));
                break;
            }
            tracing::debug!(?verdict, "cold runs do not bear out a variant's failure");
            self.false_alarms += 1;
            if self.false_alarms == MOST_FALSE_ALARMS {
                self.failure = Some("it fails for no cause that can be shown".into());
                break;
            }
        }
        Ok(verdicts.len())
    }
}
