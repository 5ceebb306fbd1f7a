//! What must be run before a package can be judged.

use crate::problem::Problem;
use crate::{Engine, Result};

impl Problem {
    /// Makes a problem ready for its job, once the flags are laid over it. For a package, this names
    /// its gaps, makes the tests that it leaves out, and derives its time limit. Only then is
    /// `engine` asked for.
    pub fn prepare<'e>(&mut self, engine: impl FnOnce() -> Result<&'e Engine>) -> Result<()> {
        let Some(package) = self.package.clone() else {
            return Ok(());
        };
        let engine = engine()?;
        for gap in &package.gaps {
            engine.warn(format!("{}: {gap}", self.name));
        }
        if let Some(recipes) = &package.recipes {
            recipes.cook(engine, self)?;
        }
        if let Some(timing) = package.timing.filter(|_| self.limits.time.is_none()) {
            self.limits.time = engine.derive_limit(self, &package, timing)?;
            if self.limits.time.is_none() {
                let (name, seconds) = (&self.name, self.limits().cpu.as_secs_f64());
                engine.warn(format!(
                    "{name}: no submission that sets the time limit can be run, so it is {seconds} s; give --time-limit"
                ));
            }
        }
        Ok(())
    }
}
