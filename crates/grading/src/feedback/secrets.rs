//! The secret tests of one problem, as far as a counterexample must stay away from them.

use std::sync::Arc;

use judge_engine::Result;
use judge_engine::judging::EVIDENCE;
use judge_engine::search::InputSet;
use judge_problem::{Problem, Test, text};

use super::likeness::{gives_away, is_near_copy};

pub(super) struct SecretInputs {
    pub(super) all: Arc<InputSet>,
    /// Those that are short enough for a page to show much of them.
    short: Vec<Vec<u8>>,
    /// An inferred format may hold the tests' own words and numbers, so what it draws is derived from them.
    are_drawn_from: bool,
    /// How every call of the searched function starts, which gives nothing away.
    call_start: String,
}

impl SecretInputs {
    pub(super) fn read<'t>(
        problem: &Problem,
        tests: impl Iterator<Item = &'t Test>,
    ) -> Result<Self> {
        let (mut all, mut short) = (InputSet::default(), Vec::new());
        for test in tests {
            let input = text::read_test(&test.input)?;
            all.insert(&input);
            // A test may be a whole call, where a search has an argument on each line.
            let format = problem.format.iter().map(|it| &it.format);
            for format in format.filter(|format| format.function().is_some()) {
                if let Ok(arguments) = format.read(&input) {
                    all.insert(&format.write(&arguments));
                }
            }
            short.extend((input.len() <= 4 * EVIDENCE).then(|| input.to_vec()));
        }
        Ok(Self {
            all: Arc::new(all),
            short,
            are_drawn_from: problem.format.as_ref().is_some_and(|it| it.is_inferred),
            call_start: (problem.function_of_format()).map_or(String::new(), |it| format!("{it}(")),
        })
    }

    /// Whether what a page would show of `input` is too like one of them.
    pub(super) fn are_near(&self, input: &[u8]) -> bool {
        let shown = self.without_name(&input[..input.len().min(EVIDENCE)]);
        let mut secrets = self.short.iter().map(|it| self.without_name(it));
        secrets.any(|secret| match self.are_drawn_from {
            true => gives_away(secret, shown, true),
            false => is_near_copy(secret, shown),
        })
    }

    /// An input without the name of the function that it calls.
    pub(super) fn without_name<'i>(&self, input: &'i [u8]) -> &'i [u8] {
        input
            .strip_prefix(self.call_start.as_bytes())
            .unwrap_or(input)
    }
}
