//! Does the checker accept the answers, and reject outputs that are plainly wrong?

use judge_problem::check::Ruling;
use judge_problem::{Test, TestSet, text};
use judge_runner::Blob;

use super::{Checked, Health, Topic, Verification, counted};
use judge_engine::exec::{Case, Start};
use judge_engine::role::Role;
use judge_engine::{Phase, Result};

/// How many tests are probed, spread over the suite.
const PROBED: usize = 12;

/// An output that is made from the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AlteredOutput {
    Answer,
    Empty,
    CutOff,
    Padded,
    Garbage,
    Binary,
}

impl AlteredOutput {
    const ALL: [Self; 6] = [
        Self::Answer,
        Self::Empty,
        Self::CutOff,
        Self::Padded,
        Self::Garbage,
        Self::Binary,
    ];

    fn words(self) -> &'static str {
        match self {
            Self::Answer => "the answer itself",
            Self::Empty => "empty output",
            Self::CutOff => "cut-off output (the answer less its last word)",
            Self::Padded => "padded output (the answer and one more line)",
            Self::Garbage => "garbage output (text)",
            Self::Binary => "garbage output (bytes that are no text)",
        }
    }

    /// `None` where it would be the answer, or the same as another kind.
    fn output(self, answer: &[u8]) -> Option<Vec<u8>> {
        let words = answer.trim_ascii_end();
        match self {
            Self::Answer => Some(answer.to_vec()),
            Self::Empty => (!words.is_empty()).then(Vec::new),
            Self::CutOff => {
                let rest =
                    words[..words.iter().rposition(u8::is_ascii_whitespace)?].trim_ascii_end();
                (!rest.is_empty()).then(|| [rest, b"\n"].concat())
            }
            Self::Padded => Some([words, b"\n42 extra\n"].concat()),
            Self::Garbage => Some(b"q7#z -x nan 99999999999999999999999 %s {[(\n".to_vec()),
            Self::Binary => Some((0..=u8::MAX).rev().collect()),
        }
    }

    /// What is wrong with the checker's ruling on this output, and what to do.
    fn fault(self, ruling: &Ruling) -> Option<(String, &'static str)> {
        let words = self.words();
        match ruling {
            Ruling::Broken(reason) => Some((
                format!("it fails on {words}: {reason}"),
                "make it reject whatever it cannot read, and not crash",
            )),
            Ruling::Wrong { reason, .. }
            | Ruling::Scored {
                reason,
                right: false,
                ..
            } if self == Self::Answer => Some((
                format!("it rejects {words}: {reason}"),
                "mend the checker or the answer",
            )),
            // An output that is worth no points is as good as rejected.
            Ruling::Scored { points: ..=0.0, .. } => None,
            _ if ruling.is_right() && self != Self::Answer => Some((
                format!("it accepts {words}"),
                "make it read the whole output, and reject one that ends early or goes on",
            )),
            _ => None,
        }
    }
}

impl Verification<'_> {
    pub(super) fn checker(&self, set: &TestSet) -> Result<Checked> {
        if set.tests.is_empty() {
            return Ok(Checked::skipped(Topic::Checker, "there are no tests"));
        } else if self.problem.interactor.is_some() || self.problem.passes > 1 {
            return Ok(Checked::skipped(
                Topic::Checker,
                "this kind of problem has no output to alter",
            ));
        }
        let (mut strict, mut loose) = (Vec::new(), Vec::new());
        for test in set
            .tests
            .iter()
            .filter(|it| !it.settings.expected.any_output)
        {
            match self.problem.comparison(&test.settings) {
                Some(comparison) if !comparison.unit.is_strict() => loose.push((test, comparison)),
                _ => strict.push(test),
            }
        }
        if strict.is_empty() && loose.is_empty() {
            return Ok(Checked::skipped(
                Topic::Checker,
                "no test expects an output",
            ));
        }
        let step = strict.len().div_ceil(PROBED).max(1);
        let tests: Vec<&Test> = strict.into_iter().step_by(step).collect();
        self.engine
            .begin(Phase::Verifying, Some(tests.len() as u64));
        let programs = self.build(&[Role::Checker])?;
        let faults = self.engine.map_in_order(
            &tests,
            || programs.worker(),
            |worker, test| {
                let (case, answer) = (Case::read_input(test)?, text::read_test(&test.answer)?);
                let mut check = |output: &Blob| worker.check(&case, output, &answer, Start::Cold);
                let mut faults = Vec::new();
                // A package's answer file may hold only what its checker needs, in a form of its own.
                let is_an_output = !self.problem.is_package() || check(&answer)?.is_right();
                for altered in AlteredOutput::ALL.into_iter().filter(|altered| {
                    is_an_output
                        || matches!(altered, AlteredOutput::Garbage | AlteredOutput::Binary)
                }) {
                    let Some(output) = altered.output(&answer).map(Blob::from) else {
                        continue;
                    };
                    let ruling = check(&output)?;
                    faults.extend(altered.fault(&ruling).map(|fault| (altered, fault)));
                }
                Ok(faults)
            },
        )?;
        let mut checked = Checked::new(
            Topic::Checker,
            format!(
                "empty, cut-off, padded and garbage output tried on {}",
                counted(tests.len() + loose.len(), "test")
            ),
        );
        for altered in AlteredOutput::ALL {
            let mut found = tests.iter().zip(&faults).filter_map(|(test, faults)| {
                Some((test, &faults.iter().find(|(other, _)| *other == altered)?.1))
            });
            if let Some((test, (message, remedy))) = found.next() {
                let more = match found.count() {
                    0 => String::new(),
                    more => format!(" and {more} more"),
                };
                checked.add(
                    Health::Failed,
                    format!("on {}{more}, {message}", test.name),
                    remedy,
                );
            }
        }
        super::loose::probe(&loose, &mut checked)?;
        Ok(checked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_altered_output_equals_the_answer() {
        assert_eq!(
            AlteredOutput::CutOff.output(b"2\n3.14 2.71\n").unwrap(),
            b"2\n3.14\n"
        );
        assert_eq!(AlteredOutput::CutOff.output(b" 3.14159\n"), None);
        assert_eq!(AlteredOutput::Empty.output(b"\n"), None);
    }
}
