//! Joins a submission that is a function to the caller of its language.
//!
//! A function is looked for among the methods of `Solution`, then among the free ones, and then
//! among those of any other class. A source that has none of the problem's functions is refused,
//! unless it does not parse: its compiler then has more to say.

mod java;
mod native;
mod script;

use std::path::{Path, PathBuf};

use judge_analysis::Dialect;
use judge_analysis::function::{Definitions, Function};

use super::tree::{Provenance, SourceTree};
use super::{Source, SourceError, main_file, rules};
use crate::call::{Callable, Wanted, missing};
use crate::language::is_notebook;

pub(crate) use native::SECOND_TRY;
pub(crate) use script::PYTHON_SOURCE;

/// The parameters of a function.
#[derive(Clone, Debug)]
pub struct Parameters {
    /// Without those that a call may leave out.
    pub names: Vec<String>,
    /// Whether it takes C's pointers, so that some may be lengths or places for its result.
    pub has_pointers: bool,
}

impl Parameters {
    pub(super) fn of(callable: &Callable) -> Option<Self> {
        let overloads = &callable.wanted.first()?.overloads;
        // A longer overload is most often a helper.
        let function = overloads.iter().min_by_key(|it| it.parameters.len())?;
        let required = function.parameters.iter().filter(|it| !it.is_optional);
        Some(Self {
            names: required.map(|it| it.name.clone()).collect(),
            has_pointers: function
                .parameters
                .iter()
                .any(|it| !it.native.levels.is_empty()),
        })
    }
}

/// The files of a submission, each with what it defines.
type Files = Vec<(PathBuf, Definitions)>;

fn definitions(
    tree: &SourceTree<'_>,
    dialect: Dialect,
    places: Vec<PathBuf>,
    wanted: &[String],
) -> Files {
    let read = |place: PathBuf| {
        let text = String::from_utf8_lossy(&tree.files[&place].bytes);
        let definitions = match text.len() <= rules::MAX_PARSED {
            true => Definitions::of(dialect, &text, wanted),
            false => Definitions::default(),
        };
        (place, definitions)
    };
    places.into_iter().map(read).collect()
}

/// The definitions of `name` that a call would reach in one file.
fn overloads<'a>(definitions: &'a Definitions, name: &str) -> Vec<&'a Function> {
    let named = || {
        definitions
            .functions
            .iter()
            .filter(|it| it.name == name && it.inside.is_none())
    };
    let rank = |it: &&Function| {
        (
            it.owners.last().is_none_or(|it| it != "Solution"),
            it.is_method,
        )
    };
    let best = named().min_by_key(rank);
    named()
        .filter(|it| best.is_some_and(|best| it.owners == best.owners))
        .collect()
}

/// Which of the wanted functions a file defines.
fn defined<'a>(definitions: &Definitions, wanted: &'a [String]) -> Vec<&'a String> {
    wanted
        .iter()
        .filter(|name| !overloads(definitions, name).is_empty())
        .collect()
}

