//! Lets one student's counterexample serve another.
//!
//! The *known inputs* are the counterexamples found so far. Wrong programs are searched in *rounds*,
//! and each first tries the inputs that were known when its round began. What must hold is that
//! these depend neither on the students' names nor on the number of workers. So the rounds have
//! fixed sizes, and the programs' results and texts alone decide who is in which.

use std::collections::{BTreeSet, HashMap};

use judge_engine::judging::EVIDENCE;
use judge_runner::{Blob, Key};

use crate::programs::JudgedProgram;
use crate::report::{Evidence, SubmissionResult};

/// Each later round is twice as large as the one before, so that few end with idle workers.
const FIRST_ROUND: usize = 8;

#[derive(Default)]
pub(super) struct KnownInputs(BTreeSet<(usize, String)>);

impl KnownInputs {
    /// Everybody has run on a test already, and a text that was cut or is no UTF-8 is not the input.
    pub(super) fn add(&mut self, found: &Evidence) {
        let input = &found.input;
        if found.test.is_none()
            && input.len() < EVIDENCE
            && !input.contains(char::REPLACEMENT_CHARACTER)
        {
            self.0.insert((input.len(), input.clone()));
        }
    }

    /// The shortest first.
    pub(super) fn list(&self) -> Vec<Blob> {
        let inputs = self.0.iter().map(|(_, input)| input.as_bytes().into());
        inputs.collect()
    }
}

/// Programs with the same verdict on each test probably share a bug, so one of each such set goes
/// before the second of any.
pub(super) fn rounds<'p>(
    wrong: &[&'p JudgedProgram],
    rows: &[SubmissionResult],
) -> Vec<Vec<&'p JudgedProgram>> {
    let mut wrong = wrong.to_vec();
    wrong.sort_by_cached_key(|(program, _)| {
        let mut key = Key::stable("texts");
        for file in &rows[program.row].files {
            key.add(&file.text);
        }
        key.finish().to_string()
    });
    let mut counts = HashMap::new();
    let mut ranked = Vec::new();
    for program in wrong {
        let results = program.1.tests.iter();
        let verdicts = Vec::from_iter(results.map(|result| result.as_ref().map(|it| it.verdict)));
        let count = counts.entry(verdicts).or_insert(0_usize);
        *count += 1;
        ranked.push((*count, program));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut rest = ranked.into_iter().map(|(_, program)| program);
    let rounds = (0..).map(|number| Vec::from_iter(rest.by_ref().take(FIRST_ROUND << number)));
    rounds.take_while(|round| !round.is_empty()).collect()
}
