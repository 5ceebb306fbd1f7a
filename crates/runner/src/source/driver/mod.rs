//! Finds the supplied file that starts the program, and fits the submission to it.
//!
//! A *driver* is a supplied file that calls the submission's code. Any other supplied code is a
//! *library*, which the submission calls, and which may have a `main` for trying it out. Which one
//! a file is must not depend on how the student named their file, on their `package` line, or on
//! whether they wrote a `main`: a submission that started in a driver's place could pass tests that
//! never ran. So the submission is changed to fit, in the copy alone and with its lines in place:
//!
//! - `missing` gives a submitted file the name under which the driver imports it;
//! - `packages` moves its classes or functions into the package where the driver looks for them;
//! - `own_main` takes its own `main` out of the way;
//! - `assertions` lets no exit pass for assertions that held.
//!
//! When a driver cannot run at all, [`UnrunDriver`] says why.

mod assertions;
mod code;
mod missing;
mod own_main;
mod packages;
mod tests_file;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::main_file::reachable;
use super::paths;
use super::tree::{Provenance, SourceTree};
use crate::error::{RunnerError, SourceError};
use crate::language::{Family, Language};
pub(super) use assertions::need_enabling;
pub(super) use code::Code;
pub(super) use missing::IsAvailable;
pub(super) use own_main::rename_mains;

/// A supplied file that was meant to drive the submission, and does not.
#[derive(Clone, Debug)]
pub(crate) struct UnrunDriver {
    /// Why, as a sentence for the student.
    pub(crate) reason: String,
    /// Whether it holds the tests itself. One that reads its input does not, so a whole program
    /// can do its work.
    pub(crate) holds_tests: bool,
}

/// Fits the submission to the tree's driver, and gives the main file. `None` if it has no driver,
/// and then the tree is as it was.
pub(super) fn attach(
    tree: &mut SourceTree<'_>,
    is_available: IsAvailable<'_>,
    is_reference: bool,
) -> Result<Option<PathBuf>, RunnerError> {
    let mut drivers = tree.units_of(Provenance::Supplied);
    drivers.retain(|place| is_driver(tree, place, is_available));
    drivers.sort_by_cached_key(|place| {
        (
            is_imported_by(tree, place, Provenance::Supplied),
            !calls_submission(tree, place),
        )
    });
    let Some(driver) = drivers.first().cloned() else {
        return Ok(None);
    };
    let is_suite = |place: &&PathBuf| tests_file::needs_runner(tree, place);
    let suites =
        is_suite(&&driver).then(|| Vec::from_iter(drivers.iter().filter(is_suite).cloned()));
    let started = suites.clone().unwrap_or(vec![driver.clone()]);
    let callers: BTreeSet<PathBuf> = started
        .iter()
        .flat_map(|it| supplied_code(tree, it))
        .collect();
    let callers = Vec::from_iter(callers);

    if is_reference && stands_alone(tree, &driver, &callers) {
        return Ok(None);
    }
    missing::give_names(tree, &callers, is_available)?;
    // A student's own unit tests may need a framework to compile.
    let called = called_names(tree, &callers);
    let mut own_tests = tree.units_of(Provenance::Submitted);
    own_tests.retain(|place| {
        tree.files[place].outline.is_test
            && tree.code(place).definitions().is_disjoint(&called)
            && !is_imported_by(tree, place, Provenance::Supplied)
    });
    tree.files.retain(|place, _| !own_tests.contains(place));
    refuse_rivals(tree, &called)?;
    assertions::enforce(tree, &callers);
    own_main::set_aside(tree, &driver, &called);
    packages::align(tree, &driver, &callers, is_available);
    Ok(Some(match suites {
        Some(suites) => tests_file::add_runner(tree, &suites),
        None => driver,
    }))
}

/// Whether a reference is a whole program that has nothing for the driver to call.
fn stands_alone(tree: &SourceTree<'_>, driver: &Path, callers: &[PathBuf]) -> bool {
    let (called, units) = (
        called_names(tree, callers),
        tree.units_of(Provenance::Submitted),
    );
    let is_whole = |place: &PathBuf| {
        let outline = &tree.files[place].outline;
        outline.has_main && !outline.pitfalls.silent
    };
    // In the other languages every supplied file is compiled, so there is room for one `main`.
    matches!(
        tree.language.family,
        Family::Python | Family::Node | Family::Rust | Family::Plain
    ) && !calls_submission(tree, driver)
        && units.iter().any(is_whole)
        && units
            .iter()
            .all(|place| tree.code(place).definitions().is_disjoint(&called))
}

/// Two whole programs that each define what the driver calls are two versions of the work. In a
/// language that compiles every file, nothing says which of them is meant.
fn refuse_rivals(tree: &SourceTree<'_>, called: &BTreeSet<String>) -> Result<(), SourceError> {
    let family = tree.language.family;
    if !(family.is_jvm() || matches!(family, Family::C | Family::Go)) {
        return Ok(());
    }
    let mut definers: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for place in tree
        .units_of(Provenance::Submitted)
        .iter()
        .filter(|it| tree.files[*it].outline.has_main)
    {
        for name in &tree.code(place).definitions() & called {
            let inner = place.strip_prefix(&tree.base).unwrap_or(place);
            definers.entry(name).or_default().push(inner.to_owned());
        }
    }
    match definers.into_iter().find(|(_, files)| files.len() > 1) {
        Some((wanted, candidates)) => Err(SourceError::AmbiguousForDriver { wanted, candidates }),
        None => Ok(()),
    }
}

