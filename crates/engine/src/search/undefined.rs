//! Looks for undefined behaviour in C and C++, on cases that the program passes.
//!
//! A case is *suspect* if a warm run of a variant crashes on it or is wrong. It shows a *fault* if,
//! in a cold run, a sanitizer names one. It shows a *difference* if the variant fails every time.
//!
//! What must hold: a right program has no finding. So nothing counts that may be due to a variant
//! being slower or larger: a timeout, a lack of memory or of stack, or a wrong answer from a run so
//! long that the program may have been watching the clock. Nor does another output than the program's
//! own, if its own changes too: it may be meant to be random.

use std::slice;
use std::time::{Duration, Instant};

use judge_generator::Trial;
use judge_problem::{Problem, Test, Verdict};
use judge_runner::{Blob, Ending, Fault, Source, SourceLine, Variant};

use super::Search;
use super::inputs::until;
use super::shrink::try_shrink;
use crate::exec::{
    Attempt, Built, Case, Excerpt, Executor, JUDGING, Start, Traced, Tracer, Worker,
};
use crate::role::describe_input;
use crate::{Engine, Result, Warning};

/// How often a variant must fail again, for a difference.
const REPEATS: usize = 4;
const LONGEST_DIFFERING_RUN: Duration = Duration::from_millis(150);
const DIFFERENCE: &str = "a result that depends on how the program is built";
const UNSTEADY: &str = "a result that changes from run to run";

/// A piece of undefined behaviour, with an input that shows it.
#[derive(Clone, Debug)]
pub struct UndefinedBehaviour {
    /// What it is, in fixed words that hold nothing of the input.
    pub kind: &'static str,
    /// The sanitizer's words, or how the variant failed. They may quote the input.
    pub detail: String,
    /// Where it is, if that is known.
    pub place: Option<SourceLine>,
    /// The input.
    pub input: Blob,
}

impl UndefinedBehaviour {
    fn of(fault: Fault, case: &Case) -> Self {
        Self {
            kind: fault.kind,
            detail: fault.detail,
            place: fault.place,
            input: case.input.clone(),
        }
    }

    fn lacks_cause(&self) -> bool {
        [DIFFERENCE, UNSTEADY].contains(&self.kind)
    }

    /// The kind and the place, which give nothing of a secret test away.
    pub fn summary(&self) -> String {
        match &self.place {
            Some(SourceLine { file, line }) => format!("{file}, line {line} has {}", self.kind),
            None => format!("the program has {}", self.kind),
        }
    }

    pub(crate) fn warning(&self) -> Warning {
        let (summary, input) = (self.summary(), describe_input(&self.input));
        let message = format!(
            "undefined behaviour: {summary}, on {input} ({}); it passed here, and may fail on a judge",
            self.detail
        );
        let shown = Excerpt::around(&self.input, None, super::LONGEST_REPORTED).bytes;
        Warning {
            line: self.place.as_ref().map(|it| it.line),
            input: Some(String::from_utf8_lossy(&shown).into_owned()),
            ..Warning::new("undefined-behaviour", message)
        }
    }
}

/// One thread's sandboxes for a variant of a program, and for the program itself.
pub(crate) struct VariantCheck {
    variant: Executor,
    plain: Executor,
    /// Whether the program's output changes from run to run, with nothing to say which is right.
    is_random: bool,
}

impl VariantCheck {
    pub(crate) fn new(variant: &Built, plain: &Built) -> Self {
        Self {
            variant: Executor::new(variant),
            plain: Executor::new(plain),
            is_random: false,
        }
    }

    /// The verdicts of warm runs of the variant on a prefix of `cases`, at least one.
    pub(crate) fn screen(
        &mut self,
        worker: &mut Worker,
        cases: &[Case],
        deadline: Instant,
    ) -> Result<Vec<Verdict>> {
        if !worker.is_plain {
            let attempt = worker.judge(&mut self.variant, &cases[0], Start::Warm)?;
            return Ok(vec![attempt.decision.verdict]);
        }
        let job = |case| worker.job(&self.variant.built, case);
        let jobs = cases.iter().map(job).collect::<Result<Vec<_>>>()?;
        let runs = self.variant.run_batch(&jobs, deadline)?;
        let verdicts = runs.iter().zip(cases).map(|(run, case)| {
            let decided =
                worker.decide(run, Duration::MAX, case, case.answer.as_ref(), Start::Warm);
            decided.map(|it| it.verdict)
        });
        verdicts.collect()
    }

