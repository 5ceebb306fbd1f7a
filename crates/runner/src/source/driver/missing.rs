//! Gives a submitted file the name under which the driver imports it.
//!
//! A *wanted* module is one that the driver imports and that no file provides. It goes to the
//! submitted file that defines what the driver takes from it or, failing that, has the likest name.
//! If two files fit equally well the submission is refused: no mark may rest on a guess.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::code::Code;
use super::{called_names, is_imported_by};
use crate::error::{RunnerError, SourceError};
use crate::language::Family;
use crate::source::lex::{SourceToken, TokenKind, begins, tails};
use crate::source::paths;
use crate::source::tree::{Provenance, SourceTree};

/// Whether a library provides the file or the folder with this relative path.
pub(in crate::source) type IsAvailable<'a> = &'a dyn Fn(&str) -> bool;

/// Python packages that drivers commonly import. One that is missing is the machine's lack, and
/// never a file that a student left out.
const PACKAGES: &str = "gradescope_utils hypothesis matplotlib mock networkx nose numpy pandas \
    parameterized PIL pytest scipy sklearn sortedcontainers sympy timeout_decorator torch";

/// How sure it is that an import means the submission, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Required,
    /// The import is under a condition, or is only a file's name in a string.
    Optional,
    /// A library has the name too, as with an exercise called `statistics.py`.
    Shadowing,
}

struct Wanted {
    place: PathBuf,
    need: Need,
    /// The names that the driver takes from it.
    taken: BTreeSet<String>,
}

/// Whether `callers` import a module that the submission may be.
pub(super) fn wants_submission(
    tree: &SourceTree<'_>,
    callers: &[PathBuf],
    is_available: IsAvailable<'_>,
) -> bool {
    let called = called_names(tree, callers);
    let units = tree.units_of(Provenance::Submitted);
    let defined: BTreeSet<String> = units
        .iter()
        .flat_map(|unit| tree.code(unit).definitions())
        .collect();
    wanted(tree, callers, is_available)
        .iter()
        .any(|module| match module.need {
            Need::Required => true,
            Need::Optional => !called.is_disjoint(&defined),
            Need::Shadowing => !module.taken.is_disjoint(&defined),
        })
}

