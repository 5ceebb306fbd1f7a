//! One solution on one case, however the problem has it run: plainly, on named files, against an
//! interactor, or in several passes. Only a plain problem's runs can be warm.

use std::time::Duration;

use judge_problem::check::{Calling, Check, Ruling};
use judge_problem::files::FileError;
use judge_problem::{Problem, Verdict, read_files, text};
use judge_runner::{Blob, Ending, Run, RunRequest};

use super::decision::Shown;
use super::interaction::{Decider, converse};
use super::protocol::{self, FEEDBACK};
use super::{Built, Case, Decision, Executor, Start, Worker, decide_ending};
use crate::Result;
use crate::role::{Role, first_lines};

/// The file in which an output validator leaves the input of the next pass.
const NEXT_PASS: &str = "nextpass.in";

/// A run, decided.
pub struct Attempt {
    /// What the solution did.
    pub run: Run,
    /// What that earns.
    pub decision: Decision,
    /// What a checker reads: the solution's output, or the file that an interactor wrote.
    pub output: Blob,
}

/// What one pass is given.
struct Pass {
    case: Case,
    /// The output validator's files from the passes before. They become those for the next.
    feedback: Vec<(String, Blob)>,
}

impl Worker {
    /// Runs a solution and decides. If the case has no answer, only an interactor rules on its output.
    pub fn judge(&mut self, solution: &mut Executor, case: &Case, start: Start) -> Result<Attempt> {
        let mut pass = Pass {
            case: case.clone(),
            feedback: Vec::new(),
        };
        let (mut attempt, most) = (
            self.run_pass(solution, &mut pass, start)?,
            self.problem.passes,
        );
        for number in 2.. {
            let Some(next) = pass.feedback.iter().position(|(name, _)| name == NEXT_PASS) else {
                break;
            };
            let fault = match attempt.decision.verdict {
                Verdict::Accepted if number <= most => None,
                Verdict::Accepted => Some(format!("asks for more than {most} passes")),
                Verdict::WrongAnswer => {
                    Some("rejects the output, and yet asks for another pass".to_owned())
                }
                _ => break,
            };
            if let Some(fault) = fault {
                attempt.decision =
                    Decision::new(Verdict::JudgeError, format!("the output validator {fault}"));
                break;
            }
            pass.case.input = pass.feedback.remove(next).1;
            let earlier = attempt.run.usage;
            attempt = self.run_pass(solution, &mut pass, start)?;
            let (usage, decision) = (&mut attempt.run.usage, &mut attempt.decision);
            (usage.cpu, usage.wall) = (usage.cpu.max(earlier.cpu), usage.wall.max(earlier.wall));
            usage.memory = usage.memory.max(earlier.memory);
            if decision.verdict != Verdict::Accepted {
                let given = first_lines(&pass.case.input);
                decision.reason = format!("in pass {number}, given `{given}`: {}", decision.reason);
            }
        }
        Ok(attempt)
    }

    /// What a solution or the reference is given for a case. Every run of either starts here.
    pub(crate) fn job(&self, program: &Built, case: &Case) -> Result<RunRequest> {
        let (problem, settings) = (&self.problem, case.settings_in(&self.problem));
        let mut job = RunRequest {
            args: [&program.args[..], &settings.args].concat(),
            files: read_files(&settings.files)?,
            line_by_line: problem.ignores_prompts(settings),
            ..RunRequest::default()
        };
        if let Some(package) = problem.package.as_ref().filter(|_| !self.is_plain) {
            let mut files = package.admission.beside(program.language());
            files.retain(|(name, _)| !settings.files.iter().any(|(own, _)| own == name));
            job.files.splice(..0, read_files(&files)?);
        }
        if self.interactor.is_none() || program.is_builtin() {
            job.input = case.input.clone();
            let input_file = problem.input_file.clone();
            job.files
                .extend(input_file.map(|name| (name, case.input.clone())));
            job.collect.extend(problem.output_file.clone());
        }
        let written = settings.expected.writes.iter();
        job.collect.extend(written.map(|(name, _)| name.clone()));
        Ok(job)
    }

