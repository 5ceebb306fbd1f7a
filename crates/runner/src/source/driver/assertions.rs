//! Makes a driver's assertions count.
//!
//! A driver that only asserts passes by exiting with 0, so nothing may end that way unless every
//! assertion ran and held. Left to themselves the JVM skips them, `console.assert` only complains,
//! and a student's function may exit before they are reached.

use std::path::PathBuf;

use super::code::Code;
use crate::language::Family;
use crate::source::lex::{begins, tails};
use crate::source::tree::{Edit, Provenance, SourceTree};

const ASSERTIONS: &[&str] = &["assert", "assert_eq", "assert_ne"];
/// A driver with one of these reports its own end, or may be testing an exit.
const REPORTS: &[&str] = &[
    "print",
    "printf",
    "println",
    "puts",
    "cout",
    "stdout",
    "log",
    "SystemExit",
    "BaseException",
    "fork",
];

/// Whether supplied code asserts in a language that has to be told to check it.
pub(in crate::source) fn need_enabling(tree: &SourceTree<'_>) -> bool {
    let asserts = |place: &PathBuf| tree.code(place).has_any(&["assert"]);
    tree.language.family.is_jvm() && tree.units_of(Provenance::Supplied).iter().any(asserts)
}

/// `callers` are the driver and the supplied files that it uses.
pub(super) fn enforce(tree: &mut SourceTree<'_>, callers: &[PathBuf]) {
    let has = |words| callers.iter().any(|it| tree.code(it).has_any(words));
    // One that reads input may only be checking that, and leave the printing to the submission.
    let reads_input = callers.iter().any(|it| tree.code(it).may_read_input());
    if has(ASSERTIONS) && !has(REPORTS) && !reads_input {
        for place in tree.units_of(Provenance::Submitted) {
            let edits = failing_exits(&tree.code(&place));
            tree.edit(&place, edits);
        }
    }
    let is_node = tree.language.family == Family::Node;
    for place in callers.iter().filter(|_| is_node) {
        let edits = failing_console_asserts(&tree.code(place));
        tree.edit(place, edits);
    }
}

/// Turns `exit(0)`, and a script's `exit()`, into `exit(1)`.
fn failing_exits(code: &Code<'_>) -> Vec<Edit> {
    let is_script = matches!(code.family, Family::Python | Family::Node);
    let (tokens, mut edits) = (code.tokens(), Vec::new());
    for (at, near) in tails(&tokens).enumerate() {
        let is = |index: usize, code| near.get(index).is_some_and(|it| it.is(code));
        if begins(near, &["raise", "SystemExit"]) && !is(2, "(") {
            edits.push((near[1].span(), "SystemExit(1)".to_owned()));
        }
        let is_call = ["exit", "quit", "_exit", "exitProcess", "SystemExit"]
            .iter()
            .any(|it| begins(near, &[it, "("]));
        let is_theirs = match &tokens[..at] {
            [.., owner, dot] if dot.is(".") => {
                !["sys", "os", "System", "process"].contains(&owner.text)
            }
            [.., word] => word.is("def") || word.is("function"),
            [] => false,
        };
        let Some(first) = near.get(2).filter(|_| is_call && !is_theirs) else {
            continue;
        };
        let status = match first.text {
            "0" | "EXIT_SUCCESS" if is(3, ")") => first.span(),
            ")" if is_script && !is(3, "{") => first.at..first.at,
            _ => continue,
        };
        edits.push((status, "1".to_owned()));
    }
    edits
}

fn failing_console_asserts(code: &Code<'_>) -> Vec<Edit> {
    const FAILING: &str = "void function (holds, ...why) { console.assert(holds, ...why); if (!holds) process.exitCode = 1; }";
    let tokens = code.tokens();
    let calls = tokens
        .windows(4)
        .filter(|near| begins(near, &["console", ".", "assert", "("]));
    calls
        .map(|near| (near[0].at..near[2].span().end, FAILING.to_owned()))
        .collect()
}
