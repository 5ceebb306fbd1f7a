//! Who vouches for a new test when there is no reference, or the format is a guess.
//!
//! The programs that pass the old suite are also the ones that a new test should be able to reject.
//! So one more is chosen than must agree, and any one of them may differ.

use std::slice;

use judge_problem::{Problem, ProblemError, Reference, Verdict};
use judge_runner::Source;

use super::{Claim, ClaimedProgram};
use crate::exec::{Programs, Start};
use crate::search::{AGREEING, SearchError};
use crate::{Engine, Result, Warning};

/// Adds the programs that must agree to `built`, and gives their names.
pub(super) fn choose(
    engine: &Engine,
    problem: &Problem,
    programs: &[ClaimedProgram],
    built: &mut Programs,
) -> Result<Vec<String>> {
    if !problem.needs_agreement() {
        return Ok(Vec::new());
    }
    let set = match problem.test_set() {
        Err(ProblemError::NoTests(_)) => None,
        set => Some(set?),
    };
    let quiet = engine.without_progress();
    let passes = |source: &Source| match &set {
        Some(set) => Ok(
            quiet.judge(problem, set, slice::from_ref(source))?[0].verdict()
                == Some(Verdict::Accepted),
        ),
        None => Ok(true),
    };
    // With no tests, only a claim speaks for a program.
    let claims = [Claim::Right, Claim::Unknown]
        .into_iter()
        .take(1 + usize::from(set.is_some()));
    let sources = claims.flat_map(|claim| programs.iter().filter(move |it| it.claim == claim));
    let reference = match &problem.reference {
        Some(Reference::Program(path)) => Some(engine.own_source(path, &[])),
        _ => None,
    };
    let sources = sources.map(|it| &it.source);
    let chosen = engine.independent_programs(sources, reference.as_ref(), AGREEING + 1, passes)?;
    let may_differ = match chosen.len() {
        _ if !problem.lacks_answers() => 1,
        found if found < AGREEING => return Err(SearchError::TooFewAgreeing(found).into()),
        found => found - AGREEING,
    };
    built.add_agreeing(engine, &chosen, may_differ, Start::Warm)?;
    let named = |source: &Source| programs.iter().find(|it| it.source.path == source.path);
    let names: Vec<String> = chosen
        .iter()
        .filter_map(named)
        .map(|it| it.name.clone())
        .collect();
    if problem.lacks_answers() {
        let (first, others) = (&names[0], names[1..].join(", "));
        let message = format!(
            "there is no reference, so a new test's answer is the output of {first}, where {} of {others} agree with it",
            AGREEING - 1
        );
        engine.report(Warning::new("answers-by-agreement", message));
    }
    Ok(names)
}
