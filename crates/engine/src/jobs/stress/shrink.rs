//! Makes a failing input smaller, by running the candidates that the format proposes.
//!
//! Candidates run warm and on a short leash. The best one is run cold now and then, and at the end,
//! and only a cold failure is ever reported: so an interruption has something true to show.

use std::time::{Duration, Instant};

use judge_generator::{Format, Input, Trial as Answer};
use judge_problem::{Verdict, text};
use judge_runner::Blob;

use super::confirm::Found;
use super::panel::Rig;
use super::search::Search;
use super::supply::Draw;
use super::trial::{Kind, Question, Trial, is_outgrown, reference_crash};
use super::{Finding, Origin, Shrinking};
use crate::exec::{Start, decide_ending};
use crate::role::Role;
use crate::{Error, Phase, Result};

/// How long the best candidate may go without a cold run.
const CONFIRM_GAP: Duration = Duration::from_millis(250);
/// How many more inputs a generator makes after its first failure, when there is no format.
const SIFTED: u64 = 2000;

/// Shrinks a failure, and says whether it is flaky.
pub(super) fn conclude(search: &Search<'_>, found: Found) -> Result<Finding> {
    let Found {
        case,
        trial,
        mut flakiness,
        ..
    } = found;
    let original_tokens = text::count_tokens(&case.question.input);
    let repeatable = case.origin != Origin::Largest && case.fits(search.pace.lock().cap);
    let mut shrinker = Shrinker::new(search, case.question, trial);
    // A reference that contradicts an example, or never ends, is shown as it was found.
    let is_fixed = matches!(
        shrinker.kind,
        (Role::Reference, Verdict::WrongAnswer | Verdict::TimeLimit)
    ) || (search.options.hurry.is_some() && shrinker.kind.1 == Verdict::TimeLimit);
    let mut shrinking = Shrinking::Partial;
    let mut work = || {
        search.engine.begin(Phase::Shrinking, None);
        if flakiness.is_none() {
            flakiness = shrinker.flakiness()?;
        }
        shrinking = match (search.supply.format(), &case.tree) {
            _ if flakiness.is_some() || is_fixed => Shrinking::Impossible,
            (Some(format), Some(tree)) => shrinker.shrink(format, tree)?,
            _ if matches!(case.origin, Origin::Drawn(_)) => shrinker.sift(case.position)?,
            _ => Shrinking::Impossible,
        };
        if shrinker.improved {
            flakiness = shrinker.flakiness()?;
        }
        Ok(())
    };
    match work() {
        Ok(()) | Err(Error::Interrupted) => {}
        Err(error) => return Err(error),
    }
    let Shrinker {
        best: (question, trial),
        runs,
        ..
    } = shrinker;
    let (Some((culprit, _)), Some(failure)) = (trial.kind(), trial.failure(&question.input)) else {
        unreachable!("only a failed trial is kept as the best");
    };
    Ok(Finding {
        culprit,
        failure,
        input: question.input,
        answer: trial.answer,
        origin: case.origin,
        repeatable,
        original_tokens,
        shrinking,
        shrink_runs: runs,
        flakiness,
    })
}

struct Shrinker<'s, 'a> {
    search: &'s Search<'a>,
    kind: Kind,
    /// Runs candidates.
    quick: Rig,
    /// Runs cold, under the true limits.
    exact: Rig,
    /// The smallest input that has failed cold.
    best: (Question, Trial),
    improved: bool,
    /// The length from which the reference is known to be too slow.
    too_long: usize,
    runs: u64,
    deadline: Instant,
}

/// How one pass of the format's shrinker ended.
enum Pass {
    Finished,
    OutOfTime,
    /// A candidate that failed on the quick rig passed on the exact one.
    Misled(Blob),
}