pub(super) fn give_names(
    tree: &mut SourceTree<'_>,
    callers: &[PathBuf],
    is_available: IsAvailable<'_>,
) -> Result<(), RunnerError> {
    let called = called_names(tree, callers);
    let mut modules = wanted(tree, callers, is_available);
    let package = |module: &Wanted| {
        let top = module.place.strip_prefix(&tree.base).ok()?.iter().next()?;
        let name = paths::stem(top.as_ref());
        let is_known = PACKAGES.split(' ').any(|known| known == name);
        (tree.language.family == Family::Python && is_known).then_some(name)
    };
    if let Some(name) = modules
        .iter()
        .filter(|it| it.need == Need::Required)
        .find_map(package)
    {
        return Err(RunnerError::ToolchainMissing {
            language: tree.language.name().to_owned(),
            advice: format!(
                "the problem's driver imports {name}, which is not installed; install it, or activate a virtual environment that has it"
            ),
        });
    }
    modules.retain(|module| package(module).is_none());
    let mut given = BTreeSet::new();
    let submitted = |tree: &SourceTree<'_>| {
        let files = tree
            .files
            .iter()
            .filter(|(_, file)| file.provenance == Provenance::Submitted);
        Vec::from_iter(files.map(|(place, _)| place.clone()))
    };
    given.extend(
        submitted(tree)
            .into_iter()
            .filter(|it| is_imported_by(tree, it, Provenance::Supplied)),
    );
    let may_shadow =
        given.is_empty() && modules.iter().all(|module| module.need == Need::Shadowing);
    modules.retain(|module| may_shadow || module.need != Need::Shadowing);
    while !modules.is_empty() {
        let mut fits = Vec::new();
        for place in submitted(tree)
            .into_iter()
            .filter(|place| !given.contains(place))
        {
            let is_unit = tree.files[&place].is_unit;
            if !is_unit && !tree.language.is_header(&place) {
                continue;
            }
            let defined = tree.code(&place).definitions();
            let shared = |names: &BTreeSet<String>| names.intersection(&defined).count();
            for (index, module) in modules.iter().enumerate() {
                let (taken, likeness) = (shared(&module.taken), likeness(&place, &module.place));
                // With nothing to go by, a driver that has none of the submission yet gets a file.
                let is_last_resort = is_unit
                    && module.need != Need::Shadowing
                    && given.iter().all(|it| !tree.files[it].is_unit);
                let is_like = likeness > 0 && module.need != Need::Shadowing;
                if is_unit == tree.takes(&module.place) && (taken > 0 || is_like || is_last_resort)
                {
                    let score = (
                        taken > 0,
                        likeness,
                        taken,
                        shared(&called),
                        std::cmp::Reverse((module.need, index)),
                    );
                    fits.push((score, index, place.clone()));
                }
            }
        }
        fits.sort();
        let Some((score, index, best)) = fits.pop() else {
            break;
        };
        let module = modules.remove(index).place;
        let tied = fits.into_iter().filter(|(other, ..)| *other == score);
        let mut candidates = Vec::from_iter(tied.map(|(.., place)| place));
        candidates.retain(|other| tree.files[other].bytes != tree.files[&best].bytes);
        if !candidates.is_empty() {
            candidates.push(best);
            let inner =
                |place: &PathBuf| place.strip_prefix(&tree.base).unwrap_or(place).to_owned();
            return Err(SourceError::AmbiguousForDriver {
                wanted: inner(&module).display().to_string(),
                candidates: candidates.iter().map(inner).collect(),
            }
            .into());
        }
        tracing::debug!(
            file = %paths::name(&best), module = %paths::name(&module),
            reason = "the driver imports it, and no file has that name", "renaming a submitted file"
        );
        let best = tree.move_up(&best, paths::folder(&module));
        given.retain(|place| tree.files.contains_key(place));
        let is_compiled_alone = tree.language.family == Family::C && tree.files[&best].is_unit;
        let is_needed = !is_compiled_alone && is_imported_by(tree, &best, Provenance::Submitted);
        if let Some(file) = tree.files.remove(&best) {
            tree.files.extend(is_needed.then(|| (best, file.clone())));
            tree.files.insert(module.clone(), file);
        }
        given.insert(module);
    }
    Ok(())
}

