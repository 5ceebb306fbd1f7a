//! Do a package's validators and its checker pass the tests that it keeps for them?

use judge_problem::check::Ruling;
use judge_problem::package::Probe;
use judge_problem::text;

use super::{Checked, Health, Verification};
use judge_engine::Result;
use judge_engine::exec::{Case, Start};
use judge_engine::role::Role;

impl Verification<'_> {
    fn probes(&self, of_checker: bool) -> Vec<&Probe> {
        let all = self
            .problem
            .package
            .iter()
            .flat_map(|package| &package.probes);
        all.filter(|probe| probe.checked.is_some() == of_checker)
            .collect()
    }

    /// Adds the package's tests of its input validators.
    pub(super) fn probe_validators(&self, mut checked: Checked) -> Result<Checked> {
        let probes = self.probes(false);
        if probes.is_empty() || self.problem.validator.is_none() {
            return Ok(checked);
        }
        let mut worker = self.build(&[Role::Validator])?.worker();
        for probe in probes {
            // What is wrong with an ICPC input may be its line ends. Polygon saves every file with Windows's.
            let input = if probe.is_verbatim {
                text::read_raw(&probe.input)?
            } else {
                text::read_test(&probe.input)?
            };
            let refusal = worker.validate(&Case::new(input).with_settings(&probe.settings))?;
            note(
                &mut checked,
                probe,
                refusal.map(|invalid| invalid.to_string()),
            );
        }
        Ok(checked)
    }

    /// Adds the package's tests of its checker.
    pub(super) fn probe_checker(&self, mut checked: Checked) -> Result<Checked> {
        let probes = self.probes(true);
        if probes.is_empty() {
            return Ok(checked);
        }
        let mut worker = self.build(&[Role::Checker])?.worker();
        for (probe, (output, answer)) in probes
            .iter()
            .filter_map(|probe| Some((probe, probe.checked.as_ref()?)))
        {
            let case = Case::new(text::read_test(&probe.input)?).with_settings(&probe.settings);
            let (output, answer) = (text::read_raw(output)?, text::read_raw(answer)?);
            match worker.check(&case, &output, &answer, Start::Cold)? {
                Ruling::Right | Ruling::Scored { right: true, .. } => {
                    note(&mut checked, probe, None)
                }
                Ruling::Wrong { reason, .. } | Ruling::Scored { reason, .. } => {
                    note(&mut checked, probe, Some(reason))
                }
                Ruling::Broken(reason) => checked.add(
                    Health::Failed,
                    format!("{}: {reason}", probe.name),
                    "mend the checker",
                ),
            }
        }
        Ok(checked)
    }
}

fn note(checked: &mut Checked, probe: &Probe, refusal: Option<String>) {
    let message = match (refusal, probe.must_pass) {
        (Some(reason), true) => format!("{} must pass, and does not: {reason}", probe.name),
        (None, false) => format!("{} must be refused, and passes", probe.name),
        _ => return,
    };
    checked.add(
        Health::Failed,
        message,
        "mend the program, or this test of it",
    );
}