impl<'s, 'a> Shrinker<'s, 'a> {
    fn new(search: &'s Search<'a>, question: Question, trial: Trial) -> Self {
        let patience = search.pace.lock().patience;
        let [quick, exact] = [(); 2].map(|()| {
            let mut rig = search.panel.rig();
            rig.stop_reference_after(patience);
            rig
        });
        let unanswered = question.alone || trial.outgrew_reference();
        Self {
            search,
            kind: trial
                .kind()
                .unwrap_or((Role::Solution, Verdict::WrongAnswer)),
            quick,
            exact,
            too_long: if unanswered {
                question.input.len() / 16
            } else {
                usize::MAX
            },
            best: (question, trial),
            improved: false,
            runs: 0,
            deadline: match search.options.hurry {
                Some(hurry) => search.started + hurry,
                None => Instant::now() + search.options.shrink_budget,
            },
        }
    }

    fn flakiness(&mut self) -> Result<Option<super::Flakiness>> {
        let (question, trial) = &mut self.best;
        self.search.flakiness(&mut self.exact, question, trial)
    }

    fn shrink(&mut self, format: &Format, tree: &Input) -> Result<Shrinking> {
        let limit = self.search.panel.solution.limits.cpu;
        if self.kind == (Role::Solution, Verdict::TimeLimit) {
            return self.shrink_timeout(format, tree, limit);
        }
        // A candidate that takes ten times as long as the failure did has run into another bug.
        let leash = self.best.1.solution.usage.cpu * 10 + Duration::from_millis(250);
        self.quick.solution.stop_after(leash.min(limit));
        loop {
            let start = format
                .read(&self.best.0.input)
                .unwrap_or_else(|_| tree.clone());
            match self.pass(format, start, CONFIRM_GAP)? {
                Pass::Finished => return Ok(Shrinking::Complete),
                Pass::OutOfTime => return Ok(Shrinking::Partial),
                Pass::Misled(input) => {
                    let question = Question::from(input);
                    let warm = self.quick.trial(&question, Start::Warm)?;
                    let cold = self.search.repeat(&mut self.exact, &question)?;
                    let (search, (culprit, _)) = (self.search, self.kind);
                    if !search.demote_liars(&question.input, &warm, &cold)
                        && !search.demote(culprit, warm.mode(culprit), &question.input)
                    {
                        // It failed cold and passed cold: the check for flakiness will say so.
                        self.improved = true;
                        return Ok(Shrinking::Partial);
                    }
                }
            }
        }
    }

    /// An endless loop shrinks quickly under a twentieth of the limit. If the result then finishes
    /// in time, the program is only slow, and each failing candidate costs the whole limit and a
    /// margin, so that gets just a few runs.
    fn shrink_timeout(
        &mut self,
        format: &Format,
        tree: &Input,
        limit: Duration,
    ) -> Result<Shrinking> {
        let deadline = self.deadline;
        let short = (limit / 20).max(Duration::from_millis(100));
        for (leash, time) in [(short, short * 30), (limit + limit / 4, limit * 3)] {
            self.quick.solution.stop_after(leash);
            self.deadline = deadline.min(Instant::now() + time.max(Duration::from_secs(4)));
            match self.pass(format, tree.clone(), Duration::MAX)? {
                Pass::Finished => return Ok(Shrinking::Complete),
                Pass::OutOfTime => break,
                Pass::Misled(_) => {}
            }
        }
        Ok(Shrinking::Partial)
    }

