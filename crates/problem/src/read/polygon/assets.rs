//! A package's programs, and the tests that it keeps for them.

use std::path::{Path, PathBuf};

use judge_runner::Blob;
use memchr::memmem;

use super::descriptor::Element;
use super::source_types;
use super::testset::validated_in;
use crate::check::{Calling, Check, Protocol, Worth};
use crate::error::Result;
use crate::files::{self, relative_name};
use crate::package::Probe;
use crate::problem::Problem;
use crate::programs::{Interactor, Validator};
use crate::read::package_folder::{PackageFolder, validator_not_run};
use crate::submission::{Expectation, FAILURES, PYTHON_2, Submission};
use crate::test::Test;
use crate::text;
use crate::verdict::Verdict::*;

/// What judge lacks to run a source, if anything.
fn missing_feature(origin: &PackageFolder<'_>, source: Element<'_>) -> Result<Option<String>> {
    let (file, languages) = (source.file()?, &origin.workspace.languages);
    Ok(match source_types::language(source, languages) {
        Some(PYTHON_2) if languages.find(PYTHON_2).is_none() => Some(format!(
            "Python 2 ({})",
            relative_name(&file, origin.folder)
        )),
        Some(_) => None,
        None => origin.missing_feature(&file),
    })
}

pub(super) fn require_runnable(origin: &PackageFolder<'_>, source: Element<'_>) -> Result<PathBuf> {
    match missing_feature(origin, source)? {
        Some(feature) => Err(origin.unsupported(feature)),
        None => Ok(source.file()?),
    }
}

pub(super) fn read_programs(
    origin: &PackageFolder<'_>,
    root: Element<'_>,
    tests: &mut [Test],
    probes: &mut [Probe],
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
        let program = require_runnable(origin, checker.require("source")?)?;
        let mut calling = calling.clone();
        if asks_for_group(&program)? {
            let of_tests = tests.iter_mut().map(|test| &mut test.settings);
            for settings in of_tests.chain(probes.iter_mut().map(|probe| &mut probe.settings)) {
                let args = settings.validator_args.as_ref();
                settings.checker_args = args.map(|args| args.of(&program).to_vec());
            }
            let usual = tests
                .last()
                .and_then(|test| test.settings.checker_args.clone());
            calling.args = usual.unwrap_or_default();
        }
        problem.check = Check::Program(program, calling);
    }
    // An interactor gets no `--testset` or `--group`, since testlib refuses them there.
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
    let mut validators = Vec::new();
    for source in sources {
        match missing_feature(origin, source)? {
            Some(feature) => warnings.push(validator_not_run(&feature)),
            None => validators.push(source.file()?),
        }
    }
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

/// Whether a checker reads `--testset` or `--group`. No other gets them, since one that was built
/// with a testlib from before 2022 fails on them.
fn asks_for_group(checker: &Path) -> Result<bool> {
    const SIGNS: [&str; 6] = [
        "checker.testset",
        "checker.group",
        "getTestset",
        "getGroup",
        "--testset",
        "--group",
    ];
    let source = text::read_raw(checker)?;
    let mut sources = vec![source.clone()];
    for file in files::list(checker.parent().unwrap_or(checker))? {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_included = memmem::find(&source, format!("\"{name}\"").as_bytes()).is_some();
        if is_included && name != "testlib.h" && file.is_file() {
            sources.push(text::read_raw(&file)?);
        }
    }
    let asks = |source: &Blob| {
        SIGNS
            .iter()
            .any(|sign| memmem::find(source, sign.as_bytes()).is_some())
    };
    Ok(sources.iter().any(asks))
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
        let file = source.file()?;
        let language = source_types::language_of_solution(source, &origin.workspace.languages);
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
        if tag == "main" && submission.unrunnable.is_none() {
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