    pub(crate) fn is_suspect(&self, verdict: Verdict) -> bool {
        verdict == Verdict::RuntimeError || (verdict == Verdict::WrongAnswer && !self.is_random)
    }

    /// Whether a run with this verdict came to its end, and shows nothing.
    pub(crate) fn has_passed(&self, verdict: Verdict) -> bool {
        verdict == Verdict::Accepted || (verdict == Verdict::WrongAnswer && self.is_random)
    }

    /// What cold runs show of a suspect case.
    pub(crate) fn confirm(
        &mut self,
        worker: &mut Worker,
        case: &Case,
    ) -> Result<Option<UndefinedBehaviour>> {
        let attempt = worker.judge(&mut self.variant, case, Start::Cold)?;
        if let Some(fault) = self.fault(&attempt) {
            return Ok(Some(UndefinedBehaviour::of(fault, case)));
        }
        if attempt.decision.verdict == Verdict::WrongAnswer && !worker.can_check_outputs() {
            for _ in 0..REPEATS {
                let plain = worker.judge(&mut self.plain, case, Start::Cold)?;
                if plain.decision.verdict == Verdict::WrongAnswer {
                    self.is_random = true;
                    return Ok(None);
                }
            }
        }
        if !self.differs(&attempt) {
            return Ok(None);
        }
        let mut is_steady = true;
        for _ in 0..REPEATS {
            let again = worker.judge(&mut self.variant, case, Start::Cold)?;
            if !self.differs(&again) {
                return Ok(None);
            }
            let plain = worker.judge(&mut self.plain, case, Start::Cold)?;
            is_steady &= !self.is_suspect(plain.decision.verdict);
        }
        let reason = attempt.decision.reason.lines().next().unwrap_or_default();
        Ok(Some(UndefinedBehaviour {
            kind: if is_steady { DIFFERENCE } else { UNSTEADY },
            detail: format!("another build of it fails: {reason}"),
            place: (self.variant.built.program()).and_then(|it| it.crash_line(&attempt.run)),
            input: case.input.clone(),
        }))
    }

    fn fault(&self, attempt: &Attempt) -> Option<Fault> {
        self.variant.built.program()?.fault(&attempt.run)
    }

    fn differs(&self, Attempt { run, decision, .. }: &Attempt) -> bool {
        let Some(program) = self.variant.built.program() else {
            return false;
        };
        match decision.verdict {
            Verdict::WrongAnswer => run.usage.cpu <= LONGEST_DIFFERING_RUN,
            // The sanitizers may fail to start, and then name no line of the program.
            Verdict::RuntimeError if program.is_sanitized() => {
                !program.has_overflowed_stack(run) && program.crash_line(run).is_some()
            }
            // A stack overflows only after it has filled much of the memory.
            Verdict::RuntimeError => {
                run.ending != Ending::Forbidden && run.usage.memory < self.plain.built.limits.memory
            }
            _ => false,
        }
    }

    /// Makes the input of a finding on `case` smaller until the deadline, and looks for the cause of
    /// a difference. The input stays valid, and one that the program passes.
    pub(crate) fn refine(
        &mut self,
        search: &Search<'_>,
        worker: &mut Worker,
        (case, found): (&Case, &mut UndefinedBehaviour),
        deadline: Instant,
    ) -> Result<()> {
        let (inputs, mut case) = (&search.inputs, case.clone());
        // It is built while the input is shrunk.
        let start_reads =
            |plain: &Built| search.engine.start_tracing_as(plain, Variant::UnsetReads);
        let reads = found.lacks_cause().then(|| start_reads(&self.plain.built));
        if let Some(format) = inputs.format()
            && let Ok(values) = format.read(&case.input)
        {
            let timed = until(format, &search.engine.clock, Some(deadline));
            let with = |input: Vec<u8>| case.with_input(inputs.ending.apply(input));
            let smallest = try_shrink(&timed, values, inputs.seed, |input| {
                search.engine.check_cancelled()?;
                if Instant::now() >= deadline {
                    return Ok(Trial::Stop);
                }
                let shown = self.shows(search, worker, with(input.to_vec()))?;
                Ok(shown.map_or(Trial::Passes, |_| Trial::Fails))
            })?;
            let smallest = with(format.write(&smallest));
            if smallest.input[..] != case.input[..]
                && let Some(smallest) = self.shows(search, worker, smallest)?
                && inputs.admits(worker, &smallest, Start::Cold)?
                && let Some(smaller) = self.confirm(worker, &smallest)?
            {
                (case, *found) = (smallest, smaller);
            }
        }
        if found.lacks_cause() {
            let plain = &self.plain.built;
            let reads = reads.unwrap_or_else(|| start_reads(plain));
            (search.engine).find_cause(worker, (plain, &reads), &case, found)?;
        }
        Ok(())
    }

