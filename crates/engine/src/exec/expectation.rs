//! What a test may ask beside the right output: an exit code, words on standard error, and files.

use std::time::Duration;

use judge_problem::check::{Comparison, Prompted, Ruling, Unit, without_saved_prompts};
use judge_problem::{Exit, TestSettings, Verdict, text};
use judge_runner::{Blob, Buffering, Ending, Run};

use super::decision::Shown;
use super::{Built, Case, Decision, Worker, decide_ending};
use crate::Result;

impl Worker {
    /// As [`decide_ending`], except that a stated exit code decides.
    pub(crate) fn decide_exit(
        &self,
        run: &Run,
        limit: Duration,
        settings: &TestSettings,
    ) -> Option<Decision> {
        let usual = decide_ending(run, limit);
        let is_late = usual
            .as_ref()
            .is_some_and(|it| it.verdict == Verdict::TimeLimit);
        match (settings.expected.exit.or(self.problem.exit), run.ending) {
            (Some(exit), Ending::Exited(code)) if !run.uncaught && !is_late => {
                (!exit.allows(code)).then(|| wrong_exit(exit, code))
            }
            _ => usual,
        }
    }

    /// The first of standard error and the files that is not as the test says.
    pub(super) fn decide_side_outputs(
        &self,
        run: &Run,
        settings: &TestSettings,
    ) -> Result<Option<Decision>> {
        let wrong = |reason, what: String, expected: Blob, actual: &Blob| Decision {
            shown: Some(Box::new(Shown {
                what: Some(what),
                expected,
                actual: actual.clone(),
            })),
            ..Decision::new(Verdict::WrongAnswer, reason)
        };
        if let Some(words) = &settings.expected.stderr
            && !contains_text(&run.stderr, words)
        {
            let mut reason = format!("standard error does not contain `{words}`");
            if contains_text(&run.stdout, words) {
                reason += ", which the program prints on standard output";
            }
            return Ok(Some(wrong(
                reason,
                "standard error".into(),
                words.as_bytes().to_vec().into(),
                &run.stderr,
            )));
        }
        // They follow any output file of the problem's own.
        let files = &settings.expected.writes;
        let written = &run.collected[run.collected.len().saturating_sub(files.len())..];
        for ((name, wanted), written) in files.iter().zip(written) {
            let wanted = wanted.as_deref().map(text::read_raw).transpose()?;
            let what = format!("the file {name}");
            let Some(written) = written else {
                let reason = format!("it does not write {what}");
                return Ok(Some(wrong(
                    reason,
                    what,
                    wanted.unwrap_or_default(),
                    &Blob::default(),
                )));
            };
            let Some(wanted) = wanted else { continue };
            let mut comparison = self.problem.comparison(settings).unwrap_or_default();
            // In a picture or a sound, a space is data.
            if str::from_utf8(&wanted).is_err() || wanted.contains(&0) {
                comparison = Comparison {
                    unit: Unit::Exact,
                    ..Comparison::default()
                };
            } else if matches!(
                comparison.unit,
                Unit::Contains | Unit::Regex | Unit::Numbers
            ) {
                comparison.unit = Unit::Tokens;
            }
            if let Ruling::Wrong { reason, place } = comparison.rule(&wanted, written) {
                let decision = wrong(format!("in {what}, {reason}"), what, wanted, written);
                return Ok(Some(Decision { place, ..decision }));
            }
        }
        Ok(None)
    }

    /// Takes the prompts out of a run's output, and where need be out of the case's answer. The run
    /// keeps its `reads` only if its whole output is right as it stands.
    pub(super) fn remove_prompts(&self, program: &Built, run: &mut Run, case: &mut Case) {
        let prompted = Prompted {
            output: &run.stdout,
            reads: &run.reads,
            buffering: program.buffering(),
        };
        let comparison = self.problem.comparison(case.settings_in(&self.problem));
        let by_words = comparison.filter(|it| it.unit.is_strict());
        let Some((comparison, saved)) = by_words.zip(case.answer.clone()) else {
            // Under `numbers` and `contains` too, a saved answer may hold the teacher's prompts.
            let is_output = comparison.is_some_and(|it| it.unit != Unit::Regex);
            if let Some(saved) = case.answer.as_ref().filter(|_| is_output) {
                if Comparison::default().rule(saved, &run.stdout).is_right() {
                    return;
                }
                if let Some(plain) = without_saved_prompts(saved) {
                    case.answer = Some(plain.into());
                }
            }
            (run.stdout, run.reads) = (prompted.by_wording().into(), Vec::new());
            return;
        };
        let saved = text::normalised(&saved).unwrap_or(saved);
        let aligned = prompted.by_answer(&saved, &comparison);
        if comparison.rule(&saved, &run.stdout).is_right() {
            return;
        }
        let plain =
            without_saved_prompts(&saved).filter(|_| !comparison.rule(&saved, &aligned).is_right());
        run.stdout = plain
            .as_ref()
            .map_or(aligned, |plain| prompted.by_answer(plain, &comparison))
            .into();
        run.reads.clear();
        case.answer = Some(plain.map_or(saved, Blob::from));
    }
}

impl Built {
    pub(crate) fn buffering(&self) -> Buffering {
        self.program().map_or(Buffering::Never, |it| it.buffering())
    }
}

/// White space at the end of a whole line cannot be seen, so it does not count.
fn contains_text(output: &[u8], text: &str) -> bool {
    let trimmed = |text: &[u8]| {
        let mut joined = Vec::with_capacity(text.len());
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            match line.ends_with(b"\n") {
                true => joined.extend(line.trim_ascii_end().iter().chain(b"\n")),
                false => joined.extend(line),
            }
        }
        joined
    };
    let holds = |output: &[u8], text: &[u8]| memchr::memmem::find(output, text).is_some();
    holds(output, text.as_bytes()) || holds(&trimmed(output), &trimmed(text.as_bytes()))
}

fn wrong_exit(exit: Exit, code: i32) -> Decision {
    Decision::new(
        Verdict::WrongAnswer,
        format!("expected {exit}, got exit code {code}"),
    )
}