    fn run_pass(
        &mut self,
        solution: &mut Executor,
        pass: &mut Pass,
        start: Start,
    ) -> Result<Attempt> {
        let job = self.job(&solution.built, &pass.case)?;
        if self.interactor.is_some() {
            return self.interact(solution, &job, pass);
        }
        let start = if self.is_plain { start } else { Start::Cold };
        let mut run = solution.run(&job, start)?;
        if let Some(name) = &self.problem.output_file {
            let written = run.collected.first().cloned().flatten();
            if written.is_some() || !self.problem.output_file_optional {
                // A program that failed may never have come to the file.
                if run.ending == Ending::Exited(0) {
                    let hint = format!("this problem takes its output from the file {name}");
                    run.hint = written.is_none().then_some(hint);
                }
                run.stdout = written.unwrap_or_default();
            }
        }
        let saved_answer = pass.case.answer.clone();
        if job.line_by_line && self.problem.output_file.is_none() {
            self.remove_prompts(&solution.built, &mut run, &mut pass.case);
        }
        let (limit, case) = (time_limit(&solution.built), &pass.case);
        let mut decision = match (&self.problem.check, &mut self.checker) {
            // The next pass takes its input from the checker, which must run even with no answer.
            (Check::Program(_, calling), Some(checker))
                if self.problem.passes > 1 && decide_ending(&run, limit).is_none() =>
            {
                let answer = case.answer.clone().unwrap_or_default();
                let job = pass.job(&self.problem, calling, Some(&run.stdout), &answer);
                pass.close(calling, Role::Checker, &checker.run(&job, start)?)
                    .into()
            }
            _ => self.decide(&run, limit, case, case.answer.as_ref(), start)?,
        };
        if let Some(expected) = pass
            .case
            .answer
            .clone()
            .filter(|it| job.line_by_line && saved_answer.as_deref() != Some(it))
        {
            let actual = run.stdout.clone();
            decision.shown.get_or_insert(Box::new(Shown {
                what: None,
                expected,
                actual,
            }));
        }
        Ok(Attempt {
            output: run.stdout.clone(),
            run,
            decision,
        })
    }

    fn interact(
        &mut self,
        solution: &mut Executor,
        job: &RunRequest,
        pass: &mut Pass,
    ) -> Result<Attempt> {
        let problem = &self.problem;
        let (Some(interactor), Some(described)) = (&mut self.interactor, &problem.interactor)
        else {
            unreachable!("only called with an interactor")
        };
        let calling = &described.calling;
        let answer = text::normalised(&pass.case.answer.clone().unwrap_or_default())
            .map_err(FileError::reading("the answer".as_ref()))?;
        solution.allow_waiting(interactor.built.limits.wall);
        let mut limits = solution.limits;
        if solution.built.role != Role::Solution {
            // A reference has ample time to compute, but no more reason than others to wait.
            limits.wall = limits.wall.min(problem.limits().wall * 3);
        }
        let talk = converse(
            (solution.session()?, job),
            (
                interactor.session()?,
                &pass.job(problem, calling, None, &answer),
            ),
            limits,
            &|run| protocol::objects(calling, run),
        )?;
        let output = protocol::output_of(calling, &talk.interactor);
        let ruling = pass.close(calling, Role::Interactor, &talk.interactor);
        let own_fault = decide_ending(&talk.solution, time_limit(&solution.built))
            .filter(|_| talk.decider == Decider::Solution);
        let mut decision = match (own_fault, &pass.case.answer) {
            _ if talk.decider == Decider::Nobody => Decision::new(
                Verdict::JudgeError,
                "the interactor hangs, and not for want of input",
            ),
            (Some(decision), _) => decision,
            // A testlib interactor may leave the last word to a checker.
            (None, Some(answer)) if ruling == Ruling::Right && problem.check.allows_many() => {
                self.check(&pass.case, &output, answer, Start::Cold)?.into()
            }
            (None, _) => ruling.into(),
        };
        decision.transcript = Some(talk.transcript);
        Ok(Attempt {
            run: talk.solution,
            decision,
            output,
        })
    }
}

/// A reference may take any time, as long as it ends before it is stopped.
fn time_limit(program: &Built) -> Duration {
    match program.role {
        Role::Solution => program.limits.cpu,
        _ => Duration::MAX,
    }
}

impl Pass {
    /// The job of a checker or an interactor, with the files that it wrote in the passes before.
    fn job(
        &self,
        problem: &Problem,
        calling: &Calling,
        output: Option<&Blob>,
        answer: &Blob,
    ) -> RunRequest {
        let mut job = protocol::job(
            calling,
            self.case.settings(),
            &self.case.input,
            output,
            answer,
        );
        if problem.passes > 1 {
            let earlier = self.feedback.iter();
            job.files
                .extend(earlier.map(|(name, bytes)| (format!("{FEEDBACK}/{name}"), bytes.clone())));
            job.collect_folder = Some(FEEDBACK.into());
        }
        job
    }

    /// Keeps the files of that run, and reads its ruling. Only the last pass must give a score.
    fn close(&mut self, calling: &Calling, role: Role, run: &Run) -> Ruling {
        self.feedback = run.folder.clone();
        let settings = self.case.settings();
        match self.feedback.iter().any(|(name, _)| name == NEXT_PASS) {
            true => protocol::ruling(calling, role, &settings.unscored(), run),
            false => protocol::ruling(calling, role, settings, run),
        }
    }
}