    /// The case with its answer, if it is valid, the program passes it, and it is suspect.
    fn shows(
        &mut self,
        search: &Search<'_>,
        worker: &mut Worker,
        case: Case,
    ) -> Result<Option<Case>> {
        if !search.inputs.admits(worker, &case, Start::Warm)? {
            return Ok(None);
        }
        let answer = worker.answer(&case, Start::Warm)?;
        if answer.fault.is_some() {
            return Ok(None);
        }
        let mut case = case.with_answer(answer.expected);
        let plain = worker.judge(&mut self.plain, &case, Start::Warm)?;
        if plain.decision.verdict != Verdict::Accepted {
            return Ok(None);
        }
        if worker.has_one_right_output() {
            case.answer.get_or_insert(plain.output);
        }
        let verdicts = self.screen(worker, slice::from_ref(&case), Instant::now())?;
        let is_suspect = verdicts.into_iter().any(|it| self.is_suspect(it));
        Ok(is_suspect.then_some(case))
    }
}

impl Engine {
    /// Names the cause of a difference: the first read of unset memory, or else what the compiler
    /// suspects. Only the compiler knows of a variable that lives in a register.
    /// `traced` is the program as [`Variant::UnsetReads`].
    fn find_cause(
        &self,
        worker: &mut Worker,
        (plain, traced): (&Built, &Traced),
        case: &Case,
        found: &mut UndefinedBehaviour,
    ) -> Result<()> {
        let Some(program) = plain.program() else {
            return Ok(());
        };
        let suspected = self.runner.suspected_faults(program)?.into_iter().next();
        traced.wait();
        let cases = slice::from_ref(case);
        let traces = worker.trace(&mut Tracer::new(traced), cases, Instant::now())?;
        let trace = traces.iter().flatten().next();
        let read = trace.and_then(|trace| traced.reader()?.unset_read(trace));
        match (read, suspected) {
            (Some(place), _) => (found.kind, found.place) = (Fault::UNSET, Some(place)),
            (None, Some(fault)) => {
                found.detail = format!("{}; {}", fault.detail, found.detail);
                (found.kind, found.place) = (fault.kind, fault.place);
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// The undefined behaviour that a C or C++ solution shows first on these tests, whatever its
    /// verdicts on them. It takes a build, and a cold run for each test.
    pub fn undefined_behaviour(
        &self,
        problem: &Problem,
        source: &Source,
        tests: &[&Test],
    ) -> Result<Option<UndefinedBehaviour>> {
        let Ok(plain) = self.build_solution(problem, source, Start::Cold)? else {
            return Ok(None);
        };
        let sanitized = self.start_variant(&plain, Variant::Sanitized, Start::Cold, Some);
        let Some(sanitized) = sanitized.wait(None) else {
            return self.check_cancelled().map(|()| None);
        };
        let programs = self.build_programs(problem, JUDGING, Start::Cold)?;
        let (mut worker, mut check) = (programs.worker(), VariantCheck::new(sanitized, &plain));
        for test in tests {
            let case = Case::read(test)?;
            let attempt = worker.judge(&mut check.variant, &case, Start::Cold)?;
            if let Some(fault) = check.fault(&attempt) {
                return Ok(Some(UndefinedBehaviour::of(fault, &case)));
            }
            let ended = matches!(attempt.run.ending, Ending::Exited(0));
            if ended
                && worker.judge(&mut check.plain, &case, Start::Cold)?.output[..]
                    != attempt.output[..]
            {
                let fault = Fault {
                    kind: DIFFERENCE,
                    detail: "another build of it prints something else".into(),
                    place: None,
                };
                let mut found = UndefinedBehaviour::of(fault, &case);
                let reads = self.start_tracing_as(&plain, Variant::UnsetReads);
                self.find_cause(&mut worker, (&plain, &reads), &case, &mut found)?;
                // With no cause, the program may only be random.
                return Ok(Some(found).filter(|it| it.kind != DIFFERENCE));
            }
        }
        Ok(None)
    }
}
