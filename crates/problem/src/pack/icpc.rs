//! The pack of an ICPC package is one itself, so that its limits hold for every language and its
//! validator is called as before. Its YAML is written as JSON, which is YAML too.

use serde_json::json;

use super::{Packer, mebibytes};
use crate::check::{Check, Comparison, Worth};
use crate::error::Result;
use crate::package::Package;
use crate::test::Test;

impl Packer<'_> {
    pub(super) fn add_icpc(&mut self, package: &Package, tests: &[Test]) -> Result<()> {
        let problem = self.problem;
        let validator = match (&problem.interactor, &problem.check) {
            (Some(interactor), _) => Some(&interactor.program),
            (None, Check::Program(checker, _)) => Some(checker),
            _ => None,
        };
        if let Some(validator) = validator {
            self.add_program("output_validator", validator)?;
        }
        for (language, folder) in &package.admission.included {
            self.add_supplied(&format!("include/{language}"), folder)?;
        }
        for test in tests {
            let (stem, settings) = (format!("data/{}", test.name), &test.settings);
            self.add_test_file(format!("{stem}.in"), &test.input);
            self.add_test_file(format!("{stem}.ans"), &test.answer);
            self.add_given_files(&format!("{stem}.files"), test)?;
            let flags = settings.comparison.map(Comparison::icpc_flags);
            let flags = settings.checker_args.clone().or(flags).unwrap_or_default();
            if !flags.is_empty() || !settings.args.is_empty() {
                let keys = json!({ "args": settings.args, "output_validator_args": flags });
                self.add_text(&format!("{stem}.yaml"), format!("{keys:#}\n"));
            }
        }
        // Only under the older way of scoring may a validator give an example points.
        let is_scored = tests
            .iter()
            .any(|it| matches!(it.settings.worth, Some(Worth::Open { .. })));
        if is_scored {
            self.add_text("data/testdata.yaml", "accept_score: 1\n".into());
        }
        let mut kinds = vec![if is_scored { "scoring" } else { "pass-fail" }];
        kinds.extend(problem.interactor.as_ref().map(|_| "interactive"));
        kinds.extend((problem.passes > 1).then_some("multi-pass"));
        let limits = problem.limits();
        let mut keys = json!({
            "problem_format_version": "2025-09",
            "name": problem.title,
            "type": kinds,
            "limits": {
                "time_limit": limits.cpu.as_secs_f64(),
                "memory": mebibytes(limits.memory),
                "output": mebibytes(limits.output),
            },
        });
        if problem.passes > 1 {
            keys["limits"]["validation_passes"] = problem.passes.into();
        }
        if let Some(largest) = package.admission.largest {
            keys["limits"]["code"] = (largest.get() / 1024).into();
        }
        if let Some(allowed) = &package.admission.allowed {
            keys["languages"] = allowed.clone().into();
        }
        self.add_text("problem.yaml", format!("{keys:#}\n"));
        Ok(())
    }
}
