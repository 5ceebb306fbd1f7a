//! A package's programs, and the tests that it keeps for them.

use std::path::PathBuf;

use super::descriptor::Element;
use super::testset::validated_in;
use crate::check::{Calling, Check, Protocol, Worth};
use crate::error::Result;
use crate::files::relative_name;
use crate::package::Probe;
use crate::problem::Problem;
use crate::programs::{Interactor, Validator};
use crate::read::package_folder::PackageFolder;
use crate::submission::{Expectation, FAILURES, PYTHON_2, Submission};
use crate::test::Test;
use crate::verdict::Verdict::*;

/// The language that a source's `type` names, where its ending does not tell.
fn language(source: Element<'_>) -> Option<&'static str> {
    match source.attribute("type")? {
        "python.2" | "python.pypy2" => Some(PYTHON_2),
        kind => kind.starts_with("python.pypy").then_some("pypy"),
    }
}

pub(super) fn require_runnable(origin: &PackageFolder<'_>, source: Element<'_>) -> Result<PathBuf> {
    let file = source.file()?;
    if language(source) == Some(PYTHON_2) {
        return Err(origin.unsupported(format!(
            "Python 2 ({})",
            relative_name(&file, origin.folder)
        )));
    }
    origin.require_runnable(file)
}

pub(super) fn read_programs(
    origin: &PackageFolder<'_>,
    root: Element<'_>,
    tests: &[Test],
    problem: &mut Problem,
    warnings: &mut Vec<String>,
) -> Result<()> {
    // A share means the same on any input, but points have a scale only on a test of the package.
    let worth = match tests.last().and_then(|test| test.settings.worth) {
        Some(share @ (Worth::Share | Worth::Percent(_))) => share,
        _ => Worth::Ignored,
    };
    let calling = Calling {
        worth,
        ..Protocol::Testlib.into()
    };
    if let Some(checker) = root.find("assets/checker") {
        if let Some(kind) = checker.attribute("type").filter(|&kind| kind != "testlib") {
            return Err(origin.unsupported(format!("checkers of the type `{kind}`")));
        }
        problem.check = Check::Program(
            require_runnable(origin, checker.require("source")?)?,
            calling.clone(),
        );
    }
    if let Some(interactor) = root.find("assets/interactor") {
        problem.interactor = Some(Interactor {
            program: require_runnable(origin, interactor.require("source")?)?,
            calling,
        });
    }
    let sources = [
        root.all("assets/validators/validator/source"),
        root.all("assets/validator/source"),
    ]
    .concat();
    let validators = origin.validators(
        sources
            .into_iter()
            .map(Element::file)
            .collect::<Result<_, _>>()?,
        warnings,
    );
    let usual = tests
        .last()
        .and_then(|test| test.settings.validator_args.clone());
    problem.validator =
        Validator::of_several(validators, Protocol::Testlib, usual.unwrap_or_default());
    for resource in root.all("files/resources/file") {
        if resource
            .all("assets/asset")
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"))
        {
            problem.supplied.push(resource.file()?);
        }
    }
    Ok(())
}

/// The solutions, and the main one if it can be run.
pub(super) fn solutions(
    origin: &PackageFolder<'_>,
    root: Element<'_>,
) -> Result<(Vec<Submission>, Option<PathBuf>)> {
    let (mut submissions, mut main) = (Vec::new(), None);
    for solution in root.all("assets/solutions/solution") {
        let tag = solution.attribute("tag").unwrap_or_default();
        let expectation = match tag {
            "main" | "accepted" => Expectation::one_of([Accepted]),
            "wrong-answer" | "presentation-error" => Expectation::one_of([WrongAnswer]),
            "time-limit-exceeded" => Expectation::one_of([TimeLimit]),
            "time-limit-exceeded-or-accepted" => Expectation::one_of([TimeLimit, Accepted]),
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                Expectation::one_of([TimeLimit, MemoryLimit])
            }
            "memory-limit-exceeded" => Expectation::one_of([MemoryLimit]),
            "runtime-error" => Expectation::one_of([RuntimeError]),
            "rejected" | "failed" => Expectation::one_of(FAILURES),
            _ => Expectation::default(),
        };
        let source = solution.require("source")?;
        let (file, language) = (source.file()?, language(source));
        let mut submission = Submission::new(
            relative_name(&file, origin.folder),
            &file,
            language,
            expectation,
            &origin.workspace.languages,
        );
        if tag == "do-not-run" {
            submission.unrunnable = Some("it is tagged do-not-run".into());
        }
        if tag == "main" && submission.unrunnable.is_none() && language != Some(PYTHON_2) {
            main = Some(file);
        }
        submissions.push(submission);
    }
    Ok((submissions, main))
}

pub(super) fn probes(root: Element<'_>) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    for (role, path) in [
        ("validator", "assets/validators/validator/testset"),
        ("checker", "assets/checker/testset"),
    ] {
        for testset in root.all(path) {
            for (number, test) in (1..).zip(testset.all("tests/test")) {
                let file = |pattern| testset.require(pattern)?.numbered(number);
                let must_pass = match test.attribute("verdict") {
                    Some("valid" | "ok") => true,
                    Some("invalid" | "wrong-answer" | "presentation-error") => false,
                    _ => continue,
                };
                let checked = (role == "checker").then(|| {
                    Ok::<_, crate::error::ProblemError>((
                        file("output-path-pattern")?,
                        file("answer-path-pattern")?,
                    ))
                });
                probes.push(Probe {
                    name: format!("{role} test {number}"),
                    input: file("input-path-pattern")?,
                    is_verbatim: false,
                    checked: checked.transpose()?,
                    must_pass,
                    settings: validated_in(test.attribute("testset"), test.attribute("group")),
                });
            }
        }
    }
    Ok(probes)
}
