//! The guided search of one program that plain drawing has not caught: the one that `stress` makes,
//! with its own constants and its own trace.

use std::collections::VecDeque;

use judge_generator::Input;
use judge_guidance::{Guide, Observation};

use super::behaviour_search::LONGEST_STEP;
use super::pool::CasePool;
use super::traced_builds::{TracedBuilds, TracedSet};
use super::worker::HardenWorker;
use crate::Result;
use crate::exec::Case;
use crate::search::mix;

/// The search is dry after this many steps in a row that bring no case.
const MOST_EMPTY_STEPS: u32 = 50;

pub(super) struct GuidedCases<'a> {
    guide: Guide<'a>,
    traced: TracedSet,
    pool: &'a CasePool,
    /// The answered cases that the program has not yet been judged on.
    pub(super) waiting: VecDeque<Case>,
    empty_steps: u32,
}

impl<'a> GuidedCases<'a> {
    /// Waits for the traced build. `None` if there is no format.
    pub(super) fn start(
        worker: &mut HardenWorker<'_>,
        traced_builds: &TracedBuilds<'_>,
        pool: &'a CasePool,
        program: usize,
    ) -> Result<Option<Self>> {
        let Some(format) = &pool.format else {
            return Ok(None);
        };
        let seed = mix(worker.search.inputs.seed, !(program as u64));
        Ok(Some(Self {
            guide: Guide::new(format, traced_builds.constants(worker, Some(program)), seed),
            traced: traced_builds.traced_set(worker, Some(program))?,
            pool,
            waiting: VecDeque::new(),
            empty_steps: 0,
        }))
    }

    /// The waiting cases, after a step of the guide if there were none. `None` if the search is dry.
    pub(super) fn cases(&mut self, worker: &mut HardenWorker<'_>) -> Result<Option<Vec<Case>>> {
        if self.waiting.is_empty() {
            let (pool, deadline) = (self.pool, worker.budget.deadline_in(LONGEST_STEP));
            let cap = self.traced.cap(pool);
            let mut run = |inputs: &[Input]| -> Result<Vec<Option<Observation>>> {
                let results = self.traced.run(worker, pool, inputs, deadline)?;
                let mut keep = |(case, observation)| {
                    self.waiting.push_back(case);
                    observation
                };
                Ok(results.into_iter().map(|it| it.map(&mut keep)).collect())
            };
            self.guide.step(cap, &mut run)?;
            self.empty_steps = match self.waiting.is_empty() {
                true => self.empty_steps + 1,
                false => 0,
            };
        }
        Ok((self.empty_steps < MOST_EMPTY_STEPS).then(|| self.waiting.iter().cloned().collect()))
    }
}
