//! The warning that a suite has never been hardened.

use judge_problem::Problem;

use crate::{Engine, Result, Warning};

impl Engine {
    /// Says so if `harden` could strengthen this suite and has never run on it.
    pub fn warn_if_unhardened(&self, problem: &Problem) -> Result<()> {
        if problem.needs_hardening()? {
            let message = format!(
                "the suite of {} has never been hardened, so it may accept wrong programs: run `judge harden`",
                problem.name
            );
            self.report(Warning::new("never-hardened", message));
        }
        Ok(())
    }
}