fn is_driver(tree: &SourceTree<'_>, place: &Path, is_available: IsAvailable<'_>) -> bool {
    let (outline, family) = (&tree.files[place].outline, tree.language.family);
    let mut submitted = tree
        .files
        .values()
        .filter(|it| it.provenance == Provenance::Submitted && it.is_unit);
    let lacks_main = submitted.all(|file| !file.outline.has_main || file.outline.pitfalls.silent);
    let misses_module =
        || missing::wants_submission(tree, &supplied_code(tree, place), is_available);
    let is_library = || is_imported_by(tree, place, Provenance::Submitted);
    match family {
        // A testing framework brings its own `main`.
        Family::C if tree.code(place).is_test_suite() => !is_library(),
        _ if !outline.has_main || tree.code(place).has_idle_checks() => false,
        // A program has room for one `main`.
        Family::C => !is_library() && (lacks_main || !outline.main_is_doubtful),
        Family::Go => true,
        _ if calls_submission(tree, place) => true,
        // All supplied classes are compiled, so one that misses a class is a compile error.
        Family::Java | Family::Kotlin => lacks_main,
        Family::Rust => lacks_main || misses_module(),
        Family::Python | Family::Node | Family::Plain => {
            let code = tree.code(place);
            !is_library()
                && (code.runs_by_itself() || code.is_test_suite())
                && (lacks_main || misses_module())
        }
    }
}

/// A supplied file, and the supplied files that it leads to.
fn supplied_code(tree: &SourceTree<'_>, place: &Path) -> Vec<PathBuf> {
    let supplied = |user: &Path| {
        let mut used = tree.uses(user);
        used.retain(|used| tree.files[*used].provenance == Provenance::Supplied);
        used
    };
    let start = tree.files.get_key_value(place).map(|(start, _)| start);
    let reached = start.map(|start| reachable(start, supplied));
    reached.into_iter().flatten().map(Path::to_owned).collect()
}

fn is_imported_by(tree: &SourceTree<'_>, place: &Path, provenance: Provenance) -> bool {
    let mut users = tree
        .files
        .iter()
        .filter(|(_, file)| file.provenance == provenance);
    users.any(|(user, _)| tree.uses(user).contains(place))
}

/// The names that `callers` use and do not define.
fn called_names(tree: &SourceTree<'_>, callers: &[PathBuf]) -> BTreeSet<String> {
    let code = Vec::from_iter(callers.iter().map(|place| tree.code(place)));
    let defined: BTreeSet<String> = code.iter().flat_map(Code::definitions).collect();
    let words = code.iter().flat_map(Code::words);
    words.filter(|word| !defined.contains(word)).collect()
}

fn calls_submission(tree: &SourceTree<'_>, place: &Path) -> bool {
    let callers = supplied_code(tree, place);
    let is_submitted = |used: &Path| tree.files[used].provenance == Provenance::Submitted;
    let imports = callers
        .iter()
        .any(|caller| tree.uses(caller).into_iter().any(is_submitted));
    let family = tree.language.family;
    if imports || !(family.is_jvm() || family == Family::Go) {
        return imports;
    }
    // These need no import, and a class may also be loaded by its name.
    let mut called = called_names(tree, &callers);
    if !called.contains("forName") && !called.contains("loadClass") {
        let mut submitted = tree.units_of(Provenance::Submitted).into_iter();
        // A library's methods and variables may have the names of a student's functions.
        called.retain(|name| family != Family::Java && tree.code(place).calls(name));
        return submitted.any(|unit| !tree.code(&unit).definitions().is_disjoint(&called));
    }
    true
}

/// Supplied tests in the submission's own language that nothing would start.
pub(super) fn unstarted_tests(tree: &SourceTree<'_>) -> Option<UnrunDriver> {
    let is_unstarted = |place: &PathBuf| {
        let code = tree.code(place);
        // Its import may give the submission's file another name than the student did.
        let names_submission = || {
            let called = called_names(tree, std::slice::from_ref(place));
            let mut submitted = tree.units_of(Provenance::Submitted).into_iter();
            submitted.any(|unit| !tree.code(&unit).definitions().is_disjoint(&called))
        };
        match code.has_idle_checks() {
            true => {
                !is_imported_by(tree, place, Provenance::Submitted)
                    && (calls_submission(tree, place) || names_submission())
            }
            false => code.is_test_suite() && calls_submission(tree, place),
        }
    };
    let mut supplied = tree.units_of(Provenance::Supplied).into_iter();
    let tests = supplied.find(is_unstarted)?;
    Some(UnrunDriver {
        reason: format!(
            "the problem's {} did not run, since it has no `main` that starts its tests",
            paths::name(&tests)
        ),
        holds_tests: true,
    })
}

/// A supplied file in another language than the submission's, if it looks like a driver.
pub(super) fn in_other_language(
    name: &Path,
    language: &Language,
    code: &Code<'_>,
) -> Option<UnrunDriver> {
    (code.runs_by_itself() || code.is_test_suite()).then(|| UnrunDriver {
        reason: format!(
            "the problem's {} did not run, since it can call only a submission in {}",
            paths::name(name),
            language.name()
        ),
        holds_tests: !code.may_read_input(),
    })
}
