//! The ICPC problem package format: `legacy`, `2025-09` and its drafts, with DOMjudge's additions.

mod constants;
mod data;
mod domjudge;
mod legacy_scores;
mod manifest;
mod modern_scores;
mod names;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_runner::Bytes;

use super::package::{best_reference, output_limit_for};
use super::package_folder::{PackageFolder, SCRIPTS, has_scripts};
use crate::check::{Calling, Check, Comparison, Protocol, Worth};
use crate::error::Result;
use crate::files::{self, relative_name};
use crate::package::{Admission, Package, Probe, language_named};
use crate::problem::Problem;
use crate::programs::{Interactor, Reference, Validator};
use crate::score::Marking;
use crate::test::{SAMPLE, SECRET, Test};
use constants::Constants;
use data::{DataFolder, DataReader};
pub use domjudge::TIME_LIMIT_FILE;
use manifest::{ProblemYaml, SpecVersion};

/// The output limit that the specification calls typical.
const USUAL_OUTPUT: Bytes = Bytes::mib(8);

/// Old packages may have no `problem.yaml`, and must not pass for a bare folder of tests.
pub(super) fn is_package(folder: &Path) -> bool {
    let signs = [
        manifest::FILE,
        domjudge::FILE,
        "problem_statement",
        "input_validators",
        "output_validators",
    ];
    signs.iter().any(|sign| folder.join(sign).exists())
}

pub(super) fn read(origin: &PackageFolder<'_>, problem: &mut Problem) -> Result<Package> {
    let mut warnings = Vec::new();
    let manifest = ProblemYaml::read(origin, &mut warnings)?;
    if origin.folder.join("static_validator").exists() {
        return Err(origin.unsupported("static validators"));
    }
    let constants = Constants::new(&manifest.constants);
    let filled_in = constants.copy_programs(origin.workspace, origin.folder)?;
    let programs = filled_in
        .as_ref()
        .map_or(origin.folder, |place| place.path());
    let output_validator = output_validator(origin, programs, &manifest, &mut warnings)?;
    let compares = output_validator.is_none();
    if compares {
        domjudge::refuse_server_programs(origin)?;
        Comparison::icpc(&manifest.validator_flags)
            .map_err(|fault| origin.malformed(format!("`validator_flags`: {fault}")))?;
    }

    let validator_flags = &manifest.validator_flags;
    let mut reader = DataReader {
        origin,
        constants: &constants,
        validator_flags,
        compares,
        tests: Vec::new(),
        warnings: &mut warnings,
    };
    let root = reader.root(&[SAMPLE, SECRET])?;
    let mut tests = std::mem::take(&mut reader.tests);
    let mut probes = probes(reader, &manifest, &tests)?;
    let marking = marking(origin, &manifest, &root, &mut tests)?;
    warnings.extend(names::warning(origin));
    if !marking.bounded {
        warnings.push("its score has no maximum, so the one shown is only nominal".into());
    }

    // Inputs that are not its own are treated as its last test is: that is the least restricted.
    let usual = tests
        .last()
        .map(|test| test.settings.clone())
        .unwrap_or_default();
    let comparison = compares.then(|| usual.comparison.unwrap_or_default());
    problem.check = Check::Compare(comparison.unwrap_or_default());
    if let Some(program) = output_validator {
        let calling = Calling {
            protocol: Protocol::Icpc,
            args: usual.checker_args.unwrap_or_default(),
            worth: Worth::Ignored,
            has_own_answers: true,
        };
        match manifest.interactive {
            true => problem.interactor = Some(Interactor { program, calling }),
            false => problem.check = Check::Program(program, calling),
        }
    }
    let stated = input_validators(origin, programs)?;
    let validators = origin.validators(stated.clone(), &mut warnings);
    // It may be the validator that cannot be run that refuses an invalid input.
    probes.retain(|probe| probe.checked.is_some() || validators.len() == stated.len());
    problem.validator = Validator::of_several(
        validators,
        Protocol::Icpc,
        usual.validator_args.unwrap_or_default(),
    );
    let submissions = submissions::read(origin, programs, manifest.version, &mut warnings)?;
    problem.reference =
        best_reference(&submissions, &origin.workspace.languages).map(Reference::Program);
    problem.title = manifest.title.unwrap_or_else(|| problem.name.clone());
    problem.passes = manifest.passes;
    problem.limits = manifest.limits;
    problem
        .limits
        .output
        .get_or_insert_with(|| output_limit_for(&tests, USUAL_OUTPUT));

    let included = included(origin, programs)?;
    Ok(Package {
        tests,
        marking,
        submissions,
        comparison,
        admission: Admission {
            allowed: manifest.languages,
            largest: manifest.largest_source,
            included,
        },
        probes,
        warnings,
        timing: manifest.limits.time.is_none().then_some(manifest.timing),
        recipes: None,
        source_types: BTreeMap::new(),
        filled_in: origin.folder.canonicalize().ok().zip(filled_in),
    })
}