/// 2 for `Shapes.py` and `shapes.py`, 1 for `shapes (1).py`, and 0 for `ann.py`.
fn likeness(place: &Path, wanted: &Path) -> u8 {
    let plain = |path| {
        paths::stem(path)
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let (name, wanted) = (plain(place), plain(wanted));
    u8::from(name == wanted) + u8::from(name.contains(&wanted))
}

fn wanted(
    tree: &SourceTree<'_>,
    callers: &[PathBuf],
    is_available: IsAvailable<'_>,
) -> Vec<Wanted> {
    let code = Vec::from_iter(callers.iter().map(|caller| tree.code(caller)));
    let mut modules: Vec<Wanted> = Vec::new();
    for (caller, caller_code) in callers.iter().zip(&code) {
        for (path, mut need) in imported_paths(tree, caller, caller_code) {
            let folders = [paths::folder(caller), &tree.base];
            let places = folders.map(|folder| paths::normalize(&folder.join(&path)));
            // A module may also be a folder.
            let is_here = |place: &PathBuf| {
                let folder = place.with_extension("");
                let is_inside = |other: &PathBuf| {
                    tree.language.family != Family::C && other.starts_with(&folder)
                };
                tree.files
                    .keys()
                    .any(|other| other == place || is_inside(other))
            };
            let [place, _] = places.clone();
            if places.iter().any(is_here)
                || modules.iter().any(|it| it.place == place)
                || !place.starts_with(&tree.base)
            {
                continue;
            }
            if is_available(&path) {
                need = Need::Shadowing;
            }
            let stem = paths::stem(&place);
            let taken = code
                .iter()
                .flat_map(|code| taken_from(code, &stem))
                .collect();
            modules.push(Wanted { place, need, taken });
        }
    }
    modules
}

/// The relative paths of the source files that a supplied file asks for.
fn imported_paths(tree: &SourceTree<'_>, caller: &Path, code: &Code<'_>) -> Vec<(String, Need)> {
    let (language, tokens) = (tree.language, code.tokens());
    let imports = tree.files[caller]
        .outline
        .imports
        .iter()
        .filter(|import| import.beside && !import.data);
    let imports = imports.filter_map(|import| import.paths.first().cloned());
    let mut found = match language.family {
        Family::Python => python_modules(code, &tokens),
        Family::C | Family::Rust => imports.map(|path| (path, Need::Required)).collect(),
        Family::Node => {
            let is_named =
                |path: &String| language.is_source(path.as_ref()) || path.ends_with(".json");
            imports
                .map(|path| {
                    (
                        if is_named(&path) { path } else { path + ".js" },
                        Need::Required,
                    )
                })
                .collect()
        }
        Family::Java | Family::Kotlin | Family::Go | Family::Plain => Vec::new(),
    };
    if matches!(
        language.family,
        Family::Python | Family::Node | Family::Plain
    ) {
        let strings = tokens
            .iter()
            .filter(|token| token.kind == TokenKind::Text && !token.text.contains(' '));
        let need = if language.family == Family::Plain {
            Need::Required
        } else {
            Need::Optional
        };
        let files = strings.filter(|token| language.is_source(token.text.as_ref()));
        found.extend(files.map(|token| (token.text.trim_start_matches('/').to_owned(), need)));
    }
    found.retain(|(path, _)| tree.takes(path.as_ref()) || language.is_header(path.as_ref()));
    found
}

fn python_modules(code: &Code<'_>, tokens: &[SourceToken<'_>]) -> Vec<(String, Need)> {
    let path = |dotted: &str| dotted.trim_start_matches('.').replace('.', "/") + ".py";
    let mut found = Vec::new();
    for statement in tokens.split(|token| ["\n", ";", ":"].iter().any(|end| token.is(end))) {
        let modules = match statement {
            [first, rest @ ..] if first.is("import") => rest,
            [first, rest @ ..] if first.is("from") => {
                rest.split(|it| it.is("import")).next().unwrap_or(rest)
            }
            _ => continue,
        };
        let need = if code.is_at_margin(&statement[0]) {
            Need::Required
        } else {
            Need::Optional
        };
        for module in modules.split(|token| token.is(",")) {
            let parts = module.iter().take_while(|token| !token.is("as"));
            found.push((
                path(&parts.map(|token| token.text).collect::<String>()),
                need,
            ));
        }
    }
    for near in tokens.windows(3) {
        let loads = ["import_module", "__import__", "run_module"]
            .iter()
            .any(|call| begins(near, &[call, "("]));
        if loads && near[2].kind == TokenKind::Text {
            found.push((path(near[2].text), Need::Required));
        }
    }
    found
}

/// The words after `module.` or `module::`, and those on the lines that import it.
fn taken_from(code: &Code<'_>, module: &str) -> BTreeSet<String> {
    let tokens = code.tokens();
    let members = tails(&tokens).filter_map(|tail| match tail {
        [_, _, name, ..] if begins(tail, &[module, "."]) => Some(name.text),
        [_, _, _, name, ..] if begins(tail, &[module, ":", ":"]) => Some(name.text),
        _ => None,
    });
    let lines = code
        .text
        .lines()
        .map(|line| Vec::from_iter(line.split(|c: char| !c.is_alphanumeric() && c != '_')));
    let imports = lines.filter(|words| {
        words.contains(&module)
            && ["from", "require", "use"]
                .iter()
                .any(|it| words.contains(it))
    });
    members
        .chain(imports.flatten())
        .map(str::to_owned)
        .collect()
}
