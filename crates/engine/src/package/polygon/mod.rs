//! Polygon packages: `problem.xml`, and programs that use testlib.

mod descriptor;
mod recipes;
mod scores;

use std::path::{Path, PathBuf};

use judge_runner::Bytes;

use descriptor::Element;
pub(super) use recipes::Recipes;
use scores::Listed;

use super::{Origin, Package, Probe, room_for_answers};
use crate::Result;
use crate::check::{Calling, Check, Protocol, Worth};
use crate::config::{LimitSettings, Mebibytes, Seconds};
use crate::diagnostic::Document;
use crate::files::relative_name;
use crate::problem::{
    Expectation, FAILURES, PYTHON_2, Problem, SAMPLE, SECRET, Submission, Test, TestSettings,
    ValidatorArgs,
};
use crate::program::{Interactor, Reference, Validator};
use crate::verdict::Verdict::*;

const FILE: &str = "problem.xml";
const USUAL_OUTPUT: Bytes = Bytes::mib(64);
const MOST_TESTS: usize = 100_000;

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(FILE).is_file()
}

pub(super) fn read(origin: &Origin<'_>, problem: &mut Problem) -> Result<Package> {
    let document = Document::read(&origin.folder.join(FILE))?;
    let tree = descriptor::parse(&document)?;
    let root = Element::root(&tree, &document, origin.folder);
    let judging = root.require("judging")?;
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        return Err(origin
            .lacking("Polygon's problems that run twice (`run-count`)")
            .into());
    }
    let is_set = |name: &str| {
        root.all("properties/property")
            .iter()
            .any(|it| it.attribute("name") == Some(name) && it.attribute("value") == Some("true"))
    };
    if is_set("output-only") || root.find("assets/scorer").is_some() {
        return Err(origin
            .lacking("Polygon's output-only problems and scorers")
            .into());
    }
    let mut gaps = Vec::new();
    let testset = testset(judging, &mut gaps)?;
    let elements = test_elements(testset)?;
    let (mut tests, listed) = tests(testset, &elements)?;
    let percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let marking = scores::marking(testset, &listed, percent, &mut tests)?;

    let (submissions, main) = solutions(origin, root)?;
    let recipes = Recipes::plan(origin, root, &elements, &mut tests, main.as_deref())?;
    read_programs(origin, root, &tests, problem, &mut gaps)?;
    problem.reference = main
        .or_else(|| super::best_reference(&submissions, origin.languages))
        .map(Reference::Program);
    let names = root.all("names/name");
    let name = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"))
        .or(names.first());
    problem.title = name
        .and_then(|name| name.attribute("value"))
        .unwrap_or(origin.name)
        .to_owned();
    let stream = |attribute, standard| {
        judging
            .attribute(attribute)
            .filter(|&name| name != standard)
            .map(String::from)
    };
    (problem.input_file, problem.output_file) = (
        stream("input-file", "stdin"),
        stream("output-file", "stdout"),
    );
    let (time, memory) = (
        testset.require("time-limit")?,
        testset.require("memory-limit")?,
    );
    problem.limits = LimitSettings {
        time: Some(
            Seconds::try_from(time.number::<f64>()? / 1e3)
                .map_err(|_| time.mistake("expected milliseconds, 1 or more"))?,
        ),
        memory: Some(
            Mebibytes::try_from(memory.number::<f64>()? / 1_048_576.0)
                .map_err(|_| memory.mistake("expected a number of bytes"))?,
        ),
        output: Some(room_for_answers(&tests, USUAL_OUTPUT)),
    };
    Ok(Package {
        tests,
        marking,
        submissions,
        probes: probes(root)?,
        gaps,
        recipes,
        ..Package::default()
    })
}

fn testset<'a>(judging: Element<'a>, gaps: &mut Vec<String>) -> Result<Element<'a>> {
    let all = judging.all("testset");
    let chosen = all
        .iter()
        .position(|set| set.attribute("name") == Some("tests"))
        .unwrap_or(0);
    let others = all.iter().enumerate().filter(|&(index, _)| index != chosen);
    gaps.extend(others.map(|(_, set)| {
        format!(
            "the testset `{}` is not run",
            set.attribute("name").unwrap_or_default()
        )
    }));
    Ok(all
        .get(chosen)
        .copied()
        .map_or_else(|| judging.require("testset"), Ok)?)
}