/// The folders of `include/`, by their names.
fn included(origin: &PackageFolder<'_>, programs: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let include = programs.join("include");
    let mut included = BTreeMap::new();
    for folder in files::list(&include)? {
        let code = relative_name(&folder, &include);
        let is_used = code == "default"
            || origin
                .workspace
                .languages
                .find(language_named(&code))
                .is_some();
        if is_used && has_scripts(&folder) {
            return Err(origin.unsupported(format!("{SCRIPTS} (include/{code})")));
        }
        included.insert(code, folder);
    }
    Ok(included)
}

fn marking(
    origin: &PackageFolder<'_>,
    manifest: &ProblemYaml,
    root: &DataFolder,
    tests: &mut [Test],
) -> Result<Marking> {
    let modern =
        root.anywhere(&|keys| keys.max_score.is_some() || keys.score_aggregation.is_some());
    let legacy = root.anywhere(&|keys| {
        keys.accept_score.is_some() || keys.grader_flags.is_some() || keys.grading.is_some()
    });
    if manifest.scoring && modern && legacy {
        return Err(origin
            .malformed("its groups are scored with the keys of both generations of the format"));
    }
    if manifest.scoring && (modern || (manifest.version != SpecVersion::Legacy && !legacy)) {
        modern_scores::marking(origin, root, tests)
    } else {
        legacy_scores::marking(origin, manifest, root, tests)
    }
}

/// The folders and the sources in a folder of programs. Headers and notes are not programs.
fn programs_in(origin: &PackageFolder<'_>, folder: &Path) -> Result<Vec<PathBuf>> {
    let is_aside = |path: &PathBuf| match path.extension().and_then(|ending| ending.to_str()) {
        _ if path.is_dir() => path.ends_with("__pycache__"),
        _ if origin.workspace.languages.detect(path).is_some() => false,
        None | Some("h" | "hh" | "hpp" | "md" | "txt") => true,
        Some(_) => false,
    };
    Ok(files::list(folder)?
        .into_iter()
        .filter(|path| names::is_allowed(path, folder) && !is_aside(path))
        .collect())
}

fn input_validators(origin: &PackageFolder<'_>, programs: &Path) -> Result<Vec<PathBuf>> {
    let found = ["input_validators", "input_format_validators"]
        .map(|folder| programs_in(origin, &programs.join(folder)));
    Ok(found.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn output_validator(
    origin: &PackageFolder<'_>,
    programs: &Path,
    manifest: &ProblemYaml,
    warnings: &mut Vec<String>,
) -> Result<Option<PathBuf>> {
    let (single, several) = (
        programs.join("output_validator"),
        programs.join("output_validators"),
    );
    let folder = if single.is_dir() { &single } else { &several };
    let mut found = programs_in(origin, folder)?;
    if has_scripts(folder) || (*folder == single && found.len() > 1) {
        found = vec![folder.clone()];
    }
    match (found.pop(), manifest.custom) {
        (None, false) => Ok(None),
        (None, true) => {
            Err(origin.malformed("it asks for an output validator of its own, and has none"))
        }
        (Some(_), false) if manifest.version == SpecVersion::Legacy => {
            warnings.push("its output validator is not used, since problem.yaml does not say `validation: custom`".into());
            Ok(None)
        }
        (Some(_), _) if !found.is_empty() => {
            Err(origin.unsupported("more than one output validator"))
        }
        (Some(program), _) => Ok(Some(origin.require_runnable(program)?)),
    }
}

/// The folders of validation data, and the samples that show an output other than their answer.
fn probes(
    mut reader: DataReader<'_>,
    manifest: &ProblemYaml,
    tests: &[Test],
) -> Result<Vec<Probe>> {
    reader.root(&[
        "invalid_input",
        "invalid_inputs",
        "invalid_output",
        "valid_output",
    ])?;
    let shown = tests
        .iter()
        .filter(|test| test.is_in(SAMPLE) && test.input.with_extension("out").is_file());
    let probe = |test: &Test| Probe {
        name: test.name.clone(),
        input: test.input.clone(),
        is_verbatim: true,
        checked: (!test.name.starts_with("invalid_input"))
            .then(|| (test.input.with_extension("out"), test.answer.clone())),
        must_pass: !test.name.starts_with("invalid"),
        settings: test.settings.unscored(),
    };
    let one_way = !manifest.interactive && manifest.passes == 1;
    Ok(reader
        .tests
        .iter()
        .chain(shown)
        .map(probe)
        .filter(|probe| one_way || probe.checked.is_none())
        .collect())
}
