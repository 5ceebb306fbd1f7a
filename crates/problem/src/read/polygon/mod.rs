//! Polygon packages: `problem.xml`, and programs that use testlib.

mod assets;
mod descriptor;
mod recipes;
mod scores;
mod source_types;
mod testset;

use std::path::Path;

use judge_runner::Bytes;

use super::package::{best_reference, output_limit_for};
use super::package_folder::PackageFolder;
use crate::config::{LimitSettings, Mebibytes, Seconds};
use crate::diagnostic::Document;
use crate::error::Result;
use crate::package::{Package, Recipes};
use crate::problem::Problem;
use crate::programs::Reference;
use descriptor::Element;

const FILE: &str = "problem.xml";
const USUAL_OUTPUT: Bytes = Bytes::mib(64);

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(FILE).is_file()
}

pub(super) fn read(origin: &PackageFolder<'_>, problem: &mut Problem) -> Result<Package> {
    let document = Document::read(&origin.folder.join(FILE))?;
    let tree = descriptor::parse(&document)?;
    let root = Element::root(&tree, &document, origin.folder);
    let judging = root.require("judging")?;
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        return Err(origin.unsupported("Polygon's problems that run twice (`run-count`)"));
    }
    let is_set = |name: &str| {
        root.all("properties/property")
            .iter()
            .any(|it| it.attribute("name") == Some(name) && it.attribute("value") == Some("true"))
    };
    if is_set("output-only") || root.find("assets/scorer").is_some() {
        return Err(origin.unsupported("Polygon's output-only problems and scorers"));
    }
    let mut warnings = Vec::new();
    let testset = testset::choose(judging, &mut warnings)?;
    let elements = testset::elements(testset)?;
    let (mut tests, listed) = testset::tests(testset, &elements)?;
    let percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let marking = scores::marking(testset, &listed, percent, &mut tests)?;

    let (submissions, main) = assets::solutions(origin, root)?;
    let recipes = Recipes::plan(origin, root, &elements, &mut tests, main.as_deref())?;
    let mut probes = assets::probes(root)?;
    assets::read_programs(
        origin,
        root,
        &mut tests,
        &mut probes,
        problem,
        &mut warnings,
    )?;
    problem.reference = main
        .or_else(|| best_reference(&submissions, &origin.workspace.languages))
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
        // A students' pack states it, since the answers that it follows from are not there.
        output: testset
            .attribute("output-limit")
            .and_then(|bytes| Mebibytes::try_from(bytes.parse::<f64>().ok()? / 1_048_576.0).ok())
            .or_else(|| Some(output_limit_for(&tests, USUAL_OUTPUT))),
    };
    Ok(Package {
        tests,
        marking,
        submissions,
        probes,
        warnings,
        recipes,
        source_types: source_types::all(root, &origin.workspace.languages),
        ..Package::default()
    })
}