/// Each test's element. A testset may give only their count.
fn test_elements(testset: Element<'_>) -> Result<Vec<Option<Element<'_>>>> {
    let mut elements: Vec<_> = testset.all("tests/test").into_iter().map(Some).collect();
    if let Some(stated) = testset.find("test-count") {
        let count = stated.number()?;
        if count > MOST_TESTS || count < elements.len() {
            return Err(stated
                .mistake(format!(
                    "expected from {} to {MOST_TESTS} tests",
                    elements.len()
                ))
                .into());
        }
        elements.resize(count, None);
    }
    Ok(elements)
}

fn tests<'a>(
    testset: Element<'a>,
    elements: &[Option<Element<'a>>],
) -> Result<(Vec<Test>, Vec<Listed<'a>>)> {
    let (inputs, answers) = (
        testset.require("input-path-pattern")?,
        testset.find("answer-path-pattern"),
    );
    let width = elements.len().to_string().len().max(2);
    let (mut tests, mut listed) = (Vec::new(), Vec::new());
    for (number, element) in (1..).zip(elements) {
        let attribute = |name| element.and_then(|element| element.attribute(name));
        let name = match attribute("group") {
            _ if attribute("sample") == Some("true") => format!("{SAMPLE}/{number:0width$}"),
            Some(group) => format!("{SECRET}/{group}/{number:0width$}"),
            None => format!("{SECRET}/{number:0width$}"),
        };
        let input = inputs.numbered(number)?;
        let answer = answers.map_or_else(
            || Ok(input.with_added_extension("a")),
            |pattern| pattern.numbered(number),
        )?;
        let settings = validated_in(testset.attribute("name"), attribute("group"));
        tests.push(Test {
            settings,
            ..Test::new(name, input, answer)
        });
        listed.push(Listed {
            group: attribute("group"),
            points: element.map(Element::points).transpose()?.flatten(),
        });
    }
    Ok((tests, listed))
}

/// A testlib validator learns from its arguments which limits hold.
fn validated_in(testset: Option<&str>, group: Option<&str>) -> TestSettings {
    let options = [("--testset", testset), ("--group", group)];
    let args = options
        .into_iter()
        .filter_map(|(option, value)| Some([option, value?]))
        .flatten()
        .map(String::from);
    TestSettings {
        validator_args: Some(ValidatorArgs::ForAll(args.collect())),
        ..TestSettings::default()
    }
}

/// The language that a source's `type` names, where its ending does not tell.
fn language(source: Element<'_>) -> Option<&'static str> {
    match source.attribute("type")? {
        "python.2" | "python.pypy2" => Some(PYTHON_2),
        kind => kind.starts_with("python.pypy").then_some("pypy"),
    }
}

fn vital(origin: &Origin<'_>, source: Element<'_>) -> Result<PathBuf> {
    let file = source.file()?;
    if language(source) == Some(PYTHON_2) {
        return Err(origin
            .lacking(format!(
                "Python 2 ({})",
                relative_name(&file, origin.folder)
            ))
            .into());
    }
    Ok(origin.vital(file)?)
}

fn read_programs(
    origin: &Origin<'_>,
    root: Element<'_>,
    tests: &[Test],
    problem: &mut Problem,
    gaps: &mut Vec<String>,
) -> Result<()> {
    let calling = Calling {
        worth: Worth::Ignored,
        ..Protocol::Testlib.into()
    };
    if let Some(checker) = root.find("assets/checker") {
        if let Some(kind) = checker.attribute("type").filter(|&kind| kind != "testlib") {
            return Err(origin
                .lacking(format!("checkers of the type `{kind}`"))
                .into());
        }
        problem.check = Check::Program(vital(origin, checker.require("source")?)?, calling.clone());
    }
    if let Some(interactor) = root.find("assets/interactor") {
        problem.interactor = Some(Interactor {
            program: vital(origin, interactor.require("source")?)?,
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
        gaps,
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
fn solutions(origin: &Origin<'_>, root: Element<'_>) -> Result<(Vec<Submission>, Option<PathBuf>)> {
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
            origin.languages,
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

fn probes(root: Element<'_>) -> Result<Vec<Probe>> {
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
                    Ok::<_, crate::Error>((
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