/// The tree that holds the functions, and the file that defines the most of them.
pub(super) fn choose<'a>(
    source: &Source,
    mut trees: Vec<SourceTree<'a>>,
) -> Result<(SourceTree<'a>, PathBuf), SourceError> {
    let mut holders = Vec::new();
    for (index, tree) in trees.iter().enumerate() {
        let units = tree.units_of(Provenance::Submitted);
        let is_alone = trees.len() == 1 && units.len() == 1;
        let Some(dialect) = tree.language.dialect().filter(|_| !is_alone) else {
            holders.extend(
                units
                    .into_iter()
                    .take(1)
                    .map(|place| (index, place, Vec::new())),
            );
            continue;
        };
        for (place, definitions) in definitions(tree, dialect, units, &source.functions) {
            let mut names = defined(&definitions, &source.functions);
            // A class of tests may well name its methods after what they test.
            names.retain(|name| {
                !tree.files[&place].outline.is_test
                    || overloads(&definitions, name)
                        .iter()
                        .any(|it| !it.parameters.is_empty())
            });
            holders.push((index, place, names));
        }
    }
    holders.sort_by_key(|(_, place, names)| (std::cmp::Reverse(names.len()), is_notebook(place)));
    let no_program = || SourceError::NoProgram {
        path: source.path.clone(),
    };
    let (index, main, names) = holders.first().ok_or_else(no_program)?;
    // A script's functions must all be in one file, or be imported by it.
    let is_script = trees[*index].language.family.is_interpreted();
    let is_rival = |(other, place, others): &&(usize, PathBuf, Vec<&String>)| {
        let uses = |user: &Path, used: &Path| {
            main_file::reachable(user, |it| trees[*index].uses(it)).contains(&used)
        };
        let is_part = || other == index && (uses(main, place) || uses(place, main));
        let overlaps = others.iter().any(|name| names.contains(name));
        // A script that lies beside a notebook was most likely exported from it.
        let is_exported = is_notebook(place) && !is_notebook(main);
        !others.is_empty()
            && !is_exported
            && (overlaps || (is_script || other != index) && !is_part())
    };
    let rivals = Vec::from_iter(holders.iter().filter(is_rival));
    if rivals.len() > 1 {
        let inner = |(index, place, _): &&(usize, PathBuf, _)| {
            let name = place.with_file_name(&trees[*index].files[place].name);
            name.strip_prefix(&trees[*index].base)
                .unwrap_or(&name)
                .to_owned()
        };
        return Err(SourceError::Ambiguous {
            path: source.path.clone(),
            candidates: rivals.iter().map(inner).collect(),
        });
    }
    let is_holder = |place: &Path| {
        holders
            .iter()
            .any(|(_, it, names)| it == place && !names.is_empty())
    };
    let mut tree = trees.swap_remove(*index);
    tree.files
        .retain(|place, file| !file.outline.is_test || place == main || is_holder(place));
    Ok((tree, main.clone()))
}

/// Adds the caller, and gives the new main file. `own` are the files that the student wrote. An
/// error says why the submission is refused.
pub(super) fn attach(
    tree: &mut SourceTree<'_>,
    main: &Path,
    own: Vec<PathBuf>,
    names: &[String],
) -> Result<(PathBuf, Callable), String> {
    let dialect = tree.language.dialect().ok_or_else(|| {
        let language = tree.language.name();
        format!(
            "a function can be called in Python, Java, C, C++ and JavaScript, but not in {language}"
        )
    })?;
    rules::refuse_large(tree, &own)?;
    let mut files = definitions(tree, dialect, own, names);
    // A script reaches only what its main file defines or imports.
    let reached = main_file::reachable(main, |user| tree.uses(user));
    files.retain(|(place, _)| !dialect.is_script() || reached.contains(&place.as_path()));
    files.sort_by_key(|(place, _)| place != main);
    if dialect == Dialect::Java {
        files
            .iter_mut()
            .for_each(|(place, definitions)| java::complete(tree, place, definitions));
    }
    let all = Vec::from_iter(files.iter().flat_map(|(_, it)| &it.functions));
    let wanted = |name: &String| {
        let found = files
            .iter()
            .map(|(_, it)| overloads(it, name))
            .find(|it| !it.is_empty());
        let mut overloads = Vec::from_iter(found.into_iter().flatten().cloned());
        // In a script a later definition replaces an earlier one.
        overloads.drain(
            ..if dialect.is_script() {
                overloads.len().saturating_sub(1)
            } else {
                0
            },
        );
        Wanted {
            name: name.clone(),
            overloads,
            absence: missing(name, &all),
        }
    };
    let mut callable = Callable {
        dialect,
        wanted: names.iter().map(wanted).collect(),
        forms: Vec::new(),
        trials: Vec::new(),
    };
    let calls = dialect.is_native().then(|| native::forms(&mut callable));
    let is_found = match dialect.is_native() {
        true => !callable.forms.is_empty(),
        false => callable.wanted.iter().any(|it| !it.overloads.is_empty()),
    };
    let may_exist = files
        .iter()
        .any(|(_, it)| it.is_broken || !it.also_bound.is_empty());
    let (Some((place, first)), true) = (files.first(), is_found || may_exist) else {
        return Err(callable.wanted.swap_remove(0).absence);
    };
    let main = match calls {
        Some(calls) => native::attach(tree, &files, &callable, &calls),
        None if dialect == Dialect::Python => {
            script::attach_python(tree, place, first, &mut callable)
        }
        None if dialect == Dialect::JavaScript => script::attach_node(tree, place, first),
        None => java::attach(tree),
    };
    Ok((main, callable))
}
