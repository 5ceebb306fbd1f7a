//! The search for inputs that make the right programs do something that no test does.
//!
//! It observes the old suite, and then inputs from three sources, which share its time. The *novel*
//! ones, which show something new, go to the pool at once, for all targets to try. Well before the
//! budget ends a few are chosen and become finds, so every program still gets to run on them.
//!
//! What must hold: an input becomes a find only when a cold run of the reference has answered it, and
//! never under an inferred format, where a special value is too likely to break a promise.

use std::time::{Duration, Instant};

use judge_generator::{Format, Input};
use judge_guidance::suite::{Behaviours, Reason, ReasonKind};
use judge_guidance::{Guide, Observation};
use judge_problem::text;

use super::findings::Findings;
use super::pool::{LONGEST_EDITED, Tier};
use super::traced_builds::{BATCH, TracedBuilds, TracedSet};
use super::worker::HardenWorker;
use super::{Behaviour, HardenOptions};
use crate::Result;
use crate::exec::{Case, Start};
use crate::search::{Fingerprint, Seen, mix};

/// The tests are chosen when this share of the budget has passed.
const SEARCH_SHARE: f64 = 0.75;
/// Or when this many inputs in a row have shown nothing new.
const MOST_STALE: u64 = 30_000;
/// A step may outlast its turn, since the guide loses its work when it is cut short.
pub(super) const LONGEST_STEP: Duration = Duration::from_millis(400);
/// How many behaviours are reported for one test.
const MOST_REPORTED: usize = 12;

#[derive(Clone, Copy)]
enum Source {
    Drawn,
    /// Constants and ends of ranges, set in inputs that have some rare fact.
    Proposed,
    /// The search that `stress` makes for rare branches and answers.
    Guided,
}

/// Each source, with its share of the time. With no budget it is a share of the cases, since a pause in
/// one source would else leave them all to the others.
const SOURCES: [(Source, u128); 3] = [
    (Source::Drawn, 1),
    (Source::Proposed, 3),
    (Source::Guided, 3),
];

pub(super) struct BehaviourSearch<'a> {
    options: HardenOptions,
    guide: Option<Guide<'a>>,
    traced: TracedSet,
    known: Observed<'a>,
    tests_observed: usize,
    /// Its position among the pool's drawn cases.
    position: usize,
    /// Each source's microseconds, or its cases.
    spent: [u128; SOURCES.len()],
    proposed: Seen,
}

/// All that the observed inputs have shown.
struct Observed<'a> {
    findings: &'a Findings<'a>,
    format: Option<&'a Format>,
    behaviours: Behaviours<'a>,
    cases: u64,
    /// How many cases there were at the last novel one.
    last_novel: u64,
}

impl Observed<'_> {
    fn add(&mut self, case: &Case, values: Option<&Input>, observation: &Observation) {
        self.cases += 1;
        if self.behaviours.add_input(&case.input, values, observation) {
            self.last_novel = self.cases;
            self.findings.pool.add_novel(case);
        }
    }

    fn read(&self, case: &Case) -> (Option<Input>, u64) {
        let values = self.format.and_then(|format| format.read(&case.input).ok());
        let tokens = || text::count_tokens(&case.input) as u64;
        let size = values.as_ref().map_or_else(tokens, |it| it.extent().size);
        (values, size)
    }
}

impl<'a> BehaviourSearch<'a> {
    /// Waits for the traced builds.
    pub(super) fn start(
        worker: &mut HardenWorker<'_>,
        traced_builds: &TracedBuilds<'_>,
        findings: &'a Findings<'a>,
        options: HardenOptions,
    ) -> Result<Self> {
        let (format, seed) = (findings.pool.format.as_ref(), mix(!options.seed, 1));
        let constants = traced_builds.constants(worker, None);
        Ok(Self {
            options,
            known: Observed {
                findings,
                format,
                behaviours: Behaviours::new(format, &constants, seed),
                cases: 0,
                last_novel: 0,
            },
            guide: format.map(|format| Guide::new(format, constants, !seed)),
            traced: traced_builds.traced_set(worker, None)?,
            tests_observed: 0,
            position: 0,
            spent: Default::default(),
            proposed: Seen::new(),
        })
    }

    /// Works until `deadline` or a little past it, and says whether there is more to do.
    pub(super) fn turn(
        &mut self,
        worker: &mut HardenWorker<'_>,
        deadline: Instant,
    ) -> Result<bool> {
        loop {
            worker.search.engine.check_cancelled()?;
            let (budget, cases) = (worker.budget, self.known.cases);
            let is_late = |all: Duration| budget.began.elapsed() > all.mul_f64(SEARCH_SHARE);
            if self.tests_observed < self.known.findings.suite.len() {
                self.observe_test(worker)?;
            } else if budget.total.is_some_and(is_late)
                || self.options.cases.is_some_and(|most| cases >= most)
                || cases - self.known.last_novel > MOST_STALE
            {
                return Ok(false);
            } else {
                self.step(worker)?;
            }
            if Instant::now() >= deadline {
                return Ok(true);
            }
        }
    }

    fn observe_test(&mut self, worker: &mut HardenWorker<'_>) -> Result<()> {
        let (suite, test) = (&self.known.findings.suite, self.tests_observed);
        self.tests_observed += 1;
        // No value of a short input takes this many bytes, so a long one need not be read.
        if suite.bytes[test] > self.traced.most_values * 24 {
            return Ok(());
        }
        let case = suite.case(test)?;
        let (values, size) = self.known.read(&case);
        // What only a test worth nothing shows, a wrong program may get wrong for free.
        if size <= self.traced.most_values && !suite.is_scoreless[test] {
            let cases = std::slice::from_ref(&case);
            for observation in self.traced.observe(worker, cases, size)? {
                let behaviours = &mut self.known.behaviours;
                behaviours.add_test(&case.input, values.as_ref(), &observation);
            }
        }
        if let (Some(guide), Some(values)) = (&mut self.guide, values)
            && case.input.len() <= LONGEST_EDITED
        {
            guide.offer(values);
        }
        Ok(())
    }

