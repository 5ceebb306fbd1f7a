//! Scores as `testdata.yaml` gives them: the default grader, at every level of the tree.

use super::data::{DataEntry, DataFolder};
use super::manifest::ProblemYaml;
use super::yaml::words;
use crate::check::Worth;
use crate::error::Result;
use crate::read::package_folder::PackageFolder;
use crate::score::{
    Aggregation, GroupPolicy, Marking, Rubric, RubricPart, ScoredTest, VerdictRule,
};
use crate::test::{SAMPLE, Test};

pub(super) fn marking(
    origin: &PackageFolder<'_>,
    manifest: &ProblemYaml,
    root: &DataFolder,
    tests: &mut [Test],
) -> Result<Marking> {
    let mut rubric = rubric(origin, root)?;
    if !manifest.scoring {
        return Ok(Marking::pass_fail(rubric));
    }
    for test in tests {
        // A pass of a multi-pass problem, or a sample, may well go without.
        let required = manifest.validator_scores && !test.is_in(SAMPLE);
        test.settings.worth = Some(Worth::Open { required });
    }
    let top = words(root.keys.range.as_ref())
        .get(1)
        .and_then(|top| top.parse().ok())
        .filter(|top: &f64| top.is_finite());
    rubric.name = String::new();
    let mut marking = Marking::of_package(rubric);
    // Where the validator gives the scores, `accept_score` says nothing of how high they go.
    match top {
        Some(top) if manifest.validator_scores => marking.most = top,
        Some(top) => {
            marking.most = if manifest.custom {
                top
            } else {
                marking.most.min(top)
            }
        }
        None => marking.bounded = !manifest.validator_scores,
    }
    Ok(marking)
}

fn rubric(origin: &PackageFolder<'_>, folder: &DataFolder) -> Result<Rubric> {
    let keys = &folder.keys;
    let part = |entry: &DataEntry| -> Result<RubricPart> {
        Ok(match entry {
            DataEntry::DataFolder(below) => RubricPart::Group(rubric(origin, below)?),
            DataEntry::Test(test) => RubricPart::Test(ScoredTest {
                failed: keys.reject_score.unwrap_or(0.0),
                ..ScoredTest::worth(*test, keys.accept_score.unwrap_or(1.0))
            }),
        })
    };
    for (key, score) in [
        ("accept_score", keys.accept_score),
        ("reject_score", keys.reject_score),
    ] {
        if score.is_some_and(|score| !score.is_finite()) {
            return Err(folder.yaml.mistake(key, "expected a finite number").into());
        }
    }
    let policy = policy(origin, folder)?;
    Ok(Rubric::new(
        &folder.name,
        policy,
        folder.entries.iter().map(part).collect::<Result<_>>()?,
    ))
}

fn policy(origin: &PackageFolder<'_>, folder: &DataFolder) -> Result<GroupPolicy> {
    let (keys, yaml) = (&folder.keys, &folder.yaml);
    if keys
        .grading
        .as_deref()
        .is_some_and(|grading| grading != "default")
    {
        return Err(origin.unsupported("custom graders (`grading: custom`)"));
    }
    let stops = match keys.on_reject.as_deref() {
        None | Some("break") => true,
        Some("continue") => false,
        Some(_) => {
            return Err(yaml
                .mistake("on_reject", "expected `break` or `continue`")
                .into());
        }
    };
    let mut policy = GroupPolicy {
        verdict_rule: VerdictRule::Worst,
        stops,
        ..GroupPolicy::default()
    };
    for flag in words(keys.grader_flags.as_ref()) {
        match flag.as_str() {
            "worst_error" | "no_errors" => policy.verdict_rule = VerdictRule::Worst,
            "first_error" => policy.verdict_rule = VerdictRule::First,
            "always_accept" => policy.verdict_rule = VerdictRule::AlwaysAccept,
            "sum" => policy.total = Aggregation::Sum,
            "avg" => policy.total = Aggregation::Mean,
            "min" => policy.total = Aggregation::Min,
            "max" => policy.total = Aggregation::Max,
            "accept_if_any_accepted" => policy.any_accepts = true,
            // The groups below inherit the flag, but it means something only at the top.
            "ignore_sample" => policy.last_only = folder.name.is_empty(),
            _ => {
                return Err(yaml
                    .mistake(
                        "grader_flags",
                        format!("the default grader has no flag `{flag}`"),
                    )
                    .into());
            }
        }
    }
    Ok(policy)
}
