//! Decides which of several files starts the program.
//!
//! A *candidate* is a submitted unit with a `main`, or a script that reads or prints. One that
//! another candidate imports is a *helper*. The *main file* is the only candidate that is not a
//! helper. With several, the folder is ambiguous and none may be chosen in silence.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::paths;
use super::tree::{Provenance, SourceTree};
use crate::language::Family;

/// The submitted files that could each be the start of a program.
pub(super) fn programs(tree: &SourceTree<'_>) -> Vec<PathBuf> {
    let is_program = |place: &Path| {
        let file = &tree.files[place];
        let is_library = file.outline.pitfalls.silent && tree.uses(place).is_empty();
        file.provenance == Provenance::Submitted
            && file.is_unit
            && file.outline.has_main
            && !is_library
    };
    let mut all: Vec<&Path> = tree
        .files
        .keys()
        .map(PathBuf::as_path)
        .filter(|place| is_program(place))
        .collect();
    let is_sure = |place: &&Path| !tree.files[*place].outline.main_is_doubtful;
    if tree.language.family == Family::Java && all.iter().any(is_sure) {
        all.retain(is_sure);
    }
    if let Some(declared) = all
        .iter()
        .find(|place| **place == tree.base.join("__main__.py"))
    {
        return vec![declared.to_path_buf()];
    }
    // A helper may have a `main` of its own, for trying it out.
    let uses: BTreeMap<_, _> = tree
        .files
        .keys()
        .map(|user| (user.as_path(), tree.uses(user)))
        .collect();

    let helpers: BTreeSet<&Path> = all
        .iter()
        .flat_map(|start| reachable(start, |user| uses[user].clone()).split_off(1))
        .collect();
    let mut starts: Vec<&Path> = all
        .iter()
        .copied()
        .filter(|place| !helpers.contains(place))
        .collect();
    if starts.is_empty() || tree.language.family == Family::Plain && starts.len() > 1 {
        starts = all
            .iter()
            .copied()
            .filter(|place| is_named_main(place))
            .collect();
    }
    if starts.is_empty() {
        starts = all;
    }
    starts.into_iter().map(Path::to_owned).collect()
}

/// `start`, and then every file that it leads to.
pub(super) fn reachable<'a>(
    start: &'a Path,
    uses: impl Fn(&Path) -> BTreeSet<&'a Path>,
) -> Vec<&'a Path> {
    let (mut reached, mut seen) = (vec![start], BTreeSet::from([start]));
    let mut next = 0;
    while let Some(user) = reached.get(next) {
        reached.extend(uses(user).into_iter().filter(|used| seen.insert(used)));
        next += 1;
    }
    reached
}

/// Takes a project's unit tests out: they start the solution, and need a framework to compile.
pub(super) fn drop_tests(tree: &mut SourceTree<'_>) {
    if tree
        .files
        .values()
        .any(|file| file.is_unit && !file.outline.is_test)
    {
        tree.files.retain(|_, file| !file.outline.is_test);
    }
}

fn is_named_main(place: &Path) -> bool {
    paths::stem(place).eq_ignore_ascii_case("main")
}

/// The files to name on the compiler's command line, with `main` first.
pub(super) fn units(tree: &SourceTree<'_>, main: &Path) -> Vec<PathBuf> {
    let mut units = vec![main];
    let others = tree.files.iter().filter(|(place, file)| {
        file.is_unit && file.provenance != Provenance::Referenced && *place != main
    });
    let others = others.map(|(place, _)| place.as_path());
    match tree.language.family {
        Family::C => {
            units.extend(others);
            let included = tree.used();
            if !units.iter().all(|unit| included.contains(unit)) {
                units.retain(|unit| !included.contains(unit));
            }
        }
        Family::Java | Family::Kotlin | Family::Plain => units.extend(others),
        Family::Go => units.extend(others.filter(|place| {
            place.parent() == main.parent() && !paths::name(place).ends_with("_test.go")
        })),
        // A module that is never imported cannot make the program fail.
        Family::Python => units = reachable(main, |user| tree.uses(user)),
        Family::Rust | Family::Node => {}
    }
    units.into_iter().map(Path::to_owned).collect()
}
