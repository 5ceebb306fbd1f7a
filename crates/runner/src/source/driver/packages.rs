//! Moves a submission into the package where the driver looks for it, in Java, Kotlin and Go.
//!
//! That is the package that the driver imports the submission's classes from, or else the driver's
//! own. A package that the driver names already is left as it is.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::code::Code;
use super::{IsAvailable, called_names};
use crate::language::Family;
use crate::source::lex::{SourceToken, TokenKind, tails};
use crate::source::paths;
use crate::source::tree::{Edit, Provenance, SourceTree};

/// Where the packages of the platform and of common libraries begin.
const LIBRARIES: &[&str] = &["java.", "javax.", "kotlin.", "org.junit"];

/// A `package` or `import` statement.
struct Clause {
    name: String,
    name_span: Range<usize>,
    span: Range<usize>,
}

pub(super) fn align(
    tree: &mut SourceTree<'_>,
    driver: &Path,
    callers: &[PathBuf],
    is_available: IsAvailable<'_>,
) {
    let family = tree.language.family;
    let mut submitted = tree.units_of(Provenance::Submitted);
    let mut moves = BTreeMap::new();
    if family == Family::Go {
        // Go builds the files of one folder.
        let folder = paths::folder(driver);
        if let Some(first) = submitted
            .iter()
            .min_by_key(|place| place.components().count())
        {
            tree.move_up(first, folder);
        }
        submitted = tree.units_of(Provenance::Submitted);
        submitted.retain(|place| paths::folder(place) == folder);
        moves.extend(
            submitted
                .iter()
                .map(|place| (package_of(&tree.code(place)), "main".to_owned())),
        );
    } else if family.is_jvm() {
        let called = called_names(tree, callers);
        let is_named = |package: &str| {
            let names = |caller: &PathBuf| tree.code(caller).text.contains(&format!("{package}."));
            !package.is_empty() && callers.iter().any(names)
        };
        for place in &submitted {
            let code = tree.code(place);
            let (package, names) = (package_of(&code), &code.definitions() & &called);
            if !names.is_empty() && !is_named(&package) {
                moves.insert(
                    package,
                    expected_package(tree, callers, &names, is_available),
                );
            }
        }
        // Nothing can be imported from the unnamed package, so the other packages follow there.
        if moves
            .iter()
            .any(|(from, to)| !from.is_empty() && to.is_empty())
        {
            let packages = submitted.iter().map(|place| package_of(&tree.code(place)));
            for package in packages.filter(|package| !is_named(package)) {
                moves.entry(package).or_default();
            }
        }
    }
    moves.retain(|from, to| from != to);
    for place in submitted.iter().filter(|_| !moves.is_empty()) {
        tracing::debug!(
            ?moves,
            reason = "the driver looks for it there",
            "changing a package"
        );
        let edits = edits(&tree.code(place), &moves);
        tree.edit(place, edits);
    }
}

pub(super) fn package_of(code: &Code<'_>) -> String {
    let first = clauses(&code.tokens(), "package").into_iter().next();
    first.map(|clause| clause.name).unwrap_or_default()
}

/// The package in which `callers` look for these classes or functions.
fn expected_package(
    tree: &SourceTree<'_>,
    callers: &[PathBuf],
    names: &BTreeSet<String>,
    is_available: IsAvailable<'_>,
) -> String {
    let mut users = callers.iter().map(|caller| tree.code(caller));
    let Some(user) = users.find(|code| !code.words().is_disjoint(names)) else {
        return String::new();
    };
    let imports = clauses(&user.tokens(), "import");
    let by_name = imports.iter().find_map(|import| {
        let parts = Vec::from_iter(import.name.split('.'));
        Some(parts[..parts.iter().position(|part| names.contains(*part))?].join("."))
    });
    let has_jars = tree
        .files
        .keys()
        .any(|place| tree.language.is_header(place));
    let is_empty = |package: &&str| {
        let mut supplied = tree.units_of(Provenance::Supplied).into_iter();
        let is_class = package
            .rsplit('.')
            .next()
            .is_some_and(|last| last.starts_with(char::is_uppercase));
        !has_jars
            && !is_class
            && !is_available(&package.replace('.', "/"))
            && !LIBRARIES.iter().any(|library| package.starts_with(library))
            && supplied.all(|place| package_of(&tree.code(&place)) != *package)
    };
    let mut wildcards = imports
        .iter()
        .filter_map(|import| import.name.strip_suffix(".*"));
    let by_wildcard = wildcards.find(is_empty).map(str::to_owned);
    by_name.or(by_wildcard).unwrap_or_else(|| package_of(&user))
}

fn edits(code: &Code<'_>, moves: &BTreeMap<String, String>) -> Vec<Edit> {
    let (tokens, mut edits) = (code.tokens(), Vec::new());
    let package = clauses(&tokens, "package").into_iter().next();
    match (
        moves.get(package.as_ref().map_or("", |it| &it.name)),
        package,
    ) {
        (Some(to), Some(clause)) if to.is_empty() => edits.push((clause.span, String::new())),
        (Some(to), Some(clause)) => edits.push((clause.name_span, to.clone())),
        (Some(to), None) => edits.push((0..0, format!("package {to}; "))),
        (None, _) => {}
    }
    for import in clauses(&tokens, "import") {
        for (from, to) in moves {
            let member = import.name.strip_prefix(&format!("{from}."));
            // What follows may be a package below the one that moves.
            let is_member =
                |rest: &&str| !rest.contains('.') || rest.starts_with(char::is_uppercase);
            edits.extend(member.filter(is_member).map(|rest| match to.is_empty() {
                true => (import.span.clone(), String::new()),
                false => (import.name_span.clone(), format!("{to}.{rest}")),
            }));
        }
    }
    edits
}

fn clauses(tokens: &[SourceToken<'_>], keyword: &str) -> Vec<Clause> {
    let clause = |tail: &[SourceToken<'_>]| {
        let rest = &tail[1 + usize::from(tail.get(1)?.is("static"))..];
        rest.first().filter(|first| first.kind == TokenKind::Word)?;
        let dots = rest[1..]
            .chunks_exact(2)
            .take_while(|pair| pair[0].is("."))
            .count();
        let (name, after) = rest.split_at(1 + 2 * dots);
        let end = name.last()?.span().end;
        let semicolon = after.first().filter(|next| next.is(";"));
        Some(Clause {
            name: name.iter().map(|token| token.text).collect(),
            name_span: name[0].at..end,
            span: tail[0].at..semicolon.map_or(end, |it| it.span().end),
        })
    };
    tails(tokens)
        .filter(|tail| tail[0].is(keyword))
        .filter_map(clause)
        .collect()
}
