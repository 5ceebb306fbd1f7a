//! Takes a submission's own `main` out of the driver's way.
//!
//! In a compiled language it gets another name. A script's *main part* is whatever it reads, prints
//! or tries out at its top level. That cannot be cut out, since the same lines may set up what its
//! functions need, so such a script is loaded by a stand-in module that gives it no input and
//! drops its output.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::code::{Code, closing, is_python_definition};
use crate::language::{Family, PYTHON_2};
use crate::source::lex::{begins, tails};
use crate::source::paths;
use crate::source::tree::{Edit, Provenance, SourceTree};

/// Words of a script's main part, besides the names of its own functions.
const MAIN_WORDS: &[&str] = &[
    "print",
    "input",
    "stdin",
    "stdout",
    "open",
    "exit",
    "quit",
    "assert",
    "main",
    "argv",
    "console",
    "readFileSync",
];

/// `called` are the names that the driver uses.
pub(super) fn set_aside(tree: &mut SourceTree<'_>, driver: &Path, called: &BTreeSet<String>) {
    let mut submitted = Vec::from_iter(tree.files.keys().cloned());
    submitted.retain(|place| tree.files[place].provenance == Provenance::Submitted);
    let family = tree.language.family;
    if family.is_jvm() {
        return rename_classes(tree, driver, &submitted, called);
    }
    submitted.retain(|place| tree.files[place].outline.has_main);
    match family {
        // A driver that defines `main` as a macro has seen to it, and may call the result.
        Family::C
            if tails(&tree.code(driver).tokens()).any(|it| begins(it, &["define", "main"])) => {}
        Family::C | Family::Go | Family::Rust => rename_mains(tree, &submitted),
        Family::Python | Family::Node if tree.language.name() != PYTHON_2 => {
            // A driver that calls none of the functions is there to run the main part.
            let is_called = |place: &PathBuf| !tree.code(place).definitions().is_disjoint(called);
            // An ES module finds the names that it imports in a file's text, and a stand-in has
            // none.
            let is_es_module = family == Family::Node && tree.code(driver).has_any(&["import"]);
            // These call functions whose names stand only in strings.
            let calls_by_text = tree.code(driver).has_any(&["doctest", "getattr"]);
            if (calls_by_text || submitted.iter().any(is_called)) && !is_es_module {
                submitted.retain(|place| has_main_part(&tree.code(place)));
                submitted.iter().for_each(|place| load_quietly(tree, place));
            }
        }
        _ => {}
    }
}

pub(in crate::source) fn rename_mains(tree: &mut SourceTree<'_>, places: &[PathBuf]) {
    for (index, place) in places.iter().enumerate() {
        let edits = rename_function(&tree.code(place), &format!("submitted_main_{index}"));
        tree.edit(place, edits);
    }
}

fn rename_function(code: &Code<'_>, name: &str) -> Vec<Edit> {
    let (tokens, mut edits) = (code.tokens(), Vec::new());
    for at in (0..tokens.len()).filter(|&at| begins(&tokens[at..], &["main", "("])) {
        edits.push((tokens[at].span(), name.to_owned()));
        // Only a function called `main` may end without a `return`.
        let returns = code.family == Family::C
            && at > 0
            && ["int", "signed", "int32_t"].contains(&tokens[at - 1].text);
        let body = closing(&tokens[at + 1..], ["(", ")"]).map(|end| &tokens[at + end + 2..]);
        let end = body.and_then(|body| Some(body[closing(body, ["{", "}"])?].at));
        edits.extend(
            end.filter(|_| returns)
                .map(|end| (end..end, "return 0; ".to_owned())),
        );
    }
    edits
}

/// The class of a student's own `main` is often called `Main`, as the driver's is.
fn rename_classes(
    tree: &mut SourceTree<'_>,
    driver: &Path,
    submitted: &[PathBuf],
    called: &BTreeSet<String>,
) {
    let is_qualified = |place: &PathBuf| {
        let package = super::packages::package_of(&tree.code(place));
        package != super::packages::package_of(&tree.code(driver))
            && package
                .rsplit('.')
                .next()
                .is_some_and(|last| called.contains(last))
    };
    let own = submitted.iter().filter(|place| !is_qualified(place));
    let own: BTreeSet<&String> = own
        .flat_map(|place| &tree.files[place].outline.classes)
        .collect();
    let mut clashes = tree.files[driver].outline.classes.clone();
    clashes.retain(|class| own.contains(class));
    for place in submitted.iter().filter(|_| !clashes.is_empty()) {
        if tree.files[place].is_unit {
            let code = tree.code(place);
            let mentions = code
                .tokens()
                .into_iter()
                .filter(|token| clashes.iter().any(|class| token.is(class)));
            let edits = mentions
                .map(|token| (token.span(), format!("Submitted{}", token.text)))
                .collect();
            tree.edit(place, edits);
        }
    }
}

fn has_main_part(code: &Code<'_>) -> bool {
    if code.family == Family::Node {
        // An ES module cannot be loaded by `require`.
        return code.has_any(MAIN_WORDS) && !code.has_any(&["export"]);
    }
    let defined = code.definitions();
    code.python_statements().iter().any(|statement| {
        let acts = statement.iter().any(|token| {
            MAIN_WORDS.iter().any(|word| token.is(word)) || defined.contains(token.text)
        });
        acts && !is_python_definition(statement)
            && !begins(statement, &["if", "__name__", "=", "="])
    })
}

fn load_quietly(tree: &mut SourceTree<'_>, place: &Path) {
    let (ending, stand_in) = match tree.language.family {
        Family::Python => ("submitted.py", include_str!("load_quietly.py")),
        _ => ("submitted.cjs", include_str!("load_quietly.js")),
    };
    let moved = place.with_extension(ending);
    if !tree.files.contains_key(&moved)
        && let Some(file) = tree.files.remove(place)
    {
        tree.add_generated(place.to_owned(), stand_in, &[paths::name(&moved)]);
        tree.files.insert(moved, file);
    }
}
