//! What must be run before a package can be judged.

mod missing_tests;
mod reference_results;
mod stopwatch;
mod timing;

use judge_problem::Problem;

use crate::{Engine, Result, Warning};

/// Makes a problem ready for its job, once the flags are laid over it. For a package, this gives
/// its warnings, makes the tests that it leaves out, and derives its time limit. Only then is
/// `engine` asked for.
pub fn prepare<'e>(
    problem: &mut Problem,
    engine: impl FnOnce() -> Result<&'e Engine>,
) -> Result<()> {
    let Some(package) = problem.package.clone() else {
        let tests = reference_results::wanting(problem);
        if !tests.is_empty() {
            reference_results::fill(engine()?, problem, &tests)?;
        }
        return Ok(());
    };
    let engine = engine()?;
    for warning in &package.warnings {
        engine.report(Warning::new(
            "package",
            format!("{}: {warning}", problem.name),
        ));
    }
    make_tests(problem, || Ok(engine))?;
    engine.set_derived_limit(problem)
}

/// The part of [`prepare`] that makes the tests which a package describes but does not hold.
pub fn make_tests<'e>(
    problem: &Problem,
    engine: impl FnOnce() -> Result<&'e Engine>,
) -> Result<()> {
    match problem.package.as_ref().and_then(|it| it.recipes.as_ref()) {
        Some(recipes) => missing_tests::make(recipes, engine()?, problem),
        None => Ok(()),
    }
}
