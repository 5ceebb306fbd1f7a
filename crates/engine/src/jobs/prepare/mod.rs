//! What must be run before a package can be judged.

mod missing_tests;
mod stopwatch;
mod timing;

use judge_problem::Problem;

use crate::{Engine, Result};

/// Makes a problem ready for its job, once the flags are laid over it. For a package, this gives
/// its warnings, makes the tests that it leaves out, and derives its time limit. Only then is
/// `engine` asked for.
pub fn prepare<'e>(
    problem: &mut Problem,
    engine: impl FnOnce() -> Result<&'e Engine>,
) -> Result<()> {
    let Some(package) = problem.package.clone() else {
        return Ok(());
    };
    let engine = engine()?;
    for warning in &package.warnings {
        engine.warn(format!("{}: {warning}", problem.name));
    }
    if let Some(recipes) = &package.recipes {
        missing_tests::make(recipes, engine, problem)?;
    }
    engine.set_derived_limit(problem)
}