    fn pass(&mut self, format: &Format, start: Input, confirm_gap: Duration) -> Result<Pass> {
        let mut pending: Option<Blob> = None;
        let mut confirmed_at = Instant::now();
        let mut stop = None;
        let seed = self.search.options.seed;
        let smallest = format.shrink(start, seed, &mut |candidate| {
            let mut attempt = || {
                if Instant::now() >= self.deadline {
                    return Ok(Err(Pass::OutOfTime));
                }
                if let Some(input) = pending.take_if(|_| confirmed_at.elapsed() >= confirm_gap) {
                    if !self.adopt(&input)? {
                        return Ok(Err(Pass::Misled(input)));
                    }
                    confirmed_at = Instant::now();
                }
                let input = Blob::from(candidate.to_vec());
                let fails = self.fails(&input)?;
                if fails {
                    pending = Some(input);
                }
                Ok(Ok(fails))
            };
            stop = match attempt() {
                Ok(Ok(true)) => return Answer::Fails,
                Ok(Ok(false)) => return Answer::Passes,
                Ok(Err(pass)) => Some(Ok(pass)),
                Err(error) => Some(Err::<Pass, Error>(error)),
            };
            Answer::Stop
        });
        let pass = stop.transpose()?.unwrap_or(Pass::Finished);
        let smallest = Blob::from(format.write(&smallest));
        if matches!(pass, Pass::Misled(_))
            || smallest[..] == self.best.0.input[..]
            || self.adopt(&smallest)?
        {
            return Ok(pass);
        }
        Ok(Pass::Misled(smallest))
    }

    /// With no format, a smaller failure can only be another of the generator's inputs.
    fn sift(&mut self, after: u64) -> Result<Shrinking> {
        let search = self.search;
        let size = |input: &Blob| (text::count_tokens(input), input.len());
        let began = Instant::now();
        for position in after + 1..(after + SIFTED).max(search.options.cases.unwrap_or(0)) {
            let had_its_time = search.is_out_of_time() && began.elapsed() > Duration::from_secs(2);
            if had_its_time || Instant::now() >= self.deadline {
                break;
            }
            let cap = search.pace.lock().cap;
            if let Draw::Case(case) = search.supply.draw(position, cap, &mut self.quick)?
                && size(&case.question.input) < size(&self.best.0.input)
                && self.fails(&case.question.input)?
            {
                self.adopt(&case.question.input)?;
            }
        }
        Ok(Shrinking::Sifted)
    }

    /// Whether a valid input fails in the same way, by the fewest warm runs that tell.
    fn fails(&mut self, input: &Blob) -> Result<bool> {
        self.search.engine.carry_on()?;
        let rig = &mut self.quick;
        if !rig.admits(input, Start::Warm)? {
            return Ok(false);
        }
        self.runs += 1;
        self.search.engine.advance(1);
        match (self.kind, rig.reference.as_mut().filter(|_| rig.plain)) {
            ((Role::Reference, verdict), Some(reference)) => {
                let run = reference.run_on(input, Start::Warm)?;
                Ok(reference_crash(&run).is_some_and(|crash| crash.verdict == verdict))
            }
            ((Role::Solution, verdict), Some(reference)) if verdict != Verdict::WrongAnswer => {
                let run = rig.solution.run_on(input, Start::Warm)?;
                if decide_ending(&run, Duration::MAX).is_none_or(|ending| ending.verdict != verdict)
                {
                    return Ok(false);
                }
                if input.len() >= self.too_long {
                    return Ok(true);
                }
                let run = reference.run_on(input, Start::Warm)?;
                if is_outgrown(&run) {
                    self.too_long = input.len() / 16;
                }
                Ok(reference_crash(&run).is_none())
            }
            (kind, _) => Ok(rig.trial(&input.clone().into(), Start::Warm)?.kind() == Some(kind)),
        }
    }

    /// Runs a candidate cold, and keeps it as the best if it is valid and fails in the same way.
    fn adopt(&mut self, input: &Blob) -> Result<bool> {
        let needs_answer = self.kind.0 != Role::Solution || self.kind.1 == Verdict::WrongAnswer;
        let question = Question {
            alone: !needs_answer && input.len() >= self.too_long,
            ..input.clone().into()
        };
        let trial = self.search.repeat(&mut self.exact, &question)?;
        let holds = trial.kind() == Some(self.kind) && self.exact.admits(input, Start::Cold)?;
        if holds {
            self.best = (question, trial);
            self.improved = true;
        }
        Ok(holds)
    }
}