    fn step(&mut self, worker: &mut HardenWorker<'_>) -> Result<()> {
        let behind = |&source: &usize| self.spent[source] / SOURCES[source].1;
        let source = (0..SOURCES.len()).min_by_key(behind).unwrap_or(0);
        let (began, cases) = (Instant::now(), self.known.cases);
        let deadline = worker.budget.deadline_in(LONGEST_STEP);
        let (known, traced) = (&mut self.known, &mut self.traced);
        let pool = &known.findings.pool;
        let cap = traced.cap(pool);
        let mut proposals = Vec::new();
        if let Source::Proposed = SOURCES[source].0 {
            for _ in 0..BATCH / 4 {
                proposals.extend(known.behaviours.propose(cap.size as usize));
            }
            let text = |values: &Input| known.format.map_or(Vec::new(), |it| it.write(values));
            proposals.retain(|values| self.proposed.insert(Fingerprint::of(&text(values))));
        }
        let mut run = |inputs: &[Input]| -> Result<Vec<Option<Observation>>> {
            let results = traced.run(worker, pool, inputs, deadline)?;
            let learn = |(result, values): (Option<(Case, Observation)>, &Input)| {
                let (case, observation) = result?;
                known.add(&case, Some(values), &observation);
                Some(observation)
            };
            Ok(results.into_iter().zip(inputs).map(learn).collect())
        };
        match (SOURCES[source].0, &mut self.guide) {
            (Source::Proposed, _) => drop(run(&proposals)?),
            (Source::Guided, Some(guide)) => guide.step(cap, &mut run)?,
            (Source::Guided, None) => {}
            (Source::Drawn, _) => self.observe_drawn(worker)?,
        }
        // A source that has run dry must neither keep the turn nor keep the search from ending.
        let is_dry = self.known.cases == cases;
        self.known.cases += u64::from(is_dry);
        let cost = match self.options.budget {
            Some(_) => began.elapsed().as_micros(),
            None => u128::from(self.known.cases - cases),
        };
        self.spent[source] += cost * if is_dry { 10 } else { 1 };
        Ok(())
    }

    fn observe_drawn(&mut self, worker: &mut HardenWorker<'_>) -> Result<()> {
        let tier = match worker.search.inputs.drawing_format() {
            Some(_) => Tier::Small,
            None => Tier::Generated,
        };
        let (pool, deadline) = (&self.known.findings.pool, Instant::now());
        let mut cases = Vec::new();
        // With a deadline that has passed, each call draws at most one input.
        for _ in 0..BATCH {
            let more = pool.cases(worker, tier, &mut self.position, deadline)?;
            let before = cases.len();
            cases.extend(more.into_iter().flatten().take(BATCH - before));
            self.position += cases.len() - before;
            if cases.len() == BATCH || deadline.elapsed() > LONGEST_STEP {
                break;
            }
        }
        let mut read = Vec::new();
        cases.retain(|case| {
            let (values, size) = self.known.read(case);
            let fits = size <= self.traced.most_values;
            read.extend(fits.then_some((values, size)));
            fits
        });
        let size = read.iter().map(|(_, size)| *size).max().unwrap_or(0);
        let observations = self.traced.observe(worker, &cases, size)?;
        for ((case, (values, _)), observation) in cases.iter().zip(read).zip(observations) {
            self.known.add(case, values.as_ref(), &observation);
        }
        Ok(())
    }

    /// Makes finds of the inputs that show the most.
    pub(super) fn finish(self, worker: &mut HardenWorker<'_>) -> Result<()> {
        let (findings, most) = (self.known.findings, self.options.behaviour_tests);
        if !self.options.climb || worker.search.inputs.is_inferred() {
            return Ok(());
        }
        // Counting the tests of earlier runs keeps a suite from growing with every run.
        let room = most.saturating_sub(findings.suite.count_hardening());
        let chosen = self.known.behaviours.choose(most, room);
        let (cases, tests) = (self.known.cases, chosen.len());
        tracing::debug!(
            cases,
            room,
            tests,
            "inputs were chosen for their behaviours"
        );
        for chosen in chosen {
            let input = chosen.input.into();
            if !worker.budget.left().is_zero()
                && findings.suite.position(&input)?.is_none()
                && let Some(case) = worker.answered(&input, Start::Cold)?
            {
                let mut shown: Vec<Behaviour> = Vec::new();
                for behaviour in chosen.reasons.into_iter().map(|it| self.behaviour(it)) {
                    if shown.len() < MOST_REPORTED && !shown.contains(&behaviour) {
                        shown.push(behaviour);
                    }
                }
                findings.add_behaviours(&case, shown, chosen.pairs)?;
            }
        }
        Ok(())
    }

    fn behaviour(&self, reason: Reason) -> Behaviour {
        let place = reason.site.map(|(place, site)| {
            let (program, traced) = &self.traced.programs[place];
            match reason.kind {
                ReasonKind::Branch => (*program, traced.branch_line(site)),
                _ => (*program, traced.comparison_line(site)),
            }
        });
        Behaviour {
            kind: reason.kind.name(),
            words: reason.words,
            program: place.map(|(program, _)| program),
            line: place.and_then(|(_, line)| line),
        }
    }
}
